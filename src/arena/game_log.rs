//! The log of a match: one GGF game a line, and the only state that a match has.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::game_result::GameResult;
use super::history::History;
use crate::formats::{Record, decode, ggf};
use crate::storage::FileKind;

const LINE_START: &str = "(;GM[Othello]PC[Montano match]";
const LONGEST_GAME: usize = 1 << 20;

/// A last game that lacks its end, as a crash or a full disk leaves it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CutOff {
    pub line: u64,
    /// Where it starts, in bytes.
    offset: u64,
}

/// Splits a log after each game and each line end, whichever system's.
struct Pieces<R> {
    input: R,
    /// The line of the next piece.
    line: u64,
    offset: u64,
    last_byte: u8,
}

impl<R: BufRead> Pieces<R> {
    /// Empty at the end of the input.
    fn next(&mut self) -> Result<Vec<u8>> {
        let mut piece = Vec::new();
        while !piece.ends_with(b";)") && !piece.ends_with(b"\n") && !piece.ends_with(b"\r") {
            let buffer = self.input.fill_buf()?;
            if buffer.is_empty() {
                break;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b')' | b'\n' | b'\r'));
            let length = end.map_or(buffer.len(), |end| end + 1);
            piece.extend_from_slice(&buffer[..length]);
            self.input.consume(length);
            ensure!(piece.len() <= LONGEST_GAME, "line {}: it is longer than 1 MB", self.line);
        }
        let completes_line_end = self.last_byte == b'\r' && piece == b"\n";
        self.last_byte = piece.last().copied().unwrap_or_default();
        self.line += u64::from(matches!(self.last_byte, b'\n' | b'\r') && !completes_line_end);
        self.offset += piece.len() as u64;
        Ok(piece)
    }
}

/// Adds every whole game of a log in UTF-8 to `history`.
pub fn read_games(input: impl Read, history: &mut History) -> Result<Option<CutOff>> {
    let input = BufReader::with_capacity(1 << 16, input);
    let mut pieces = Pieces { input, line: 1, offset: 0, last_byte: 0 };
    let mut cut_off: Option<CutOff> = None;
    loop {
        let (line, offset, piece) = (pieces.line, pieces.offset, pieces.next()?);
        if piece.is_empty() {
            return Ok(cut_off);
        }
        let is_utf_16 = piece.starts_with(b"\xff\xfe") || piece.starts_with(b"\xfe\xff");
        ensure!(!is_utf_16, "line {line}: it is in UTF-16; save the log as UTF-8");
        // A crash can leave zeros at the end of a file.
        let text = decode(piece);
        let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}' || c == '\0');
        if text.is_empty() {
            continue;
        }
        if let Some(CutOff { line, .. }) = cut_off {
            bail!("line {line}: the game is cut short");
        }
        if text.ends_with(";)") {
            let mut add = || history.add(GameResult::of(&ggf::parse(text)?)?);
            add().with_context(|| format!("line {line}"))?;
        } else {
            let is_game = text.starts_with(LINE_START) || LINE_START.starts_with(text);
            ensure!(is_game, "line {line}: it is not a game of a Montano match");
            cut_off = Some(CutOff { line, offset });
        }
    }
}

pub struct GameLog {
    file: File,
    path: PathBuf,
    pub cut_off: Option<CutOff>,
    /// Whether the end of the file is ready for a further game.
    is_tidy: bool,
}

impl GameLog {
    /// Opens a new or empty log. With `resume`, it may hold games, which go to `history`. Nothing
    /// in the file changes until a game is appended.
    pub fn open(path: &Path, resume: bool, history: &mut History) -> Result<Self> {
        let mut open = || {
            FileKind::MatchLog.may_continue(path)?;
            let mut options = OpenOptions::new();
            let file = options.read(true).write(true).create(true).truncate(false).open(path)?;
            let metadata = file.metadata()?;
            ensure!(
                metadata.len() == 0 || resume,
                "it exists already; --resume continues its match"
            );
            let mut cut_off = None;
            if metadata.is_file() {
                file.try_lock().context("another match is writing it")?;
                cut_off = read_games(&file, history)?;
            }
            Ok(Self { file, path: path.to_owned(), cut_off, is_tidy: metadata.len() == 0 })
        };
        open().with_context(|| format!("cannot use the log {}", path.display()))
    }

    pub fn append(&mut self, record: &Record) -> Result<()> {
        let line = ggf::write(record) + "\n";
        let written = self.tidy_end().and_then(|()| self.file.write_all(line.as_bytes()));
        written.with_context(|| format!("cannot write the log {}", self.path.display()))
    }

    /// Removes a game that was cut off, and ends the last line.
    fn tidy_end(&mut self) -> io::Result<()> {
        if std::mem::replace(&mut self.is_tidy, true) {
            return Ok(());
        }
        if let Some(CutOff { offset, .. }) = self.cut_off {
            self.file.set_len(offset)?;
        }
        let mut last_byte = [b'\n'];
        if self.file.seek(SeekFrom::End(0))? > 0 {
            self.file.seek(SeekFrom::End(-1))?;
            self.file.read_exact(&mut last_byte)?;
        }
        if matches!(&last_byte, b"\n" | b"\r") { Ok(()) } else { self.file.write_all(b"\n") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::{Standings, ratings};
    use crate::board::sample;

    const VERSION_1: &str = "\
(;GM[Othello]PC[Montano match]PB[a]PW[b]RE[+64]TB[0:00/0:00/0:00]TW[0:00/0:00/0:00]TY[8]CO[montano-match=1 id=7 game=0 black=0 white=1]\
BO[8 ---------------------------O*------*O--------------------------- *]B[D3]W[C3]B[B3/1.00/0.25]W[D2//2]B[E1//0.5]W[D6]B[D7]W[E3]B[F4];)
(;GM[Othello]PC[Montano match]PB[b]PW[a]RE[-64:t]TB[0:01/0:00/0:00]TW[0:01/0:00/0:00]TY[8]CO[montano-match=1 id=7 game=1 black=1 white=0 \
forfeit=overstepped its time]BO[8 ---------------------------O*------*O--------------------------- *]B[D3]W[C3];)
";
    const VERSION_2: &str = "\
(;GM[Othello]PC[Montano match]PB[a (1)]PW[b]RE[+64]TB[1.5/0.1/0:00]TW[0:00/0:00/0:00]TY[8]CO[montano-match=2 id=7 game=2 black=0 white=1 \
black-terms=level:master,weights:0a1b2c3d,game-time:1500ms,increment:100ms,margin:100ms white-terms=engine:b_1.0,move-time:3s,margin:100ms]\
BO[8 ---------------------------O*------*O--------------------------- *]B[D3]W[C3]B[B3/1.00/0.25]W[D2//2]B[E1//0.5]W[D6//0]B[D7//0]W[E3//0]B[F4//0];)
";

    fn standings_of(log: impl AsRef<[u8]>) -> Result<(Standings, Option<CutOff>)> {
        let mut history = History::default();
        let cut_off = read_games(log.as_ref(), &mut history)?;
        Ok((history.standings, cut_off))
    }

    #[test]
    fn a_version_1_log_opens() {
        let (standings, cut_off) = standings_of(VERSION_1).unwrap();
        let tally = standings.tally_of(0);
        assert_eq!(
            (tally.wins, tally.forfeits, tally.pairs, cut_off),
            (2, 1, [0, 0, 0, 0, 1], None)
        );
        assert_eq!(
            (standings.entrants[&0].time.as_millis(), standings.entrants[&1].forfeits),
            (750, 1)
        );
    }

    #[test]
    fn a_version_2_log_opens_and_a_later_one_is_refused() {
        let (standings, _) = standings_of(VERSION_2).unwrap();
        let shares = [0, 1].map(|player| standings.entrants[&player].share_of_time_used());
        assert_eq!(shares, [Some(0.75 / 1.9), Some(2.0 / 9.0)]);
        let error = standings_of(VERSION_2.replace("match=2", "match=3")).unwrap_err();
        assert!(format!("{error:#}").contains("newer Montano"));
    }

    #[test]
    fn a_log_may_be_cut_anywhere() {
        let log = format!("{VERSION_1}{VERSION_2}");
        for length in 0..log.len() {
            let kept = &log[..length];
            let (standings, cut_off) = standings_of(kept).unwrap();
            assert_eq!(standings.games() as usize, kept.matches(";)").count());
            let whole = cut_off.map_or(kept, |cut| &kept[..cut.offset as usize]);
            assert!(whole.is_empty() || whole.trim_end().ends_with(";)"));
            assert_eq!(whole.matches(";)").count(), kept.matches(";)").count());
        }
        assert!(standings_of("my notes").is_err());
    }

    #[test]
    fn line_ends_marks_and_blank_lines_change_nothing_and_errors_name_their_line() {
        for (line_end, last_line) in
            [("\r\n", 4), ("\r", 4), ("\n \t\n", 7), ("\n\u{feff}", 4), ("", 1), ("\r\r\n", 7)]
        {
            let log = format!("\u{feff}{VERSION_1}{VERSION_2}").replace('\n', line_end);
            assert_eq!(standings_of(&log).unwrap().0.games(), 3);
            let error = standings_of(format!("{log}junk")).unwrap_err().to_string();
            assert!(error.starts_with(&format!("line {last_line}:")), "{line_end:?}: {error}");
        }
        let cut_in_the_middle = format!("{}\n{VERSION_2}", &VERSION_1[..99]);
        assert!(standings_of(cut_in_the_middle).unwrap_err().to_string().contains("cut short"));
    }

    proptest::proptest! {
        #![proptest_config(sample::seeded())]

        #[test]
        fn a_mangled_log_is_refused_or_gives_finite_ratings(
            log in sample::mangled([format!("{VERSION_1}{VERSION_2}")]),
        ) {
            let ratings = standings_of(log).map_or(Vec::new(), |(standings, _)| ratings(&standings));
            assert!(ratings.iter().all(|one| one.elo.is_finite() && one.error.is_finite()));
        }
    }
}
