//! Judging the moves of a game.

use crate::board::{Color, Game, Move, SquareSet};
use crate::engine::{Engine, Limits};
use crate::eval::Score;
use crate::search::{Budget, Horizon, Plan};

/// A move that loses this much is a mistake. Exact scores come in steps of two discs.
pub const MISTAKE: Score = Score::from_discs(2);

/// The judgement of one move of a game. Scores are for the side that made the move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveReview {
    /// The move's place in [`Game::moves`].
    pub index: usize,
    /// The move's number as players count, from 1 and without passes.
    pub number: usize,
    /// Whether the move was dealt and not chosen. Only [`Engine::review_game`] marks such moves.
    pub is_given: bool,
    /// The side that made the move.
    pub mover: Color,
    /// The move that it made.
    pub played: Move,
    /// The score of that move.
    pub score: Score,
    /// The best move. It is the played one if none is better.
    pub best: Move,
    /// The score of the best move.
    pub best_score: Score,
    /// The greater [error](crate::Line::error) of the two scores.
    pub error: Option<Score>,
    /// The horizon of the shallower of the two searches behind the scores.
    pub(crate) horizon: Horizon,
}

impl MoveReview {
    /// How much worse the played move is than the best. It is never negative.
    pub fn loss(&self) -> Score {
        self.best_score - self.score
    }

    /// Whether the move loses 2 discs or more.
    pub fn is_mistake(&self) -> bool {
        self.loss() >= MISTAKE
    }

    /// Whether both scores are proven.
    pub fn is_exact(&self) -> bool {
        self.horizon == Horizon::Exact
    }
}

impl Engine {
    /// Judges each disc that was placed in a game, in the order of play.
    ///
    /// Without limits, a whole game takes about ten seconds. The work goes from the end of the
    /// game to its start, so a review that is stopped lacks the first moves.
    pub fn review(&mut self, game: &Game) -> Vec<MoveReview> {
        // From the end, each search finds the later ones in the table, and the quick endings leave
        // their time to the rest.
        let (limits_at, mut reviews) = (self.limits.over_game(), Vec::new());
        self.call(|engine| {
            for index in (0..game.moves().len()).rev() {
                let reviewed = engine.judge(game, index, limits_at(index));
                if engine.control.is_stopped() {
                    return;
                }
                reviews.extend((reviewed.played != Move::Pass).then_some(reviewed));
                let (control, time) = (&engine.control, engine.elapsed());
                engine.watcher.tell(control, time, |told| told.reviewed_moves = reviews.len());
            }
        });
        reviews.reverse();
        reviews
    }

    /// Judges the move or pass at this place of the game, as a part of the running call.
    pub(crate) fn judge(&mut self, game: &Game, index: usize, limits: Limits) -> MoveReview {
        let (position, played) = (game.positions()[index], game.moves()[index]);
        let plan = self.level.plan_analysis(limits, position.board);
        let report = self.search(position.board, plan, &mut |_| {});
        let (best, best_score) = (report.best().first_move(), report.best().score);
        let best = if position.are_alike(best, played) { played } else { best };
        let reviewed = MoveReview {
            index,
            number: (game.start().empties().len() - position.empties().len()) as usize + 1,
            is_given: false,
            mover: position.turn,
            played,
            score: best_score,
            best,
            best_score,
            error: report.best().error,
            horizon: report.horizon,
        };
        let (Move::Place(square), false) = (played, played == best) else { return reviewed };

        // Scores compare only at equal depth.
        let budget = plan.budget.map(|budget| Budget::from_now(budget.limit));
        let plan = Plan { goal: report.horizon, among: SquareSet::of(square), budget, ..plan };
        let own = self.search(position.board, plan, &mut |_| {});
        let (score, horizon) = (own.best().score, own.horizon.min(report.horizon));
        let reviewed = MoveReview { error: reviewed.error.max(own.best().error), ..reviewed };
        if score >= best_score {
            let score = if report.is_exact() { best_score } else { score };
            MoveReview { score, best: played, best_score: score, horizon, ..reviewed }
        } else {
            MoveReview { score, horizon, ..reviewed }
        }
    }
}
