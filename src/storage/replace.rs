//! Saving a file so that an interruption leaves either the old one or the new one.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::FileKind;

/// The new contents of a file, which take its place at [`commit`](Self::commit). On Linux they have
/// no name until then. A symbolic link is followed, and the file's group and mode are kept.
pub enum Replacement {
    Draft(AtomicWriteFile),
    /// A device or a pipe is written directly.
    Stream(File),
}

impl Replacement {
    /// Fails at once if the file or its folder cannot be written, or the file is of another kind.
    pub fn new(path: &Path, kind: FileKind) -> io::Result<Self> {
        let old = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            old => Some(old?),
        };
        let is_stream =
            ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|s| path.starts_with(s));
        let open_in_place = || File::options().append(true).open(path);
        if is_stream || old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self::Stream(open_in_place()?));
        }
        // A rename asks only the folder, so the file's own protection is tested here.
        if let Some(old) = &old {
            if old.permissions().readonly() {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
            }
            open_in_place()?;
            kind.may_replace(path)?;
        }
        let draft = AtomicWriteFile::open(behind_links(path))?;
        #[cfg(unix)]
        if let Some(old) = &old {
            keep_group(&draft, old)?;
        }
        Ok(Self::Draft(draft))
    }

    /// Returns false for a device or a pipe.
    pub fn is_file(&self) -> bool {
        matches!(self, Self::Draft(_))
    }

    /// Puts the new contents in the file's place, in one step.
    pub fn commit(self) -> io::Result<()> {
        match self {
            Self::Draft(draft) => draft.commit(),
            Self::Stream(_) => Ok(()),
        }
    }

    fn file(&mut self) -> &mut File {
        match self {
            Self::Draft(draft) => draft,
            Self::Stream(file) => file,
        }
    }
}

/// Follows symbolic links to the file that they name, which need not exist.
pub fn behind_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 64;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let chain = std::iter::successors(Some(path.to_owned()), follow);
    chain.take(MOST_LINKS).last().unwrap_or_default()
}

/// The draft takes the old owner and group together or not at all, and only root may give a file
/// away. So another member of the group sets the group alone.
#[cfg(unix)]
fn keep_group(draft: &File, old: &std::fs::Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};
    let group_matters = old.mode() >> 3 & 7 != old.mode() & 7;
    if draft.metadata()?.gid() != old.gid()
        && let Err(error) = fchown(draft, None, Some(old.gid()))
        && group_matters
    {
        return Err(io::Error::new(error.kind(), "it would lose its group, which you are not in"));
    }
    Ok(())
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file().flush()
    }
}

pub fn replace_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut replacement = Replacement::new(path, FileKind::of(contents))?;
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
        let mut replacement = Replacement::new(&path, FileKind::Text).unwrap();
        replacement.write_all(b"new").unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), b"old");
        assert!(!cfg!(target_os = "linux") || folder.path().read_dir().unwrap().count() == 1);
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

    #[cfg(unix)]
    #[test]
    fn a_link_to_a_file_that_does_not_exist_yet_is_followed() {
        let folder = tempfile::tempdir().unwrap();
        let [first, second, ring] = ["first", "second", "ring"].map(|n| folder.path().join(n));
        for (link, target) in [(&first, "second"), (&second, "file"), (&ring, "ring")] {
            std::os::unix::fs::symlink(target, link).unwrap();
        }
        replace_file(&first, b"x").unwrap();
        assert!(first.is_symlink() && second.is_symlink());
        assert_eq!(std::fs::read(folder.path().join("file")).unwrap(), b"x");
        assert!(replace_file(&ring, b"x").is_err() && ring.is_symlink());
    }

    #[test]
    fn a_read_only_file_is_refused_at_the_start() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut permissions = file.path().metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(&file, permissions).unwrap();
        assert_eq!(
            Replacement::new(file.path(), FileKind::Text).err().unwrap().to_string(),
            "it is read-only"
        );
    }
}
