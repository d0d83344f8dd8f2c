//! Learning a game into the user's book.

use anyhow::{Context, Result};

use super::agenda::{Agenda, Depth};
use super::view::Book;
use crate::board::{Board, Game};
use crate::search::{Control, Searcher};

/// A learned game ends in an exact score once this few squares are empty.
const SOLVED_FROM: u32 = 18;
/// The plies for learning are the GUI's depth, but within this range.
const PLIES: (u32, u32) = (12, 20);
/// An imported book may claim depths that no search here would finish.
const MOST_KEPT_PLIES: u32 = 26;

impl Depth {
    /// The depth for learning, from the user's limit on all searches and from the GUI's depth.
    pub fn for_learning(limit: Option<u32>, gui_depth: Option<u32>) -> Self {
        let plies = limit.unwrap_or(gui_depth.unwrap_or(0).clamp(PLIES.0, PLIES.1));
        Self { plies, solved_from: SOLVED_FROM, kept_up_to: limit.unwrap_or(MOST_KEPT_PLIES) }
    }
}

impl Book {
    /// Adds a game from its end, and saves each search as soon as it is finished. Before each
    /// position it calls `on_position` with the count of those that are done, and of all.
    pub fn learn(
        &mut self,
        game: &Game,
        depth: Depth,
        searcher: &mut Searcher,
        control: &Control,
        on_position: &mut dyn FnMut(usize, usize),
    ) -> Result<()> {
        self.prepare_to_save()?;
        let boards = game.positions().iter().map(|position| position.board.canonical());
        let boards: Vec<Board> = boards
            .filter(|board| !board.moves().is_empty() && board.empties().len() >= SOLVED_FROM)
            .collect();
        let mut agenda = Agenda::new(self, &boards, depth)?;
        let (mut layers, all) = (0.., boards.len());
        while let Some((tasks, done)) = agenda.next_layer(self)?.zip(layers.next()) {
            // A last layer may hold only boards from before the game.
            if done < all {
                on_position(done, all);
            }
            for task in tasks {
                let entry = task.run(searcher, control).with_context(|| {
                    format!(
                        "stopped after {done} of {all} positions; learn the game again to go on"
                    )
                })?;
                self.save(&[entry], &[])?;
            }
        }
        Ok(self.save(&[], &boards.iter().map(|&board| (board, 1)).collect::<Vec<_>>())?)
    }
}
