//! The English names of the common openings.

use std::sync::LazyLock;

use crate::board::{Board, Game, Move};

pub struct Opening {
    /// Its names, the usual one first.
    pub names: Vec<&'static str>,
    /// Its moves, which start with f5.
    pub game: Game,
}

/// Each opening comes after those that it follows from.
pub static OPENINGS: LazyLock<Vec<Opening>> = LazyLock::new(|| {
    let lines = include_str!("names.txt").lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| Opening::parse(line).expect("the list is sound")).collect()
});

/// Lower-case letters and digits alone, so that `rose bill` finds Rose-Bill.
#[cfg(feature = "cli")]
fn bare(name: &str) -> String {
    let bare = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    bare.trim_start_matches("the")
        .trim_end_matches("opening")
        .trim_end_matches("variation")
        .to_owned()
}

impl Opening {
    fn parse(line: &'static str) -> Option<Self> {
        let (moves, names) = line.split_once(' ')?;
        let mut game = Game::default();
        for start in (0..moves.len()).step_by(2) {
            game.play(moves[start..start + 2].parse::<Move>().ok()?).ok()?;
        }
        Some(Self { names: names.split(", ").collect(), game })
    }

    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    #[cfg(feature = "cli")]
    pub fn named(name: &str) -> Option<&'static Self> {
        let wanted = bare(name);
        OPENINGS.iter().find(|opening| opening.names.iter().any(|name| bare(name) == wanted))
    }

    /// It finds the opening in any orientation, and by any order of moves.
    pub fn of_board(board: Board) -> Option<&'static Self> {
        let board = board.canonical();
        OPENINGS.iter().find(|opening| {
            let own = opening.game.position().board;
            own.empties().len() == board.empties().len() && own.canonical() == board
        })
    }

    /// The last named position that the game has passed through.
    pub fn of_game(game: &Game) -> Option<&'static Self> {
        game.positions().iter().rev().find_map(|position| Self::of_board(position.board))
    }
}

pub fn opening_name(game: &Game) -> Option<&'static str> {
    Opening::of_game(game).map(Opening::name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::sample;

    #[test]
    fn each_name_and_each_position_belongs_to_one_opening() {
        assert!(OPENINGS.len() >= 70);
        for opening in OPENINGS.iter() {
            assert_eq!(opening_name(&opening.game), Some(opening.name()));
            for name in &opening.names {
                assert_eq!(Opening::named(name).unwrap().game, opening.game, "{name}");
            }
        }
    }

    #[test]
    fn a_name_holds_in_any_orientation_and_order_until_the_next() {
        for moves in ["f5d6c3d3c4", "c4e3f6e6f5", "d3c5f6f5e6", "f5d6c4d3c3", "f5d6c3d3c4b5"] {
            assert_eq!(opening_name(&sample::game(moves)), Some("Tiger"), "{moves}");
        }
        assert_eq!(opening_name(&sample::game("f5")), None);
        assert_eq!(Opening::named(" the ROSE bill opening").map(Opening::name), Some("Rose-Bill"));
        assert!(Opening::named("").is_none() && Opening::named("opening").is_none());
    }
}
