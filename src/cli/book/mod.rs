//! `montano book`: building an opening book, looking inside it, and trading it.

mod show;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args, value_parser};
use serde_json::json;

use super::Usage;
use super::input::{Pick, Source, game_files, no_game};
use super::options::{SearchOptions, count_up_to};
use super::output::{counted, progress_bar, say, say_json, tell};
use super::overwrite::{check_output, spare_inputs};
use crate::board::{Board, Move};
use crate::book::{self, BookChoice, trade};
use crate::formats::escaped;
use crate::search::{Horizon, Plan};
use crate::storage::FileKind;
use crate::train::book::{Builder, Census};

/// An export chooses a move by this many plies where the book has only a score.
const PLIES_FOR_A_MISSING_MOVE: u32 = 4;
const DEFAULT_POSITIONS: usize = 1000;

#[derive(Args, Debug)]
#[command(group(ArgGroup::new("action").args(["show", "add", "merge", "export"])))]
#[command(after_help = "Without another option that says what to do, the book grows.")]
pub struct Book {
    /// The book, which is created if need be [default for --show and --export: the embedded one]
    #[arg(required_unless_present_any = ["show", "export"])]
    file: Option<PathBuf>,
    /// Show the book's moves after a game, position or opening [default: the start]
    #[arg(long, value_name = "POSITION", num_args = 0..=1, default_missing_value = "")]
    show: Option<String>,
    /// Search the positions of these games or books: typed, in files of any format, or in folders
    #[arg(long, value_name = "GAMES", num_args = 1..)]
    add: Vec<PathBuf>,
    /// Take over the positions of these books, which may be Edax's or Egaroucid's
    #[arg(long, visible_alias = "import", value_name = "BOOK", num_args = 1..)]
    merge: Vec<PathBuf>,
    /// Write all that the book knows to a new file, in Edax's format
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Make the book stand alone from now on, without the embedded one
    #[arg(long, conflicts_with_all = ["show", "export", "layered"])]
    alone: bool,
    /// Lay the book over the embedded one from now on, as a new book is
    #[arg(long, conflicts_with_all = ["show", "export"])]
    layered: bool,
    /// Grow until the book has this many positions of its own [default: 1000]
    #[arg(long, value_name = "N", conflicts_with = "action")]
    positions: Option<usize>,
    /// Grow from this game, position or opening [default: the start]
    #[arg(long, value_name = "POSITION", conflicts_with = "action", allow_hyphen_values = true)]
    from: Option<String>,
    /// Give half of those positions to the ones that these games reach most often
    #[arg(long, value_name = "GAMES", num_args = 1.., conflicts_with_all = ["action", "from"])]
    toward: Vec<PathBuf>,
    /// The moves of each game that --add and --toward take
    #[arg(long, value_name = "N", default_value_t = 24, value_parser = count_up_to(64))]
    moves: usize,
    #[command(flatten)]
    pick: Pick,
    /// Plies to search in each position
    #[arg(long, value_name = "N", default_value_t = 18)]
    #[arg(value_parser = value_parser!(u32).range(1..=60))]
    depth: u32,
    /// Print JSON: an object for each move shown, or else one with the count of positions
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchOptions,
}

impl Book {
    pub fn run(self) -> Result<()> {
        ensure!(
            !self.pick.is_given()
                || self.show.is_some()
                || self.from.is_some()
                || !self.add.is_empty(),
            Usage("--game and --at go with --show, --from or --add".to_owned())
        );
        if let Some(position) = &self.show {
            return show::print(
                self.pick.one_game(Some(position))?.game(),
                &self.read()?,
                self.json,
            );
        }
        let Some(file) = self.export.as_ref().or(self.file.as_ref()) else {
            unreachable!("clap requires one")
        };
        check_output(file, &self.search.weights)?;
        let positions = match self.export {
            Some(_) => self.export(file)?,
            None => self.change(file)?.positions(),
        };
        match self.json {
            true => {
                say_json(&json!({ "file": file.display().to_string(), "positions": positions }))
            }
            false => say!("{} has {}", escaped(file.display()), counted(positions, "position")),
        }
    }

    fn read(&self) -> Result<book::Book> {
        Ok(match &self.file {
            Some(file) => book::Book::open_any(file)?,
            None => book::Book::open(&BookChoice::Embedded)?,
        })
    }

    fn export(&self, out: &Path) -> Result<usize> {
        spare_inputs(out, &self.file)?;
        ensure!(
            out.extension().is_none_or(|name| !name.as_encoded_bytes().starts_with(b"egbk")),
            Usage(
                "--export writes Edax's format, which Egaroucid imports from a .dat file"
                    .to_owned()
            )
        );
        ensure!(
            !out.is_file(),
            Usage(format!(
                "{} exists already{}; delete it, or export to another file",
                out.display(),
                FileKind::of_file(out)?.map(|kind| format!(", and is {kind}")).unwrap_or_default()
            ))
        );
        let mut searcher = self.search.setup()?.searcher()?;
        Ok(self.read()?.export(out, &mut |board: Board| {
            let plan = Plan::best_move(Horizon::of_depth(PLIES_FOR_A_MISSING_MOVE, board));
            match searcher.run(board, &plan).best().first_move() {
                Move::Place(square) => square,
                Move::Pass => unreachable!("the mover has a move"),
            }
        })?)
    }

    /// Reads every input before it changes the book.
    fn change(&self, file: &Path) -> Result<book::Book> {
        book::Book::check_writable(file)?;
        let is_alone = (self.alone || self.layered).then_some(self.alone);
        let is_told_to_grow =
            self.positions.is_some() || self.from.is_some() || !self.toward.is_empty();
        if !self.merge.is_empty() || is_alone.is_some() && self.add.is_empty() && !is_told_to_grow {
            let mut entries = Vec::new();
            for other in self.merge.iter().rev() {
                let earlier = std::mem::replace(&mut entries, trade::import(other)?);
                entries.extend(earlier);
            }
            return Ok(book::Book::rewrite(file, entries, is_alone)?);
        }
        let is_growing = self.add.is_empty();
        let census = match is_growing {
            true => self.census(&self.toward, Pick::default(), file)?,
            false => self.census(&self.add, self.pick, file)?,
        };
        let (root, setup) = (is_growing.then(|| self.root()).transpose()?, self.search.setup()?);
        let mut book = book::Book::open_to_learn(&BookChoice::File(file.to_owned()))?;
        if is_alone == Some(book.is_layered()) {
            drop(book);
            book = book::Book::rewrite(file, Vec::new(), is_alone)?;
        }
        let positions = self.positions.unwrap_or(DEFAULT_POSITIONS);
        let room =
            if is_growing { positions.saturating_sub(book.positions()) } else { census.0.len() };
        if room == 0 {
            let size = book.positions();
            tell(format_args!("warning: nothing to grow; give --positions more than {size}"));
        }
        let bar = progress_bar(Some(room as u64));
        let on_position = || bar.inc(1);
        let mut builder = Builder::new(&mut book, self.depth, &setup, &on_position)?;
        let built = match root {
            Some(root) => builder.grow(root, &census, positions),
            None => builder.add(&census),
        };
        bar.finish_and_clear();
        built?;
        if is_growing && book.positions() < positions {
            tell("warning: every line has reached its end, or a score that is deeper than --depth");
        }
        book.compact()?;
        Ok(book)
    }

    /// The board from which the book grows.
    fn root(&self) -> Result<Board> {
        let board = self.pick.one_game(self.from.as_deref())?.game().position().board;
        Ok(board.with_a_move().context("a book cannot grow from a game that is over")?.canonical())
    }

    fn census(&self, paths: &[PathBuf], pick: Pick, book: &Path) -> Result<Census> {
        let mut census = Census::default();
        for path in game_files(paths)? {
            if let Ok(Some(FileKind::Book | FileKind::EdaxBook | FileKind::EgaroucidBook)) =
                FileKind::of_file(&path)
            {
                for entry in trade::import(&path)?.iter().filter(|entry| entry.counts) {
                    census.0.entry(entry.board).or_default();
                }
                continue;
            }
            spare_inputs(book, [&path])?;
            for game in
                path.to_str().map_or_else(|| Source::open_file(&path), Source::open)?.games(pick)
            {
                census.add(game.context("the book is unchanged")?.1.game(), self.moves);
            }
        }
        if let Some(first) = paths.first().filter(|_| census.0.is_empty()) {
            return Err(no_game(&first.display().to_string(), pick.game));
        }
        Ok(census)
    }
}
