//! The lists of players (`.JOU`) and tournaments (`.TRN`) that WTHOR games refer to by number.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use encoding_rs::WINDOWS_1252;

use super::{HEADER_BYTES, is_header};
use crate::formats::{Loss, plain_text};
#[cfg(feature = "cli")]
use crate::storage::replace_file;

/// The database's own name for number 0, an unknown player.
const UNKNOWN: &str = "???";

pub struct List {
    extension: &'static str,
    /// A number that the list has no name for is called this and the number, as in `player 17`.
    noun: &'static str,
    /// Of a name and its closing zero.
    record_bytes: usize,
    names: Vec<String>,
    numbers: HashMap<String, u16>,
    file: Option<PathBuf>,
    grown: bool,
    /// New names have nowhere to be saved.
    fixed: bool,
}

impl List {
    fn new(extension: &'static str, noun: &'static str, record_bytes: usize) -> Self {
        let (names, numbers) = (vec![UNKNOWN.to_owned()], HashMap::new());
        Self {
            extension,
            noun,
            record_bytes,
            names,
            numbers,
            file: None,
            grown: false,
            fixed: true,
        }
    }

    /// The list named like the games' file, or else the database's, in whatever case.
    fn find(&self, games: &Path) -> Option<PathBuf> {
        let database = ["WTHOR", "wthor", "WThor", "Wthor", "WTH", "wth"];
        let stems = database.into_iter().map(|stem| games.with_file_name(stem));
        let extensions = [self.extension.to_owned(), self.extension.to_lowercase()];
        let paths = [games.to_owned()].into_iter().chain(stems);
        paths
            .flat_map(|path| extensions.clone().map(|end| path.with_extension(end)))
            .find(|path| path.is_file())
    }

    fn load(&mut self, games: &Path) -> io::Result<()> {
        self.fixed = false;
        let Some(path) = self.find(games) else { return Ok(()) };
        let fail =
            |kind, cause: String| io::Error::new(kind, format!("{}: {cause}", path.display()));
        let mut bytes = Vec::new();
        let longest = (HEADER_BYTES + (1 << 16) * self.record_bytes) as u64;
        std::fs::File::open(&path)
            .and_then(|file| io::Read::read_to_end(&mut io::Read::take(file, longest), &mut bytes))
            .map_err(|error| fail(error.kind(), error.to_string()))?;
        if !is_header(&bytes) {
            return Err(fail(io::ErrorKind::InvalidData, "it is not a WTHOR list".to_owned()));
        }
        let name = |record: &[u8]| {
            let text = record.split(|&byte| byte == 0).next().unwrap_or_default();
            WINDOWS_1252.decode_without_bom_handling(text).0.trim().to_owned()
        };
        self.names = bytes[HEADER_BYTES..].chunks_exact(self.record_bytes).map(name).collect();
        if self.names.is_empty() {
            self.names.push(UNKNOWN.to_owned());
        }
        self.numbers = self.names.iter().cloned().zip(0..=u16::MAX).collect();
        self.file = Some(path);
        Ok(())
    }

    pub fn name(&self, number: u16) -> Option<String> {
        match self.names.get(usize::from(number)).map(String::as_str) {
            Some(UNKNOWN) => None,
            Some("") | None => Some(format!("{} {number}", self.noun)),
            Some(name) => Some(name.to_owned()),
        }
    }

    /// The number of a name, which is added to the list if it is new. No number ever changes, so
    /// that other files can go on using the list.
    pub fn number(&mut self, name: Option<&str>, lose: &mut impl FnMut(Loss)) -> u16 {
        let Some(name) = name else { return self.unknown(lose) };
        if let Some(number) =
            name.strip_prefix(self.noun).and_then(|rest| rest.trim().parse::<u16>().ok())
            && self.name(number).as_deref() == Some(name)
        {
            self.names.resize(self.names.len().max(usize::from(number) + 1), String::new());
            return number;
        }
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        let is_latin = |c: char| !WINDOWS_1252.encode(c.encode_utf8(&mut [0; 4])).2;
        let symbols = plain_text(name).replace(|c| !is_latin(c), "?");
        let short: String = symbols.chars().take(self.record_bytes - 1).collect();
        let number = self.add(short.trim_end(), lose);
        if !self.fixed && short != name {
            lose(Loss::NameSpellings);
        }
        number
    }

    /// In the database's own list, tournament 0 has a name.
    fn unknown(&mut self, lose: &mut impl FnMut(Loss)) -> u16 {
        if self.names[0] == UNKNOWN { 0 } else { self.add(UNKNOWN, lose) }
    }

    fn add(&mut self, name: &str, lose: &mut impl FnMut(Loss)) -> u16 {
        if let Some(&number) = self.numbers.get(name) {
            return number;
        }
        if self.fixed || self.names.len() >= usize::from(u16::MAX) {
            lose(Loss::Names);
            return 0;
        }
        let number = self.names.len() as u16;
        self.names.push(name.to_owned());
        self.numbers.insert(name.to_owned(), number);
        self.grown = true;
        number
    }

    #[cfg(feature = "cli")]
    fn save(&self, games: &Path) -> io::Result<()> {
        if !self.grown {
            return Ok(());
        }
        let mut bytes = super::header(0, self.names.len().min(u16::MAX.into()) as u16).to_vec();
        for name in &self.names {
            let end = bytes.len() + self.record_bytes;
            bytes.extend(WINDOWS_1252.encode(name).0.iter());
            bytes.resize(end, 0);
        }
        let own = self.file.clone().filter(|file| file.file_stem() == games.file_stem());
        replace_file(&own.unwrap_or_else(|| games.with_extension(self.extension)), &bytes)
    }
}

/// Both lists. The default ones are empty and take no new names.
pub struct NameLists {
    pub(super) players: List,
    pub(super) tournaments: List,
}

impl Default for NameLists {
    fn default() -> Self {
        Self {
            players: List::new("JOU", "player", 20),
            tournaments: List::new("TRN", "tournament", 26),
        }
    }
}

impl NameLists {
    /// The lists in the folder of a file of games, as far as it has any.
    pub fn beside(games: &Path) -> io::Result<Self> {
        let mut lists = Self::default();
        lists.players.load(games)?;
        lists.tournaments.load(games)?;
        Ok(lists)
    }

    /// The files that the lists came from.
    #[cfg(feature = "cli")]
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        [&self.players, &self.tournaments].into_iter().filter_map(|list| list.file.as_deref())
    }

    /// Saves each list that has new names, under the name of the file of games.
    #[cfg(feature = "cli")]
    pub(in crate::formats) fn save_beside(&self, games: &Path) -> io::Result<()> {
        self.players.save(games)?;
        self.tournaments.save(games)
    }
}
