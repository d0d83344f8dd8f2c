//! One game of a match as its log has it. docs/matches.md has the layout.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::adapter::Fault;
use super::conditions::Conditions;
use super::referee::PlayedGame;
use crate::board::{Color, Game};
use crate::formats::Record;

/// Version 1 lacked the players' conditions.
const VERSION: u32 = 2;

/// What the standings need of a game. Each array is by colour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameResult {
    /// Stands for the match's players, limits, openings and seed.
    pub match_id: u32,
    /// The game's number from 0, in the order of the schedule.
    pub number: u64,
    /// Whether the match rates its first player.
    pub is_rating: bool,
    /// Places in the list of players.
    pub players: [usize; 2],
    pub names: [String; 2],
    /// `None` in a game of version 1.
    pub(super) conditions: Option<[Conditions; 2]>,
    /// Black's; 64 either way after a forfeit.
    pub margin: i32,
    /// The loser's fault.
    pub forfeit: Option<String>,
    pub times: [Duration; 2],
    /// How many moves each player chose.
    pub(super) moves: [u32; 2],
    /// The moves that were given, which are those before the first one that took time.
    pub(super) opening: Game,
    /// The same for games that the same players took from one opening to one final board.
    pub(super) fingerprint: u64,
}

impl GameResult {
    /// Writes the result and the game's place in the match into its record.
    pub(super) fn enter(
        game: &mut PlayedGame,
        (match_id, is_rating): (u32, bool),
        number: u64,
        [black, white]: [usize; 2],
        [black_terms, white_terms]: [&Conditions; 2],
    ) -> Result<Self> {
        let mut comment = format!(
            "montano-match={VERSION} id={match_id} game={number} black={black} white={white} \
             black-terms={black_terms} white-terms={white_terms}"
        );
        if is_rating {
            comment += " schedule=rating";
        }
        let result = match &game.forfeit {
            Some((loser, fault)) => {
                comment += &format!(" forfeit={fault}");
                let kind = if *fault == Fault::Overstepped { 't' } else { 'r' };
                format!("{:+}:{kind}", -64 * loser.sign())
            }
            None => format!("{:+}", game.record.game().position().black_score()),
        };
        for (tag, value) in [("PC", "Montano match"), ("RE", &result), ("CO", &comment)] {
            game.record.set_tag(tag, value);
        }
        Self::of(&game.record)
    }

    /// Whether it was lost by a fault. A resignation is one only before the player's first move.
    pub(super) fn has_fault(&self) -> bool {
        let has_moved = self.moves[usize::from(self.margin > 0)] > 0;
        self.forfeit
            .as_ref()
            .is_some_and(|fault| !has_moved || *fault != Fault::Resigned.to_string())
    }

    pub(super) fn of(record: &Record) -> Result<Self> {
        let comment = record.tag("CO").unwrap_or_default();
        let (fields, forfeit) = comment
            .split_once(" forfeit=")
            .map_or((comment, None), |(fields, fault)| (fields, Some(fault.to_owned())));
        let field = |key: &str| {
            fields.split(' ').find_map(|field| field.strip_prefix(key)?.strip_prefix('='))
        };
        let number = |key: &str| {
            let value = field(key).and_then(|value| value.parse::<u32>().ok());
            value.context("it is not a game of a Montano match")
        };
        let version = number("montano-match")?;
        ensure!(
            (1..=VERSION).contains(&version),
            "match log format {version} needs a newer Montano"
        );
        let conditions = field("black-terms").zip(field("white-terms"));
        ensure!(version == 1 || conditions.is_some(), "it lacks the players' terms");

        let margin = record
            .tag("RE")
            .and_then(|result| result.split(':').next()?.parse::<i32>().ok())
            .context("it has no result")?;
        let position = record.game().position();
        let played_out = position.board.is_over() && position.black_score() == margin;
        ensure!(
            if forfeit.is_some() { margin.unsigned_abs() == 64 } else { played_out },
            "its result is not that of its moves"
        );
        let players = [number("black")? as usize, number("white")? as usize];
        ensure!(players[0] != players[1], "it has one player on both sides");

        let mut moves = [0; 2];
        for (before, note) in record.game().positions().iter().zip(record.notes()) {
            moves[before.turn.index()] += u32::from(note.time.is_some());
        }
        let mut opening = record.game().clone();
        opening.truncate(record.notes().iter().take_while(|note| note.time.is_none()).count());
        let mut hasher = DefaultHasher::new();
        (players, opening.position(), position).hash(&mut hasher);
        Ok(Self {
            match_id: number("id")?,
            number: number("game")?.into(),
            is_rating: field("schedule") == Some("rating"),
            players,
            names: Color::BOTH.map(|color| record.name(color)),
            conditions: conditions.map(|(black, white)| [black, white].map(Conditions::from_log)),
            margin,
            forfeit,
            times: Color::BOTH.map(|color| record.times(color).sum()),
            moves,
            opening,
            fingerprint: hasher.finish(),
        })
    }
}
