//! The frame around Montano's own binary files: a magic word, a version and a checksum.

use std::io;
use std::path::{Path, PathBuf};

/// One of Montano's own files, such as weights or a book, could not be read or saved.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {problem}", path.display())]
#[non_exhaustive]
pub struct FileError {
    action: &'static str,
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub problem: FileProblem,
}

/// What is wrong with one of Montano's own files.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileProblem {
    /// The system could not read or write it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file than the one named here.
    #[error("it is not a Montano {0} file, or is cut short")]
    WrongKind(&'static str),
    /// A later release has written it, in this version of this kind of file.
    #[error("{0} format {1} needs a newer Montano")]
    TooNew(&'static str, u32),
    /// Its contents are impossible, in the way that the text describes.
    #[error("{0}")]
    Damaged(String),
}

impl FileProblem {
    /// `action` is what failed, as in `read the book`.
    pub(crate) fn during(self, action: &'static str, path: &Path) -> FileError {
        FileError { action, path: path.to_owned(), problem: self }
    }

    /// Fails with `damage` unless the file `is_sound`.
    pub(crate) fn unless(is_sound: bool, damage: impl ToString) -> Result<(), Self> {
        if is_sound { Ok(()) } else { Err(Self::Damaged(damage.to_string())) }
    }
}

pub struct Envelope {
    pub magic: &'static [u8; 8],
    /// The version that is written.
    pub version: u32,
    /// What to call the file in an error.
    pub kind: &'static str,
}

impl Envelope {
    pub fn seal(&self, body: &[u8]) -> Vec<u8> {
        let mut bytes = [self.magic, &self.version.to_le_bytes()[..], body].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The version that a file claims, if it is this one or an older one.
    pub fn version_of(&self, bytes: &[u8]) -> Result<u32, FileProblem> {
        if bytes.len() < 16 || !bytes.starts_with(self.magic) {
            return Err(FileProblem::WrongKind(self.kind));
        }
        match u32::from_le_bytes(field(bytes, 8)) {
            0 => Err(FileProblem::WrongKind(self.kind)),
            version if version > self.version => Err(FileProblem::TooNew(self.kind, version)),
            version => Ok(version),
        }
    }

    /// The version and body of a whole and undamaged file.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<(u32, &'a [u8]), FileProblem> {
        let version = self.version_of(bytes)?;
        let (sealed, checksum) = bytes.split_at(bytes.len() - 4);
        // In WebAssembly, unzipping has checked the file, and a second check would slow each start.
        FileProblem::unless(
            cfg!(target_family = "wasm") || crc32fast::hash(sealed).to_le_bytes() == checksum,
            "it is damaged or cut short: the checksum differs",
        )?;
        Ok((version, &sealed[12..]))
    }
}

/// The `N` bytes from `at` on, which must exist.
#[inline]
pub fn field<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    *bytes[at..].first_chunk().expect("the field exists")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::board::sample::{mangled, seeded};

    const ENVELOPE: Envelope = Envelope { magic: b"MONTTEST", version: 2, kind: "test" };

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_mangled_file_is_refused(bytes in mangled([ENVELOPE.seal(b"body")])) {
            prop_assert_eq!(ENVELOPE.open(&bytes).is_ok(), bytes == ENVELOPE.seal(b"body"));
        }
    }

    #[test]
    fn another_kind_of_file_is_named_as_such() {
        let other = Envelope { magic: b"MONTELSE", ..ENVELOPE }.seal(b"body");
        let unnumbered = Envelope { version: 0, ..ENVELOPE }.seal(b"body");
        for bytes in [&other[..], &unnumbered, b"MONTTEST"] {
            assert!(matches!(ENVELOPE.open(bytes), Err(FileProblem::WrongKind("test"))));
        }
        assert!(ENVELOPE.open(&ENVELOPE.seal(b"")).is_ok());
    }

    #[test]
    fn older_versions_open_and_newer_ones_are_refused() {
        let [older, newer] = [1, 3].map(|version| Envelope { version, ..ENVELOPE }.seal(b"body"));
        assert_eq!(ENVELOPE.open(&older).unwrap(), (1, &b"body"[..]));
        assert!(matches!(ENVELOPE.open(&newer), Err(FileProblem::TooNew("test", 3))));
    }
}
