//! The log of a match: one GGF game a line, and the only state that a match has.
//!
//! Each game's `CO` tag says which match and game it is. docs/formats.md has the layout.

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::player::Fault;
use super::{PlayedGame, Standings};
use crate::board::{Color, Game};
use crate::formats::{BoundedLines, Record, decode, ggf};

const VERSION: u32 = 1;
const LINE_START: &str = "(;GM[Othello]PC[Montano match]";

/// What the standings need of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameResult {
    /// Stands for the match's players, limits, openings and seed.
    pub match_id: u32,
    /// From 0, in the order of the schedule.
    pub number: u64,
    /// Black and White, as places in the list of players.
    pub players: [usize; 2],
    pub names: [String; 2],
    /// Black's; 64 either way after a forfeit.
    pub margin: i32,
    /// The loser's fault.
    pub forfeit: Option<String>,
    pub times: [Duration; 2],
    /// The moves that were given, which are those before the first one that took time.
    pub opening: Game,
}

impl GameResult {
    /// Writes the result and the game's place in the match into its record.
    pub(super) fn enter(
        game: &mut PlayedGame,
        match_id: u32,
        number: u64,
        [black, white]: [usize; 2],
    ) -> Result<Self> {
        let mut comment = format!(
            "montano-match={VERSION} id={match_id} game={number} black={black} white={white}"
        );
        let result = match &game.forfeit {
            Some((loser, fault)) => {
                comment += &format!(" forfeit={fault}");
                format!(
                    "{:+}:{}",
                    -64 * loser.sign(),
                    if *fault == Fault::Overstepped { 't' } else { 'r' }
                )
            }
            None => format!("{:+}", game.record.game().position().black_score()),
        };
        for (tag, value) in [("PC", "Montano match"), ("RE", &result), ("CO", &comment)] {
            game.record.set_tag(tag, value);
        }
        Self::of(&game.record)
    }

    fn of(record: &Record) -> Result<Self> {
        let comment = record.tag("CO").unwrap_or_default();
        let (fields, forfeit) = comment
            .split_once(" forfeit=")
            .map_or((comment, None), |(fields, fault)| (fields, Some(fault.to_owned())));
        let number = |key: &str| {
            let value = fields
                .split(' ')
                .find_map(|field| field.strip_prefix(key)?.strip_prefix('=')?.parse::<u32>().ok());
            value.context("it is not a game of a Montano match")
        };
        let version = number("montano-match")?;
        ensure!(version == VERSION, "match log format {version} needs a newer Montano");
        let margin = record
            .tag("RE")
            .and_then(|result| result.split(':').next()?.parse::<i32>().ok())
            .context("it has no result")?;
        let position = record.game().position();
        let played_out = position.board.is_over() && position.black_score() == margin;
        ensure!(
            if forfeit.is_some() { margin.unsigned_abs() == 64 } else { played_out },
            "its result is not that of its moves"
        );
        let players = [number("black")? as usize, number("white")? as usize];
        ensure!(players[0] != players[1], "it has one player on both sides");
        let mut opening = record.game().clone();
        opening.truncate(record.notes().iter().take_while(|note| note.time.is_none()).count());
        Ok(Self {
            opening,
            match_id: number("id")?,
            number: number("game")?.into(),
            players,
            names: Color::BOTH.map(|color| record.name(color)),
            margin,
            forfeit,
            times: Color::BOTH.map(|color| record.times(color).sum()),
        })
    }
}

/// Calls `on_game` for every whole line. Returns the length of a last line that was cut off.
fn read_games(input: impl Read, mut on_game: impl FnMut(GameResult) -> Result<()>) -> Result<u64> {
    // The added mark ends up on the cut-off line, or on an empty one after the last whole one.
    let mut lines = BoundedLines(BufReader::new(input.chain(&b"$"[..]))).enumerate().peekable();
    while let Some((index, line)) = lines.next() {
        let mut take = |is_last: bool| {
            let line = line
                .as_ref()
                .map_err(|error| anyhow::anyhow!("{error}"))?
                .as_ref()
                .map_err(Clone::clone)?;
            if is_last {
                let cut = &line[..line.len() - 1];
                ensure!(
                    cut.iter().zip(LINE_START.as_bytes()).all(|(found, wanted)| found == wanted),
                    "it is not a game of a Montano match"
                );
                return Ok(cut.len() as u64);
            }
            if !line.is_empty() {
                on_game(GameResult::of(&ggf::parse(&decode(line.clone()))?)?)?;
            }
            Ok(0)
        };
        let cut_length =
            take(lines.peek().is_none()).with_context(|| format!("line {}", index + 1))?;
        if cut_length > 0 {
            return Ok(cut_length);
        }
    }
    Ok(0)
}

pub struct GameLog {
    file: File,
    path: PathBuf,
}

impl GameLog {
    /// Opens a new or empty log. With `resume`, it may hold games of this match, which go to
    /// `on_game`; a cut-off last line is then removed.
    pub fn open(
        path: &Path,
        match_id: u32,
        resume: bool,
        mut on_game: impl FnMut(&GameResult),
    ) -> Result<Self> {
        let mut open = || {
            let mut file = OpenOptions::new()
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(path)?;
            let length = file.metadata()?.len();
            if length > 0 && !resume {
                bail!("it exists already; --resume continues its match");
            }
            if file.metadata()?.is_file() {
                file.try_lock().context("another match is writing it")?;
                let cut_length = read_games(&file, |game| {
                    ensure!(
                        game.match_id == match_id,
                        "it is from a different match: the players, limits, openings and seed \
                         must be the same"
                    );
                    on_game(&game);
                    Ok(())
                })?;
                file.set_len(length - cut_length)?;
                file.seek(SeekFrom::End(0))?;
            }
            Ok(Self { file, path: path.to_owned() })
        };
        open().with_context(|| format!("cannot use the log {}", path.display()))
    }

    pub fn append(&mut self, record: &Record) -> Result<()> {
        let line = ggf::write(record) + "\n";
        self.file
            .write_all(line.as_bytes())
            .with_context(|| format!("cannot write the log {}", self.path.display()))
    }
}

/// The standings over logs of one match, with a game that is in several of them counted once.
pub fn merge_logs(paths: &[PathBuf]) -> Result<Standings> {
    let (mut standings, mut counted, mut match_id) = (Standings::default(), HashSet::new(), None);
    for path in paths {
        let mut add = |game: GameResult| {
            ensure!(
                *match_id.get_or_insert(game.match_id) == game.match_id,
                "it is from a different match than the games before it"
            );
            if counted.insert(game.number) {
                standings.add(&game);
            }
            Ok(())
        };
        let read = if path == Path::new("-") {
            read_games(io::stdin().lock(), &mut add)
        } else {
            File::open(path).map_err(Into::into).and_then(|file| read_games(file, &mut add))
        };
        read.with_context(|| format!("cannot read the log {}", path.display()))?;
    }
    Ok(standings)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    const VERSION_1: &str = "\
(;GM[Othello]PC[Montano match]PB[a]PW[b]RE[+64]TB[0:00/0:00/0:00]TW[0:00/0:00/0:00]TY[8]CO[montano-match=1 id=7 game=0 black=0 white=1]\
BO[8 ---------------------------O*------*O--------------------------- *]B[D3]W[C3]B[B3/1.00/0.25]W[D2//2]B[E1//0.5]W[D6]B[D7]W[E3]B[F4];)
(;GM[Othello]PC[Montano match]PB[b]PW[a]RE[-64:t]TB[0:01/0:00/0:00]TW[0:01/0:00/0:00]TY[8]CO[montano-match=1 id=7 game=1 black=1 white=0 \
forfeit=overstepped its time]BO[8 ---------------------------O*------*O--------------------------- *]B[D3]W[C3];)
";

    fn standings_of(log: &[u8]) -> Result<(Standings, u64)> {
        let mut standings = Standings::default();
        let cut_length = read_games(log, |game| {
            standings.add(&game);
            Ok(())
        })?;
        Ok((standings, cut_length))
    }

    #[test]
    fn a_version_1_log_opens() {
        let (standings, cut_length) = standings_of(VERSION_1.as_bytes()).unwrap();
        let tally = standings.tally_of(0);
        assert_eq!(
            (tally.wins, tally.forfeits, tally.pairs, cut_length),
            (2, 1, [0, 0, 0, 0, 1], 0)
        );
        assert_eq!(
            (standings.entrants[&0].time.as_millis(), standings.entrants[&1].forfeits),
            (750, 1)
        );
    }

    #[test]
    fn a_log_may_be_cut_anywhere() {
        for length in 0..VERSION_1.len() {
            let kept = &VERSION_1[..length];
            let (standings, cut_length) = standings_of(kept.as_bytes()).unwrap();
            assert_eq!(standings.games() as usize, kept.matches('\n').count());
            assert_eq!(length - cut_length as usize, kept.rfind('\n').map_or(0, |end| end + 1));
        }
        assert!(standings_of(b"my notes").is_err());
    }

    #[test]
    fn a_mangled_log_is_refused_or_gives_finite_ratings() {
        for (standings, _) in
            sample::mangled(vec![VERSION_1.into()]).filter_map(|log| standings_of(&log).ok())
        {
            assert!(
                crate::arena::ratings(&standings)
                    .iter()
                    .all(|rating| rating.elo.is_finite() && rating.error.is_finite())
            );
        }
    }
}
