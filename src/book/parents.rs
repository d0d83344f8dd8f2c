//! Taking a move back, which finds the entries whose values depend on a board.

use crate::board::{Board, Square, SquareSet};

const DIRECTIONS: [(isize, isize); 8] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

/// Every canonical board from which a move, with any pass after it, leads to this one. Most of them
/// never arise in a game.
pub fn parents(board: Board) -> Vec<Board> {
    let mut parents = Vec::new();
    take_back(board, &mut parents);
    if board.passed().moves().is_empty() {
        take_back(board.passed(), &mut parents);
    }
    parents.sort_unstable();
    parents.dedup();
    parents
}

fn take_back(board: Board, parents: &mut Vec<Board>) {
    let own = board.opponent;
    for square in own {
        let mut choices = vec![SquareSet::EMPTY];
        for direction in DIRECTIONS {
            // The last disc of a run may have closed the line, and any before it may have flipped.
            let run = ray(square, direction).take_while(|&next| own.contains(next));
            let (earlier, mut flips) = (choices.len(), SquareSet::EMPTY);
            for (flipped, _) in run.clone().zip(run.skip(1)) {
                flips = flips | SquareSet::of(flipped);
                for place in 0..earlier {
                    choices.push(choices[place] | flips);
                }
            }
        }
        for &flips in &choices[1..] {
            let mover = own ^ flips ^ SquareSet::of(square);
            let parent = Board { mover, opponent: board.mover | flips };
            if parent.flips(square) == flips {
                parents.push(parent.canonical());
            }
        }
    }
}

fn ray(from: Square, (right, down): (isize, isize)) -> impl Iterator<Item = Square> + Clone {
    let step = move |square: &Square| {
        Square::at(
            square.column().checked_add_signed(right)?,
            square.row().checked_add_signed(down)?,
        )
    };
    std::iter::successors(step(&from), step)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;
    use crate::book::after;

    #[test]
    fn the_parents_are_exactly_the_boards_that_lead_to_a_board() {
        let mut rng = fastrand::Rng::with_seed(1);
        let before_a_pass = sample::game("d3c3b3b2f5a3a1").position().board;
        let played = (1..60).map(|empties| sample::played_board(&mut rng, empties));
        for board in played.chain([before_a_pass]) {
            for next in board.moves().into_iter().map(|square| after(board, square).0) {
                let parents = parents(next);
                assert!(parents.contains(&board.canonical()), "{board:?} {next:?}");
                let leads_there = |parent: Board| {
                    parent.moves().into_iter().any(|square| after(parent, square).0 == next)
                };
                assert!(next.is_over() || parents.into_iter().all(leads_there));
            }
        }
    }
}
