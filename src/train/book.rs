//! Growing an opening book along its best lines, and toward the positions that people reach.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Mutex;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::board::{Board, Game};
use crate::book::{Agenda, Book, Depth, Entry, Task, after};
use crate::engine::Setup;
use crate::eval::Score;
use crate::search::{Control, STACK_SIZE, Searcher};

/// What each ply adds to a line's cost, in score units. Without it, one line would run to the
/// end before any other began.
const COST_PER_PLY: i32 = 25;
/// A round adds one position for this many that the round before has walked through. Each walks the
/// book anew, so rounds that grow with the walk keep the total time linear.
const POSITIONS_PER_NEW_ONE: usize = 10;
/// What each ply multiplies a position's popularity by. A few long lines would otherwise crowd
/// out the many short ones.
const POPULARITY_PER_PLY: f64 = 0.8;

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

    fn most_popular_first(&self) -> impl Iterator<Item = Board> {
        let rank = |board: Board, games: u32| {
            let popularity =
                f64::from(games) / POPULARITY_PER_PLY.powi(board.empties().len() as i32);
            (Reverse(popularity as u64), board)
        };
        let mut ranks: Vec<_> = self.0.iter().map(|(&board, &games)| rank(board, games)).collect();
        ranks.sort_unstable();
        ranks.into_iter().map(|(_, board)| board)
    }
}

/// Searches entries on all threads, with the same result on any number, and saves each as soon as
/// it is finished.
pub struct Builder<'a> {
    book: &'a mut Book,
    depth: Depth,
    /// One for each thread.
    searchers: Vec<Searcher>,
    /// Hears of each new position.
    on_position: &'a (dyn Fn() + Sync),
}

impl<'a> Builder<'a> {
    pub fn new(
        book: &'a mut Book,
        plies: u32,
        setup: &Setup,
        on_position: &'a (dyn Fn() + Sync),
    ) -> Result<Self> {
        let hash_megabytes = (setup.hash_megabytes / setup.threads).max(1);
        let alone = Setup { threads: 1, hash_megabytes, ..setup.clone() };
        let searchers = (0..setup.threads).map(|_| alone.searcher()).collect::<Result<_, _>>()?;
        let depth = Depth { plies, solved_from: 0, kept_up_to: 0 };
        Ok(Self { book, depth, searchers, on_position })
    }

    /// Searches the boards that the book lacks or has less deep, and counts their games.
    pub fn add(&mut self, census: &Census) -> Result<()> {
        let boards: Vec<Board> = census.0.keys().copied().collect();
        self.work_through(Agenda::new(self.book, &boards, self.depth)?)?;
        let games: Vec<_> = census.0.iter().map(|(&board, &games)| (board, games)).collect();
        Ok(self.book.save(&[], &games)?)
    }

    /// Grows the book until it has this many positions, or every line from `root` has reached its
    /// end. Up to half of them are the most popular ones that the embedded book leaves to do.
    pub fn grow(&mut self, root: Board, toward: &Census, positions: usize) -> Result<()> {
        let (mut popular, mut taken) = (Vec::new(), 0);
        let room = positions.saturating_sub(self.book.positions());
        for board in toward.most_popular_first() {
            if taken == positions / 2 || popular.len() == room {
                break;
            }
            let entry = self.book.entry(board)?;
            popular.extend(self.would_be_new(entry).then_some(board));
            taken += usize::from(self.would_be_new(entry) || entry.is_some_and(|own| own.counts));
        }
        let mut agenda = Agenda::new(self.book, &popular, self.depth)?;
        self.book.overtaken_boards()?.into_iter().for_each(|board| agenda.revisit(board));
        self.work_through(agenda)?;
        let mut walked = 0;
        while let room @ 1.. = positions.saturating_sub(self.book.positions()) {
            let count = room.min(1 + walked / POSITIONS_PER_NEW_ONE);
            (agenda, walked) = self.cheapest_work(root, count)?;
            if self.work_through(agenda)? == 0 {
                break;
            }
        }
        Ok(())
    }

    /// Whether the board is missing, or is the embedded book's and would be deepened.
    fn would_be_new(&self, entry: Option<Entry>) -> bool {
        entry.is_none_or(|entry| {
            !entry.counts && entry.horizon() < self.depth.goal(entry.board, None)
        })
    }

    /// Up to `count` new positions and as many stale ones, by drop-out expansion (Lincke, 2000): a
    /// line costs the discs that its moves give away. It also returns the count of boards reached.
    fn cheapest_work(&self, root: Board, count: usize) -> Result<(Agenda, usize)> {
        let (mut new, mut stale, mut reached) = (Vec::new(), Vec::new(), FxHashSet::default());
        let mut frontier = BinaryHeap::from([Reverse((0, root))]);
        while let Some(Reverse((cost, board))) = frontier.pop().filter(|_| new.len() < count) {
            if !reached.insert(board) || board.is_over() {
                continue;
            }
            match self.book.entry(board)? {
                entry if self.would_be_new(entry) => new.push(board),
                Some(entry)
                    if stale.len() < count
                        && !self.depth.spares(entry)
                        && self.book.is_stale(&entry)? =>
                {
                    stale.push(entry)
                }
                _ => {}
            }
            let moves = self.book.moves(board, Score::ZERO)?;
            for known in &moves {
                let cost = cost + COST_PER_PLY + (moves[0].score - known.score).0;
                frontier.push(Reverse((cost, after(board, known.square).0)));
            }
        }
        new.extend(stale.iter().filter(|entry| entry.counts).map(|entry| entry.board));
        let mut agenda = Agenda::new(self.book, &new, self.depth)?;
        stale.iter().for_each(|entry| agenda.revisit(entry.board));
        Ok((agenda, reached.len()))
    }

    /// Returns the count of searches.
    fn work_through(&mut self, mut agenda: Agenda) -> Result<usize> {
        let mut searches = 0;
        while let Some(tasks) = agenda.next_layer(self.book)? {
            searches += tasks.len();
            self.search_and_save(tasks)?;
        }
        Ok(searches)
    }

    fn search_and_save(&mut self, tasks: Vec<Task>) -> Result<()> {
        let Self { book, searchers, on_position, .. } = self;
        let searchers = searchers.iter_mut().take(tasks.len());
        let (tasks, on_position) = (&Mutex::new(tasks.into_iter()), *on_position);
        std::thread::scope(|scope| {
            let (sink, finished) = crossbeam_channel::unbounded();
            for (searcher, sink) in searchers.zip(std::iter::repeat(sink)) {
                let work = move || {
                    while let Some(task) = { tasks.lock().ok().and_then(|mut tasks| tasks.next()) }
                    {
                        searcher.clear();
                        let entry = task.run(searcher, &Control::default());
                        sink.send(entry.expect("nothing stops the search")).ok()?;
                        task.is_new.then(on_position);
                    }
                    Some(())
                };
                std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work)?;
            }
            // Each save takes all that was finished during the one before.
            while let Ok(first) = finished.recv() {
                book.save(&Vec::from_iter(std::iter::once(first).chain(finished.try_iter())), &[])?;
            }
            Ok(())
        })
    }
}
