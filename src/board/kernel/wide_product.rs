//! The 128-bit product of two 64-bit numbers, for hashing.

/// Returns the low and the high half.
#[inline(always)]
pub const fn wide_product(first: u64, second: u64) -> (u64, u64) {
    // WebAssembly has no such instruction, and would call a function that answers through memory.
    if cfg!(target_family = "wasm") {
        return (first.wrapping_mul(second), high_half(first, second));
    }
    let product = first as u128 * second as u128;
    (product as u64, (product >> 64) as u64)
}

#[inline(always)]
const fn high_half(first: u64, second: u64) -> u64 {
    const LOW: u64 = u32::MAX as u64;
    let middle = (first >> 32) * (second & LOW) + (((first & LOW) * (second & LOW)) >> 32);
    let other_middle = (first & LOW) * (second >> 32) + (middle & LOW);
    (first >> 32) * (second >> 32) + (middle >> 32) + (other_middle >> 32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_high_half_matches_the_processors() {
        let mut rng = fastrand::Rng::with_seed(1);
        let random = (0..1000).map(|_| (rng.u64(..), rng.u64(..) >> rng.u32(..64)));
        for (first, second) in random.chain([(u64::MAX, u64::MAX), (0, u64::MAX)]) {
            assert_eq!(high_half(first, second), wide_product(first, second).1);
        }
    }
}
