//! The game files of the French Othello federation's WTHOR database.

use std::io::{self, Read};

use super::ggf::check_size;
use super::{MoveNote, Problem, Record};
use crate::board::{Color, Move, Square};

pub const HEADER_BYTES: usize = 16;

/// The header starts with the date of the file: century, year, month and day.
pub fn is_header(start: &[u8]) -> bool {
    start.len() >= HEADER_BYTES && matches!(start, [19..=21, 0..=99, 0..=12, 0..=31, ..])
}

pub struct Games<R> {
    input: R,
    size: u8,
    year: u16,
    unread: u32,
}

impl<R: Read> Games<R> {
    pub fn new(mut input: R) -> io::Result<Self> {
        let mut header = [0; HEADER_BYTES];
        input.read_exact(&mut header)?;
        Ok(Self {
            input,
            size: if header[12] == 0 { 8 } else { header[12] },
            year: u16::from_le_bytes([header[10], header[11]]),
            unread: u32::from_le_bytes([header[4], header[5], header[6], header[7]]),
        })
    }

    pub fn next_game(&mut self) -> io::Result<Option<Result<Record, Problem>>> {
        // Taken in case of an error, after which nothing more can be read.
        let Some(unread) = std::mem::take(&mut self.unread).checked_sub(1) else { return Ok(None) };
        if let Err(problem) = check_size(&self.size.to_string()) {
            return Ok(Some(Err(problem)));
        }
        let mut bytes = [0; 68];
        match self.input.read_exact(&mut bytes) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                let problem =
                    format!("the WTHOR file is cut short: {} games are missing", unread + 1);
                return Ok(Some(Err(Problem::Malformed(problem))));
            }
            other => other?,
        }
        self.unread = unread;
        Ok(Some(self.decode(&bytes)))
    }

    fn decode(&self, bytes: &[u8; 68]) -> Result<Record, Problem> {
        let mut record = Record::default();
        // The names are in a file of their own.
        for (color, at) in [(Color::Black, 2), (Color::White, 4)] {
            record.set_name(
                color,
                &format!("player {}", u16::from_le_bytes([bytes[at], bytes[at + 1]])),
            );
        }
        record.set_tag("DT", self.year);
        record.set_tag("RE", format!("{:+}", 2 * i32::from(bytes[6]) - 64));
        for &code in bytes[8..].iter().take_while(|&&code| code != 0) {
            let square = Square::at(
                usize::from(code % 10).wrapping_sub(1),
                usize::from(code / 10).wrapping_sub(1),
            );
            let no_square = || {
                Problem::Malformed(format!(
                    "move {}: {code} is not a square",
                    record.game().move_number()
                ))
            };
            record.play(Move::Place(square.ok_or_else(no_square)?), MoveNote::default())?;
        }
        Ok(record)
    }
}
