//! The Python module, over the library's public interface. `montano/_native.pyi` has its types.

mod arguments;
mod engine;
mod game;
mod interrupt;
mod picture;
mod results;
mod study;

use std::ffi::OsString;

use pyo3::prelude::*;

use crate::Level;

/// The names of all levels.
#[pyfunction]
fn levels() -> Vec<String> {
    Level::all().map(|level| level.to_string()).collect()
}

/// The `montano` command, which pip installs.
#[pyfunction]
#[pyo3(name = "_main")]
fn run_command(py: Python<'_>) -> PyResult<u8> {
    // Python's own handler would only set a flag that the command never looks at. A signal that
    // the shell has set to be ignored stays so.
    let signal = py.import("signal")?;
    let interrupt = signal.getattr("SIGINT")?;
    if signal.call_method1("getsignal", (&interrupt,))?.is(signal.getattr("default_int_handler")?) {
        signal.call_method1("signal", (interrupt, signal.getattr("SIG_DFL")?))?;
    }
    let mut arguments: Vec<OsString> = py.import("sys")?.getattr("argv")?.extract()?;
    arguments.splice(..arguments.len().min(1), ["montano".into()]);
    Ok(py.detach(|| crate::run_command_line(arguments)))
}

/// The package `montano` offers all of this under its own name.
#[pymodule]
mod _native {
    #[pymodule_export]
    use super::engine::Engine;
    #[pymodule_export]
    use super::game::{Game, read_games};
    #[pymodule_export]
    use super::results::{Hint, MoveReview};
    #[pymodule_export]
    use super::study::explore;
    #[pymodule_export]
    use super::{levels, run_command};

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python spells it so")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
