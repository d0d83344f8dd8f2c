//! A drill: positions to get right, of which the failed ones come back.

use std::collections::VecDeque;

use anyhow::{Result, ensure};

use crate::board::{Color, Game, Move};
use crate::cli::coach::{Coach, Wanted};
use crate::cli::output::{counted, progress_bar};
use crate::eval::Score;
use crate::formats::Record;
use crate::study::{Habit, Habits, PlayerName};

/// A failed position comes back after this many others, or last.
const GAP: usize = 4;

#[derive(Clone)]
pub struct Exercise {
    pub start: Game,
    /// What the position is, in a sentence.
    pub title: String,
    /// The moves that need no judging, each with its loss.
    pub known: Vec<(Move, Score)>,
    is_repeat: bool,
}

/// How the present exercise has gone so far. A later variant overrules an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Attempt {
    Untried,
    /// Its moves have been good, but it is not played out.
    Begun,
    Right,
    /// It has had a mistake, a hint or a swap of sides, or was resigned.
    Failed,
}

pub struct Drill {
    waiting: VecDeque<Exercise>,
    /// Whether a good move ends an exercise. Otherwise it is played on against the computer.
    pub takes_one_move: bool,
    posed: usize,
    right_at_once: usize,
    right_later: usize,
}

impl Exercise {
    pub fn new(start: Game, title: String) -> Self {
        Self { start, title, known: Vec::new(), is_repeat: false }
    }

    /// A file's own solutions are exact, and so better than the coach's.
    fn of_problem(number: usize, record: &Record) -> Self {
        let mut start = record.game().clone();
        let solutions = if start.play(Move::Pass).is_ok() { &[][..] } else { &record.solutions };
        let best = solutions.iter().map(|solution| solution.1).max().unwrap_or_default();
        let known = solutions.iter().map(|&(own, score)| (own, Score::from_discs(best - score)));
        Self { known: known.collect(), ..Self::new(start, format!("Problem {number}.")) }
    }

    fn of_habit(habit: &Habit) -> Self {
        let (game, number, lost) = (habit.games[0], habit.before.move_number(), habit.loss.discs());
        let played = Vec::from_iter(habit.wrong_moves.iter().map(|wrong| wrong.0.to_string()));
        let cost = match habit.count() {
            1 => format!("lost {lost:.1} discs"),
            count => format!("was played {count} times, and lost {lost:.1} discs in all"),
        };
        let title = format!("Game {game}, move {number}: {} {cost}.", played.join(" or "));
        Self { known: vec![(habit.best, Score::ZERO)], ..Self::new(habit.before.clone(), title) }
    }

    pub fn known_best(&self) -> Option<Move> {
        self.known.iter().find(|known| known.1 == Score::ZERO).map(|known| known.0)
    }
}

impl Drill {
    fn new(waiting: VecDeque<Exercise>, takes_one_move: bool) -> Self {
        Self { waiting, takes_one_move, posed: 0, right_at_once: 0, right_later: 0 }
    }

    /// Each game that is not over is a problem, to be played on.
    pub fn of_problems(games: &[(usize, Record)]) -> Result<Self> {
        let open = games.iter().filter(|(_, record)| !record.game().is_over());
        let problems =
            VecDeque::from_iter(open.map(|(at, record)| Exercise::of_problem(*at, record)));
        ensure!(
            !problems.is_empty(),
            "those games are over; --at N starts from the position after move N"
        );
        Ok(Self::new(problems, false))
    }

    /// Each position with a mistake comes once, the habits first. A board without moves is a problem.
    pub fn of_mistakes(
        games: Vec<(usize, Record)>,
        player: Option<PlayerName>,
        given: Option<usize>,
        coach: &Coach,
    ) -> Result<Self> {
        let is_own = |record: &Record, side: Color| {
            player.as_ref().is_none_or(|own| own.plays(record, side))
        };
        let problems = games.iter().filter(|(_, record)| {
            let game = record.game();
            game.moves().is_empty()
                && *game != Game::default()
                && !game.is_over()
                && is_own(record, game.position().turn)
        });
        let problems =
            Vec::from_iter(problems.map(|(at, record)| Exercise::of_problem(*at, record)));
        let (wanted, mut habits) = (Wanted { player, given }, Habits::default());
        let moves = games.iter().map(|(_, record)| wanted.count(record)).sum();
        let bar = progress_bar(Some(moves)).with_message("moves judged");
        let review = |(number, record)| (number, coach.review(record, &wanted, &bar));
        coach.work_through(games.into_iter(), review, |(number, review)| {
            review.moves.iter().for_each(|own| habits.add(number, review.record.game(), own));
            Ok(())
        })?;
        let all = habits.ranked().into_iter().map(Exercise::of_habit).chain(problems);
        let all = VecDeque::from_iter(all);
        ensure!(!all.is_empty(), "there is no mistake to practise");
        Ok(Self::new(all, true))
    }

    /// Notes how an exercise went.
    pub fn close(&mut self, exercise: &Exercise, attempt: Attempt) {
        self.posed += usize::from(!exercise.is_repeat);
        match attempt {
            Attempt::Untried | Attempt::Begun => {}
            Attempt::Right if exercise.is_repeat => self.right_later += 1,
            Attempt::Right => self.right_at_once += 1,
            Attempt::Failed => {
                let again = Exercise { is_repeat: true, ..exercise.clone() };
                self.waiting.insert(GAP.min(self.waiting.len()), again);
            }
        }
    }

    pub fn next(&mut self) -> Option<Exercise> {
        self.waiting.pop_front()
    }

    /// What to do with this exercise, and how many are left.
    pub fn task(&self, exercise: &Exercise) -> String {
        let again = if exercise.is_repeat { "Once more. " } else { "" };
        let task = if self.takes_one_move { "Find a good move" } else { "Play it out" };
        format!("{again}{task}, or type next; {} more to come.", self.waiting.len())
    }

    pub fn tally(&self) -> String {
        let (right, posed) = (self.right_at_once, counted(self.posed, "position"));
        let later = match self.right_later {
            0 => String::new(),
            count => format!(", and {count} more later"),
        };
        format!("You got {right} of {posed} right at the first try{later}.")
    }
}
