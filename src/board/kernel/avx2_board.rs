//! [`LoadedBoard`] in two AVX2 registers: each side's discs, once for each direction of a line.

use super::LoadedBoard;
use super::avx2_quad::Quad;
use super::last_move::FLIPS_IN_LINE;
use super::loaded::NEIGHBOURS;
use super::rays::{FLIPPABLE, RAYS, Rays, STRIDES};
use super::stability::{INNER, LEFT_OUT, RIGHT_OUT, ROUNDS, stable_on_edges};
use super::x86_features::Avx2;
use crate::board::{Board, Square, SquareSet};

/// What differs between the kernels that hold a board this way.
pub trait QuadKernel: Copy {
    fn avx2(self) -> Avx2;

    /// The discs that a move turns on the rays that lead `down` from it.
    fn downward_flips(self, own: Quad, enemies: Quad, down: Quad) -> Quad;
}

#[derive(Clone, Copy)]
pub struct Avx2Board<K> {
    kernel: K,
    own: Quad,
    enemies: Quad,
}

/// All that a move needs to know of its square.
#[derive(Clone, Copy)]
#[repr(C, align(256))]
pub struct SquareTables {
    rays: Rays,
    itself: [u64; 4],
    neighbours: [u64; 4],
    /// The four lines through the square, with one byte for each square on them: which byte of
    /// a bitboard holds it, and which bit of that. The row runs by column and the others by row.
    line_bytes: [u64; 4],
    line_bits: [u64; 4],
    flips_by_column: &'static [u8; 256],
    flips_by_row: &'static [u8; 256],
}

impl SquareTables {
    const fn new(index: usize) -> Self {
        const EACH_ROW: u64 = 0x0706_0504_0302_0100;
        let (Rays { up, down }, row) = (RAYS[index], index / 8);
        Self {
            rays: RAYS[index],
            itself: [1 << index; 4],
            neighbours: [NEIGHBOURS[index].0; 4],
            line_bytes: [row as u64 * 0x0101_0101_0101_0101, EACH_ROW, EACH_ROW, EACH_ROW],
            line_bits: [0x8040_2010_0804_0201, up[1] | down[1], up[2] | down[2], up[3] | down[3]],
            flips_by_column: &FLIPS_IN_LINE[index % 8],
            flips_by_row: &FLIPS_IN_LINE[row],
        }
    }
}

/// Each square has its own tables, so their address identifies it.
impl PartialEq for SquareTables {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

static TABLES: [SquareTables; 64] = {
    let mut all = [SquareTables::new(0); 64];
    let mut index = 1;
    while index < 64 {
        all[index] = SquareTables::new(index);
        index += 1;
    }
    all
};

impl<K: QuadKernel> Avx2Board<K> {
    #[inline(always)]
    pub fn new(kernel: K, board: Board) -> Self {
        Self {
            kernel,
            own: Quad::splat(kernel.avx2(), board.mover.0),
            enemies: Quad::splat(kernel.avx2(), board.opponent.0),
        }
    }

    /// The shifts that move this many squares along each line.
    #[inline(always)]
    fn steps(self, count: u64) -> Quad {
        let [across, down, falling, rising] = STRIDES;
        self.own.with([count * across, count * down, count * falling, count * rising])
    }

    #[inline(always)]
    pub fn all_flips(self, square: Square) -> SquareSet {
        SquareSet(self.flips(&RAYS[square.index()]).merged().first())
    }

    /// The discs that a move turns, line by line.
    #[inline(always)]
    fn flips(self, rays: &Rays) -> Quad {
        let Self { kernel, own, enemies } = self;
        let (up, zero) = (own.with(rays.up), own.with([0; 4]));

        // Upward, a borrow runs to the nearest square without an enemy.
        let stops = up.without(enemies);
        let anchor = (zero - stops) & stops & own;
        let upward = up.without(anchor.equals(zero) - anchor);
        upward | kernel.downward_flips(own, enemies, own.with(rays.down))
    }

    #[inline(always)]
    fn with_flips(self, square_ref: &SquareTables, flips: Quad) -> Self {
        let flips = flips.merged();
        Self {
            own: self.enemies ^ flips,
            enemies: self.own ^ self.own.with(square_ref.itself) ^ flips,
            ..self
        }
    }

    /// The squares whose line has an empty square.
    #[inline(always)]
    fn open_lines(self) -> Quad {
        let mut open = self.own.with([u64::MAX; 4]).without(self.own | self.enemies);
        for round in 0..3 {
            let (left, right, steps) = (LEFT_OUT[round], RIGHT_OUT[round], self.steps(1 << round));
            open = open
                | open << steps & open.with([left, u64::MAX, left, right])
                | open >> steps & open.with([right, u64::MAX, right, left]);
        }
        open
    }

    /// The first and the last row, then the first and the last column, each as `own << 8 | enemies`.
    #[inline(always)]
    fn edges(self) -> [u16; 4] {
        let sides = self.enemies.alternate(self.own);
        let rows = sides.pick_bytes(sides.with([0x0f07_0800; 4])).first();
        let columns = (sides << sides.with([7, 7, 0, 0])).byte_signs();
        [rows as u16, (rows >> 16) as u16, columns as u16, (columns >> 16) as u16]
    }
}

impl<K: QuadKernel> LoadedBoard for Avx2Board<K> {
    type SquareRef = &'static SquareTables;

    #[inline(always)]
    fn square_ref(square: Square) -> Self::SquareRef {
        &TABLES[square.index()]
    }

    #[inline(always)]
    fn board(self) -> Board {
        Board::from_bits(self.own.first(), self.enemies.first())
    }

    #[inline(always)]
    fn passed(self) -> Self {
        Self { own: self.enemies, enemies: self.own, ..self }
    }

    #[inline(always)]
    fn moves(self) -> SquareSet {
        let (own, step, double) = (self.own, self.steps(1), self.steps(2));
        let enemies = self.enemies & own.with(FLIPPABLE);
        let pairs_up = enemies & enemies << step;
        let pairs_down = pairs_up >> step;
        // Runs of enemies that start beside an own disc grow by 1, 1, 2 and 2 squares.
        let (mut up, mut down) = (enemies & own << step, enemies & own >> step);
        (up, down) = (up | enemies & up << step, down | enemies & down >> step);
        for _ in 0..2 {
            (up, down) = (up | pairs_up & up << double, down | pairs_down & down >> double);
        }
        SquareSet((up << step | down >> step).without(own | self.enemies).merged().first())
    }

    #[inline(always)]
    fn played(self, square_ref: Self::SquareRef) -> Self {
        self.with_flips(square_ref, self.flips(&square_ref.rays))
    }

    #[inline(always)]
    fn played_if_legal(self, square_ref: Self::SquareRef) -> Option<Self> {
        if !self.enemies.meets(self.own.with(square_ref.neighbours)) {
            return None;
        }
        let flips = self.flips(&square_ref.rays);
        if flips.meets(flips) { Some(self.with_flips(square_ref, flips)) } else { None }
    }

    #[inline(always)]
    fn last_flip_count(self, square_ref: Self::SquareRef) -> i32 {
        let own = self.own;
        let on_lines =
            own.pick_bytes(own.with(square_ref.line_bytes)) & own.with(square_ref.line_bits);
        let lines = !on_lines.bytes_equal(own.with([0; 4])).byte_signs();
        let [row, column, falling, rising] = lines.to_le_bytes();
        let by_row = square_ref.flips_by_row;
        i32::from(
            square_ref.flips_by_column[usize::from(row)]
                + by_row[usize::from(column)]
                + by_row[usize::from(falling)]
                + by_row[usize::from(rising)],
        )
    }

    #[inline(always)]
    fn stable_discs(self) -> SquareSet {
        let (own, open, step) = (self.own, self.open_lines(), self.steps(1));
        let inner = own & own.with([INNER; 4]);
        let mut stable = own.with([stable_on_edges(self.edges()); 4]);
        for _ in 0..ROUNDS {
            stable = stable | inner.without(open.without(stable << step | stable >> step).merged());
        }
        SquareSet(stable.first())
    }
}
