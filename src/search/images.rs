//! One score for a position however the board is turned, and for moves that are mirror images.
//!
//! Neither the network nor the order of moves is symmetric. So the search sees only one of the
//! board's eight images, and only one of each set of moves that lead to images of one board.

use super::{Line, Plan, Report};
use crate::board::{Board, Move, Square, Symmetry};

/// A wanted move, and the move on the searched image that answers for it.
struct Wanted {
    square: Square,
    after: Board,
    stand_in: Square,
}

/// Runs `search` on this image of a board whose mover has a move, and turns its lines back.
pub fn searching_one_image(
    (board, symmetry): (Board, Symmetry),
    plan: &Plan,
    on_iteration: &mut dyn FnMut(&Report),
    search: impl FnOnce(Board, &Plan, &mut dyn FnMut(&Report)) -> Report,
) -> Report {
    let image = symmetry.board(board);
    let children: Vec<(Square, Board)> = image
        .moves()
        .into_iter()
        .map(|square| (square, image.played(square).canonical()))
        .collect();
    let first_alike = |square: Square| {
        let own = children.iter().find(|child| child.0 == symmetry.square(square))?;
        let &(stand_in, _) = children.iter().find(|child| child.1 == own.1)?;
        Some(Wanted { square, after: board.played(square), stand_in })
    };
    let wanted: Vec<Wanted> =
        (board.moves() & plan.among).into_iter().filter_map(first_alike).collect();

    let turned_back = |report: &Report| {
        let lines = report.lines.iter().flat_map(|line| {
            let alike = wanted.iter().filter(|move_| line.first_move() == move_.stand_in.into());
            alike.map(|move_| move_.line_like(line, image))
        });
        Report { lines: lines.take(plan.lines.max(1)).collect(), ..*report }
    };
    let plan = Plan { among: wanted.iter().map(|move_| move_.stand_in).collect(), ..*plan };
    turned_back(&search(image, &plan, &mut |report| on_iteration(&turned_back(report))))
}

impl Wanted {
    /// The mirror image of its stand-in's line on the searched `image`.
    fn line_like(&self, line: &Line, image: Board) -> Line {
        let symmetry = Symmetry::between(image.played(self.stand_in), self.after)
            .expect("the boards after both moves are alike");
        let later = line.moves[1..].iter().map(|&played| match played {
            Move::Place(square) => Move::Place(symmetry.square(square)),
            Move::Pass => Move::Pass,
        });
        Line { moves: [self.square.into()].into_iter().chain(later).collect(), ..*line }
    }
}
