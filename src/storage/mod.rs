//! The frame of Montano's own files, and replacing a file in one step.

mod envelope;
mod replace;

pub use envelope::{Envelope, FileError, FileProblem, field};
pub use replace::{Replacement, replace_file};
