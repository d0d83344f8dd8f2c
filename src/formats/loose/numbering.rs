//! Checks move numbers, which show a dropped move or columns that are read in the wrong order.

/// The numbers of a game so far. They may count moves or pairs of moves, with or without passes.
#[derive(Clone, Default)]
pub struct Numbering {
    /// The last number, and the count of moves and passes before the move that it stood for.
    last: Option<(u32, usize)>,
    counts_pairs: bool,
}

impl Numbering {
    /// Takes the number of the move at `index`. Returns the last number if this one cannot follow
    /// it. A pass may go without a number, and so does not show that numbers count pairs.
    pub fn add(&mut self, number: u32, index: usize, follows_pass: bool) -> Result<(), u32> {
        let Some((last, last_index)) = self.last.replace((number, index)) else { return Ok(()) };
        let (rise, plies) = (number.checked_sub(last).ok_or(last)? as usize, index - last_index);
        let greatest = if self.counts_pairs { plies.div_ceil(2) } else { plies };
        self.counts_pairs |= rise == 1 && plies == 2 && !follows_pass;
        if rise <= greatest { Ok(()) } else { Err(last) }
    }
}
