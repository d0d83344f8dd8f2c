//! The date of a game, which each format spells in its own way.

use std::fmt;
use std::time::{Duration, UNIX_EPOCH};

/// A month or day of 0 is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    pub year: u16,
    pub month: u16,
    pub day: u16,
    /// The text said more, such as the time of day.
    pub shortened: bool,
}

impl Date {
    /// Reads a date that starts with its year, or the seconds since 1970 that old GGF files have.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if (9..=10).contains(&text.len())
            && let Ok(seconds) = text.parse()
        {
            let time = UNIX_EPOCH + Duration::from_secs(seconds);
            return Self::parse(&humantime::format_rfc3339(time).to_string());
        }
        let end = text.find(|c: char| !c.is_ascii_digit() && !".-/?".contains(c));
        let (date, rest) = text.split_at(end.unwrap_or(text.len()));
        let mut fields = date.split(['.', '-', '/']);
        let year = fields.next().filter(|year| year.len() == 4)?.parse().ok()?;
        let mut next = |most: u16| match fields.next() {
            None | Some("?" | "??") => Some(0),
            Some(field) => field.parse().ok().filter(|&value| value <= most),
        };
        Some(Self { year, month: next(12)?, day: next(31)?, shortened: !rest.is_empty() })
    }

    /// As in `2024.03.??`.
    pub fn pgn(self) -> String {
        let field = |value: u16| if value == 0 { "??".to_owned() } else { format!("{value:02}") };
        format!("{:04}.{}.{}", self.year, field(self.month), field(self.day))
    }
}

/// As ISO 8601 and SGF write it: `2024-03-09`, `2024-03` or `2024`.
impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}", self.year)?;
        let mut known = [self.month, self.day].into_iter().take_while(|&value| value != 0);
        known.try_for_each(|value| write!(f, "-{value:02}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_formats_spelling_is_read_and_an_ambiguous_one_is_not() {
        let iso = |text| Date::parse(text).map(|date| date.to_string());
        assert_eq!(iso("2003.12.15_12:33:18.MST").unwrap(), "2003-12-15");
        assert_eq!(iso("947375357").unwrap(), "2000-01-08");
        assert_eq!(iso("2026.??.??").unwrap(), "2026");
        assert_eq!(Date::parse("2024-3").unwrap().pgn(), "2024.03.??");
        assert_eq!(["01/02/2024", "0.0.0", "????.??.??"].map(iso), [None, None, None]);
    }
}
