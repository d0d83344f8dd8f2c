//! Which games count.

use std::ops::RangeInclusive;

use clap::Args;

use crate::board::Color;
use crate::formats::Record;
use crate::study::PlayerName;

#[derive(Args, Debug)]
pub struct Filter {
    /// Only this player's games; give it again for more players, or with black or white for one colour
    #[arg(long = "player", value_name = "NAME")]
    players: Vec<PlayerName>,
    /// Only the games in which that player has the side to move
    #[arg(long, requires = "players")]
    to_move: bool,
    /// Only games of these years, as in 2019, 2010-2019 or 2015-
    #[arg(long, value_name = "YEARS", value_parser = years, allow_hyphen_values = true)]
    years: Option<RangeInclusive<u16>>,
    /// Leave out the games of programs, whose names have brackets in WTHOR
    #[arg(long)]
    no_programs: bool,
}

fn years(text: &str) -> Result<RangeInclusive<u16>, &'static str> {
    let text = text.replace("..", "-").replace('\u{2013}', "-");
    let year = |part: &str, open_end: u16| match part.trim() {
        "" if text.trim().len() > 1 => Ok(open_end),
        part => part
            .parse()
            .ok()
            .filter(|_| part.len() == 4)
            .ok_or("write years as in 2019, 2010-2019 or 2015-"),
    };
    let (first, last) = text.split_once('-').unwrap_or((&text, &text));
    Some(year(first, 0)?..=year(last, u16::MAX)?)
        .filter(|range| !range.is_empty())
        .ok_or("the earlier year comes first")
}

impl Filter {
    /// Tells whether years are asked for, and the game has none.
    pub fn misses_year(&self, record: &Record) -> bool {
        self.years.is_some() && record.year().is_none()
    }

    pub fn player(&self) -> Option<PlayerName> {
        self.players.iter().cloned().reduce(PlayerName::and)
    }

    /// `turn` is the side to move in the position that is explored.
    pub fn admits(&self, record: &Record, player: Option<&PlayerName>, turn: Color) -> bool {
        let sides: &[Color] = if self.to_move { &[turn] } else { &Color::BOTH };
        let is_within =
            |years: &RangeInclusive<u16>| record.year().is_some_and(|year| years.contains(&year));
        self.years.as_ref().is_none_or(is_within)
            && !(self.no_programs && record.has_program())
            && player.is_none_or(|player| sides.iter().any(|&side| player.plays(record, side)))
    }
}
