//! The one place where bytes become text.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::warning::Concern;

/// The encoding is chosen from this many bytes on each side of the first one that is not ASCII.
const SAMPLE_BYTES: usize = 1 << 16;

fn detect(bytes: &[u8], is_whole: bool) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, is_whole);
    // PGN and SGF default to Latin-1, which this domain makes the detector prefer.
    detector.guess(Some(b"fr"), Utf8Detection::Allow)
}

/// Decodes one message of a protocol, or one typed line.
#[cfg(feature = "cli")]
pub fn decode(bytes: Vec<u8>) -> String {
    detect(&bytes, true).decode_without_bom_handling(&bytes).0.into_owned()
}

/// Returns the encodings that SGF's `CA` properties name, each with its offset.
pub fn declarations(bytes: &[u8]) -> impl Iterator<Item = (usize, &'static Encoding)> {
    let starts = bytes.windows(3).enumerate().filter(|(_, name)| name == b"CA[");
    starts.filter_map(|(offset, _)| {
        let label =
            bytes[offset + 3..bytes.len().min(offset + 40)].split(|&byte| byte == b']').next()?;
        Some((offset, Encoding::for_label(label)?))
    })
}

/// A file as UTF-8. Its ASCII start is the same in every encoding, so the choice of one waits for
/// the first other byte, and a script that sends ASCII is never kept waiting.
pub struct Decoded<'a> {
    input: Box<dyn BufRead + 'a>,
    /// The end of the ASCII start is kept for the sample.
    start: Vec<u8>,
    pub encoding: Option<&'static Encoding>,
    /// A byte-order mark chose the encoding, and overrules whatever the text declares.
    pub is_marked: bool,
    pub doubt: Option<Concern>,
}

impl<'a> Decoded<'a> {
    pub fn new(input: impl Read + 'a) -> Self {
        let input = Box::new(BufReader::new(input));
        Self { input, start: Vec::new(), encoding: None, is_marked: false, doubt: None }
    }

    fn choose_encoding(&mut self) -> io::Result<()> {
        // A page has decoders of its own, and ours would add half to its download.
        if cfg!(target_family = "wasm") {
            (self.encoding, self.is_marked) = (Some(UTF_8), true);
            return Ok(());
        }
        let mut sample = self.start.split_off(self.start.len().saturating_sub(SAMPLE_BYTES));
        let (known, mut ahead) = (sample.len(), self.input.by_ref().take(SAMPLE_BYTES as u64));
        ahead.read_until(b'\n', &mut sample)?;
        let marked = Encoding::for_bom(&sample[known..]).map(|(encoding, _)| encoding);
        // One line shows UTF-8, but other encodings need more text to be told apart.
        if marked.is_none() && detect(&sample, ahead.limit() > 0) != UTF_8 {
            ahead.read_to_end(&mut sample)?;
        }
        let detected = detect(&sample, ahead.limit() > 0);
        let nearest = declarations(&sample).min_by_key(|(offset, _)| offset.abs_diff(known));
        let declared = nearest.map(|(_, encoding)| encoding.output_encoding());
        let encoding = marked.or(declared).unwrap_or(detected);
        self.doubt = match declared {
            _ if marked.is_some() || encoding == UTF_8 => None,
            None => Some(Concern::UnnamedEncoding(encoding.name())),
            Some(_) => (detected == UTF_8).then(|| Concern::DoubtfulDeclaration(encoding.name())),
        };
        (self.encoding, self.is_marked) = (Some(encoding), marked.is_some());
        let rest = std::mem::replace(&mut self.input, Box::new(io::empty()));
        let bytes = Cursor::new(sample.split_off(known)).chain(rest);
        self.input = Box::new(BufReader::new(
            DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(bytes),
        ));
        Ok(())
    }
}

impl Read for Decoded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.encoding.is_none() {
            let bytes = self.input.fill_buf()?;
            let mut ascii = &bytes[..Encoding::ascii_valid_up_to(bytes)];
            if !ascii.is_empty() || bytes.is_empty() {
                let length = ascii.read(buffer)?;
                self.input.consume(length);
                if self.start.len() > 2 * SAMPLE_BYTES {
                    self.start.drain(..SAMPLE_BYTES);
                }
                self.start.extend_from_slice(&buffer[..length]);
                return Ok(length);
            }
            self.choose_encoding()?;
        }
        self.input.read(buffer)
    }
}
