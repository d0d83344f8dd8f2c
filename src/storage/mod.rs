//! The frame of Montano's own files, the kinds of file, and replacing a file in one step.

mod envelope;
mod kind;
mod replace;

pub use envelope::{Envelope, FileError, FileProblem, field};
pub use kind::{FileKind, MATCH_LOG_KEY, refusal};
pub use replace::{Replacement, behind_links, replace_file};
