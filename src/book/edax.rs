//! The book format of Edax 4. docs/formats.md has the layout.
//!
//! Like ours it keeps each position's best move out of the book. It also lists the moves that stay
//! in it, as links, and has a position for each pass.

use std::collections::BTreeMap;
use std::time::SystemTime;

use super::file::EDAX_MAGIC;
use super::{Book, Entry, Tree};
use crate::board::{Board, Square, SquareSet};
use crate::eval::Score;
use crate::formats::Date;
use crate::search::Horizon;
use crate::storage::{FileProblem, field};

const VERSION: u8 = 4;
const RELEASE: u8 = 4;
const HEADER_BYTES: usize = 42;
/// The bytes of a position before its links and its leaf.
const FIXED_BYTES: usize = 40;
const PASS: u8 = 64;
const NO_MOVE: Link = Link { discs: -127, square: 65 };
const GREATEST_LEVEL: u32 = 60;
/// The discs by which Edax expects a midgame score and a selective endgame score to be off.
const ERRORS: [u32; 2] = [2, 1];
/// Edax drops a position that has an empty square here.
const CENTRE: SquareSet = SquareSet(0x0000_0018_1800_0000);

#[derive(Clone, Copy)]
struct Link {
    discs: i8,
    square: u8,
}

/// A position of the file.
struct Node {
    level: u32,
    links: Vec<Link>,
    leaf: Link,
}

/// The most empty squares that Edax solves exactly at a level.
fn solved_empties(level: u32) -> u32 {
    match level {
        ..=10 => 2 * level,
        11..=18 => 21,
        19..=24 => 24,
        25..=29 => 27,
        30..=35 => 30,
        36..GREATEST_LEVEL => level - 6,
        _ => 64,
    }
}

/// A level that claims no more and no less than the search did.
fn level_of(horizon: Horizon, empties: u32) -> u32 {
    let solving = (1..GREATEST_LEVEL)
        .find(|&level| solved_empties(level) >= empties)
        .unwrap_or(GREATEST_LEVEL);
    if let Horizon::Plies(plies) = horizon { plies.min(solving - 1) } else { solving }
}

pub fn decode(bytes: &[u8]) -> Result<Book, FileProblem> {
    let cut_short = || FileProblem::Damaged("this Edax book is cut short".to_owned());
    let (header, mut rest) = bytes.split_at_checked(HEADER_BYTES).ok_or_else(cut_short)?;
    FileProblem::unless(
        header[8] == VERSION,
        format_args!("it is of Edax {}, and only Edax 4 is read", header[8]),
    )?;
    let mut positions = Vec::new();
    for number in 1..=u32::from_le_bytes(field(header, 38)) {
        let link_count = usize::from(*rest.get(FIXED_BYTES - 2).ok_or_else(cut_short)?);
        let own = rest.split_off(..FIXED_BYTES + 2 * link_count + 2).ok_or_else(cut_short)?;
        let board =
            Board::from_bits(u64::from_le_bytes(field(own, 0)), u64::from_le_bytes(field(own, 8)));
        let (level, moves) =
            (u32::from(own[FIXED_BYTES - 1]), own[FIXED_BYTES..].as_chunks::<2>().0);
        let is_possible = |&[discs, square]: &[u8; 2]| match Square::new(square.into()) {
            Some(square) => board.moves().contains(square) && is_score(discs),
            None => square == NO_MOVE.square || square == PASS && board.moves().is_empty(),
        };
        FileProblem::unless(
            (board.mover & board.opponent).is_empty()
                && board == board.canonical()
                && level <= GREATEST_LEVEL
                && moves.iter().all(is_possible),
            format_args!("position {number} of this Edax book is impossible"),
        )?;
        if !board.moves().is_empty() {
            positions.push((board, level, moves));
        }
    }
    FileProblem::unless(
        rest.is_empty(),
        "this Edax book goes on after the positions that it counts",
    )?;
    positions.sort_unstable_by_key(|&(board, ..)| board);

    let is_known = |board| positions.binary_search_by_key(&board, |&(board, ..)| board).is_ok();
    let entry = |&(board, level, moves): &(Board, u32, &[[u8; 2]])| {
        // A link can lead out of our book too: to a pass, or to a position that was pruned.
        let scored = moves.iter().filter(|link| link[0].cast_signed() != NO_MOVE.discs);
        let scored = scored.filter_map(|&[discs, square]| {
            Some((Square::new(square.into())?, Score::from_discs(discs.cast_signed().into())))
        });
        let leaf =
            scored.max_by_key(|&(square, score)| (!is_known(Book::after(board, square).0), score));
        let leaf = leaf.filter(|&(square, _)| {
            !is_known(Book::after(board, square).0) || moves[moves.len() - 1][1] != NO_MOVE.square
        });
        let is_solved = board.empties().len() <= solved_empties(level);
        let horizon = if is_solved { Horizon::Exact } else { Horizon::Plies(level) };
        (board, Entry { leaf, horizon, games: 0 })
    };
    Ok(Book { entries: positions.iter().map(entry).collect() })
}

/// A count of discs, or the mark of a move without a score.
fn is_score(byte: u8) -> bool {
    (-64..=64).contains(&byte.cast_signed()) || byte.cast_signed() == NO_MOVE.discs
}

pub fn encode(book: Book) -> Vec<u8> {
    let (tree, mut nodes) = (Tree::new(book), BTreeMap::new());
    for (&board, entry) in &tree.book().entries {
        if !(board.empties() & CENTRE).is_empty()
            || board != board.canonical()
            || board.moves().is_empty()
        {
            continue;
        }
        let level = level_of(entry.horizon, board.empties().len());
        let mut node = Node { level, links: Vec::new(), leaf: NO_MOVE };
        for known in tree.moves(board, Score::ZERO) {
            let link = Link {
                discs: known.score.discs().round() as i8,
                square: known.square.index() as u8,
            };
            let after = board.played(known.square);
            if known.next.is_none() {
                node.leaf = link;
                continue;
            }
            node.links.push(link);
            if after.moves().is_empty() {
                let links = vec![Link { discs: -link.discs, square: PASS }];
                nodes.insert(after.canonical(), Node { level, links, leaf: NO_MOVE });
            }
        }
        nodes.insert(board, node);
    }
    let mut bytes = header(&nodes);
    for (board, Node { level, links, leaf }) in nodes {
        let value = links.iter().fold(leaf.discs, |best, link| best.max(link.discs));
        bytes.extend([board.mover.0, board.opponent.0].map(u64::to_le_bytes).as_flattened());
        // Edax works out the counts of won, drawn, lost and all lines, and the score's bounds.
        bytes.extend([0; 16]);
        bytes.extend([i16::from(value).to_le_bytes(); 3].as_flattened());
        bytes.extend([links.len() as u8, level as u8]);
        bytes.extend(
            links.iter().chain([&leaf]).flat_map(|link| [link.discs.cast_unsigned(), link.square]),
        );
    }
    bytes
}

fn header(nodes: &BTreeMap<Board, Node>) -> Vec<u8> {
    let today = Date::parse(&humantime::format_rfc3339(SystemTime::now()).to_string());
    let [year, month, day] = today.map_or([0; 3], |date| [date.year, date.month, date.day]);
    let level =
        nodes.get(&Board::START.canonical()).or(nodes.values().next()).map_or(1, |node| node.level);
    let empties = nodes.keys().map(|board| board.empties().len()).min().unwrap_or(60);
    let mut bytes = [
        EDAX_MAGIC,
        &[VERSION, RELEASE],
        &year.to_le_bytes(),
        &[month as u8, day as u8, 0, 0, 0, 0],
    ]
    .concat();
    let settings = [level, empties, ERRORS[0], ERRORS[1], 0, nodes.len() as u32];
    bytes.extend(settings.map(u32::to_le_bytes).as_flattened());
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::kernel::Backend;
    use crate::board::sample;
    use crate::eval::learned::Weights;
    use crate::search::{Control, Searcher};

    /// The positions of a game with a pass, in whole discs.
    fn book_with_a_pass() -> Book {
        let mut searcher = Searcher::new(Backend::best(), Weights::embedded(), 1).unwrap();
        let mut book = Book::default();
        for position in sample::game("d3c3b3b2f5a3a1c1e3").positions().iter().rev() {
            if !position.must_pass() {
                book.search_entry(
                    position.board.canonical(),
                    Horizon::Plies(2),
                    &mut searcher,
                    &Control::default(),
                );
            }
        }
        for (_, score) in book.entries.values_mut().filter_map(|entry| entry.leaf.as_mut()) {
            *score = Score::from_discs(score.0 / Score::DISC);
        }
        book
    }

    #[test]
    fn a_book_comes_back_with_its_moves_and_a_pass_gets_a_position() {
        let book = book_with_a_pass();
        let bytes = encode(book.clone());
        assert_eq!(u32::from_le_bytes(field(&bytes, 38)) as usize, book.len() + 1);
        let [before, after] = [book, decode(&bytes).unwrap()].map(Tree::new);
        for &board in before.book().entries.keys() {
            assert_eq!(before.moves(board, Score::ZERO), after.moves(board, Score::ZERO));
        }
    }

    #[test]
    fn an_estimate_never_passes_for_a_proof_nor_a_proof_for_an_estimate() {
        for empties in 1..=60 {
            assert!(solved_empties(level_of(Horizon::Exact, empties)) >= empties);
            for plies in 1..empties {
                assert!(solved_empties(level_of(Horizon::Plies(plies), empties)) < empties);
            }
        }
    }

    proptest::proptest! {
        #![proptest_config(sample::seeded())]

        #[test]
        fn a_mangled_book_is_refused_or_gives_legal_moves(bytes in sample::mangled([encode(book_with_a_pass())])) {
            let tree = Tree::new(decode(&bytes).unwrap_or_default());
            for &board in tree.book().entries.keys() {
                assert!(tree.moves(board, Score::ZERO).iter().all(|known| board.moves().contains(known.square)));
            }
        }
    }
}
