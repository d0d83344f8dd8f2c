//! The result of a game. A record keeps it in the `RE` tag, spelled as in GGF.

use super::Record;
use crate::board::Color;

/// Marks a win whose cause the source did not give. GGF has no such mark, and gets `:r`.
const UNKNOWN_CAUSE: &str = ":?";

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

    /// Reads SGF's `B+4`, `W+R`, `B+Time`, `W+` or `0`.
    pub(super) fn from_sgf(text: &str) -> Option<Self> {
        let text = text.trim().to_lowercase();
        let (winner, how) = match text.split_once('+') {
            Some(("b", how)) => (Color::Black, how),
            Some(("w", how)) => (Color::White, how),
            _ => return matches!(&*text, "0" | "draw").then_some(Self::Margin(0.0)),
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

impl WrittenResult {
    pub fn parse(text: &str) -> Option<Self> {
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

    /// What `White wins` or `Black resigns` makes of the `figures` after it. People who name the
    /// winner often put the winner's discs first.
    pub fn in_words(color: Color, verb: &str, figures: Option<Self>) -> Option<Self> {
        let outcome = match &*verb.to_lowercase() {
            "wins" | "won" => Outcome::Win(color),
            "loses" | "lost" => Outcome::Win(color.other()),
            "resigns" | "resigned" => Outcome::Resignation(color.other()),
            _ => return figures,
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
    /// The result that the source states, or else that of the final position.
    pub fn outcome(&self) -> Option<Outcome> {
        let on_board = self.final_margin();
        match self.stated_outcome() {
            Some(Outcome::Win(winner)) if on_board.and_then(Outcome::winner) == Some(winner) => {
                on_board
            }
            stated => stated.or(on_board),
        }
    }

    pub(super) fn final_margin(&self) -> Option<Outcome> {
        let game = self.game();
        game.is_over().then(|| Outcome::Margin(game.position().black_score().into()))
    }

    fn stated_outcome(&self) -> Option<Outcome> {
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

    /// Notes the result of a game whose moves have all been played.
    pub(super) fn set_result(&mut self, result: WrittenResult) {
        let on_board = Color::BOTH.map(|color| self.game().position().discs(color).len());
        let outcome = match result {
            WrittenResult::Unknown => return,
            WrittenResult::Outcome(outcome) => outcome,
            // A plain count of the discs leaves out the empty squares, which go to the winner.
            WrittenResult::Discs(black, white) => self
                .final_margin()
                .filter(|_| [black, white] == on_board)
                .unwrap_or(Outcome::Margin(f64::from(black) - f64::from(white))),
        };
        self.set_outcome(outcome);
    }

    /// The value of GGF's `RE`.
    pub(super) fn ggf_result(&self) -> String {
        match (self.tag("RE").filter(|text| !text.ends_with(UNKNOWN_CAUSE)), self.outcome()) {
            (Some(stated), _) => stated.to_owned(),
            (None, Some(Outcome::Margin(margin))) => format!("{margin:+}"),
            (None, Some(win)) => format!("{:+}:r", win.margin()),
            (None, None) => "?".to_owned(),
        }
    }
}
