//! The frame around Montano's own binary files: a magic word, a version and a checksum.

use anyhow::{Result, ensure};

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

    /// The body of a whole and undamaged file, of a format that has had only one version.
    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        Ok(self.open_versioned(bytes)?.1)
    }

    /// The version and body of a whole and undamaged file, of this version or an older one.
    pub fn open_versioned<'a>(&self, bytes: &'a [u8]) -> Result<(u32, &'a [u8])> {
        ensure!(
            bytes.len() >= 16 && bytes.starts_with(self.magic),
            "it is not a Montano {} file, or is cut short",
            self.kind
        );
        let (sealed, checksum) = bytes.split_at(bytes.len() - 4);
        ensure!(
            crc32fast::hash(sealed).to_le_bytes() == checksum,
            "it is damaged or cut short: the checksum differs"
        );
        let version = u32::from_le_bytes(field(sealed, 8));
        ensure!(
            (1..=self.version).contains(&version),
            "{} format {version} needs a newer Montano",
            self.kind
        );
        Ok((version, &sealed[12..]))
    }
}

/// The `N` bytes from `at` on, which must exist.
pub fn field<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    std::array::from_fn(|index| bytes[at + index])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    const ENVELOPE: Envelope = Envelope { magic: b"MONTTEST", version: 1, kind: "test" };

    #[test]
    fn any_change_and_any_newer_version_is_refused() {
        let sealed = ENVELOPE.seal(b"body");
        for bytes in sample::mangled(vec![sealed.clone()]) {
            assert_eq!(ENVELOPE.open(&bytes).ok(), (bytes == sealed).then_some(&b"body"[..]));
        }
        let newer = Envelope { version: 2, ..ENVELOPE }.seal(b"body");
        assert!(ENVELOPE.open(&newer).unwrap_err().to_string().contains("newer Montano"));
    }
}
