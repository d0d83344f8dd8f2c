//! The result of a game. A record keeps it in the `RE` tag, spelled as in GGF.

use super::problem::malformed;
use super::text::{excerpt, fold};
use super::warning::Concern;
use super::{Problem, Record};
use crate::board::Color;

/// Marks a win whose cause the source did not give. GGF has no such mark, and gets `:r`.
const UNKNOWN_CAUSE: &str = ":?";

/// Edax gives an unfinished game this margin.
const UNFINISHED: f64 = 127.0;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// Black's lead in discs. Komi can make it fractional.
    Margin(f64),
    /// This side won, as the other resigned.
    Resignation(Color),
    /// This side won, as the other ran out of time.
    Timeout(Color),
    /// This side won, and neither the margin nor the cause is known.
    Win(Color),
}

impl Outcome {
    /// `None` for a draw.
    pub fn winner(self) -> Option<Color> {
        match self {
            Self::Margin(0.0) => None,
            Self::Margin(margin) => Some(if margin > 0.0 { Color::Black } else { Color::White }),
            Self::Resignation(winner) | Self::Timeout(winner) | Self::Win(winner) => Some(winner),
        }
    }

    /// Black's lead, with a win off the board counted as 64.
    pub(super) fn margin(self) -> f64 {
        match self {
            Self::Margin(margin) => margin,
            _ => self.winner().map_or(0.0, |winner| f64::from(64 * winner.sign())),
        }
    }

    fn spelled(self) -> String {
        match self {
            Self::Margin(margin) => format!("{margin:+} for Black"),
            Self::Resignation(winner) | Self::Timeout(winner) | Self::Win(winner) => {
                format!("a win for {winner}")
            }
        }
    }

    /// Reads SGF's `B+4`, `W+R`, `B+Time`, `W+` or `0`.
    fn from_sgf(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase();
        let (winner, how) = match text.split_once('+') {
            Some(("b" | "black", how)) => (Color::Black, how),
            Some(("w" | "white", how)) => (Color::White, how),
            _ => return None,
        };
        match how {
            "r" | "resign" => Some(Self::Resignation(winner)),
            "t" | "time" => Some(Self::Timeout(winner)),
            "" | "f" | "forfeit" => Some(Self::Win(winner)),
            _ => parse_margin(how).map(|lead| Self::Margin(lead * f64::from(winner.sign()))),
        }
    }
}

fn parse_margin(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|margin: &f64| margin.is_finite())
}

/// Tells whether a field is empty, or has what programs and people write for an unknown value.
pub(super) fn is_blank(text: &str) -> bool {
    let blanks = ["", "?", "-", "n/a", "#n/a", "na", "nan", "null", "none", "void", "unknown"];
    blanks.iter().any(|blank| blank.eq_ignore_ascii_case(text.trim()))
}

/// Tells whether two numbers in a row add up to a full board, as those in `33:31` do.
pub(super) fn has_disc_counts(text: &str) -> bool {
    let numbers =
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse::<u8>().ok());
    Vec::from_iter(numbers).windows(2).any(|pair| pair[0].checked_add(pair[1]) == Some(64))
}

/// A result as PGN and people write it, with Black's figure first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WrittenResult {
    /// `*`
    Unknown,
    /// `37-27`
    Discs(u32, u32),
    /// `1-0`, `1/2-1/2` or `B+4`
    Outcome(Outcome),
}

impl From<Outcome> for WrittenResult {
    fn from(outcome: Outcome) -> Self {
        Self::Outcome(outcome)
    }
}

impl WrittenResult {
    /// Reads a result of one word.
    fn parse(text: &str) -> Option<Self> {
        Some(match text {
            "*" | "0-0" => Self::Unknown,
            "1-0" => Self::Outcome(Outcome::Win(Color::Black)),
            "0-1" => Self::Outcome(Outcome::Win(Color::White)),
            "1/2-1/2" | "0.5-0.5" => Self::Outcome(Outcome::Margin(0.0)),
            _ if text.starts_with("B+") || text.starts_with("W+") => {
                Self::Outcome(Outcome::from_sgf(text)?)
            }
            _ => {
                let discs = |side: &str| side.parse().ok().filter(|&discs| discs <= 64);
                let (black, white) = text.split_once('-')?;
                Self::Discs(discs(black)?, discs(white)?)
            }
        })
    }

    /// Reads the result that `text` starts with, and returns it with its length. The first word
    /// has `length` bytes, and more follow in `White wins 40-24` or a last `37 - 27`.
    pub fn leading(text: &str, length: usize) -> Option<(Self, usize)> {
        if text.len() < 12
            && text.contains(" - ")
            && let Some(result) = Self::parse(&text.replace(' ', ""))
        {
            return Some((result, text.len()));
        }
        let color = match &text[..length] {
            _ if text.starts_with("1/2-1/2") => return Some((Outcome::Margin(0.0).into(), 7)),
            "Draw" | "draw" | "drawn" if text[length..].trim_matches(['.', ' ']).is_empty() => {
                return Some((Outcome::Margin(0.0).into(), text.len()));
            }
            word if word.eq_ignore_ascii_case("black") => Color::Black,
            word if word.eq_ignore_ascii_case("white") => Color::White,
            word => return Some((Self::parse(word)?, length)),
        };
        let word_after = |start: usize| {
            let rest = text[start..].trim_start_matches([' ', ',', ':']);
            let word = rest.split([' ', ',', ';', ':', '\t']).next().unwrap_or_default();
            (word.trim_end_matches(['.', '!']), text.len() - rest.len() + word.len())
        };
        let (verb, end) = word_after(length);
        let (figures, figures_end) = word_after(end);
        let figures = Self::parse(figures);
        Some((
            Self::in_words(color, verb, figures)?,
            if figures.is_some() { figures_end } else { end },
        ))
    }

    /// Reads a tag or a cell that is known to hold a result.
    pub fn of_field(text: &str) -> Option<Self> {
        let text = fold(text.trim());
        let outcome = match &*text.to_lowercase() {
            blank if is_blank(blank) => return Some(Self::Unknown),
            "black" | "b" | "x" | "black win" | "noir" | "黒" => Outcome::Win(Color::Black),
            "white" | "w" | "o" | "white win" | "blanc" | "白" => Outcome::Win(Color::White),
            "0" | "draw" | "drawn" | "d" | "tie" | "=" | "jigo" => Outcome::Margin(0.0),
            signed if signed.starts_with(['+', '-']) => Outcome::Margin(parse_margin(signed)?),
            other => {
                let first_word = text.find(' ').unwrap_or(text.len());
                let in_words =
                    Self::leading(&text, first_word).filter(|&(_, end)| end == text.len());
                let figures = || Self::parse(&text.replace(' ', "").replace(':', "-"));
                return in_words
                    .map(|(result, _)| result)
                    .or_else(figures)
                    .or_else(|| Some(Outcome::from_sgf(other)?.into()));
            }
        };
        Some(outcome.into())
    }

    /// Returns what `White wins` or `Black resigns` makes of the `figures` after it. People who
    /// name the winner often put the winner's discs first.
    fn in_words(color: Color, verb: &str, figures: Option<Self>) -> Option<Self> {
        let outcome = match &*verb.to_lowercase() {
            "wins" | "won" => Outcome::Win(color),
            "loses" | "lost" => Outcome::Win(color.other()),
            "resigns" | "resigned" => Outcome::Resignation(color.other()),
            _ => return None,
        };
        Some(match (figures, outcome) {
            (Some(Self::Discs(first, second)), Outcome::Win(Color::Black)) => {
                Self::Discs(first.max(second), first.min(second))
            }
            (Some(Self::Discs(first, second)), Outcome::Win(Color::White)) => {
                Self::Discs(first.min(second), first.max(second))
            }
            (Some(Self::Outcome(stated)), Outcome::Win(winner))
                if stated.winner() == Some(winner) =>
            {
                Self::Outcome(stated)
            }
            _ => Self::Outcome(outcome),
        })
    }
}

impl Record {
    /// Returns the result on the last board if the game is over, and otherwise the one that the
    /// source states. A stated resignation, loss on time or result with komi always counts.
    pub fn outcome(&self) -> Option<Outcome> {
        let has_komi = self.known("KM").is_some_and(|komi| parse_margin(komi) != Some(0.0));
        match self.stated_outcome() {
            Some(stated @ (Outcome::Resignation(_) | Outcome::Timeout(_))) => Some(stated),
            Some(stated) if has_komi => Some(stated),
            stated => self.final_margin().or(stated),
        }
    }

    pub(super) fn final_margin(&self) -> Option<Outcome> {
        let game = self.game();
        game.is_over().then(|| Outcome::Margin(game.position().black_score().into()))
    }

    pub(super) fn stated_outcome(&self) -> Option<Outcome> {
        let text = self.tag("RE")?.trim();
        let (margin, cause) = text.split_at(text.find(':').unwrap_or(text.len()));
        let margin = Outcome::Margin(parse_margin(margin)?);
        Some(match (margin.winner(), cause) {
            (Some(winner), ":r") => Outcome::Resignation(winner),
            (Some(winner), ":t") => Outcome::Timeout(winner),
            (Some(winner), UNKNOWN_CAUSE) => Outcome::Win(winner),
            _ => margin,
        })
    }

    pub(crate) fn set_outcome(&mut self, outcome: Outcome) {
        let cause = match outcome {
            Outcome::Margin(_) => "",
            Outcome::Resignation(_) => ":r",
            Outcome::Timeout(_) => ":t",
            Outcome::Win(_) => UNKNOWN_CAUSE,
        };
        // Adding zero turns a negative zero into a positive one.
        self.set_tag("RE", format!("{:+}{cause}", outcome.margin() + 0.0));
    }

    /// Notes a result of a game whose moves have all been played. It must agree with any earlier
    /// one, and the one that says more is kept.
    pub(super) fn add_result(&mut self, result: WrittenResult) -> Result<(), Problem> {
        let on_board = Color::BOTH.map(|color| self.game().position().discs(color).len());
        let new = match result {
            WrittenResult::Unknown => return Ok(()),
            WrittenResult::Outcome(outcome) if outcome.margin().abs() == UNFINISHED => {
                return Ok(());
            }
            WrittenResult::Outcome(outcome) if outcome.margin().abs() > 64.0 => {
                self.concern = Some(Concern::UnreadResult(outcome.spelled()));
                return Ok(());
            }
            WrittenResult::Outcome(outcome) => outcome,
            // A plain count of the discs leaves out the empty squares, which go to the winner.
            WrittenResult::Discs(black, white) => self
                .final_margin()
                .filter(|_| [black, white] == on_board)
                .unwrap_or(Outcome::Margin(f64::from(black) - f64::from(white))),
        };
        let old = self.stated_outcome().unwrap_or(new);
        if old.winner() != new.winner()
            || matches!((old, new), (Outcome::Margin(old), Outcome::Margin(new)) if old != new)
        {
            return Err(malformed(format!(
                "the game has two results: {}, and {}",
                old.spelled(),
                new.spelled()
            )));
        }
        let says_more = matches!(
            (old, new),
            (Outcome::Win(_), _) | (_, Outcome::Resignation(_) | Outcome::Timeout(_))
        );
        self.set_outcome(if says_more { new } else { old });
        Ok(())
    }

    /// Notes the result in a tag, or else that it could not be read.
    pub(super) fn add_result_field(&mut self, text: &str) -> Result<(), Problem> {
        let Some(result) = WrittenResult::of_field(text) else {
            self.concern = Some(Concern::UnreadResult(excerpt(text)));
            return Ok(());
        };
        self.add_result(result)
    }

    /// Notes the value of GGF's `RE`. A margin stays as it is spelled, as komi may be part of it.
    pub(super) fn add_ggf_result(&mut self, text: &str) -> Result<(), Problem> {
        let (margin, cause) = text.split_once(':').unwrap_or((text, ""));
        let most = if self.known("KM").is_some() { 128.0 } else { 64.0 };
        match parse_margin(margin).filter(|_| !cause.starts_with(|c: char| c.is_ascii_digit())) {
            Some(margin) if margin.abs() > most || margin.abs() == UNFINISHED => {
                self.add_result(Outcome::Margin(margin).into())
            }
            None => self.add_result_field(text),
            Some(margin) => {
                self.add_result(Outcome::Margin(margin.clamp(-64.0, 64.0)).into())?;
                self.set_tag("RE", text);
                Ok(())
            }
        }
    }

    /// Reports a stated result that the last board overrules. A count that leaves out the empty
    /// squares is no contradiction.
    pub(super) fn result_concern(&self) -> Option<Concern> {
        let (stated, outcome) = (self.stated_outcome()?, self.outcome()?);
        let discs = |color| f64::from(self.game().position().discs(color).len());
        let agrees = match stated {
            Outcome::Win(winner) => outcome.winner() == Some(winner),
            _ => {
                stated == outcome
                    || stated == Outcome::Margin(discs(Color::Black) - discs(Color::White))
            }
        };
        (!agrees).then(|| Concern::ResultDiffers {
            stated: stated.spelled(),
            on_board: outcome.margin(),
        })
    }

    /// Returns the value of GGF's `RE`.
    pub(super) fn ggf_result(&self) -> String {
        let counts =
            |text: &&str| !text.ends_with(UNKNOWN_CAUSE) && self.stated_outcome() == self.outcome();
        match (self.tag("RE").filter(counts), self.outcome()) {
            (Some(stated), _) => stated.to_owned(),
            (None, Some(Outcome::Margin(margin))) => format!("{margin:+}"),
            (None, Some(win)) => format!("{:+}:r", win.margin()),
            (None, None) => "?".to_owned(),
        }
    }
}
