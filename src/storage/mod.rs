//! The frame of Montano's own files, the kinds of file, and replacing a file in one step.

mod embedded;
mod envelope;
#[cfg(feature = "cli")]
mod kind;
#[cfg(feature = "cli")]
mod replace;

pub(crate) use embedded::embedded;
#[cfg(target_family = "wasm")]
pub use embedded::{supplied, supply};
pub use envelope::{Envelope, FileError, FileProblem, field};
#[cfg(feature = "cli")]
pub use kind::{FileKind, refusal};
#[cfg(feature = "cli")]
pub use replace::{Replacement, behind_links, replace_file};

/// The comment of each game in a match log starts with this key.
pub const MATCH_LOG_KEY: &str = "montano-match=";
