//! The players of a match once they have been started: their names and their true terms.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;

use super::adapter::{Adapter, Cancel, Caveat, Introduction};
use super::conditions::Conditions;
use super::player::{Kind, Player};
use super::referee::Rules;
use super::standings::Standings;
use crate::engine::Limits;
use crate::formats::ggf;

/// A name that an engine gives is cut to this many characters.
const LONGEST_NAME: usize = 40;

/// One thread's running players, by place in the list.
pub type Adapters = HashMap<usize, Box<dyn Adapter>>;

pub struct Contender {
    pub name: String,
    /// The terms as the player is told them, and as they are enforced.
    pub terms: Limits,
    /// How those differ from what was asked.
    pub caveats: Vec<Caveat>,
    pub(super) conditions: Conditions,
}

pub struct Lineup {
    /// The contenders are in the order of the players.
    pub contenders: Vec<Contender>,
    /// The outside engines, which go on to play the first games.
    pub(super) adapters: Adapters,
    pub(super) cancel: Cancel,
}

impl Lineup {
    /// Starts each outside engine. The players are entered in the `standings`, where one that
    /// has played already keeps its name.
    pub fn start(
        players: &[Player],
        rules: Rules,
        standings: &mut Standings,
        interrupted: &Arc<AtomicBool>,
    ) -> Result<Self> {
        let cancel = Cancel::on(interrupted);
        let (mut contenders, mut adapters) = (Vec::<Contender>::new(), Adapters::new());
        for (place, player) in players.iter().enumerate() {
            let (mut terms, mut caveats) = (player.terms, Vec::new());
            let mut introduction = Introduction::default();
            if !matches!(player.kind, Kind::Level(..)) {
                let adapter;
                (adapter, introduction) = player.start(place, rules.timeout, &cancel)?;
                (terms, caveats) = adapter.terms_for(player.terms);
                adapters.insert(place, adapter);
            }
            let mut name = match standings.entrants.get(&place) {
                Some(entrant) => entrant.name.clone(),
                None => name_of(player, &introduction),
            };
            if contenders.iter().any(|earlier| earlier.name == name) {
                name = format!("{name} #{}", place + 1);
            }
            let conditions = Conditions::of(player, terms, rules.margin, &introduction)?;
            contenders.push(Contender { name, terms, caveats, conditions });
        }
        standings.enter(contenders.iter().map(|contender| contender.name.clone()));
        Ok(Self { contenders, adapters, cancel })
    }
}

pub fn name_of(player: &Player, introduction: &Introduction) -> String {
    let own = ggf::safe_value(&introduction.name.chars().take(LONGEST_NAME).collect::<String>());
    if player.is_named || own.is_empty() { player.name.clone() } else { own }
}
