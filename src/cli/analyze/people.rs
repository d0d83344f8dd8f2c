//! What a review says about the game as people would play it.

use anyhow::Result;

use super::Review;
use crate::cli::output::{percent, say};
use crate::engine::{Trap, Verdict};

const TRAPS_SHOWN: usize = 3;

/// The worst common mistake, the worst rare one, the best find, and the best traps.
pub fn print(review: &Review) -> Result<()> {
    let views = || {
        review
            .chosen()
            .filter_map(|(place, reviewed)| Some((place + 1, reviewed, review.people.get(place)?)))
    };
    let with = |verdict| views().filter(move |(_, _, view)| view.verdict == Some(verdict));
    for (label, verdict) in
        [("Common mistake", Verdict::CommonMistake), ("Rare mistake", Verdict::RareMistake)]
    {
        if let Some((number, reviewed, view)) =
            with(verdict).max_by_key(|(_, reviewed, _)| reviewed.loss())
        {
            let share = percent(view.share_no_better);
            say!(
                "{label}: {number}. {} by {}; {share} of such players do no better",
                reviewed.played,
                reviewed.mover
            )?;
        }
    }
    let finds = with(Verdict::GoodFind);
    if let Some((number, reviewed, view)) =
        finds.min_by(|first, second| first.2.share_right.total_cmp(&second.2.share_right))
    {
        let share = percent(view.share_right);
        say!(
            "Good find: {number}. {} by {}; {share} of such players find a good move",
            reviewed.played,
            reviewed.mover
        )?;
    }

    let mut traps: Vec<_> = views()
        .filter_map(|(number, reviewed, view)| Some((number, reviewed, *view.traps.first()?)))
        .collect();
    traps.sort_by(|first, second| second.2.promise().total_cmp(&first.2.promise()));
    for &(
        number,
        reviewed,
        Trap { bait, cost, probability, usual_reply, reply_loss, best_reply },
    ) in traps.iter().take(TRAPS_SHOWN)
    {
        say!(
            "Trap: {number}. {bait} by {}{} costs {:.1} discs, and {} reply badly; {usual_reply} loses {:.1}, where {best_reply} is right",
            reviewed.mover,
            if bait == reviewed.played { "" } else { " (not played)" },
            cost.discs(),
            percent(probability),
            reply_loss.discs()
        )?;
    }
    Ok(())
}
