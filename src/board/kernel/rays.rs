//! The eight rays that leave each square.

/// How far a bit moves for one step along a row, a column and the two diagonals.
pub const STRIDES: [u64; 4] = [1, 8, 9, 7];

/// For each stride, the squares where a flipped disc can stand. Leaving out the side columns
/// also keeps shifts from wrapping into the next row.
pub const FLIPPABLE: [u64; 4] =
    [0x7e7e_7e7e_7e7e_7e7e, u64::MAX, 0x7e7e_7e7e_7e7e_7e7e, 0x7e7e_7e7e_7e7e_7e7e];

/// One cache line. The rays are in the order of [`STRIDES`] and leave out their own square.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Rays {
    /// Toward higher bits.
    pub up: [u64; 4],
    /// Toward lower bits.
    pub down: [u64; 4],
}

pub static RAYS: [Rays; 64] = {
    let mut all = [Rays { up: [0; 4], down: [0; 4] }; 64];
    let mut index = 0;
    while index < 64 {
        all[index] = Rays {
            up: [ray(index, 1, 0), ray(index, 0, 1), ray(index, 1, 1), ray(index, -1, 1)],
            down: [ray(index, -1, 0), ray(index, 0, -1), ray(index, -1, -1), ray(index, 1, -1)],
        };
        index += 1;
    }
    all
};

const fn ray(index: usize, column_step: i32, row_step: i32) -> u64 {
    let (mut column, mut row) = (index as i32 % 8 + column_step, index as i32 / 8 + row_step);
    let mut bits = 0;
    while 0 <= column && column < 8 && 0 <= row && row < 8 {
        bits |= 1 << (row * 8 + column);
        column += column_step;
        row += row_step;
    }
    bits
}
