//! The network of version 1 of the weights and checkpoints. It had half the lanes, no share of
//! the neighbour and no expected error, so it is today's network with zeros in those places.

use bytemuck::Zeroable;

use super::layers::{Dense, LANES, MOBILITIES, PHASES, Vector};

pub const OLD_LANES: usize = LANES / 2;
/// The numbers of five vectors for each head, and of the mobility; the offsets follow them.
const VECTOR_NUMBERS: usize = (5 * PHASES + 2 * MOBILITIES) * OLD_LANES;
/// The count of all numbers besides the rows.
pub const DENSE_LEN: usize = VECTOR_NUMBERS + PHASES;

/// Each quarter of the old lanes fills the first half of the same quarter, as the network shifts
/// lanes by quarters.
pub fn widened<T: Copy + Default>(old: &[T]) -> Vector<T> {
    let mut lanes = [T::default(); LANES];
    for (quarter, old) in lanes.chunks_mut(LANES / 4).zip(old.chunks(OLD_LANES / 4)) {
        quarter[..old.len()].copy_from_slice(old);
    }
    lanes
}

/// From [`DENSE_LEN`] numbers.
pub fn dense<T: Copy + Default + Zeroable>(numbers: &[T]) -> Box<Dense<T>> {
    let mut dense: Box<Dense<T>> = bytemuck::zeroed_box();
    let (vectors, offsets) = numbers.split_at(VECTOR_NUMBERS);
    let heads = dense.heads.iter_mut().flat_map(|head| {
        [&mut head.corner_bias, &mut head.whole_bias].into_iter().chain(&mut head.outputs[0].0)
    });
    for (vector, old) in
        heads.chain(dense.mobility.as_flattened_mut()).zip(vectors.chunks(OLD_LANES))
    {
        *vector = widened(old);
    }
    dense.offsets[0].copy_from_slice(offsets);
    dense
}
