//! `montano explore`: what people have played in a position.

mod filter;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::Args;
use indicatif::ProgressBar;
use serde_json::json;

use super::Usage;
use super::input::{Pick, Source, ends_input, game_files, no_game};
use super::options::{LimitOptions, SearchOptions};
use super::output::{
    counted, heading, json_color, json_discs, percent, progress_bar, say, say_aside, say_json,
    spell_moves, spell_score, tell,
};
use super::overwrite::spare_inputs_from_stdout;
use crate::board::{Color, Game};
use crate::book::names::{OPENINGS, opening_name};
use crate::engine::{Analysis, Engine, Level, Limits, Setup};
use crate::eval::Score;
use crate::formats::{Outcome, Record, Skim, escaped, plain_text};
use crate::study::{Explorer, MoveTally, PlayerName, Roster, Visit};
use filter::Filter;

/// Master's scores take this long where no limit is given.
const SEARCH_TIME: Duration = Duration::from_millis(300);
const HASH_MEGABYTES: usize = 32;
/// Of the games that cannot be read, this many are named.
const NAMED_FAULTS: usize = 5;

#[derive(Args, Debug)]
pub struct Explore {
    /// A game or position in any format, a file with one, or an opening's name; - is stdin
    /// [default: the start]
    #[arg(allow_hyphen_values = true)]
    position: Option<String>,
    #[command(flatten)]
    pick: Pick,
    /// The games to look in: files in any format, or folders of them
    #[arg(long, value_name = "FILE|FOLDER", num_args = 1.., required_unless_present = "names")]
    games: Vec<PathBuf>,
    #[command(flatten)]
    filter: Filter,
    /// List the games themselves, in place of the moves
    #[arg(long)]
    list: bool,
    /// List the named openings that pass through the position
    #[arg(long, conflicts_with_all = ["games", "list", "Filter"])]
    names: bool,
    /// Print one JSON object for each move, game or opening
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "Master's scores [default: 300ms in all]")]
    limits: LimitOptions,
    #[command(flatten)]
    search: SearchOptions,
}

impl Explore {
    pub fn run(self) -> Result<()> {
        let is_position = |path: &&PathBuf| {
            !path.exists()
                && path
                    .to_str()
                    .is_some_and(|text| text != "-" && Pick::default().one_game(Some(text)).is_ok())
        };
        if let Some(position) = self.games.iter().find(is_position) {
            bail!(Usage(format!("{} is a position; give it before --games", position.display())));
        }
        let record = self.pick.one_game(self.position.as_deref())?;
        let game = record.game();
        if self.names {
            return self.print_names(game);
        }
        let (mut engine, mut explorer) = (self.engine()?, Explorer::new(game.position()));
        let searched = counted(self.count_games(game, &mut explorer)?, "game");
        say_aside(format!("{}: {} of {searched}", heading(game), explorer.games()), self.json)?;
        let moves = explorer.moves();
        if self.list || moves.is_empty() {
            return Ok(());
        }
        self.print_moves(&moves, &engine.hints(game, 64))
    }

    fn engine(&self) -> Result<Engine> {
        let hash_megabytes = self.search.hash.unwrap_or(HASH_MEGABYTES);
        let setup = Setup { hash_megabytes, ..self.search.setup()? };
        let given = Some(self.limits.limits()).filter(|&limits| limits != Limits::default());
        Ok(Engine::start(&setup, Level::Master, given.unwrap_or(Limits::move_time(SEARCH_TIME)))?)
    }

    /// Adds the wanted games to the `explorer`, and returns their count, whether they reach the
    /// position or not.
    fn count_games(&self, game: &Game, explorer: &mut Explorer) -> Result<usize> {
        let files = game_files(&self.games)?;
        spare_inputs_from_stdout(&files)?;
        let (finder, mut wanted) = (explorer.clone(), 0);
        let admits = |record: &Record, player: Option<&PlayerName>| {
            let turn = finder.find(record.game()).map_or(game.position().turn, |at| at.mover);
            self.filter.admits(record, player, turn)
        };
        let mut count = |path: &Path, number, record: &Record| {
            wanted += 1;
            let visit = explorer.add(record).filter(|_| self.list);
            visit.map_or(Ok(()), |visit| self.print_game(path, number, record, visit))
        };
        // Whom a name means is known only after the last game, so those that it fits have to wait.
        let (player, mut roster, mut waiting) = (self.filter.player(), Roster::default(), vec![]);
        let named = player.as_ref().filter(|player| player.is_named());
        self.read_games(&files, game, |path, number, record| {
            named.inspect(|_| roster.add(&record));
            match admits(&record, player.as_ref()) {
                true if named.is_some() => waiting.push((path, number, record)),
                true => count(path, number, &record)?,
                false => {}
            }
            Ok(())
        })?;
        if let Some(typed) = named {
            let (player, unknown) = roster.identify_some(typed)?;
            unknown.iter().for_each(|error| tell(format_args!("warning: {error}")));
            waiting.retain(|(.., record)| admits(record, Some(&player)));
            waiting.iter().try_for_each(|(path, number, record)| count(path, *number, record))?;
        }
        Ok(wanted)
    }

    /// Hands each game that can be read to `take`, with its file and number.
    fn read_games<'a>(
        &self,
        files: &'a [PathBuf],
        game: &Game,
        mut take: impl FnMut(&'a Path, usize, Record) -> Result<()>,
    ) -> Result<()> {
        // A list shows its own progress.
        let bar =
            if self.list { ProgressBar::hidden() } else { progress_bar(Some(files.len() as u64)) };
        let (mut read, mut unreadable, mut undated) = (0, 0, 0);
        for path in bar.wrap_iter(files.iter()) {
            let source = Source::open_file(path)?.skimming(Skim::new(game.position().board));
            for found in source.games(Pick::default()) {
                let (number, record) = match found {
                    Err(error) if !ends_input(&error) => {
                        unreadable += 1;
                        if unreadable <= NAMED_FAULTS {
                            bar.suspend(|| tell(format_args!("warning: skipping {error:#}")));
                        }
                        continue;
                    }
                    found => found?,
                };
                read += 1;
                undated += usize::from(self.filter.misses_year(&record));
                take(path, number, record)?;
            }
        }
        bar.finish_and_clear();
        if unreadable > NAMED_FAULTS {
            tell(format_args!("warning: skipped {unreadable} games in all"));
        }
        if undated > 0 {
            let games = counted(undated, "game");
            tell(format_args!("warning: --years leaves out {games} without a readable year"));
        }
        let names = Vec::from_iter(self.games.iter().map(|path| path.display().to_string()));
        ensure!(read > 0, no_game(&names.join(", "), None));
        Ok(())
    }

    fn print_moves(&self, moves: &[MoveTally], scored: &Analysis) -> Result<()> {
        let total: u32 = moves.iter().map(|tally| tally.games).sum();
        let spell = |score| spell_score(score, scored.is_exact());
        if !self.json {
            say!("move   games  share    won  drawn   lost  discs  Master")?;
        }
        let mut has_best = false;
        for tally @ &MoveTally { played, games, wins, draws, losses, .. } in moves {
            let line = scored.lines().iter().find(|line| line.first_move() == played);
            let (score, share) = (line.map(|line| line.score), f64::from(games) / f64::from(total));
            has_best |= score.is_some_and(|score| scored.score() - score < Score::from_discs(1));
            if self.json {
                say_json(&json!({
                    "move": played.to_string(),
                    "games": games,
                    "share": share,
                    "wins": wins,
                    "draws": draws,
                    "losses": losses,
                    "mean_disc_lead": tally.mean_lead(),
                    "score": score.map(json_discs),
                    "depth": scored.depth(),
                    "exact": scored.is_exact(),
                }))?;
                continue;
            }
            let lead = tally.mean_lead().map_or("-".to_owned(), |lead| format!("{lead:+.1}"));
            let (share, score) = (percent(share), score.map_or("-".to_owned(), spell));
            say!(
                "{played:4} {games:>7} {share:>6} {wins:>6} {draws:>6} {losses:>6} {lead:>6} {score:>7}"
            )?;
        }
        match scored.best_move().filter(|_| !self.json && !has_best) {
            Some(best) => {
                say!("Master prefers {best} ({}), which nobody played.", spell(scored.score()))
            }
            None => Ok(()),
        }
    }

    fn print_game(&self, path: &Path, number: usize, record: &Record, visit: Visit) -> Result<()> {
        let [black, white] = Color::BOTH.map(|color| record.name(color));
        let (outcome, event) = (record.outcome(), record.event().map(plain_text));
        let winner = outcome.and_then(Outcome::winner);
        let lead = if let Some(Outcome::Margin(lead)) = outcome { Some(lead) } else { None };
        if self.json {
            return say_json(&json!({
                "file": path.display().to_string(),
                "game": number,
                "black": black,
                "white": white,
                "year": record.year(),
                "event": event,
                "winner": winner.map(json_color),
                "result": lead,
                "move": visit.next.map(|next| next.to_string()),
                "moves": spell_moves(record.game().moves()),
            }));
        }
        let result = match (outcome, winner) {
            (Some(Outcome::Margin(lead)), _) => format!("{lead:+}"),
            (_, Some(winner)) => ["B", "W"][winner.index()].to_owned(),
            _ => "?".to_owned(),
        };
        say!(
            "{:4}  {:4}  {black:20} {white:20} {result:>3}  {:25}  {} --game {number}",
            visit.next.map_or("-".to_owned(), |next| next.to_string()),
            record.year().map(|year| year.to_string()).unwrap_or_default(),
            event.unwrap_or_default(),
            escaped(path.display())
        )
    }

    fn print_names(&self, game: &Game) -> Result<()> {
        let explorer = Explorer::new(game.position());
        let mut openings =
            OPENINGS.iter().filter(|named| explorer.find(&named.game).is_some()).peekable();
        if openings.peek().is_none() {
            let last = opening_name(game).map(|name| format!("; the last was the {name}"));
            tell(format_args!("No named opening goes on from here{}.", last.unwrap_or_default()));
        }
        openings.try_for_each(|opening| match self.json {
            true => say_json(&json!({
                "name": opening.name(),
                "other_names": opening.names[1..],
                "moves": spell_moves(opening.game.moves()),
            })),
            false => say!("{:36} {}", opening.game, opening.names.join(", ")),
        })
    }
}
