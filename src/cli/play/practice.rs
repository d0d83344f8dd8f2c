//! Practice: where each game starts, and a coach who says what each move loses.

use std::vec;

use anyhow::{Context, Result, ensure};

use crate::arena::Openings;
use crate::board::{Game, Move, Position};
use crate::cli::input::{Pick, Source, no_game};
use crate::cli::output::{counted, no_player, progress_bar};
use crate::engine::{Engine, Level, Limits};
use crate::eval::Score;
use crate::formats::Record;
use crate::study::{MoveReview, PlayerName};

/// The coach searches this deep, and solves from this many empty squares. That takes a fraction
/// of a second, and gives a move the same verdict each time.
const COACH_DEPTH: u32 = 12;
const COACH_SOLVES: u32 = 18;
/// The moves of a random even start, as in XOT.
const DEALT_MOVES: usize = 8;

pub enum Course {
    /// Each game starts here.
    From(Game),
    /// Each game has another start; the number counts those so far.
    Even(Openings, u64),
    Mistakes(Drill),
}

/// Goes through the mistakes of some games, each game's worst first.
pub struct Drill {
    /// The games with their numbers. Each is reviewed when its turn comes.
    games: vec::IntoIter<(usize, Record)>,
    player: Option<PlayerName>,
    /// The present game's mistakes, the worst last: the game before each, and its description.
    waiting: Vec<(Game, String)>,
    posed: usize,
    right_at_once: usize,
}

pub struct Practice {
    course: Course,
    /// What the present start is, in a sentence.
    pub introduction: String,
    /// The count of moves and passes in the present start.
    pub start_length: usize,
    /// The game with the last move that was turned down.
    refused: Option<Game>,
    /// Whether the present start has had a wrong try or a hint.
    pub was_helped: bool,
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

    pub fn of_mistakes(source: &str, pick: Pick, player: Option<&PlayerName>) -> Result<Self> {
        let mut games = Source::open(source)?.games(pick).collect::<Result<Vec<_>>>()?;
        ensure!(!games.is_empty(), no_game(source, pick.game));
        if let Some(player) = player {
            games.retain(|(_, record)| !player.sides(record).is_empty());
            ensure!(!games.is_empty(), no_player(player));
        }
        let (games, player) = (games.into_iter(), player.cloned());
        Ok(Self::Mistakes(Drill { games, player, waiting: Vec::new(), posed: 0, right_at_once: 0 }))
    }
}

pub fn coach_limits(position: Position) -> Limits {
    let empties = position.empties().len();
    Limits::depth(if empties <= COACH_SOLVES { empties } else { COACH_DEPTH })
}

/// Asks Master within these limits, whatever the opponent's level and limits are.
pub fn as_master<T>(engine: &mut Engine, limits: Limits, ask: impl FnOnce(&mut Engine) -> T) -> T {
    let opponent = (engine.level, engine.limits);
    (engine.level, engine.limits) = (Level::Master, limits);
    let answer = engine.call(ask);
    (engine.level, engine.limits) = opponent;
    answer
}

/// The coach's judgement of the move at this place of the game.
fn judge(engine: &mut Engine, game: &Game, index: usize) -> MoveReview {
    let limits = coach_limits(game.positions()[index]);
    as_master(engine, limits, |coach| coach.judge(game, index, limits))
}

impl Drill {
    fn next(&mut self, engine: &mut Engine) -> Option<(Game, String)> {
        while self.waiting.is_empty() {
            let (number, record) = self.games.next()?;
            self.review(engine, number, &record);
        }
        self.posed += 1;
        self.waiting.pop()
    }

    fn review(&mut self, engine: &mut Engine, number: usize, record: &Record) {
        let (game, given) = (record.game(), engine.call(|engine| engine.given_moves(record)));
        let is_wanted = |&index: &usize| {
            let before = game.positions()[index];
            game.moves()[index] != Move::Pass
                && (game.start().empties().len() - before.empties().len()) as usize >= given
                && self.player.as_ref().is_none_or(|player| player.plays(record, before.turn))
        };
        let bar = progress_bar(Some(game.moves().len() as u64))
            .with_message(format!("reviewing game {number}"));
        let wanted = bar.wrap_iter((0..game.moves().len()).rev()).filter(is_wanted);
        let mut mistakes = Vec::from_iter(wanted.map(|index| judge(engine, game, index)));
        mistakes.retain(MoveReview::is_mistake);
        mistakes.sort_by_key(MoveReview::loss);
        for mistake @ MoveReview { number: move_number, played, .. } in mistakes {
            let (mut before, lost) = (game.clone(), discs(mistake.loss()));
            before.truncate(mistake.index);
            let text = format!("Game {number}, move {move_number}: {played} lost {lost}.");
            self.waiting.push((before, text + " Find a better move, or type next."));
        }
    }
}

fn discs(loss: Score) -> String {
    format!("{:.1} discs", loss.discs())
}

impl Practice {
    pub fn new(course: Course) -> Self {
        Self {
            course,
            introduction: String::new(),
            start_length: 0,
            refused: None,
            was_helped: false,
        }
    }

    pub fn is_drill(&self) -> bool {
        matches!(self.course, Course::Mistakes(_))
    }

    pub fn first_start(&mut self, engine: &mut Engine) -> Result<Game> {
        let start = self
            .next_start(engine)
            .context("there is no mistake to practise: no move lost 2 discs")?;
        ensure!(
            !start.is_over(),
            "that game is over; --at N starts from the position after move N"
        );
        Ok(start)
    }

    /// `None` once a drill is through.
    pub fn next_start(&mut self, engine: &mut Engine) -> Option<Game> {
        let coached = |start: Game| {
            (start, "Practice: you hear what each move loses, and may try again.".to_owned())
        };
        let (start, introduction) = match &mut self.course {
            Course::From(start) => coached(start.clone()),
            Course::Even(openings, dealt) => {
                *dealt += 1;
                coached(openings.of_round(*dealt))
            }
            Course::Mistakes(drill) => drill.next(engine)?,
        };
        (self.introduction, self.start_length) = (introduction, start.moves().len());
        (self.refused, self.was_helped) = (None, false);
        Some(start)
    }

    /// Rules on the move that leads to `after`, and says why.
    pub fn rule(&mut self, engine: &mut Engine, after: &Game) -> (Ruling, String) {
        let reviewed = judge(engine, after, after.moves().len() - 1);
        let (played, best, lost) = (reviewed.played, reviewed.best, discs(reviewed.loss()));
        let insists = self.refused.take().as_ref() == Some(after);
        if !reviewed.is_mistake() {
            let text = match reviewed.loss() {
                Score::ZERO => format!("{played} is best."),
                _ => format!("{played} is good: it loses {lost} to {best}."),
            };
            let Course::Mistakes(drill) = &mut self.course else { return (Ruling::Play, text) };
            drill.right_at_once += usize::from(!self.was_helped);
            return (Ruling::Solved, text);
        }
        self.was_helped = true;
        if self.is_drill() {
            (Ruling::TryAgain, format!("{played} loses {lost}. Try again, or type hint or next."))
        } else if insists {
            (Ruling::Play, format!("{played} loses {lost}; {best} was best."))
        } else {
            self.refused = Some(after.clone());
            (
                Ruling::TryAgain,
                format!(
                    "{played} loses {lost}. Try again, or type {played} again to play it anyway."
                ),
            )
        }
    }

    /// The sentence that ends a drill.
    pub fn tally(&self) -> Option<String> {
        let Course::Mistakes(Drill { posed, right_at_once, .. }) = self.course else { return None };
        Some(format!(
            "You got {right_at_once} of {} right at the first try.",
            counted(posed, "position")
        ))
    }
}
