//! Saving a file so that a crash leaves either the old one or the new one.

use std::io::{self, Write};
use std::path::Path;

/// Writes beside `path`, then renames. A symbolic link is followed, and permissions are kept.
pub fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        // A device or a pipe, such as /dev/stdout, must not be renamed over.
        return std::fs::write(path, contents);
    }
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    folder.metadata()?;
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut draft = tempfile::Builder::new().prefix(".montano").make_in(folder, create)?;
    draft.write_all(contents)?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}
