//! The game files of the French Othello federation's WTHOR database.
//!
//! A header of 16 bytes is followed by games of 68: the numbers of the tournament, of Black and
//! of White, Black's discs, Black's theoretical score, and 60 moves without passes.

mod names;

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::time::SystemTime;

use tempfile::SpooledTempFile;

use super::date::Date;
use super::problem::{check_size, malformed};
use super::record::TheoreticalScore;
use super::{Loss, MoveNote, Outcome, Problem, Record};
use crate::board::{Board, Color, Move, Position, Square, SquareSet};
use crate::storage::field;
pub use names::NameLists;

pub const HEADER_BYTES: usize = 16;
/// A file starts with the century of its date, which is no character of text.
pub const CENTURIES: [u8; 3] = [19, 20, 21];
const GAME_BYTES: usize = 68;
/// What follows the last move: 0 by the specification, and 92 in Edax's files.
const PADDING: [u8; 2] = [0, 92];
/// A header's depth of 0 stands for this many empty squares.
const DEFAULT_DEPTH: u8 = 22;

/// The header starts with the date of the file: century, year, month and day.
pub fn is_header(start: &[u8]) -> bool {
    start.len() >= HEADER_BYTES
        && CENTURIES.contains(&start[0])
        && matches!(start, [_, 0..=99, 0..=12, 0..=31, ..])
}

/// The header of a file of `games` games or of `names` names, dated today.
fn header(games: u32, names: u16) -> [u8; HEADER_BYTES] {
    let today = Date::parse(&humantime::format_rfc3339(SystemTime::now()).to_string());
    let date =
        today.map_or([20, 0, 0, 0], |day| [day.year / 100, day.year % 100, day.month, day.day]);
    let mut header = [0; HEADER_BYTES];
    header[..4].copy_from_slice(&date.map(|field| field as u8));
    header[4..8].copy_from_slice(&games.to_le_bytes());
    header[8..10].copy_from_slice(&names.to_le_bytes());
    header
}

fn u16_at(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

/// Spares the work of replaying games that cannot pass through one board. Those come without
/// moves, which are then unchecked.
#[derive(Clone, Copy)]
pub struct Skim {
    /// The squares with a disc, in each image of the board.
    images: [SquareSet; 8],
}

impl Skim {
    #[cfg(feature = "cli")]
    pub fn new(board: Board) -> Self {
        use crate::board::Symmetry;
        Self { images: Symmetry::ALL.map(|symmetry| !symmetry.set(board.empties())) }
    }

    /// Returns all the moves of a game or none, as its last board gives its result.
    fn keep<'a>(&self, codes: &'a [u8]) -> &'a [u8] {
        let length = (self.images[0].len() as usize).saturating_sub(4).min(codes.len());
        let played: SquareSet =
            codes[..length].iter().filter_map(|&code| square_of(code)).collect();
        if self.images.contains(&(played | !Board::START.empties())) { codes } else { &[] }
    }
}

fn square_of(code: u8) -> Option<Square> {
    let [row, column] = [code / 10, code % 10].map(|from_1| usize::from(from_1).wrapping_sub(1));
    Square::at(column, row)
}

/// The games of one file, or of several that were joined.
pub struct Games<R> {
    input: R,
    pub names: NameLists,
    pub skim: Option<Skim>,
    header: [u8; HEADER_BYTES],
    unread: u32,
    /// After a problem with the file itself, no later byte can be trusted.
    broken: bool,
}

impl<R: Read> Games<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            names: NameLists::default(),
            skim: None,
            header: [0; _],
            unread: 0,
            broken: false,
        }
    }

    /// Fills `buffer` unless the input ends first, and returns the number of bytes read.
    fn fill(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut length = 0;
        while length < buffer.len() {
            match self.input.read(&mut buffer[length..]) {
                Ok(0) => break,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                read => length += read?,
            }
        }
        Ok(length)
    }

    pub fn next_game(&mut self) -> io::Result<Option<Result<Record, Problem>>> {
        if std::mem::replace(&mut self.broken, true) {
            return Ok(None);
        }
        while self.unread == 0 {
            let mut header = [0; HEADER_BYTES];
            let length = self.fill(&mut header)?;
            // Old transfers pad a file with zeros or end-of-file marks, and editors add a line end.
            if header[..length].iter().all(|byte| b"\0\x1a\r\n".contains(byte)) {
                return self.skip_padding();
            }
            if let Err(problem) = check_header(&header[..length]) {
                return Ok(Some(Err(problem)));
            }
            (self.header, self.unread) = (header, u32::from_le_bytes(field(&header, 4)));
        }
        let mut bytes = [0; GAME_BYTES];
        if self.fill(&mut bytes)? < GAME_BYTES {
            let problem = format!("the WTHOR file is cut short: {} games are missing", self.unread);
            return Ok(Some(Err(malformed(problem))));
        }
        (self.unread, self.broken) = (self.unread - 1, false);
        Ok(Some(self.decode(&bytes)))
    }

    fn skip_padding(&mut self) -> io::Result<Option<Result<Record, Problem>>> {
        let mut rest = [0; 4096];
        let length = self.fill(&mut rest)?;
        let ends = length < rest.len() && rest.iter().all(|byte| b"\0\x1a\r\n".contains(byte));
        Ok((!ends).then(|| Err(surplus())))
    }

    fn decode(&self, bytes: &[u8; GAME_BYTES]) -> Result<Record, Problem> {
        let mut record = Record::default();
        let codes = &bytes[8..];
        let length =
            codes.iter().rposition(|code| !PADDING.contains(code)).map_or(0, |last| last + 1);
        for &code in self.skim.map_or(&codes[..length], |skim| skim.keep(&codes[..length])) {
            let square = square_of(code).ok_or_else(|| {
                malformed(format!("move {}: {code} is not a square", record.game().move_number()))
            })?;
            record.play_as(None, Move::Place(square), MoveNote::default())?;
        }
        self.names.tournaments.name(u16_at(bytes, 0)).inspect(|name| record.set_tag("EV", name));
        for color in Color::BOTH {
            let name = self.names.players.name(u16_at(bytes, 2 + 2 * color.index()));
            name.inspect(|name| record.set_name(color, name));
        }
        if let year @ 1.. = u16_at(&self.header, 10) {
            record.set_tag("DT", year);
        }
        // Edax gives an unfinished game a score out of range.
        if let black_discs @ ..=64 = bytes[6] {
            record.set_tag("RE", format!("{:+}", 2 * i32::from(black_discs) - 64));
        }
        // With one square empty there is no choice, so that score is the game's own.
        let empties = if self.header[14] == 0 { DEFAULT_DEPTH } else { self.header[14] };
        record.theoretical_score = (empties > 1 && bytes[7] <= 64)
            .then_some(TheoreticalScore { empties, black_discs: bytes[7] });
        Ok(record)
    }
}

fn surplus() -> Problem {
    malformed("the WTHOR file goes on after the games that its header counts")
}

fn check_header(header: &[u8]) -> Result<(), Problem> {
    if !is_header(header) {
        Err(surplus())
    } else if header[13] == 1 {
        Err(Problem::Unsupported("a WTHOR file of solitaires".to_owned()))
    } else if header[4..8] == [0; 4] && u16_at(header, 8) > 0 {
        Err(malformed("this is a WTHOR list of names, not of games"))
    } else if header[12] == 0 {
        Ok(())
    } else {
        check_size(&header[12].to_string())
    }
}

/// Collects games until the header, which counts them, can be written.
pub struct Writer {
    pub names: NameLists,
    games: BufWriter<SpooledTempFile>,
    count: u32,
    /// The header has one year and one depth for all games: 0 and 1 unless they agree.
    year: u16,
    depth: u8,
}

impl Writer {
    pub fn new(names: NameLists) -> Self {
        let games = BufWriter::new(tempfile::spooled_tempfile(1 << 20));
        Self { names, games, count: 0, year: 0, depth: 1 }
    }

    pub fn write(&mut self, record: &Record, lose: &mut impl FnMut(Loss)) -> io::Result<()> {
        if record.game().start() != Position::START {
            lose(Loss::SetUpGames);
            return Ok(());
        }
        let year = record.known("DT").and_then(Date::parse).map_or(0, |date| date.year);
        let depth = record.theoretical_score.map_or(1, |score| score.empties);
        if self.count == 0 {
            (self.year, self.depth) = (year, depth);
        }
        if year != self.year {
            self.year = 0;
            lose(Loss::Years);
        }
        if depth != self.depth {
            self.depth = 1;
            lose(Loss::TheoreticalScores);
        }
        let mut bytes = Vec::with_capacity(GAME_BYTES);
        bytes.extend(self.names.tournaments.number(record.event(), lose).to_le_bytes());
        for tag in ["PB", "PW"] {
            bytes.extend(self.names.players.number(record.known(tag), lose).to_le_bytes());
        }
        let so_far = || f64::from(record.game().position().black_score());
        let margin = record.outcome().map_or_else(so_far, Outcome::margin);
        let black_discs =
            (32.0 + (margin.abs() / 2.0).ceil().copysign(margin)).clamp(0.0, 64.0) as u8;
        match record.outcome() {
            None => lose(Loss::UnknownResults),
            Some(Outcome::Margin(margin)) if margin == 2.0 * f64::from(black_discs) - 64.0 => {}
            Some(_) => lose(Loss::ResultDetails),
        }
        bytes.extend([
            black_discs,
            record.theoretical_score.map_or(black_discs, |score| score.black_discs),
        ]);
        for played in record.game().moves() {
            if let Move::Place(square) = played {
                bytes.push((10 * square.row() + square.column() + 11) as u8);
            }
        }
        bytes.resize(GAME_BYTES, 0);
        self.count += 1;
        self.games.write_all(&bytes)
    }

    pub fn finish(self, output: &mut impl Write) -> io::Result<NameLists> {
        let mut header = header(self.count, 0);
        header[10..12].copy_from_slice(&self.year.to_le_bytes());
        (header[12], header[14]) = (8, self.depth);
        output.write_all(&header)?;
        let mut games = BufReader::new(self.games.into_inner()?);
        games.rewind()?;
        for _ in 0..self.count {
            let mut bytes = [0; GAME_BYTES];
            games.read_exact(&mut bytes)?;
            if self.depth == 1 {
                bytes[7] = bytes[6];
            }
            output.write_all(&bytes)?;
        }
        Ok(self.names)
    }
}
