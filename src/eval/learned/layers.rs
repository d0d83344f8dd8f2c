//! The network's parameters besides the rows: integers for the search, floats for training.

use bytemuck::{Pod, Zeroable};

pub const LANES: usize = 64;
/// One head for each count of empty squares.
pub const PHASES: usize = 64;
/// Counts of legal moves that are told apart.
pub const MOBILITIES: usize = 32;

pub type Vector<T> = [T; LANES];

/// The weights that turn activations into one number.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Output<T>(
    /// For the sum of the corners' activations, for the whole view's activation, and for the
    /// whole view itself.
    pub [Vector<T>; 3],
);

/// What depends on the count of empty squares.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Head<T> {
    pub corner_bias: Vector<T>,
    pub whole_bias: Vector<T>,
    /// How much of the previous corner's view is added to each corner's, from -1 to 1.
    pub neighbour_share: Vector<T>,
    /// For the score, and for its expected error.
    pub outputs: [Output<T>; 2],
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Dense<T> {
    pub heads: [Head<T>; PHASES],
    /// Added to the whole view: by side, the mover first, and by count of legal moves.
    pub mobility: [[Vector<T>; MOBILITIES]; 2],
    /// Added to the score, and to its expected error, by count of empty squares.
    pub offsets: [[T; PHASES]; 2],
}

impl<T> Head<T> {
    /// In the order of the weights file.
    pub fn vectors(&mut self) -> impl Iterator<Item = &mut Vector<T>> {
        let outputs = self.outputs.iter_mut().flat_map(|output| &mut output.0);
        [&mut self.corner_bias, &mut self.whole_bias, &mut self.neighbour_share]
            .into_iter()
            .chain(outputs)
    }
}

impl<T> Dense<T> {
    /// The count of all its numbers.
    pub const LEN: usize = size_of::<Self>() / size_of::<T>();

    /// All its numbers, in the order of the weights file. The offsets of one output fill a
    /// vector, as there are as many phases as lanes.
    pub fn vectors(&mut self) -> impl Iterator<Item = &mut Vector<T>> {
        let heads = self.heads.iter_mut().flat_map(Head::vectors);
        heads.chain(self.mobility.as_flattened_mut()).chain(&mut self.offsets)
    }
}
