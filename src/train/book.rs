//! Growing an opening book along its best lines, and toward the positions that people reach.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::board::{Board, Game};
use crate::book::{Book, Entry, Tree};
use crate::engine::Setup;
use crate::eval::Score;
use crate::search::{Control, Horizon, Searcher};

/// What each ply adds to a line's cost, in score units. Without it, one line would run to the
/// end before any other began.
const COST_PER_PLY: i32 = 25;
/// A round adds one position for this many in the book. Each round reads the whole book, so
/// rounds that grow with it keep the total time linear.
const POSITIONS_PER_NEW_ONE: usize = 10;
/// What each ply multiplies a position's popularity by. A few long lines would otherwise crowd
/// out the many short ones.
const POPULARITY_PER_PLY: f64 = 0.8;
/// Searches for each thread between two chances to save.
const BATCH: usize = 32;
const SAVE_INTERVAL: Duration = Duration::from_secs(10);

/// Canonical boards on which the mover has a move, each with the games that reached it.
#[derive(Default)]
pub struct Census(pub FxHashMap<Board, u32>);

impl Census {
    /// Counts the positions up to that after this many moves.
    pub fn add(&mut self, game: &Game, moves: usize) {
        let boards = game.positions().iter().map(|position| position.board);
        for board in boards.filter(|board| !board.moves().is_empty()).take(moves + 1) {
            *self.0.entry(board.canonical()).or_default() += 1;
        }
    }

    pub fn most_popular(&self, count: usize) -> Vec<Board> {
        let rank = |board: Board, games: u32| {
            let popularity =
                f64::from(games) / POPULARITY_PER_PLY.powi(board.empties().len() as i32);
            (Reverse(popularity as u64), board)
        };
        let mut ranks: Vec<_> = self.0.iter().map(|(&board, &games)| rank(board, games)).collect();
        ranks.sort_unstable();
        ranks.into_iter().take(count).map(|(_, board)| board).collect()
    }
}

/// Searches new entries on the threads of the current pool, with the same result on any number.
pub struct Builder<'a> {
    pub book: Book,
    /// Where the work is saved as it goes on.
    file: Option<&'a Path>,
    depth: u32,
    /// One for each thread.
    searchers: Vec<Mutex<Searcher>>,
    unsaved: Book,
    next_save: Instant,
    /// Hears of each new position.
    on_position: &'a (dyn Fn() + Sync),
}

impl<'a> Builder<'a> {
    pub fn new(
        book: Book,
        file: Option<&'a Path>,
        depth: u32,
        setup: &Setup,
        on_position: &'a (dyn Fn() + Sync),
    ) -> Result<Self> {
        let alone = Setup {
            threads: 1,
            hash_megabytes: (setup.hash_megabytes / setup.threads).max(1),
            ..setup.clone()
        };
        let searchers = (0..rayon::current_num_threads()).map(|_| alone.searcher().map(Mutex::new));
        let (searchers, next_save) =
            (searchers.collect::<Result<_, _>>()?, Instant::now() + SAVE_INTERVAL);
        Ok(Self { book, file, depth, searchers, unsaved: Book::default(), next_save, on_position })
    }

    /// Adds the boards that the book lacks, and renews every entry that is stale by then.
    pub fn add(&mut self, boards: impl IntoIterator<Item = Board>) -> Result<()> {
        let new: FxHashSet<Board> =
            boards.into_iter().filter(|&board| !self.book.contains(board)).collect();
        let is_known = |board| new.contains(&board) || self.book.contains(board);
        let stale = self
            .book
            .entries
            .par_iter()
            .filter(|&(&board, &entry)| Book::is_stale(board, entry, is_known));
        let mut work: Vec<Board> = stale.map(|(&board, _)| board).collect();
        work.extend(&new);
        // Each board comes after those that it leads to, so the book is sound after any batch.
        work.sort_unstable_by_key(|&board| (board.empties().len(), board));
        for batch in work.chunks(BATCH * self.searchers.len()) {
            let search = |&board: &Board| {
                let entry = self.search(board, &new);
                if new.contains(&board) {
                    (self.on_position)();
                }
                (board, entry)
            };
            for (board, entry) in batch.par_iter().with_max_len(1).map(search).collect::<Vec<_>>() {
                self.book.renew(board, entry);
                self.unsaved.renew(board, entry);
            }
            if Instant::now() > self.next_save {
                self.save(&Census::default())?;
            }
        }
        Ok(())
    }

    fn search(&self, board: Board, new: &FxHashSet<Board>) -> Entry {
        let among = Book::exits(board, |next| new.contains(&next) || self.book.contains(next));
        let own = &self.searchers[rayon::current_thread_index().unwrap_or(0)];
        let mut searcher = own.lock().expect("a panic ends the process");
        searcher.clear();
        Entry::search(
            board,
            among,
            Horizon::of_depth(self.depth, board),
            &mut searcher,
            &Control::default(),
        )
        .expect("nothing stops the search")
    }

    /// Adds the boards behind the cheapest ways out of the book from `root`, until it has this many
    /// positions or every line from there has reached its end.
    pub fn grow(&mut self, root: Board, positions: usize) -> Result<()> {
        self.add([])?;
        while self.book.len() < positions {
            let count =
                (1 + self.book.len() / POSITIONS_PER_NEW_ONE).min(positions - self.book.len());
            let tree = Tree::new(std::mem::take(&mut self.book));
            let boards = cheapest_exits(&tree, root, count);
            self.book = tree.into_book();
            if boards.is_empty() {
                break;
            }
            self.add(boards)?;
        }
        Ok(())
    }

    /// Saves the new work and counts these games, and keeps what others have added to the file.
    pub fn save(&mut self, games: &Census) -> Result<()> {
        let (Some(file), start) = (self.file, Instant::now()) else { return Ok(()) };
        Book::update(file, |saved| {
            for (board, entry) in std::mem::take(&mut self.unsaved).entries {
                saved.renew(board, entry);
            }
            for (&board, &count) in &games.0 {
                saved
                    .entries
                    .entry(board)
                    .and_modify(|entry| entry.games = entry.games.saturating_add(count));
            }
        })?;
        // However large the book, saving takes no more than a twentieth of the time.
        self.next_save = Instant::now() + SAVE_INTERVAL.max(20 * start.elapsed());
        Ok(())
    }
}

/// Drop-out expansion (Lincke, 2000): a line costs the discs that its moves give away.
fn cheapest_exits(tree: &Tree, root: Board, count: usize) -> Vec<Board> {
    let (mut exits, mut reached) = (Vec::new(), FxHashSet::default());
    let mut frontier = BinaryHeap::from([Reverse((0, root))]);
    while let Some(Reverse((cost, board))) = frontier.pop().filter(|_| exits.len() < count) {
        if !reached.insert(board) || board.is_over() {
            continue;
        }
        if !tree.book().contains(board) {
            exits.push(board);
        }
        let moves = tree.moves(board, Score::ZERO);
        for known in &moves {
            let next = known.next.unwrap_or_else(|| Book::after(board, known.square).0);
            frontier.push(Reverse((cost + COST_PER_PLY + (moves[0].score - known.score).0, next)));
        }
    }
    exits
}
