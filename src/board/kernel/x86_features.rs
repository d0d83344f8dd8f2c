//! Proofs that an x86-64 processor has the instructions of a kernel.

/// Only [`Avx2::detect`] makes one, so holding it proves that its instructions exist.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

/// Only [`Avx512::detect`] makes one, so holding it proves that its instructions exist.
#[derive(Clone, Copy, Debug)]
pub struct Avx512(pub(super) Avx2);

impl Avx512 {
    /// Asking for VPOPCNTDQ leaves out Intel's first processors with AVX-512, which slow their
    /// clocks for it.
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("avx512vpopcntdq");
        Avx2::detect().filter(|_| present).map(Self)
    }
}
