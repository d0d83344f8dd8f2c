//! The games of the player that `--player` names.

use anyhow::{Result, bail};
use clap::Args;

use crate::cli::input::ends_input;
use crate::formats::Record;
use crate::study::{PlayerName, Roster};

/// A game with its number in its file, or the reason why it cannot be read.
pub type Numbered = Result<(usize, Record)>;

#[derive(Args, Debug)]
pub struct Players {
    /// A name, or black or white. A name and a colour narrow each other
    #[arg(long, value_name = "NAME")]
    player: Vec<PlayerName>,
}

impl Players {
    pub fn joined(&self) -> Option<PlayerName> {
        self.player.iter().cloned().reduce(PlayerName::and)
    }
}

/// Reads all `games`, as only then is it known whom the name means. Returns that player, and their
/// games among the unreadable ones.
pub fn games_of_player(
    games: impl Iterator<Item = Numbered>,
    player: PlayerName,
) -> Result<(PlayerName, Vec<Numbered>)> {
    let (mut roster, mut kept, mut has_read) = (Roster::default(), Vec::new(), false);
    for game in games {
        match game {
            Err(error) if ends_input(&error) => return Err(error),
            Ok((_, ref record)) => {
                has_read = true;
                roster.add(record);
                kept.extend((!player.sides(record).is_empty()).then_some(game));
            }
            Err(_) => kept.push(game),
        }
    }
    if !has_read {
        return Ok((player, kept));
    }
    let player = roster.identify(&player)?;
    kept.retain(|game| !game.as_ref().is_ok_and(|(_, record)| player.sides(record).is_empty()));
    if !kept.iter().any(Result::is_ok) {
        bail!("no game has the player {player}");
    }
    Ok((player, kept))
}
