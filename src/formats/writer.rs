//! The one way out for games, in any format. It streams.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use super::move_list::ListWriter;
use super::{
    Format, Losses, NameLists, Record, ggf, json, loss, pgn, sgf, spell_board, table, wthor,
};

/// Writes games to a stream. As WTHOR keeps names in other files, it loses them here.
///
/// ```
/// use montano::{Color, Format, Game, GameWriter, Record};
///
/// let mut record = Record::from("f5 d6".parse::<Game>()?);
/// record.set_name(Color::Black, "Ann");
/// let mut bytes = Vec::new();
/// let mut writer = GameWriter::new(&mut bytes, Format::Moves);
/// writer.write(&record)?;
/// assert_eq!(writer.finish()?.to_string(), "names");
/// assert_eq!(bytes, b"f5d6\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct GameWriter<W> {
    output: W,
    format: Format,
    lists: ListWriter,
    pub(super) wthor: wthor::Writer,
    losses: Losses,
    /// A table gets its header before the first game.
    header: Option<&'static str>,
}

impl<W: Write> GameWriter<W> {
    /// The output is complete only after [`finish`](Self::finish).
    pub fn new(output: W, format: Format) -> Self {
        let wthor = wthor::Writer::new(NameLists::default());
        let header = (format == Format::Csv).then_some(table::HEADER);
        Self {
            output,
            format,
            lists: ListWriter::default(),
            wthor,
            losses: Losses::default(),
            header,
        }
    }

    /// Adds a game.
    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        self.write_header()?;
        let lose = &mut |loss| _ = self.losses.0.insert(loss);
        loss::report(self.format, record, lose);
        let text = match self.format {
            Format::Wthor => return self.wthor.write(record, lose),
            Format::Ggf => ggf::write(record),
            Format::Sgf => sgf::write(record),
            Format::Pgn => pgn::write(record),
            Format::Moves => self.lists.line(record.game()),
            Format::Obf => obf_line(record),
            Format::Json => json::write(record),
            Format::Csv => table::write(record),
        };
        writeln!(self.output, "{text}")
    }

    fn write_header(&mut self) -> io::Result<()> {
        self.header.take().map_or(Ok(()), |header| writeln!(self.output, "{header}"))
    }

    /// Completes the output, and returns what the format could not hold.
    pub fn finish(self) -> io::Result<Losses> {
        self.into_parts().map(|(_, _, losses)| losses)
    }

    pub(super) fn into_parts(mut self) -> io::Result<(W, NameLists, Losses)> {
        self.write_header()?;
        let names = match self.format {
            Format::Wthor => self.wthor.finish(&mut self.output)?,
            _ => NameLists::default(),
        };
        self.output.flush()?;
        Ok((self.output, names, self.losses))
    }
}

impl<W> fmt::Debug for GameWriter<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("GameWriter").field("format", &self.format).finish_non_exhaustive()
    }
}

fn obf_line(record: &Record) -> String {
    let mut line = spell_board(record.game().position()) + ";";
    for &(played, score) in &record.solutions {
        _ = write!(line, " {}:{score:+};", ggf::spell(played));
    }
    line
}
