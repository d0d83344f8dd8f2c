//! The one way out for games, in any format. It streams.

use std::fmt::{self, Write as _};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::ItemReader;
use super::move_list::ListWriter;
use super::{
    Format, Losses, NameLists, Record, ggf, json, loss, pgn, sgf, spell_board, table, wthor,
};
use crate::storage::{FileKind, MATCH_LOG_KEY, Replacement, refusal};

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
    wthor: wthor::Writer,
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

    fn into_parts(mut self) -> io::Result<(W, NameLists, Losses)> {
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

/// Tells whether a file starts with a game, after any titles.
pub fn has_games(path: &Path) -> bool {
    let first =
        std::fs::File::open(path).and_then(ItemReader::new).map(|games| games.entries().next());
    matches!(first, Ok(Some(Ok(entry))) if entry.record.is_ok())
}

/// Writes games to a file, which stays as it was until [`commit`](Self::commit). The names of
/// WTHOR games go into `.JOU` and `.TRN` files beside it.
pub struct GameFile {
    writer: GameWriter<BufWriter<Replacement>>,
    path: PathBuf,
    is_file: bool,
}

impl GameFile {
    pub fn create(path: &Path, format: Format) -> io::Result<Self> {
        let replacement = Replacement::new(path, FileKind::Text)?;
        // Text is replaced if its name or its contents say that it is games.
        let is_file = replacement.is_file();
        let is_text = is_file && FileKind::of_file(path)? == Some(FileKind::Text);
        if is_text && Format::of_path(path).is_none() && !has_games(path) {
            return Err(refusal("a text without games"));
        }
        let has_lists = format == Format::Wthor && is_file;
        let mut writer = GameWriter::new(BufWriter::new(replacement), format);
        if has_lists {
            writer.wthor.names = NameLists::beside(path)?;
        }
        Ok(Self { writer, path: path.to_owned(), is_file })
    }

    /// Returns false for a device or a pipe.
    pub fn is_file(&self) -> bool {
        self.is_file
    }

    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        // A copy of a match's games must not pass for its log, which nothing may replace.
        if let Some(comment) = record.tag("CO").filter(|comment| comment.starts_with(MATCH_LOG_KEY))
        {
            let mut copy = record.clone();
            copy.set_tag("CO", format!("from {comment}"));
            return self.writer.write(&copy);
        }
        self.writer.write(record)
    }

    /// Replaces the file, and returns what its format could not hold.
    pub fn commit(self) -> io::Result<Losses> {
        let (output, names, losses) = self.writer.into_parts()?;
        // The lists only grow, so they fit the old games too if the next step never comes.
        names.save_beside(&self.path)?;
        output.into_inner()?.commit()?;
        Ok(losses)
    }
}
