//! The one way out for games, in any format. It streams.

use std::collections::BTreeSet;
use std::fmt::{self, Write as _};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::loose::ListWriter;
use super::{Loss, NameLists, Record, Replacement, ggf, json, loss, pgn, sgf, spell_board, wthor};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Ggf,
    Sgf,
    Pgn,
    Wthor,
    /// One game a line, as in `f5d6c3`.
    Moves,
    /// The last position of each game.
    Obf,
    /// One object a line.
    Json,
}

impl Format {
    pub const ALL: [Self; 7] =
        [Self::Ggf, Self::Sgf, Self::Pgn, Self::Wthor, Self::Moves, Self::Obf, Self::Json];

    /// The format's name, and then the other extensions of its files.
    pub const fn names(self) -> &'static [&'static str] {
        match self {
            Self::Ggf => &["ggf"],
            Self::Sgf => &["sgf"],
            Self::Pgn => &["pgn"],
            Self::Wthor => &["wthor", "wtb"],
            Self::Moves => &["moves", "txt"],
            Self::Obf => &["obf"],
            Self::Json => &["json", "jsonl", "ndjson"],
        }
    }

    /// The format that a file's extension names, in any case.
    pub fn of_path(path: &Path) -> Option<Self> {
        Self::named(path.extension()?.to_str()?)
    }

    /// The format with this among its [`names`](Self::names), in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.names().contains(&&*name.to_lowercase()))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Moves => f.write_str("a move list"),
            _ => f.write_str(&self.names()[0].to_uppercase()),
        }
    }
}

/// Writes games to a stream. As WTHOR keeps names in other files, it loses them here.
pub struct GameWriter<W> {
    output: W,
    format: Format,
    lists: ListWriter,
    wthor: wthor::Writer,
    losses: BTreeSet<Loss>,
}

impl<W: Write> GameWriter<W> {
    pub fn new(output: W, format: Format) -> Self {
        let wthor = wthor::Writer::new(NameLists::default());
        Self { output, format, lists: ListWriter::default(), wthor, losses: BTreeSet::new() }
    }

    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        let lose = &mut |loss| _ = self.losses.insert(loss);
        loss::report(self.format, record, lose);
        let text = match self.format {
            Format::Wthor => return self.wthor.write(record, lose),
            Format::Ggf => ggf::write(record),
            Format::Sgf => sgf::write(record),
            Format::Pgn => pgn::write(record),
            Format::Moves => self.lists.line(record.game()),
            Format::Obf => obf_line(record),
            Format::Json => json::write(record),
        };
        writeln!(self.output, "{text}")
    }

    /// Completes the output, and returns what the format could not hold.
    pub fn finish(self) -> io::Result<BTreeSet<Loss>> {
        self.into_parts().map(|(_, _, losses)| losses)
    }

    fn into_parts(mut self) -> io::Result<(W, NameLists, BTreeSet<Loss>)> {
        let names = match self.format {
            Format::Wthor => self.wthor.finish(&mut self.output)?,
            _ => NameLists::default(),
        };
        self.output.flush()?;
        Ok((self.output, names, self.losses))
    }
}

fn obf_line(record: &Record) -> String {
    let mut line = spell_board(record.game().position()) + ";";
    for &(played, score) in &record.solutions {
        _ = write!(line, " {}:{score:+};", ggf::spell(played));
    }
    line
}

/// Writes games to a file, which stays as it was until [`commit`](Self::commit). The names of
/// WTHOR games go into `.JOU` and `.TRN` files beside it.
pub struct GameFile {
    writer: GameWriter<BufWriter<Replacement>>,
    path: PathBuf,
}

impl GameFile {
    pub fn create(path: &Path, format: Format) -> io::Result<Self> {
        let replacement = Replacement::new(path)?;
        let has_lists = format == Format::Wthor && replacement.is_file();
        let mut writer = GameWriter::new(BufWriter::new(replacement), format);
        if has_lists {
            writer.wthor.names = NameLists::beside(path)?;
        }
        Ok(Self { writer, path: path.to_owned() })
    }

    pub fn write(&mut self, record: &Record) -> io::Result<()> {
        self.writer.write(record)
    }

    /// Replaces the file, and returns what its format could not hold.
    pub fn commit(self) -> io::Result<BTreeSet<Loss>> {
        let (output, names, losses) = self.writer.into_parts()?;
        // The lists only grow, so they fit the old games too if the next step never comes.
        names.save_beside(&self.path)?;
        output.into_inner()?.commit()?;
        Ok(losses)
    }
}
