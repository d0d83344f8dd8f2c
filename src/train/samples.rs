//! The file of labelled positions that self-play writes and fitting reads.
//!
//! After a header come games in any order, each with its own checksum, so a run that was killed
//! loses only the game it was writing. docs/formats.md has the layout.

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::board::Board;
use crate::eval::Score;
use crate::storage::{field, replace_file};

const MAGIC: &[u8; 8] = b"MONTDATA";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 16;
const SAMPLE_BYTES: usize = 18;

/// A board whose mover has a move, and what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sample {
    pub board: Board,
    pub label: Score,
}

/// The samples that came from one game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameSamples {
    pub number: u32,
    pub samples: Vec<Sample>,
}

impl GameSamples {
    fn encode(&self) -> Vec<u8> {
        let mut bytes = self.number.to_le_bytes().to_vec();
        bytes.extend((self.samples.len() as u16).to_le_bytes());
        for sample in &self.samples {
            bytes.extend(sample.board.mover.0.to_le_bytes());
            bytes.extend(sample.board.opponent.0.to_le_bytes());
            bytes.extend((sample.label.0 as i16).to_le_bytes());
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

pub struct SampleReader<R> {
    input: R,
    /// Stands for the settings of the run that wrote the file.
    recipe: u32,
    /// Bytes up to the end of the last whole game.
    offset: u64,
}

impl SampleReader<BufReader<File>> {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(BufReader::new(File::open(path)?))
    }
}

impl<R: Read> SampleReader<R> {
    fn new(mut input: R) -> Result<Self> {
        let mut header = [0; HEADER_BYTES];
        ensure!(
            fill(&mut input, &mut header)? && header.starts_with(MAGIC),
            "not a Montano training file"
        );
        let version = u32::from_le_bytes(field(&header, 8));
        ensure!(version == VERSION, "training format {version} needs a newer Montano");
        Ok(Self {
            input,
            recipe: u32::from_le_bytes(field(&header, 12)),
            offset: HEADER_BYTES as u64,
        })
    }

    /// `None` at the end, also if the last game was cut short.
    pub fn next_game(&mut self) -> Result<Option<GameSamples>> {
        let mut bytes = vec![0; 6];
        if !fill(&mut self.input, &mut bytes)? {
            return Ok(None);
        }
        let length = 6 + SAMPLE_BYTES * usize::from(u16::from_le_bytes(field(&bytes, 4)));
        bytes.resize(length + 4, 0);
        if !fill(&mut self.input, &mut bytes[6..])? {
            return Ok(None);
        }
        let decode = |sample: &[u8]| Sample {
            board: Board::from_bits(
                u64::from_le_bytes(field(sample, 0)),
                u64::from_le_bytes(field(sample, 8)),
            ),
            label: Score(i16::from_le_bytes(field(sample, 16)).into()),
        };
        let samples: Vec<Sample> =
            bytes[6..length].chunks_exact(SAMPLE_BYTES).map(decode).collect();
        let sound = |sample: &Sample| (sample.board.mover & sample.board.opponent).is_empty();
        if crc32fast::hash(&bytes[..length]) != u32::from_le_bytes(field(&bytes, length))
            || !samples.iter().all(sound)
        {
            bail!("the game at byte {} is damaged", self.offset);
        }
        self.offset += bytes.len() as u64;
        Ok(Some(GameSamples { number: u32::from_le_bytes(field(&bytes, 0)), samples }))
    }
}

/// False if the input ends first.
fn fill(input: &mut impl Read, buffer: &mut [u8]) -> io::Result<bool> {
    match input.read_exact(buffer) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(false),
        other => other.map(|()| true),
    }
}

fn header(recipe: u32) -> Vec<u8> {
    [&MAGIC[..], &VERSION.to_le_bytes(), &recipe.to_le_bytes()].concat()
}

/// Writes one file with the games of all the `parts`.
pub fn join(parts: &[PathBuf], out: &Path) -> Result<()> {
    let mut joined = header(0);
    for path in parts {
        let mut read = || -> Result<()> {
            let mut reader = SampleReader::open(path)?;
            while let Some(game) = reader.next_game()? {
                joined.extend(game.encode());
            }
            Ok(())
        };
        read().with_context(|| format!("cannot read {}", path.display()))?;
    }
    replace_file(out, &joined).with_context(|| format!("cannot write {}", out.display()))
}

pub struct SampleWriter(File);

impl SampleWriter {
    /// Starts a file, or continues one of the same `recipe`. Also returns the games that it has.
    pub fn open(path: &Path, recipe: u32) -> Result<(Self, HashSet<u32>)> {
        let mut file =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
        file.try_lock().context("another run is writing it")?;
        let mut finished = HashSet::new();
        if file.metadata()?.len() == 0 {
            file.write_all(&header(recipe))?;
        } else {
            let mut reader = SampleReader::new(BufReader::new(&file))?;
            ensure!(
                reader.recipe == recipe,
                "it was written with other settings, starts or weights, perhaps those of another \
                 release; choose a new --out, and fit both files together"
            );
            while let Some(game) = reader.next_game()? {
                finished.insert(game.number);
            }
            let end = reader.offset;
            file.set_len(end)?;
            file.seek(SeekFrom::Start(end))?;
        }
        Ok((Self(file), finished))
    }

    pub fn append(&mut self, game: &GameSamples) -> io::Result<()> {
        self.0.write_all(&game.encode())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_all(bytes: &[u8]) -> Result<Vec<GameSamples>> {
        let mut reader = SampleReader::new(bytes)?;
        std::iter::from_fn(|| reader.next_game().transpose()).collect()
    }

    fn one_game() -> GameSamples {
        GameSamples { number: 7, samples: vec![Sample { board: Board::START, label: Score(-150) }] }
    }

    #[test]
    fn a_version_1_file_opens() {
        let file = b"MONTDATA\x01\0\0\0\x2a\0\0\0\x07\0\0\0\x01\0\0\0\0\x10\x08\0\0\0\0\0\0\x08\x10\0\0\0\x6a\xff\x34\x67\xac\x02";
        assert_eq!(read_all(file).unwrap(), [one_game()]);
    }

    #[test]
    fn a_cut_or_damaged_game_is_never_returned() {
        let file = [header(0), one_game().encode()].concat();
        for place in HEADER_BYTES..file.len() {
            assert_eq!(read_all(&file[..place]).unwrap(), []);
            let mut damaged = file.clone();
            damaged[place] ^= 0x10;
            assert_eq!(read_all(&damaged).unwrap_or_default(), []);
        }
    }
}
