//! `montano analyze`: every move of a game, judged.

mod graph;
mod json;
mod page;
mod player;
mod saving;
mod summary;
mod svg;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use indicatif::ProgressBar;

use super::Usage;
use super::coach::{Coach, Numbered, Players, Wanted, games_of_player};
use super::input::{Pick, Source, ends_input, no_game};
use super::options::EngineOptions;
use super::output::{progress_bar, say, tell};
use super::overwrite::{
    check_kind, check_output, receives_stdout, resolved, spare_inputs_from_stdout,
};
use crate::formats::{GameReader, Record};
use crate::storage::{FileKind, replace_file};
use crate::study::{GameReview, PeerLosses, PeoplesView, PlayerName, PlayerRecord};
use saving::ScoredGames;

#[derive(Args, Debug)]
#[command(mut_arg("level", |level| level.help(
    "The judge; at a human level Master judges, and compares the moves with that level's [default: master]"
)))]
#[command(mut_arg("depth", |depth| depth.help(
    "Search each move this many plies, a doubtful one up to 8 more, and a late mistake to the end"
)))]
#[command(mut_arg("player", |player| player.conflicts_with("svg").help(
    "Sum up this player's games and habits, in place of listing the moves. Add or give black or white for one colour"
)))]
#[command(after_help = "Without --depth, --move-time or --game-time, a game takes a few seconds.")]
pub struct Analyze {
    /// A game, or a file of games, in any format; - is stdin
    #[arg(value_name = "GAME|FILE", allow_hyphen_values = true)]
    source: String,
    #[command(flatten)]
    pick: Pick,
    #[command(flatten)]
    players: Players,
    /// The first N moves were given, and are nobody's mistakes; 8 in XOT [default: as the file says]
    #[arg(long, value_name = "N")]
    given: Option<usize>,
    /// Write one game's review, or the summary of --player, as a web page; - is stdout
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the score graph of one game as an SVG picture; - is stdout
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write the games with each move's score, as GGF unless the extension names another format; - is stdout
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print one JSON object for each move, or one for --player
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    engine: EngineOptions,
}

type Games = Box<dyn Iterator<Item = Numbered>>;

/// How the verdicts are printed.
#[derive(Clone, Copy, PartialEq)]
enum Listing {
    Text,
    Json,
    /// Another output takes stdout.
    Omitted,
}

/// All that the coach has found in one game.
struct Reviewed {
    number: usize,
    review: GameReview,
    /// There is a view of each move, or none at all.
    people: Vec<PeoplesView>,
    peers: Option<PeerLosses>,
}

impl Analyze {
    pub fn run(self) -> Result<()> {
        let source = Source::open(&self.source)?;
        let listing = self.listing()?;
        self.check_outputs(&source)?;
        let mut out = self.out.as_deref().map(ScoredGames::create).transpose()?;
        let (player, games, is_single) = self.games(source)?;
        // A file of scores and a drawn game need both sides' moves.
        let needs_all = out.is_some() || is_single;
        let wanted = Wanted { player: player.clone().filter(|_| !needs_all), given: self.given };
        let (bar, is_counted) = self.bar(&wanted, player.as_ref());
        let games = games.inspect(|game| match game {
            Ok((_, record)) if !is_counted => bar.inc_length(wanted.count(record)),
            _ => {}
        });
        let coach = Coach::start(self.engine)?;
        let work = |game: Numbered| {
            let (number, record) = game?;
            let sides = player.as_ref().map(|player| player.sides(&record));
            let review = coach.review(record, &wanted, &bar);
            let is_listed = player.is_none() || is_single;
            let people = if is_listed { coach.peoples_views(&review) } else { Vec::new() };
            let peers = sides.and_then(|sides| coach.peer_losses(&review, &sides));
            Ok(Reviewed { number, review, people, peers })
        };
        let (mut sums, mut last, mut unreadable) = (player.clone().map(PlayerRecord::new), None, 0);
        coach.work_through(games, work, |found: Result<Reviewed>| match found {
            Err(error) if ends_input(&error) => Err(error),
            Err(error) => {
                unreadable += 1;
                bar.suspend(|| tell(format_args!("error: {error:#}")));
                Ok(())
            }
            Ok(found) => {
                out.iter_mut().try_for_each(|out| out.add(&with_scores(&found.review)))?;
                bar.suspend(|| report(last.insert(found), sums.as_mut(), &coach, listing))
            }
        })?;
        bar.finish_and_clear();
        if let Some(last) = &last {
            out.map_or(Ok(()), ScoredGames::finish)?;
            let shown = Some(last).filter(|_| is_single);
            ensure!(
                self.html.is_none() || shown.is_none_or(|game| !game.review.moves.is_empty()),
                "the game has no move to show; `montano hint` scores a position"
            );
            write(self.html.as_deref(), || page::render(shown, sums.as_ref(), coach.level))?;
            write(self.svg.as_deref(), || Ok(svg::draw(&last.review)))?;
            let listed = sums.filter(|_| listing != Listing::Omitted);
            listed.map_or(Ok(()), |sums| player::print(&sums, self.json))?;
        }
        ensure!(unreadable == 0, "{unreadable} of the games could not be read");
        ensure!(last.is_some(), no_game(&self.source, self.pick.game));
        Ok(())
    }

    /// Returns the player that `--player` means, the games to review, and whether a picture or a
    /// page shows the only one.
    fn games(&self, source: Source) -> Result<(Option<PlayerName>, Games, bool)> {
        let all = source.games(self.pick);
        let (player, games): (_, Games) = match self.players.joined() {
            Some(player) if player.is_named() => {
                let (player, games) = games_of_player(all, player)?;
                (Some(player), Box::new(games.into_iter()))
            }
            color => (color, Box::new(all)),
        };
        let (mut games, draws) = (games.peekable(), self.svg.is_some() || self.html.is_some());
        let first = games.next().ok_or_else(|| no_game(&self.source, self.pick.game))?;
        let is_single = (draws || first.is_err()) && games.peek().is_none();
        let first = if is_single { Ok(first?) } else { first };
        if draws && !is_single && player.is_none() {
            let remedy =
                if self.svg.is_some() { "--svg draws" } else { "without --player, --html shows" };
            return Err(Usage(format!("{remedy} one game; pick it with --game N")).into());
        }
        Ok((player, Box::new([first].into_iter().chain(games)), is_single))
    }

    /// Returns a bar of moves, and whether it has its whole length. Only a file can be read twice.
    fn bar(&self, wanted: &Wanted, player: Option<&PlayerName>) -> (ProgressBar, bool) {
        let bar = progress_bar(Some(0)).with_message("moves judged");
        let is_counted =
            !bar.is_hidden() && !self.pick.is_given() && Path::new(&self.source).is_file();
        if let Some(Ok(games)) = is_counted.then(|| GameReader::open(&self.source)) {
            let is_own = |record: &Record| player.is_none_or(|name| !name.sides(record).is_empty());
            bar.set_length(games.flatten().filter(is_own).map(|own| wanted.count(&own)).sum());
        }
        (bar, is_counted)
    }

    fn listing(&self) -> Result<Listing> {
        let outputs = [("--html -", &self.html), ("--svg -", &self.svg), ("--out -", &self.out)];
        let printed = outputs.iter().filter(|(_, path)| path.as_deref().is_some_and(is_stdout));
        let options = printed.map(|output| output.0).chain(self.json.then_some("--json"));
        match Vec::from_iter(options)[..] {
            [] => Ok(Listing::Text),
            [_] => Ok(if self.json { Listing::Json } else { Listing::Omitted }),
            [first, second, ..] => {
                Err(Usage(format!("{first} and {second} cannot both write to stdout")).into())
            }
        }
    }

    fn check_outputs(&self, source: &Source) -> Result<()> {
        let inputs = || source.files().chain(self.engine.files());
        spare_inputs_from_stdout(inputs())?;
        let outputs =
            [(&self.html, "the page"), (&self.svg, "the graph"), (&self.out, "the games")];
        let outputs =
            Vec::from_iter(outputs.iter().filter_map(|(path, is)| Some((file(path)?, is))));
        for (place, (path, content)) in outputs.iter().enumerate() {
            ensure!(
                !receives_stdout(path),
                Usage(format!("{} cannot hold both stdout and {content}", path.display()))
            );
            check_output(path, inputs())?;
            for (earlier, other) in &outputs[..place] {
                ensure!(
                    resolved(earlier) != resolved(path),
                    Usage(format!("{} cannot hold both {other} and {content}", path.display()))
                );
            }
        }
        file(&self.html).map_or(Ok(()), |path| check_kind(path, FileKind::WebPage))?;
        file(&self.svg).map_or(Ok(()), |path| check_kind(path, FileKind::Picture))
    }
}

fn is_stdout(output: &Path) -> bool {
    output == Path::new("-")
}

fn file(output: &Option<PathBuf>) -> Option<&Path> {
    output.as_deref().filter(|path| !is_stdout(path))
}

/// Prints a game, and adds it to the player's `sums` if there are any.
fn report(
    found: &Reviewed,
    sums: Option<&mut PlayerRecord>,
    coach: &Coach,
    listing: Listing,
) -> Result<()> {
    coach.check_book()?;
    let Reviewed { number, review, people, peers } = found;
    let title = format!("Game {number}: {}", summary::title(&review.record));
    let lost = sums.and_then(|sums| sums.add_game(*number, review, peers.zip(Some(coach.level))));
    match (listing, lost) {
        (Listing::Omitted, _) | (Listing::Json, Some(_)) => Ok(()),
        (Listing::Json, None) => json::print(*number, review, people),
        (Listing::Text, Some(lost)) => say!("{title}; lost {lost:.1} discs"),
        (Listing::Text, None) => summary::print(&title, review, people, coach.level),
    }
}

fn write(path: Option<&Path>, content: impl FnOnce() -> Result<String>) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    if is_stdout(path) {
        return Ok(io::stdout().write_all(content()?.as_bytes())?);
    }
    replace_file(path, content()?.as_bytes())
        .with_context(|| format!("cannot write {}", path.display()))
}

fn with_scores(review: &GameReview) -> Record {
    let mut record = review.record.clone();
    record.set_given_moves(review.given);
    for reviewed in &review.moves {
        record.notes_mut()[reviewed.index].score = Some(reviewed.score.discs());
    }
    record
}
