//! `montano book`: building an opening book, looking inside it, and trading it.

mod show;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args, value_parser};
use indicatif::ProgressBar;
use serde_json::json;

use super::Usage;
use super::input::{Pick, Source, game_files, no_game};
use super::options::{SearchOptions, count_up_to};
use super::output::{counted, progress_bar, say, say_json, tell};
use super::overwrite::{check_output, spare_inputs};
use crate::book;
use crate::formats::escaped;
use crate::search::STACK_SIZE;
use crate::storage::FileKind;
use crate::train::book::{Builder, Census};

const DEFAULT_POSITIONS: usize = 1000;

#[derive(Args, Debug)]
#[command(group(ArgGroup::new("action").args(["show", "add", "merge", "export"])))]
#[command(after_help = "Without --show, --add, --merge or --export, the book grows.")]
pub struct Book {
    /// The book, which is created if need be [default for --show and --export: the embedded one]
    #[arg(required_unless_present_any = ["show", "export"])]
    file: Option<PathBuf>,
    /// Show the book's moves after a game, position or opening [default: the start]
    #[arg(long, value_name = "POSITION", num_args = 0..=1, default_missing_value = "")]
    show: Option<String>,
    /// Add the positions of these games: typed, in files of any format, or in folders
    #[arg(long, value_name = "GAMES", num_args = 1..)]
    add: Vec<PathBuf>,
    /// Add the positions of these books, which may be Edax's
    #[arg(long, visible_alias = "import", value_name = "BOOK", num_args = 1..)]
    merge: Vec<PathBuf>,
    /// Write the book to a new file, in Edax's format
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Grow until the book has this many positions in all [default: 1000]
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
        let read =
            || self.file.as_deref().map_or_else(|| Ok(book::Book::embedded()), book::Book::import);
        if let Some(position) = &self.show {
            return show::print(self.pick.one_game(Some(position))?.game(), read()?, self.json);
        }
        let Some(file) = self.export.as_ref().or(self.file.as_ref()) else {
            unreachable!("clap requires one")
        };
        check_output(file, &self.search.weights)?;
        // An export replaces nothing, and the reader of books has advice for one of Edax.
        if self.export.is_none() && FileKind::EdaxBook.may_continue(file).is_err() {
            FileKind::Book
                .may_continue(file)
                .with_context(|| format!("cannot write {}", file.display()))?;
        }
        let positions = if self.export.is_some() {
            spare_inputs(file, &self.file)?;
            self.export(read()?, file)?
        } else if !self.merge.is_empty() {
            let others = self
                .merge
                .iter()
                .map(|path| book::Book::import(path))
                .collect::<Result<Vec<_>, _>>()?;
            book::Book::update(file, |own| others.iter().for_each(|other| own.merge(other)))?.len()
        } else if !self.add.is_empty() {
            self.add(file)?
        } else {
            self.grow(file)?
        };
        match self.json {
            true => {
                say_json(&json!({ "file": file.display().to_string(), "positions": positions }))
            }
            false => say!("{} has {}", escaped(file.display()), counted(positions, "position")),
        }
    }

    /// Edax refuses a position that has lost its best way out, so any such is searched again.
    fn export(&self, book: book::Book, out: &Path) -> Result<usize> {
        ensure!(
            !out.is_file(),
            Usage(format!(
                "{} exists already{}; delete it, or export to another file",
                out.display(),
                FileKind::of_file(out)?.map(|kind| format!(", and is {kind}")).unwrap_or_default()
            ))
        );
        let book = self.build(book, None, &progress_bar(None), |builder| builder.add([]))?;
        let positions = book.len();
        book.export(out)?;
        Ok(positions)
    }

    fn add(&self, file: &Path) -> Result<usize> {
        let (book, census) = (book::Book::load(file)?, self.census(&self.add, self.pick, file)?);
        let new = census.0.keys().filter(|&&board| !book.contains(board)).count();
        let book = self.build(book, Some(file), &progress_bar(Some(new as u64)), |builder| {
            builder.add(census.0.keys().copied())?;
            builder.save(&census)
        })?;
        Ok(book.len())
    }

    fn grow(&self, file: &Path) -> Result<usize> {
        let (book, positions) =
            (book::Book::load(file)?, self.positions.unwrap_or(DEFAULT_POSITIONS));
        let root = self.pick.one_game(self.from.as_deref())?.game().position();
        ensure!(!root.is_over(), "a book cannot grow from a game that is over");
        let root = if root.must_pass() { root.board.passed() } else { root.board }.canonical();
        let room = positions.saturating_sub(book.len());
        if room == 0 {
            tell(format_args!(
                "warning: nothing to grow; give --positions more than {}",
                book.len()
            ));
        }
        let mut popular =
            self.census(&self.toward, Pick::default(), file)?.most_popular(positions / 2);
        popular.retain(|&board| !book.contains(board));
        popular.truncate(room);
        let book = self.build(book, Some(file), &progress_bar(Some(room as u64)), |builder| {
            builder.add(popular)?;
            builder.grow(root, positions)?;
            builder.save(&Census::default())
        })?;
        Ok(book.len())
    }

    fn census(&self, paths: &[PathBuf], pick: Pick, book: &Path) -> Result<Census> {
        let (files, mut census) = (game_files(paths)?, Census::default());
        spare_inputs(book, &files)?;
        for path in &files {
            for game in
                path.to_str().map_or_else(|| Source::open_file(path), Source::open)?.games(pick)
            {
                census.add(game.context("the book is unchanged")?.1.game(), self.moves);
            }
        }
        if let Some(first) = paths.first().filter(|_| census.0.is_empty()) {
            return Err(no_game(&first.display().to_string(), pick.game));
        }
        Ok(census)
    }

    /// Does the `work` on all threads, with a step of the bar for each new position.
    fn build(
        &self,
        book: book::Book,
        file: Option<&Path>,
        bar: &ProgressBar,
        work: impl FnOnce(&mut Builder) -> Result<()> + Send,
    ) -> Result<book::Book> {
        let (setup, on_position) = (self.search.setup()?, || bar.inc(1));
        let pool = rayon::ThreadPoolBuilder::new()
            .stack_size(STACK_SIZE)
            .num_threads(setup.threads)
            .build()?;
        let built = pool.install(|| {
            let mut builder = Builder::new(book, file, self.depth, &setup, &on_position)?;
            work(&mut builder).map(|()| builder.book)
        });
        bar.finish_and_clear();
        built
    }
}
