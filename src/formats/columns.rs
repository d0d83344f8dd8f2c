//! What the columns of a table hold, as its header and its first rows show.

use super::fields::Field;
use super::loose::{holds_game, row_of};
use super::outcome::is_blank;
use super::text::excerpt;
use crate::board::{Color, Square};

/// No more columns of games than this are compared with each other.
const MAX_RIVALS: usize = 10;

pub fn squares(cell: &str) -> Vec<Square> {
    row_of(0, cell).squares
}

/// The header of a table, with the first rows that are not empty.
pub struct Top {
    pub names: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

pub struct Columns {
    pub names: Vec<String>,
    /// Each column has its meaning, or none if it is not used.
    pub fields: Vec<Option<Field>>,
    pub moves: usize,
    /// These columns all hold games, and nothing tells which are the ones to read.
    pub rivals: Option<String>,
}

impl Top {
    fn cells(&self, place: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().map(move |row| row.get(place).map_or("", String::as_str))
    }

    fn first_value(&self, place: usize) -> Option<&str> {
        self.cells(place).find(|cell| !is_blank(cell))
    }

    /// Returns the columns that are called `moves`, but for those that count the moves.
    fn named_moves(&self) -> impl Iterator<Item = usize> {
        (0..self.names.len()).filter(|&place| {
            Field::named(&self.names[place]) == Some(Field::Moves)
                && self.first_value(place).is_none_or(|cell| cell.parse::<f64>().is_err())
        })
    }

    /// Returns the column that both its name and a row show to hold the moves.
    pub fn proven_moves(&self) -> Option<usize> {
        self.named_moves().find(|&place| self.first_value(place).is_some())
    }

    /// Returns the columns of unknown name that hold games. A line with only one known name may be
    /// a title, as `Event,Open` is, so below it a column must start with its game.
    fn game_columns(&self, fields: &[Option<Field>]) -> Vec<usize> {
        let has_games = |place: usize| match fields.iter().flatten().count() {
            0 | 1 => self.first_value(place).is_some_and(holds_game),
            _ => self.cells(place).any(holds_game),
        };
        let is_whole = self.rows.first().is_some_and(|row| row.len() == fields.len());
        Vec::from_iter((0..fields.len()).filter(|&place| {
            is_whole && fields[place].is_none() && !self.names[place].is_empty() && has_games(place)
        }))
    }

    /// Tells whether the games of one column start with the moves of another, as with an opening.
    fn goes_on_from(&self, place: usize, other: usize) -> bool {
        let pairs = self.cells(place).map(squares).zip(self.cells(other).map(squares));
        let pairs = Vec::from_iter(pairs.filter(|(game, start)| game.len().min(start.len()) > 0));
        !pairs.is_empty() && pairs.iter().all(|(game, start)| game.starts_with(start))
    }

    /// Tells whether the rows are the moves of one game, and not a game each.
    fn is_scoresheet(&self, fields: &[Option<Field>], moves: usize) -> bool {
        let Some(first) = self.rows.first() else { return false };
        let fits_a_move =
            |field: &Field| matches!(field, Field::Moves | Field::Score | Field::Text("CO" | "RO"));
        let is_short =
            self.first_value(moves).is_some_and(|cell| matches!(squares(cell).len(), 1 | 2));
        let is_wider = first.iter().skip(fields.len()).any(|cell| !cell.is_empty());
        let has_moves_apart = first.get(moves).is_none_or(|cell| squares(cell).is_empty())
            && holds_game(&first.join(" "))
            && first.iter().all(|cell| cell.len() == 2 || squares(cell).is_empty());
        has_moves_apart || fields.iter().flatten().all(fits_a_move) && (is_short || is_wider)
    }

    /// Returns nothing if this is no table of games.
    pub fn columns(self) -> Option<Columns> {
        let mut fields = Vec::from_iter(self.names.iter().map(|name| Field::named(name)));
        let has_cells = self.rows.first().is_some_and(|row| row.len() > 1);
        let (moves, rivals) = match self.proven_moves().or_else(|| self.named_moves().next()) {
            Some(place) if has_cells || fields.iter().flatten().count() > 1 => (place, None),
            Some(_) => return None,
            None => {
                let games = self.game_columns(&fields);
                let games = &games[..games.len().min(MAX_RIVALS)];
                let is_longest = |&place: &usize| {
                    games.iter().all(|&other| other == place || self.goes_on_from(place, other))
                };
                let names = Vec::from_iter(games.iter().map(|&place| excerpt(&self.names[place])));
                match games.iter().copied().find(is_longest) {
                    Some(place) => (place, None),
                    None => (*games.first()?, Some(names.join(", "))),
                }
            }
        };
        if self.is_scoresheet(&fields, moves) {
            return None;
        }
        let mut seen = vec![Field::Moves];
        if fields.iter().any(|field| matches!(field, Some(Field::Discs(_)))) {
            seen.extend(Color::BOTH.map(Field::Points));
        }
        for field in &mut fields {
            field.take_if(|field| seen.contains(field));
            // Each row shows which of its cells is a board.
            seen.extend(field.filter(|&field| field != Field::Start));
        }
        fields[moves] = Some(Field::Moves);
        Some(Columns { names: self.names, fields, moves, rivals })
    }
}
