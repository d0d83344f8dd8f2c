//! The date of a game, which each format spells in its own way.

use std::fmt;
use std::time::{Duration, UNIX_EPOCH};

use super::text::fold;

/// A month or day of 0 is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Date {
    pub year: u16,
    pub month: u16,
    pub day: u16,
    /// The text said more, such as the time of day.
    pub shortened: bool,
    /// Only the year could be read, as in `09.03.2024`, where day and month are ambiguous.
    pub is_partial: bool,
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
/// Each Japanese era comes with the year before its first.
const ERAS: [(&str, u16); 3] = [("令和", 2018), ("平成", 1988), ("昭和", 1925)];
/// Spreadsheets count days, and 1 January 1970 has this number.
const SERIAL_OF_1970: u64 = 25_569;

impl Date {
    /// Reads a date as programs and people write it, or at least its year.
    pub fn parse(text: &str) -> Option<Self> {
        let text = fold(text.trim());
        Self::from_count(&text)
            .or_else(|| Self::year_first(&text))
            .or_else(|| Self::from_words(&text))
    }

    /// Reads a date that loses no day or month if it is spelled anew.
    pub fn in_full(text: &str) -> Option<Self> {
        Self::parse(text).filter(|date| !date.is_partial)
    }

    fn new(year: u16, month: u16, day: u16, shortened: bool) -> Option<Self> {
        (month <= 12 && day <= 31).then_some(Self {
            year,
            month,
            day,
            shortened,
            is_partial: false,
        })
    }

    /// Reads a spreadsheet's count of days, `20240309`, or the seconds or milliseconds since 1970.
    fn from_count(text: &str) -> Option<Self> {
        let (digits, fraction) = text.split_once(['.', ',', 'T', ' ', '_']).unwrap_or((text, ""));
        let count: u64 = digits.parse().ok()?;
        let seconds = match digits.len() {
            5 => count.checked_sub(SERIAL_OF_1970)? * 86_400,
            8 | 14 if ("1900".."2100").contains(&&digits[..4]) && &digits[4..6] <= "12" => {
                let field = |range: std::ops::Range<usize>| digits[range].parse().ok();
                return Self::new(field(0..4)?, field(4..6)?, field(6..8)?, text.len() > 8);
            }
            8 => {
                return Self::from_words(&format!(
                    "{}.{}.{}",
                    &digits[..2],
                    &digits[2..4],
                    &digits[4..]
                ));
            }
            9 | 10 => count,
            13 => count / 1000,
            _ => return None,
        };
        let time = humantime::format_rfc3339(UNIX_EPOCH + Duration::from_secs(seconds)).to_string();
        let shortened = digits.len() > 5 || !fraction.is_empty();
        Self::year_first(&time).map(|date| Self { shortened, ..date })
    }

    fn year_first(text: &str) -> Option<Self> {
        let end = text.find(|c: char| !c.is_ascii_digit() && !".-/?".contains(c));
        let (date, rest) = text.split_at(end.unwrap_or(text.len()));
        let mut fields = date.split(['.', '-', '/']);
        let year = fields
            .next()
            .filter(|year| year.len() == 4 && (date.len() > 5 || rest.is_empty()))?
            .parse()
            .ok()?;
        let mut next = || match fields.next() {
            None | Some("?" | "??") => Some(0),
            Some(field) => field.parse().ok(),
        };
        Self::new(year, next()?, next()?, !rest.is_empty())
    }

    /// Reads a date whose month has a name or a unit, or whose year comes last.
    fn from_words(text: &str) -> Option<Self> {
        let has_time = |word: &&str| word.contains(':') || word.starts_with(['+', '-']);
        let words = text.split_whitespace().filter(|word| !has_time(word));
        let (date, shortened) =
            (Vec::from_iter(words).join(" ").to_lowercase(), text.contains(':'));
        let numbers = Vec::from_iter(
            date.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()),
        );
        let value = |digits: &str| digits.parse::<u16>().ok();
        let month_named = |word: &str| {
            (1..).zip(MONTHS).find(|(_, name)| word.len() >= 3 && name.starts_with(word))
        };
        let months = Vec::from_iter(
            date.split(|c: char| !c.is_alphabetic())
                .filter_map(month_named)
                .map(|(month, _)| month),
        );
        let era = ERAS.into_iter().find(|(name, _)| date.starts_with(name));
        let is_year = |digits: &&str| digits.len() == 4 && digits.starts_with(['1', '2']);
        let (place, year) = match (numbers.iter().position(is_year), era, &numbers[..]) {
            (Some(place), ..) => (place, value(numbers[place])?),
            (None, Some((_, before)), [year, ..]) if !date.contains('元') => {
                (0, before.checked_add(value(year)?)?)
            }
            // Two digits are the year only if no other field can be.
            (None, None, [first, .., last])
                if last.len() == 2
                    && numbers.len() + months.len() == 3
                    && (first.len() == 1 || !months.is_empty() || value(last)? > 31) =>
            {
                (
                    numbers.len() - 1,
                    value(last).map(|year| year + if year < 69 { 2000 } else { 1900 })?,
                )
            }
            _ => return None,
        };
        let others = (0..numbers.len()).filter(|&other| other != place);
        let others = others.map(|other| value(numbers[other])).collect::<Option<Vec<_>>>()?;
        let month_and_day = match (&months[..], &others[..]) {
            (&[month], []) => Some((month, 0)),
            (&[month], &[day]) => Some((month, day)),
            ([], &[month]) if date.contains(['月', '월']) => Some((month, 0)),
            ([], &[month, day]) if place == 0 || day > 12 => Some((month, day)),
            ([], &[day, month]) if day > 12 || day == month => Some((month, day)),
            _ => None,
        };
        let is_partial = date.trim_matches(['年', '년', '.']).len() > 4;
        let partial = Self { year, month: 0, day: 0, shortened: false, is_partial };
        Some(
            month_and_day
                .and_then(|(month, day)| Self::new(year, month, day, shortened))
                .unwrap_or(partial),
        )
    }

    /// Spells it as in `2024.03.??`.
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
    fn a_date_keeps_all_that_is_not_ambiguous() {
        let iso = |text| Date::parse(text).map(|date| date.to_string());
        assert_eq!(iso("2003.12.15_12:33:18.MST").unwrap(), "2003-12-15");
        assert_eq!(iso("947375357").unwrap(), "2000-01-08");
        assert_eq!(iso("2026.??.??").unwrap(), "2026");
        assert_eq!(Date::parse("2024-3").unwrap().pgn(), "2024.03.??");
        for text in [
            "9 March 2024",
            "March 9th, 2024",
            "20240309",
            "2024年3月9日",
            "２０２４年３月９日",
            "令和6年3月9日",
            "2024년 3월 9일",
            "2024. 3. 9.",
            "09-Mar-24",
            "Sat, 09 Mar 2024 10:00:00 +0100",
            "Sat Mar  9 10:00:00 2024",
            "45360",
            "1709978400000",
            "20240309T101500",
        ] {
            assert_eq!(Date::in_full(text).expect(text).to_string(), "2024-03-09", "{text}");
        }
        for text in ["19.03.2024", "3/19/2024", "3/19/24 10:00", "19032024"] {
            assert_eq!(iso(text).unwrap(), "2024-03-19", "{text}");
        }
        for text in [
            "09.03.2024",
            "3/9/24",
            "9-10 March 2024",
            "Spring 2024",
            "9 mars 2024",
            "2024/25",
            "??.??.2024",
        ] {
            assert_eq!(
                (iso(text).unwrap(), Date::in_full(text)),
                ("2024".to_owned(), None),
                "{text}"
            );
        }
        assert_eq!(
            ["09.03.24", "0.0.0", "????.??.??", "last May"].map(iso),
            [None, None, None, None]
        );
    }
}
