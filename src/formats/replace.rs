//! Saving a file so that an interruption leaves either the old one or the new one.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

/// The new contents of a file. They have no name until [`commit`](Self::commit), so a process that
/// is killed leaves nothing behind. A symbolic link is followed, and permissions are kept.
pub struct Replacement {
    draft: File,
    /// `None` for a device or a pipe, which is written directly.
    target: Option<PathBuf>,
}

impl Replacement {
    pub fn new(path: &Path) -> io::Result<Self> {
        let is_stream =
            ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|s| path.starts_with(s));
        if is_stream || path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return Ok(Self { draft: File::options().append(true).open(path)?, target: None });
        }
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = folder_of(&target);
        folder.metadata()?;
        Ok(Self { draft: tempfile::tempfile_in(folder)?, target: Some(target) })
    }

    /// False for a device or a pipe.
    pub fn is_file(&self) -> bool {
        self.target.is_some()
    }

    /// Puts the new contents in the file's place, in one step.
    pub fn commit(self) -> io::Result<()> {
        let Self { mut draft, target: Some(target) } = self else { return Ok(()) };
        let permissions = target.metadata().ok().map(|existing| existing.permissions());
        let seal = |file: &File| {
            permissions.clone().map_or(Ok(()), |kept| file.set_permissions(kept))?;
            file.sync_all()
        };
        seal(&draft)?;
        let give_name = |path: &Path| {
            if link(&draft, path) {
                return Ok(());
            }
            let mut copy = File::create_new(path)?;
            draft.rewind()?;
            let copied = io::copy(&mut draft, &mut copy).and_then(|_| seal(&copy));
            copied.inspect_err(|_| _ = std::fs::remove_file(path))
        };
        let named =
            tempfile::Builder::new().prefix(".montano").make_in(folder_of(&target), give_name);
        Ok(named?.persist(&target)?)
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Gives a nameless file a name without copying it, if the system can.
#[cfg(target_os = "linux")]
fn link(file: &File, path: &Path) -> bool {
    use rustix::fs::{AtFlags, CWD, linkat};
    let source = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(file));
    linkat(CWD, source, CWD, path, AtFlags::SYMLINK_FOLLOW).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn link(_: &File, _: &Path) -> bool {
    false
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

pub fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut replacement = Replacement::new(path)?;
    replacement.write_all(contents)?;
    replacement.commit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_shows_in_the_folder_until_the_commit() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("games");
        std::fs::write(&path, "old").unwrap();
        let mut replacement = Replacement::new(&path).unwrap();
        replacement.write_all(b"new").unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert!(cfg!(windows) || folder.path().read_dir().unwrap().count() == 1);
        replacement.commit().unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"new");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_new_file_gets_the_usual_permissions_and_an_old_one_keeps_its_own() {
        use std::os::unix::fs::PermissionsExt;
        let folder = tempfile::tempdir().unwrap();
        let [usual, new, link] = ["usual", "new", "link"].map(|name| folder.path().join(name));
        let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        std::fs::write(&usual, "").unwrap();
        replace_file(&new, b"").unwrap();
        assert_eq!(mode(&new), mode(&usual));
        std::fs::set_permissions(&new, PermissionsExt::from_mode(0o640)).unwrap();
        std::os::unix::fs::symlink(&new, &link).unwrap();
        replace_file(&link, b"x").unwrap();
        assert_eq!((mode(&new), std::fs::read(&new).unwrap()), (0o640, b"x".to_vec()));
    }
}
