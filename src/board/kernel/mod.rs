//! Move generation and flipping for each instruction set, chosen at run time.
//!
//! Hot code is generic over [`Kernel`] and marked `#[inline(always)]`, so it takes on the
//! instruction set of whatever it is inlined into. [`Kernel::enter`] supplies that function.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx2_board;
#[cfg(target_arch = "x86_64")]
mod avx2_lanes;
#[cfg(target_arch = "x86_64")]
mod avx2_quad;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "x86_64")]
mod avx512_children;
#[cfg(target_arch = "x86_64")]
mod avx512_lanes;
mod children;
#[cfg_attr(target_family = "wasm", path = "wasm_pages.rs")]
mod huge_pages;
mod lanes;
mod last_move;
mod loaded;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(target_arch = "aarch64")]
mod neon_lanes;
mod portable;
mod rays;
#[cfg(target_family = "wasm")]
mod simd128;
#[cfg(target_family = "wasm")]
mod simd128_board;
#[cfg(target_family = "wasm")]
mod simd128_lanes;
mod stability;
#[cfg(test)]
mod tests;
mod wide_product;
#[cfg(target_arch = "x86_64")]
mod x86_features;

pub use children::{Children, MOST_CHILDREN};
pub use huge_pages::HugeSlice;
pub use lanes::{Lanes, WIDTH};
pub use last_move::column_byte;
pub use loaded::LoadedBoard;
pub use portable::Portable;
pub use wide_product::wide_product;

use super::{Board, Square, SquareSet};

/// A zero-sized proof that an instruction set is present, with the routines written for it.
pub trait Kernel: Copy + Send + Sync + 'static {
    type Loaded: LoadedBoard;
    type Lanes: Lanes;

    fn load(self, board: Board) -> Self::Loaded;

    fn lanes(self, values: &[i16; WIDTH]) -> Self::Lanes;

    /// Runs `body` as a function of its own, compiled for this instruction set.
    ///
    /// Every recursive or out-of-line hot function wraps its body in this. Mark the closure
    /// `#[inline(always)]`, or it is compiled for the baseline and intrinsics become calls.
    fn enter<R>(self, body: impl FnOnce() -> R) -> R;

    /// The mover's legal moves.
    fn moves(self, board: Board) -> SquareSet;

    /// The discs that a move on this empty square turns; none if it is illegal.
    fn flips(self, board: Board, square: Square) -> SquareSet;

    /// Fills `children` from a board's moves, of which there are at most [`MOST_CHILDREN`], and
    /// hands each place to `on_child`, with its board and the replies there. A kernel may fill
    /// further places with copies, and hand those on too.
    #[inline(always)]
    fn list_children(
        self,
        node: (Board, SquareSet),
        children: &mut Children,
        on_child: impl FnMut(usize, Board, SquareSet),
    ) {
        children.list_in_turn(self, node, on_child);
    }

    /// Starts loading a value into the cache.
    #[inline(always)]
    fn prefetch<T>(self, _value: &T) {}

    /// The least of the keys' wrapping differences from `floor`.
    #[inline(always)]
    fn least_excess(self, keys: &[u16; 16], floor: u16) -> u16 {
        keys.iter().fold(u16::MAX, |least, key| least.min(key.wrapping_sub(floor)))
    }

    /// The board after a move that is known to be legal.
    #[inline(always)]
    fn play(self, board: Board, square: Square) -> Board {
        board.with_flips(square, self.flips(board, square))
    }
}

/// A kernel that this processor can run. WebAssembly has only one, as each adds to the download.
#[derive(Clone, Copy, Debug)]
pub enum Backend {
    #[cfg(not(target_family = "wasm"))]
    Portable(Portable),
    #[cfg(target_family = "wasm")]
    Simd128(simd128::Simd128),
    #[cfg(target_arch = "x86_64")]
    Avx2(x86_features::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86_features::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
}

impl Backend {
    /// The fastest kernel here.
    pub fn best() -> Self {
        Self::available().next().expect("the last kernel needs no detection")
    }

    /// Every kernel here, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let detected = [
            #[cfg(target_arch = "x86_64")]
            x86_features::Avx512::detect().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            x86_features::Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Self::Neon),
            #[cfg(not(target_family = "wasm"))]
            Some(Self::Portable(Portable)),
            #[cfg(target_family = "wasm")]
            Some(Self::Simd128(simd128::Simd128)),
        ];
        detected.into_iter().flatten()
    }

    #[cfg(any(test, feature = "cli"))]
    pub fn name(self) -> &'static str {
        match self {
            Self::Portable(_) => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
        }
    }
}

/// Evaluates an expression that is generic over the kernel: `with_kernel!(backend, |k| f(k))`.
macro_rules! with_kernel {
    ($backend:expr, |$kernel:ident| $body:expr) => {
        match $backend {
            #[cfg(not(target_family = "wasm"))]
            $crate::board::kernel::Backend::Portable($kernel) => $body,
            #[cfg(target_family = "wasm")]
            $crate::board::kernel::Backend::Simd128($kernel) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::board::kernel::Backend::Avx2($kernel) => $body,
            #[cfg(target_arch = "x86_64")]
            $crate::board::kernel::Backend::Avx512($kernel) => $body,
            #[cfg(target_arch = "aarch64")]
            $crate::board::kernel::Backend::Neon($kernel) => $body,
        }
    };
}
pub(crate) use with_kernel;
