//! Keeps a command from writing over a file that it reads, or one of another kind.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;

use super::Usage;
use crate::formats::has_games;
use crate::storage::{FileKind, behind_links};

/// Only a regular file can be destroyed, and opening a pipe could block.
fn identity(path: &Path) -> Option<Handle> {
    path.metadata().ok().filter(|metadata| metadata.is_file())?;
    Handle::from_path(path).ok()
}

fn regular(handle: std::io::Result<Handle>) -> Option<Handle> {
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|found| found.is_file()))
}

fn is_among<P: AsRef<Path>>(output: Option<Handle>, inputs: impl IntoIterator<Item = P>) -> bool {
    let input = |path: &Path| {
        if path == Path::new("-") { regular(Handle::stdin()) } else { identity(path) }
    };
    output.is_some() && inputs.into_iter().any(|path| input(path.as_ref()) == output)
}

/// Refuses an output that is one of the inputs, by whatever path or link. An input of `-` is stdin.
pub fn spare_inputs<P: AsRef<Path>>(
    output: &Path,
    inputs: impl IntoIterator<Item = P>,
) -> Result<()> {
    ensure!(
        !is_among(identity(output), inputs),
        Usage(format!("{} is the input; write to another file", output.display()))
    );
    Ok(())
}

/// Fails now if `output` is a file of another kind, which would be refused after the work is done.
pub fn check_kind(output: &Path, kind: FileKind) -> Result<()> {
    kind.may_replace(output).with_context(|| format!("cannot write {}", output.display()))
}

/// Refuses a log that would be appended to an input, to games, or to any file that is not text.
pub fn check_log<P: AsRef<Path>>(
    log: Option<&Path>,
    inputs: impl IntoIterator<Item = P>,
) -> Result<()> {
    let Some(log) = log else { return Ok(()) };
    spare_inputs(log, inputs)?;
    let kind = match FileKind::of_file(log) {
        Ok(Some(FileKind::TrafficLog)) => return Ok(()),
        Ok(Some(FileKind::Text)) if has_games(log) => "a file of games".to_owned(),
        Ok(Some(kind)) if kind != FileKind::Text => kind.to_string(),
        _ => return Ok(()),
    };
    bail!(Usage(format!("{} is {kind}; log to another file", log.display())))
}

/// Whether stdout was redirected into this file.
pub fn receives_stdout(path: &Path) -> bool {
    is_among(regular(Handle::stdout()), [path])
}

/// Refuses a stdout that was redirected into one of the inputs.
pub fn spare_inputs_from_stdout<P: AsRef<Path>>(inputs: impl IntoIterator<Item = P>) -> Result<()> {
    ensure!(
        !is_among(regular(Handle::stdout()), inputs),
        Usage("the output is redirected into the input; write to another file".to_owned())
    );
    Ok(())
}

/// Fails now what would otherwise fail after the work is done, or destroy an input.
pub fn check_output<P: AsRef<Path>>(
    output: &Path,
    inputs: impl IntoIterator<Item = P>,
) -> Result<()> {
    spare_inputs(output, inputs)?;
    let name = output.display();
    ensure!(
        output != Path::new("-"),
        Usage(
            "this output cannot go to stdout; name a file, such as ./- for one called -".to_owned()
        )
    );
    let is_folder = output.is_dir() || name.to_string().ends_with(std::path::is_separator);
    ensure!(!is_folder, "cannot write {name}: it is a folder");
    ensure!(resolved(output).is_some(), "cannot write {name}: its folder does not exist");
    let is_read_only =
        output.metadata().is_ok_and(|found| found.is_file() && found.permissions().readonly());
    ensure!(!is_read_only, "cannot write {name}: it is read-only");
    Ok(())
}

/// Returns the one spelling of a path whose folder exists, even if the file does not.
pub fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(behind_links(path)).ok()?;
    path.canonicalize()
        .ok()
        .or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
}
