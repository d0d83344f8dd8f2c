//! What a format cannot hold of a record.

use std::collections::BTreeSet;
use std::fmt;

use super::date::Date;
use super::{Format, Outcome, Record, ggf, pgn, plain_text};
use crate::board::Move;

/// What a format could not hold of the games that were written in it.
///
/// It displays as a list, such as `names, dates, results`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Losses(pub(super) BTreeSet<Loss>);

impl Losses {
    /// Whether the format held everything.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Losses {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.iter().map(Loss::to_string).collect::<Vec<_>>().join(", "))
    }
}

/// Displays as the object of "cannot hold".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    SetUpGames,
    Moves,
    Names,
    NameSpellings,
    Places,
    Dates,
    Years,
    Days,
    TimesOfDay,
    Results,
    UnknownResults,
    ResultDetails,
    Ratings,
    Clocks,
    Komi,
    Rounds,
    Comments,
    Annotations,
    MoveScores,
    MoveTimes,
    Solutions,
    TheoreticalScores,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::SetUpGames => "games from a set-up board (they are left out)",
            Self::Moves => "moves (each game's last position is written)",
            Self::Names => "names",
            Self::NameSpellings => "some names in full (characters are replaced or cut off)",
            Self::Places => "a place beside the event",
            Self::Dates => "dates",
            Self::Years => "more than one year (none is written)",
            Self::Days => "months and days",
            Self::TimesOfDay => "times of day",
            Self::Results => "results",
            Self::UnknownResults => "unknown results (the discs so far are written)",
            Self::ResultDetails => "the exact margin or cause of some results",
            Self::Ratings => "ratings",
            Self::Clocks => "clocks",
            Self::Komi => "komi",
            Self::Rounds => "rounds",
            Self::Comments => "the comment on a game",
            Self::Annotations => "the source's annotations and variations",
            Self::MoveScores => "the moves' scores",
            Self::MoveTimes => "the moves' times",
            Self::Solutions => "a problem's listed scores",
            Self::TheoreticalScores => "theoretical scores",
        })
    }
}

/// Reports what `format` leaves out of `record`. The WTHOR writer adds what depends on other games.
pub fn report(format: Format, record: &Record, lose: &mut impl FnMut(Loss)) {
    use Format::*;
    let has = |tags: &[&str]| tags.iter().any(|tag| record.known(tag).is_some());
    let mut check = |present: bool, kept_by: &[Format], loss: Loss| {
        if present && !kept_by.contains(&format) {
            lose(loss);
        }
    };
    let with_names = &[Ggf, Sgf, Pgn, Wthor, Json, Csv];
    let names = || ["PB", "PW", "EV", "PC"].into_iter().filter_map(|tag| record.known(tag));
    check(has(&["PB", "PW", "EV"]), with_names, Loss::Names);
    if with_names.contains(&format) {
        let changes = |change: fn(&str) -> String| names().any(|name| change(name) != name.trim());
        check(format == Ggf && changes(ggf::safe_value), &[], Loss::NameSpellings);
        check(changes(plain_text), &[Json], Loss::NameSpellings);
        check(has(&["EV"]) && has(&["PC"]), &[Sgf, Pgn, Json, Csv], Loss::Places);
        let date = record.known("DT").map(Date::parse);
        check(date == Some(None), &[Ggf, Sgf, Pgn, Json, Csv], Loss::Dates);
        let date = date.flatten();
        check(
            date.is_some_and(|date| date.month > 0 || date.is_partial),
            &[Ggf, Sgf, Pgn, Json, Csv],
            Loss::Days,
        );
        check(date.is_some_and(|date| date.shortened), &[Ggf], Loss::TimesOfDay);
        let inexact = match record.outcome() {
            Some(Outcome::Win(_)) => format == Ggf,
            Some(Outcome::Margin(margin)) => format == Pgn && !pgn::holds_margin(margin),
            _ => false,
        };
        check(inexact, &[], Loss::ResultDetails);
    } else {
        check(has(&["DT"]), &[], Loss::Dates);
        check(record.outcome() != record.final_margin(), &[], Loss::Results);
    }
    let moves = record.game().moves();
    check(format == Obf && moves.iter().any(|&played| played != Move::Pass), &[], Loss::Moves);
    check(has(&["RB", "RW"]), &[Ggf, Sgf, Pgn, Json, Csv], Loss::Ratings);
    let has_clock = has(&["TB", "TW"]) || record.known("TI").is_some_and(|clock| clock != "0");
    check(has_clock, &[Ggf], Loss::Clocks);
    check(has(&["KM"]), &[Ggf], Loss::Komi);
    check(has(&["RO"]), &[Sgf, Pgn, Json, Csv], Loss::Rounds);
    check(has(&["CO"]), &[Ggf, Sgf, Json, Csv], Loss::Comments);
    check(record.annotated, &[], Loss::Annotations);
    let notes = || record.notes().iter();
    check(notes().any(|note| note.score.is_some()), &[Ggf, Sgf, Pgn, Json], Loss::MoveScores);
    check(notes().any(|note| note.time.is_some()), &[Ggf, Json], Loss::MoveTimes);
    check(!record.solutions.is_empty(), &[Obf, Json], Loss::Solutions);
    check(record.theoretical_score.is_some(), &[Wthor, Json], Loss::TheoreticalScores);
}
