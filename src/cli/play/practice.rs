//! Practice: where each game starts, and what the coach says of each move.

use super::drill::{Attempt, Drill, Exercise};
use crate::arena::Openings;
use crate::board::{Game, Move, Square};
use crate::cli::coach::Coach;
use crate::cli::output::spell_score;
use crate::eval::Score;
use crate::search::Horizon;

/// The moves of a random even start, as in XOT.
const DEALT_MOVES: usize = 8;
const INTRODUCTION: &str = "Practice: you hear what each move loses, and may try again.";

pub enum Course {
    /// Each game starts here.
    From(Game),
    /// Each game has another start; the number counts those so far.
    Even(Openings, u64),
    Drill(Drill),
}

pub struct Practice {
    coach: Coach,
    course: Course,
    exercise: Exercise,
    /// The attempt is `None` once it has been counted.
    attempt: Option<Attempt>,
    /// The last move that was turned down, and the game before it.
    refused: Option<(Game, Square)>,
}

/// What follows from a move.
pub enum Ruling {
    Play,
    TryAgain,
    /// The drill goes on to its next position.
    Solved,
}

impl Course {
    pub fn even_starts(seed: u64) -> Self {
        Self::Even(Openings::made(DEALT_MOVES, seed), 0)
    }

    fn next(&mut self) -> Option<Exercise> {
        let start = match self {
            Self::From(start) => start.clone(),
            Self::Even(openings, dealt) => {
                *dealt += 1;
                openings.of_round(*dealt)
            }
            Self::Drill(drill) => return drill.next(),
        };
        Some(Exercise::new(start, INTRODUCTION.to_owned()))
    }
}

impl Practice {
    pub fn new(coach: Coach, mut course: Course) -> Self {
        let exercise = course.next().expect("no course is empty");
        Self { coach, course, exercise, attempt: Some(Attempt::Untried), refused: None }
    }

    /// The game from which the present exercise starts.
    pub fn start(&self) -> &Game {
        &self.exercise.start
    }

    pub fn drill(&self) -> Option<&Drill> {
        if let Course::Drill(drill) = &self.course { Some(drill) } else { None }
    }

    pub fn takes_one_move(&self) -> bool {
        self.drill().is_some_and(|drill| drill.takes_one_move)
    }

    /// The count of first moves that nobody chose.
    pub fn given_moves(&self) -> usize {
        if let Course::Even(..) = self.course { DEALT_MOVES } else { 0 }
    }

    pub fn introduction(&self) -> impl Iterator<Item = String> + use<> {
        let task = self.drill().map(|drill| drill.task(&self.exercise));
        [self.exercise.title.clone()].into_iter().chain(task)
    }

    fn close(&mut self) {
        if let (Course::Drill(drill), Some(attempt)) = (&mut self.course, self.attempt.take()) {
            drill.close(&self.exercise, attempt);
        }
    }

    /// Goes on to the next exercise, unless a drill is through.
    pub fn advance(&mut self) -> bool {
        self.close();
        let Some(next) = self.course.next() else { return false };
        (self.exercise, self.attempt, self.refused) = (next, Some(Attempt::Untried), None);
        true
    }

    /// Makes the exercise count as failed, whatever went well before.
    pub fn give_up(&mut self) {
        self.attempt = Some(Attempt::Failed);
    }

    /// Notes that the game has reached its end.
    pub fn played_out(&mut self) {
        if self.attempt == Some(Attempt::Begun) {
            self.attempt = Some(Attempt::Right);
        }
    }

    /// Names the best move, after which the exercise counts as failed.
    pub fn hint(&mut self, game: &Game) -> String {
        self.give_up();
        match self.exercise.known_best().filter(|_| game == self.start()) {
            Some(best) => best.to_string(),
            None => {
                let (best, score, horizon) = self.coach.advise(game.position().board);
                format!("{best} ({})", spell_score(score, horizon == Horizon::Exact))
            }
        }
    }

    /// The answer to a drill's position that is skipped, where it is known.
    pub fn answer(&self) -> Option<String> {
        let best = self.exercise.known_best().filter(|_| self.takes_one_move())?;
        Some(format!("In the last position, {best} was best."))
    }

    /// Returns a move's loss, the best move, and whether it is a mistake.
    fn weigh(&self, game: &Game, square: Square) -> (Score, Move, bool) {
        let is_played = |known: &&(Move, Score)| game.position().are_alike(known.0, square.into());
        let known = self.exercise.known.iter().find(is_played).filter(|_| game == self.start());
        match known.zip(self.exercise.known_best()) {
            // Exact scores differ by two discs or more.
            Some((&(_, loss), best)) => (loss, best, loss > Score::ZERO),
            None => {
                let reviewed = self.coach.judge(game, square);
                (reviewed.loss(), reviewed.best, reviewed.is_mistake())
            }
        }
    }

    /// Rules on a legal move that is to follow the `game`, and says why.
    pub fn rule(&mut self, game: &Game, played: Square) -> (Ruling, String) {
        let (loss, best, is_mistake) = self.weigh(game, played);
        let (lost, tried) = (format!("{:.1} discs", loss.discs()), (game.clone(), played));
        let insists = self.refused.take().as_ref() == Some(&tried);
        if !is_mistake {
            let (attempt, ruling) = if self.takes_one_move() {
                (Attempt::Right, Ruling::Solved)
            } else {
                (Attempt::Begun, Ruling::Play)
            };
            self.attempt = self.attempt.max(Some(attempt));
            return match loss {
                Score::ZERO => (ruling, format!("{played} is best.")),
                _ => (ruling, format!("{played} is good: it loses {lost} to {best}.")),
            };
        }
        self.attempt = Some(Attempt::Failed);
        if self.takes_one_move() {
            (Ruling::TryAgain, format!("{played} loses {lost}. Try again, or type hint or next."))
        } else if insists {
            (Ruling::Play, format!("{played} loses {lost}; {best} was best."))
        } else {
            self.refused = Some(tried);
            let advice = format!("Try again, or type {played} again to play it anyway.");
            (Ruling::TryAgain, format!("{played} loses {lost}. {advice}"))
        }
    }

    /// The sentence that ends a drill. A position that is left untried at the end does not count.
    pub fn tally(mut self) -> Option<String> {
        self.attempt = self.attempt.filter(|&attempt| attempt != Attempt::Untried);
        self.close();
        self.drill().map(Drill::tally)
    }
}
