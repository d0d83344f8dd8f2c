//! The bytes of a book, which are searched where they lie. docs/formats.md has the layout.
//!
//! A file is a header and some sorted runs of records, of which a later one overrides the earlier
//! ones. Only the header ever changes in place, so a reader keeps the book as it opened it.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::entry::{Entry, key};
use super::record::{self, CHECKED_BYTES, RECORD_BYTES, Record};
use crate::board::Board;
use crate::storage::{Envelope, FileProblem, embedded, field};

pub const ENVELOPE: Envelope = Envelope { magic: b"MONTBOOK", version: 2, kind: "book" };
pub const MOST_RUNS: usize = 24;
pub const HEADER_BYTES: usize = 32 + 16 * MOST_RUNS;
const CUT_SHORT: &str = "it is cut short";

#[derive(Clone)]
pub struct Header {
    /// The checksum of the embedded book over which the values were backed up; `None` for a book
    /// that stands alone.
    pub beneath: Option<u32>,
    /// The entries that count.
    pub positions: usize,
    /// The places of each run's records, the oldest run first.
    pub runs: Vec<Range<usize>>,
}

impl Header {
    pub fn encode(&self) -> Vec<u8> {
        let beneath = self.beneath.map_or(0, |checksum| 1 << 32 | u64::from(checksum));
        let mut words = vec![beneath, self.positions as u64];
        words.extend(self.runs.iter().flat_map(|run| [run.start as u64, run.end as u64]));
        words.resize(2 + 2 * MOST_RUNS, 0);
        ENVELOPE.seal(&words.into_iter().flat_map(u64::to_le_bytes).collect::<Vec<_>>())
    }

    fn decode(bytes: &[u8]) -> Result<Self, FileProblem> {
        let body = ENVELOPE.open(bytes)?.1;
        FileProblem::unless(bytes.len() == HEADER_BYTES, CUT_SHORT)?;
        let word = |place: usize| u64::from_le_bytes(field(body, 8 * place));
        let count = |place: usize| usize::try_from(word(place)).unwrap_or(usize::MAX);
        let runs = (1..=MOST_RUNS).map(|run| count(2 * run)..count(2 * run + 1));
        Ok(Self {
            beneath: (word(0) != 0).then_some(word(0) as u32),
            positions: count(1),
            runs: runs.filter(|run| !run.is_empty()).collect(),
        })
    }

    /// The place after the last record.
    pub fn end(&self) -> usize {
        self.runs.iter().map(|run| run.end).max().unwrap_or(0)
    }
}

#[derive(Clone)]
pub struct Store {
    pub header: Header,
    bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
    /// The file, if the bytes are mapped from it.
    file: Option<Arc<File>>,
}

/// What a file of ours holds.
pub enum Contents {
    Current(Store),
    /// These entries lack their values over today's embedded book.
    Outdated(Vec<Entry>),
}

impl Contents {
    pub fn read(mut file: File) -> Result<Self, FileProblem> {
        if !file.metadata()?.is_file() {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes)?;
            return Self::of(Arc::new(bytes), None);
        }
        // A save changes the header under this lock. A system that has no locks cannot save.
        let file = Arc::new(file);
        _ = file.lock_shared();
        // SAFETY: Montano changes no record once it is written, and the header only under the lock.
        // If another program does, the checksums fail. `check_length` notices a shortened file.
        let map = unsafe { memmap2::Mmap::map(&*file) };
        let contents = Self::of(Arc::new(map?), Some(Arc::clone(&file)));
        _ = file.unlock();
        contents
    }

    pub fn of(
        bytes: Arc<dyn AsRef<[u8]> + Send + Sync>,
        file: Option<Arc<File>>,
    ) -> Result<Self, FileProblem> {
        let all = (*bytes).as_ref();
        if ENVELOPE.version_of(all)? == 1 {
            return record::decode_version_1(ENVELOPE.open(all)?.1).map(Self::Outdated);
        }
        let header = Header::decode(&all[..HEADER_BYTES.min(all.len())])?;
        let store = Store { header, bytes, file };
        FileProblem::unless(store.header.end() <= store.records().len(), CUT_SHORT)?;
        Ok(match store.header.beneath {
            Some(other) if other != Store::embedded_checksum() => Self::Outdated(store.entries()?),
            _ => Self::Current(store),
        })
    }
}

impl Store {
    pub fn embedded() -> Self {
        let bytes = embedded!("openings.bin");
        // A web page plays the classic levels without fetching the book.
        let Some(header) = bytes.get(..HEADER_BYTES) else { return Self::new(&[], true) };
        let header = Header::decode(header).expect("the embedded book is sound");
        Self { header, bytes: Arc::new(bytes), file: None }
    }

    pub fn embedded_checksum() -> u32 {
        static CHECKSUM: OnceLock<u32> = OnceLock::new();
        // A record together with its own checksum would give the same sum for any contents.
        *CHECKSUM.get_or_init(|| {
            let (mut hasher, embedded) = (crc32fast::Hasher::new(), Self::embedded());
            embedded.records().iter().for_each(|record| hasher.update(&record[CHECKED_BYTES..]));
            hasher.finalize()
        })
    }

    /// Holds sorted entries, whose values are backed up, in memory.
    pub fn new(entries: &[Entry], is_alone: bool) -> Self {
        let mut bytes = Vec::with_capacity(HEADER_BYTES + RECORD_BYTES * entries.len());
        let header = write(entries, is_alone, &mut bytes).expect("memory takes every write");
        Self { header, bytes: Arc::new(bytes), file: None }
    }

    fn records(&self) -> &[Record] {
        (*self.bytes).as_ref()[HEADER_BYTES..].as_chunks().0
    }

    /// Fails if the file has been shortened, as reading what it has lost would end the process.
    pub fn check_length(&self) -> Result<(), FileProblem> {
        let Some(file) = &self.file else { return Ok(()) };
        let needed = HEADER_BYTES + RECORD_BYTES * self.header.end();
        FileProblem::unless(file.metadata()?.len() >= needed as u64, CUT_SHORT)
    }

    /// Fails if one of the `count` newest records is damaged.
    pub fn check_newest(&self, count: usize) -> Result<(), FileProblem> {
        let (records, places) = (self.records(), self.header.runs.iter().cloned().flatten());
        places.rev().take(count).try_for_each(|place| record::check(&records[place], place))
    }

    pub fn find(&self, board: Board) -> Result<Option<Entry>, FileProblem> {
        let (records, wanted) = (self.records(), key(board));
        for run in self.header.runs.iter().rev() {
            let is_before = |record: &Record| key(record::board_of(record)) < wanted;
            let place = run.start + records[run.clone()].partition_point(is_before);
            if place < run.end && record::board_of(&records[place]) == board {
                return record::decode(&records[place], place).map(Some);
            }
            // Two sound neighbours prove that the board is absent, whatever led the search to them.
            let mut beside = place.saturating_sub(1).max(run.start)..(place + 1).min(run.end);
            beside.try_for_each(|place| record::check(&records[place], place))?;
        }
        Ok(None)
    }

    /// All entries, sorted.
    pub fn entries(&self) -> Result<Vec<Entry>, FileProblem> {
        self.overridden(&self.header.runs, Vec::new())
    }

    /// The `newest` entries together with those of these runs, sorted.
    pub fn overridden(
        &self,
        runs: &[Range<usize>],
        mut newest: Vec<Entry>,
    ) -> Result<Vec<Entry>, FileProblem> {
        let records = self.records();
        newest.reserve_exact(runs.iter().map(Range::len).sum());
        for place in runs.iter().rev().cloned().flatten() {
            newest.push(record::decode(&records[place], place)?);
        }
        newest.sort_by_key(|entry| key(entry.board));
        newest.dedup_by_key(|entry| entry.board);
        Ok(newest)
    }
}

/// Writes a whole file of one run.
pub fn write(entries: &[Entry], is_alone: bool, out: &mut impl Write) -> io::Result<Header> {
    let header = Header {
        beneath: (!is_alone).then(Store::embedded_checksum),
        positions: entries.iter().filter(|entry| entry.counts).count(),
        runs: std::iter::once(0..entries.len()).collect(),
    };
    out.write_all(&header.encode())?;
    write_run(entries, 0, out).map(|()| header)
}

/// `first` is the place in the file of the first entry.
pub fn write_run(entries: &[Entry], first: usize, out: &mut impl Write) -> io::Result<()> {
    (first..)
        .zip(entries)
        .try_for_each(|(place, entry)| out.write_all(&record::encode(entry, place)))
}
