//! The human levels: predicting a tournament player's move, and playing one like it.

use super::executor::Executor;
use crate::board::{Game, Move, Square};
use crate::human::{Model, MoveScores, Situation, draw};
use crate::search::{Control, Horizon, Line, Report};

/// The four first moves are mirror images, and players write each of them as f5.
const USUAL_FIRST_MOVE: Move = Move::Place(Square::at(5, 4).unwrap());

impl Executor {
    /// Each legal move with its chance, the likeliest first.
    pub(super) fn predict(&mut self, game: &Game, percentile: u8) -> Vec<(Move, f64)> {
        let position = game.position();
        if position.board.moves().is_empty() {
            return Vec::from_iter(position.must_pass().then_some((Move::Pass, 1.0)));
        }
        let (_, chances) = self.weigh_moves(game, percentile, &Control::default());
        let moves = position.board.moves().into_iter().map(Move::Place);
        let mut moves: Vec<(Move, f64)> = moves.zip(chances.into_iter().map(f64::from)).collect();
        moves.sort_by_key(|&(square, _)| square != USUAL_FIRST_MOVE);
        moves.sort_by(|first, second| second.1.total_cmp(&first.1));
        moves
    }

    /// Draws one of the legal moves, of which there must be one.
    pub(super) fn imitate(&mut self, game: &Game, percentile: u8, control: &Control) -> Report {
        let board = game.position().board;
        let (scores, chances) = self.weigh_moves(game, percentile, control);
        let square = draw(&Situation::of(game, game.moves().len()), &chances, &mut self.rng);
        let place = board.moves().into_iter().take_while(|&other| other != square).count();
        Report {
            lines: vec![Line { score: scores[place].deepest(), moves: vec![square.into()] }],
            // An exact report would claim that no move is better.
            horizon: Horizon::Plies(MoveScores::depth(board.empties().len())),
            nodes: control.nodes(),
        }
    }

    /// The scores and the chance of each legal move, from a1 to h8.
    fn weigh_moves(
        &mut self,
        game: &Game,
        percentile: u8,
        control: &Control,
    ) -> (Vec<MoveScores>, Vec<f32>) {
        let model = self.human_model.get_or_insert_with(Model::embedded);
        let situation = Situation::of(game, game.moves().len());
        let scores = MoveScores::of_moves(&mut self.searcher, situation.board, control);
        let chances = model.probabilities(&situation, &scores, model.strength(percentile));
        (scores, chances)
    }
}
