//! Tries an engine on each thing that a match will ask of it.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::adapter::{Adapter, Cancel, Caveat, Fault};
use super::lineup::name_of;
use super::player::{Kind, Player, PlayerFailure};
use super::referee::{GameClock, Rules, take_turn};
use crate::board::{Game, Move};
use crate::engine::Limits;

/// A middle game with Black to move, which is in no book and too early to solve.
const MIDDLE_GAME: &str = "f5 f4 c3 c6 e3 d3 c2 d2 e1 f3 e2 f1 g4 d1 c4 b5";
const AFTER_A_PASS: &str = "d3 c3 b3 b2 f5 a3 a1 c1 pass";
/// The engine plays both sides from this many empty squares to the end.
const LAST_SQUARES: u32 = 6;
const GAME_TIME: Duration = Duration::from_secs(2);
const MOVE_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    StartUp,
    Black,
    White,
    Pass,
    SetUp,
    GameClock,
    MoveTime,
    GameEnd,
}

pub enum Finding {
    /// The engine has started, and a match would give it this name.
    Started {
        name: String,
        time: Duration,
    },
    /// `time` is that of the slowest move, and `terms` are those that it was given.
    Moved {
        time: Duration,
        terms: Limits,
    },
    /// The protocol has no way to ask it.
    Impossible,
    Failed(PlayerFailure),
}

/// Starts the player, takes the `steps` in order with its `own` limits, and stops early where the
/// rest could only fail alike. Each finding comes with what the engine could not be told.
pub fn check(
    player: &Player,
    own: Limits,
    steps: &[Step],
    rules: Rules,
    mut on_step: impl FnMut(Step, Finding, &[Caveat]) -> Result<()>,
) -> Result<()> {
    let (cancel, began) = (Cancel::default(), Instant::now());
    let start = || player.start(0, rules.timeout, &cancel);
    let (adapter, introduction) = match start() {
        Ok(started) => started,
        Err(error) => return on_step(Step::StartUp, Finding::Failed(error.downcast()?), &[]),
    };
    let name = name_of(player, &introduction);
    let started = Finding::Started { name: name.clone(), time: began.elapsed() };
    on_step(Step::StartUp, started, &adapter.terms_for(player.terms).1)?;

    let mut running = Some(adapter);
    use Step::{Black, GameClock, SetUp};
    for &step in steps {
        if step == SetUp && matches!(player.kind, Kind::Gtp(_)) {
            on_step(step, Finding::Impossible, &[])?;
            continue;
        }
        let mut adapter = running.take().map_or_else(|| start().map(|(adapter, _)| adapter), Ok)?;
        let asked = step.terms(own);
        let terms = adapter.terms_for(asked).0;
        let tried = step.try_on(&mut *adapter, terms, rules);
        let is_new = |caveat: &Caveat| *caveat == Caveat::NoClock && step == GameClock;
        let caveats: Vec<Caveat> = adapter.terms_for(asked).1.into_iter().filter(is_new).collect();
        match tried {
            Ok(time) => {
                running = Some(adapter);
                on_step(step, Finding::Moved { time, terms }, &caveats)?;
            }
            Err(fault) => {
                let is_hopeless = step == Black || fault == Fault::Silent;
                let (name, last_output) = (name.clone(), adapter.shut_down());
                let failure = PlayerFailure { player: 0, name, fault, forfeits: 1, last_output };
                on_step(step, Finding::Failed(failure), &caveats)?;
                if is_hopeless {
                    break;
                }
            }
        }
    }
    Ok(())
}

impl Step {
    /// The player's own depth holds throughout. Its clocks give way to short ones.
    fn terms(self, own: Limits) -> Limits {
        let untimed = Limits { depth: own.depth, nodes: own.nodes, ..Limits::default() };
        match self {
            Self::MoveTime => Limits { move_time: Some(MOVE_TIME), ..untimed },
            _ if self == Self::GameClock || own.is_timed() => {
                Limits { game_time: Some(GAME_TIME), ..untimed }
            }
            _ => untimed,
        }
    }

    /// The games in which the engine is asked for a move, one after the other.
    fn games(self) -> Vec<Game> {
        let middle_game = game_of(MIDDLE_GAME);
        match self {
            Self::StartUp => Vec::new(),
            Self::Black | Self::GameClock | Self::MoveTime => vec![middle_game],
            Self::White => vec![played_on(middle_game, 43)],
            // First the opponent has passed, and then the engine itself.
            Self::Pass => vec![game_of(AFTER_A_PASS), game_of(&format!("{AFTER_A_PASS} e3"))],
            Self::SetUp => vec![Game::new(played_on(middle_game, 19).position())],
            Self::GameEnd => vec![played_on(middle_game, LAST_SQUARES), Game::default()],
        }
    }

    /// Returns the time of the slowest move.
    fn try_on(
        self,
        adapter: &mut dyn Adapter,
        terms: Limits,
        rules: Rules,
    ) -> Result<Duration, Fault> {
        let mut slowest = Duration::ZERO;
        for mut game in self.games() {
            adapter.begin_game(terms, 0, Instant::now() + rules.timeout)?;
            let to_the_end = game.position().board.empties().len() <= LAST_SQUARES;
            let mut clock = GameClock::start(terms, rules);
            loop {
                let (reply, time) = match take_turn(&game, adapter, terms, &mut clock, rules) {
                    // It plays both sides of an ending, and one of them has lost.
                    Err(Fault::Resigned) if to_the_end => break,
                    turn => turn?,
                };
                slowest = slowest.max(time);
                play(&mut game, reply.played);
                if !to_the_end || game.is_over() {
                    break;
                }
            }
        }
        Ok(slowest)
    }
}

/// Plays a legal move, and the pass that it may force.
fn play(game: &mut Game, played: Move) {
    game.play(played).expect("the move is legal");
    if game.position().must_pass() {
        game.play(Move::Pass).expect("the pass is forced");
    }
}

fn game_of(moves: &str) -> Game {
    let mut game = Game::default();
    for word in moves.split(' ') {
        game.play(word.parse().expect("it is a move")).expect("the line is legal");
    }
    game
}

/// Plays the first legal move each time, until this many squares are empty.
fn played_on(mut game: Game, empties: u32) -> Game {
    while game.position().board.empties().len() > empties {
        let square = game.position().board.moves().take_first();
        play(&mut game, Move::Place(square));
    }
    game
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Board, Color};

    #[test]
    fn each_step_asks_the_side_that_it_is_meant_to() {
        let movers = |step: Step| {
            assert!(step.games().iter().all(|game| !game.position().board.moves().is_empty()));
            step.games().iter().map(|game| game.position().turn).collect::<Vec<_>>()
        };
        assert_eq!(movers(Step::Black), [Color::Black]);
        assert_eq!(movers(Step::White), [Color::White]);
        assert_eq!(movers(Step::Pass), [Color::White, Color::Black]);
        assert_eq!(movers(Step::SetUp), [Color::White]);
        assert_eq!(movers(Step::GameEnd).len(), 2);
    }

    #[test]
    fn an_engine_that_ignores_the_set_up_board_cannot_move_legally() {
        let from_start = Board::START.moves() | Board::START.passed().moves();
        assert!((Step::SetUp.games()[0].position().board.moves() & from_start).is_empty());
    }
}
