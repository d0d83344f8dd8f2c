//! Backing up the values of a whole book by negamax, from the fullest boards to the emptiest.

use std::convert::Infallible;

use rustc_hash::{FxHashMap, FxHashSet};

use super::entry::{Entry, Leaf, Links, Source, Value, after, key};
use super::store::Store;
use crate::board::Board;
use crate::eval::Score;

/// Backing up this many entries is worth a thread.
const ENTRIES_PER_THREAD: usize = 8192;

/// The values of the boards with one count of empty squares.
pub type Layer = FxHashMap<Board, Value>;

pub fn links_into(later: &Layer, board: Board) -> Links {
    let Ok(links) = Links::of(board, |next| Ok::<_, Infallible>(later.get(&next).copied()));
    links
}

/// Makes one sorted book of the entries of any number of books. Where several have a board, the
/// later one is the other of [`Entry::merged`].
pub fn rebuilt(mut own: Vec<Entry>, is_alone: bool) -> Vec<Entry> {
    let embedded = Store::embedded().entries().expect("the embedded book is sound");
    own.retain(|entry| entry.counts || !is_alone && entry.source != Source::Embedded);
    own.sort_by_key(|entry| key(entry.board));
    if is_alone {
        detach(&mut own, &embedded);
    }
    let (mut own_rest, mut embedded) = (&mut own[..], if is_alone { &[] } else { &embedded[..] });
    let (mut later, mut changed) = (Layer::default(), Vec::new());
    for empties in 0..=64 {
        let is_in_layer = |entry: &Entry| entry.board.empties().len() == empties;
        let layer = own_rest.split_off_mut(..own_rest.partition_point(is_in_layer));
        let beneath = embedded.split_off(..embedded.partition_point(is_in_layer));
        let (layer, beneath) = (layer.unwrap_or_default(), beneath.unwrap_or_default());
        back_up_layer(layer, beneath, &later);
        let mut values = Vec::new();
        for entry in beneath.iter().filter(|entry| find(layer, entry.board).is_none()) {
            let value = entry.backed_up(links_into(&later, entry.board));
            values.extend(value.map(|value| (entry.board, value)));
            changed
                .extend((value != entry.value).then_some(Entry { value, ..entry.as_embedded() }));
        }
        later = Layer::default();
        later.reserve(layer.len() + values.len());
        later.extend(
            layer.iter().filter_map(|entry| Some((entry.board, entry.value?))).chain(values),
        );
    }
    own.dedup_by_key(|entry| entry.board);
    own.extend(changed);
    own.sort_by_key(|entry| key(entry.board));
    own
}

fn find(layer: &[Entry], board: Board) -> Option<&Entry> {
    layer.binary_search_by_key(&board, |entry| entry.board).ok().map(|place| &layer[place])
}

/// `beneath` is the embedded book's layer, and `later` has the boards with one more disc.
fn back_up_layer(layer: &mut [Entry], beneath: &[Entry], later: &Layer) {
    for copies in layer.chunk_by_mut(|first, second| first.board == second.board) {
        if let [first, others @ ..] = &*copies
            && !others.is_empty()
        {
            let links = links_into(later, first.board);
            copies.fill(others.iter().fold(*first, |best, &other| best.merged(other, links)));
        }
    }
    let back_up = |entries: &mut [Entry]| {
        for entry in entries {
            let links = links_into(later, entry.board);
            if entry.stated_score() == entry.best_of_moves(links).map(|best| best.at(Score::ZERO)) {
                entry.stated = None;
            }
            let rival = find(beneath, entry.board);
            entry.value =
                rival.map_or(*entry, |&rival| entry.merged(rival, links)).backed_up(links);
        }
    };
    if layer.len() < 2 * ENTRIES_PER_THREAD {
        return back_up(layer);
    }
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for part in layer.chunks_mut(layer.len().div_ceil(cores).max(ENTRIES_PER_THREAD)) {
            scope.spawn(|| back_up(part));
        }
    });
}

/// A search over the embedded book left out the moves into it. Without that book they are ways
/// out, and the best of them may be the leaf.
fn detach(own: &mut [Entry], embedded: &[Entry]) {
    let leans = |entry: &Entry| matches!(entry.source, Source::Embedded | Source::OverEmbedded);
    if !own.iter().any(leans) {
        return;
    }
    let boards: FxHashSet<Board> = own.iter().map(|entry| entry.board).collect();
    let values: Layer =
        embedded.iter().filter_map(|entry| Some((entry.board, entry.value?))).collect();
    for entry in own.iter_mut().filter(|entry| leans(entry)) {
        let board = entry.board;
        let lost = board.moves().into_iter().filter_map(|square| {
            let (next, sign) = after(board, square);
            Some(Leaf::new(square, values.get(&next)?.times(sign).at(Score::ZERO)))
        });
        let exits =
            lost.chain(entry.leaf).filter(|leaf| !boards.contains(&after(board, leaf.square).0));
        let best = exits.max_by_key(|leaf| leaf.score).or(entry.leaf);
        let is_own = best == entry.leaf && entry.source == Source::OverEmbedded;
        (entry.leaf, entry.source) = (best, if is_own { Source::Own } else { Source::Embedded });
    }
}
