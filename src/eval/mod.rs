//! Judging a position without searching: the classic evaluations and Master's learned one.

mod classic;
mod iago;
pub mod learned;
pub mod proof_cost;
mod score;

pub use classic::Classic;
pub use score::Score;
