//! Clocks as GGF writes them: `main[/increment[/grace]]`.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use super::Problem;
use super::ggf::parse_seconds;
use super::text::excerpt;

const DEFAULT_GRACE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    pub main: Duration,
    /// Added after each move.
    pub increment: Duration,
    /// Added once, when the main time has run out.
    pub grace: Duration,
}

impl TimeControl {
    /// The time on the clock after moves that took `times`.
    pub fn remaining(self, times: impl Iterator<Item = Duration>) -> Duration {
        let mut grace = Some(self.grace);
        let mut left = self.main;
        for time in times {
            if time > left {
                let Some(grace) = grace.take().filter(|&grace| left + grace >= time) else {
                    return Duration::ZERO;
                };
                left += grace;
            }
            left = left - time + self.increment;
        }
        left
    }
}

/// `S`, `M:SS` or `H:MM:SS`; nothing is zero.
fn parse_part(text: &str) -> Option<Duration> {
    if text.trim().is_empty() {
        return Some(Duration::ZERO);
    }
    let mut units = [1, 60, 3600].into_iter();
    text.rsplit(':').map(|field| Some(parse_seconds(field)? * units.next()?)).sum()
}

impl FromStr for TimeControl {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let mut parts = text.splitn(3, '/');
        let mut next = |default| parts.next().map_or(Some(default), parse_part);
        match (next(Duration::ZERO), next(Duration::ZERO), next(DEFAULT_GRACE)) {
            (Some(main), Some(increment), Some(grace)) => Ok(Self { main, increment, grace }),
            _ => Err(Problem::Malformed(format!("{} is not a clock", excerpt(text)))),
        }
    }
}

/// A time with a fraction is written as plain seconds. NBoard refuses a game with a dot after a
/// colon; it opens this one, though it takes the dot for the end of a count of days.
impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |time: Duration| match time.subsec_micros() {
            0 => format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60),
            _ => (time.as_micros() as f64 / 1e6).to_string(),
        };
        write!(f, "{}/{}/{}", part(self.main), part(self.increment), part(self.grace))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn remaining(clock: &str, times: &[u64]) -> f64 {
        let control: TimeControl = clock.parse().unwrap();
        assert_eq!(control.to_string().parse(), Ok(control));
        control.remaining(times.iter().map(|&time| Duration::from_secs(time))).as_secs_f64()
    }

    #[test]
    fn replay_adds_increments_and_the_grace_once() {
        assert_eq!(remaining("5:00", &[48, 2]), 250.0);
        assert_eq!(remaining("1:00:00.5", &[]), 3600.5);
        assert_eq!(remaining("15:00/10/1:00", &[20]), 890.0);
        assert_eq!(remaining("05:00//02:00", &[310]), 110.0);
        assert_eq!(remaining("10/1/5", &[12, 9, 0]), 0.0);
        assert_eq!("300/1.5".parse::<TimeControl>().unwrap().to_string(), "5:00/1.5/2:00");
        assert!("1:2:3:4".parse::<TimeControl>().is_err());
    }
}
