//! The human levels: predicting a tournament player's move, and playing one like it.

use super::Engine;
use crate::board::{Game, Move, Square};
use crate::human::{Model, MoveScores, Situation, draw};
use crate::search::{Horizon, Line, Report};

/// The four first moves are mirror images, and players write each of them as f5.
const USUAL_FIRST_MOVE: Move = Move::Place(Square::at(5, 4).unwrap());

impl Engine {
    /// The chance that a tournament player chooses each legal move, the likeliest first. The
    /// player has the strength of [the level](crate::Level::human), or of `human-50` at any other
    /// level.
    ///
    /// A forced pass has the chance 1, and a finished game has no moves.
    ///
    /// ```
    /// use montano::Engine;
    ///
    /// let chances = Engine::new("human-90".parse()?)?.probabilities(&"f5".parse()?);
    /// assert_eq!(chances[0].0.to_string(), "d6");
    /// assert!(chances[2].1 < 0.1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn probabilities(&mut self, game: &Game) -> Vec<(Move, f64)> {
        self.call(|engine| engine.predict(game, engine.playing_level().percentile()))
    }

    pub(crate) fn predict(&mut self, game: &Game, percentile: u8) -> Vec<(Move, f64)> {
        let position = game.position();
        if position.board.moves().is_empty() {
            return Vec::from_iter(position.must_pass().then_some((Move::Pass, 1.0)));
        }
        let (_, chances) = self.weigh_moves(game, percentile);
        let moves = position.board.moves().into_iter().map(Move::Place);
        let mut moves: Vec<(Move, f64)> = moves.zip(chances.into_iter().map(f64::from)).collect();
        moves.sort_by_key(|&(square, _)| square != USUAL_FIRST_MOVE);
        moves.sort_by(|first, second| second.1.total_cmp(&first.1));
        moves
    }

    /// Draws one of the legal moves, of which there must be one.
    pub(super) fn imitate(&mut self, game: &Game, percentile: u8) -> Report {
        let board = game.position().board;
        let (scores, chances) = self.weigh_moves(game, percentile);
        let square = draw(&Situation::of(game, game.moves().len()), &chances, &mut self.rng);
        let place = board.moves().into_iter().take_while(|&other| other != square).count();
        self.searcher.expected_errors(board).added_to(Report {
            lines: vec![Line::new(scores[place].deepest(), vec![square.into()])],
            // An exact report would claim that no move is better.
            horizon: Horizon::Plies(MoveScores::depth(board.empties().len())),
            nodes: self.control.nodes(),
        })
    }

    /// The scores and the chance of each legal move, from a1 to h8.
    fn weigh_moves(&mut self, game: &Game, percentile: u8) -> (Vec<MoveScores>, Vec<f32>) {
        let model = self.human_model.get_or_insert_with(Model::embedded);
        let situation = Situation::of(game, game.moves().len());
        let searcher = self.human_searcher.as_mut().unwrap_or(&mut self.searcher);
        let scores = MoveScores::of_moves(searcher, situation.board, &self.control);
        let chances = model.probabilities(&situation, &scores, model.strength(percentile));
        (scores, chances)
    }
}
