//! The network's forward pass, written once for the search's integers and for training's floats.
//!
//! Each of the 48 patterns picks a row of 64 numbers, the lanes. The twelve rows of one rotation
//! add up to a view from that corner. The four views, each shifted by a quarter of its lanes so
//! that corners stay apart, add up to a view of the whole board, to which mobility is added. Each
//! corner's view also gets a share of the previous corner's. Every view is clipped and squared,
//! and a head for the count of empty squares weighs the results twice: into a score, and into
//! the error to be expected of that score.

use super::layers::{Dense, MOBILITIES, PHASES, Vector};
use crate::board::{Board, SquareSet};

/// The operations on vectors of 64 lanes from which the forward pass is built.
pub trait Arithmetic: Copy {
    /// As the parameters are stored.
    type Number: Copy;
    type Vector: Copy;
    type Output: Copy;

    fn load(self, vector: &Vector<Self::Number>) -> Self::Vector;

    fn add(self, first: Self::Vector, second: Self::Vector) -> Self::Vector;

    /// Moves every lane up by 16 places, around the end.
    fn shift_quarter(self, vector: Self::Vector) -> Self::Vector;

    /// Moves every lane up by 32 places, around the end.
    fn shift_half(self, vector: Self::Vector) -> Self::Vector;

    /// Each lane times its share, which lies between -1 and 1.
    fn scale(self, vector: Self::Vector, shares: Self::Vector) -> Self::Vector;

    /// Each lane clipped to between 0 and 1, and squared.
    fn activate(self, view: Self::Vector) -> Self::Vector;

    /// The sum of all lanes of the features times their weights, plus the offset.
    fn weigh(
        self,
        features: &[Self::Vector; 3],
        weights: &[Vector<Self::Number>; 3],
        offset: Self::Number,
    ) -> Self::Output;
}

/// What the network knows of a board besides its patterns.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Counts {
    /// The count of empty squares, which chooses the head.
    pub phase: usize,
    /// The count of legal moves of the side that the patterns are for, then of the other side.
    pub mobility: [usize; 2],
}

impl Counts {
    #[inline(always)]
    pub fn new(board: Board, moves: SquareSet, replies: SquareSet) -> Self {
        let (moves, replies) = (moves.len() as usize, replies.len() as usize);
        Self {
            phase: board.empties().len() as usize % PHASES,
            mobility: [moves.min(MOBILITIES - 1), replies.min(MOBILITIES - 1)],
        }
    }
}

/// The values of every layer. The search reads only the outputs, and training needs them all.
pub struct Layers<A: Arithmetic> {
    /// Each corner's view before its activation, with its bias and its neighbour's share.
    #[cfg(feature = "cli")]
    pub corners: [A::Vector; 4],
    /// The sum of the corners' activations, the whole view's activation, and the whole view.
    #[cfg(feature = "cli")]
    pub features: [A::Vector; 3],
    /// The score, and its expected error.
    pub outputs: [A::Output; 2],
}

/// `views` holds the sum of the rows of each rotation.
#[inline(always)]
pub fn forward<A: Arithmetic>(
    math: A,
    dense: &Dense<A::Number>,
    views: &[A::Vector; 4],
    Counts { phase, mobility }: Counts,
) -> Layers<A> {
    let head = &dense.heads[phase];
    let even = math.add(views[0], math.shift_half(views[2]));
    let odd = math.add(views[1], math.shift_half(views[3]));
    let mut whole = math.add(even, math.shift_quarter(odd));
    whole = math.add(whole, math.load(&head.whole_bias));
    whole = math.add(whole, math.load(&dense.mobility[0][mobility[0]]));
    whole = math.add(whole, math.load(&dense.mobility[1][mobility[1]]));

    let mut corners = *views;
    for rotation in 0..4 {
        // The neighbour is shifted, so that each lane meets another feature than its own.
        let neighbour = math.shift_half(views[(rotation + 3) % 4]);
        let share = math.scale(neighbour, math.load(&head.neighbour_share));
        corners[rotation] =
            math.add(math.add(views[rotation], share), math.load(&head.corner_bias));
    }
    let local = math.add(
        math.add(math.activate(corners[0]), math.activate(corners[1])),
        math.add(math.activate(corners[2]), math.activate(corners[3])),
    );
    let features = [local, math.activate(whole), whole];
    let outputs = [
        math.weigh(&features, &head.outputs[0].0, dense.offsets[0][phase]),
        math.weigh(&features, &head.outputs[1].0, dense.offsets[1][phase]),
    ];
    Layers {
        #[cfg(feature = "cli")]
        corners,
        #[cfg(feature = "cli")]
        features,
        outputs,
    }
}
