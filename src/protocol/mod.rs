//! The engine on stdin and stdout. A reader thread queues commands, and the search thread, which
//! is the caller's, carries them out in order.

mod gtp;
mod inbox;
mod nboard;
mod output;

use anyhow::Result;

use crate::board::{Board, Game, Move};
use crate::engine::Engine;
use crate::formats::LineTooLong;
use crate::search::Plan;
use inbox::{Command, Inbox};

pub use output::ascii;

type Input = Result<Vec<u8>, LineTooLong>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Protocol {
    Nboard,
    Gtp,
}

/// What a command leaves for the loop to do.
enum Next {
    /// Go on as before, with any pondering.
    Continue,
    /// End any pondering, and wait.
    Idle,
    /// The engine has chosen this move in this game, and may think on the opponent's time.
    Ponder(Game, Move),
    Quit,
}

/// Serves until the input has ended and every command is answered, or until stdout closes.
pub fn serve(mut engine: Engine, protocol: Option<Protocol>, ponders: bool) -> Result<()> {
    let inbox = Inbox::open(protocol)?;
    let (mut nboard, mut gtp) = (nboard::NBoard::default(), gtp::Gtp::default());
    let mut pondering: Option<(Board, Plan)> = None;
    while !output::is_closed() {
        if let Some((board, plan)) = pondering {
            let is_finished = engine.call(|engine| {
                engine.on_progress(|_| {});
                inbox.stop_at_next_command(engine.stopper());
                engine.search(board, plan, &mut |_| {});
                !engine.control.is_stopped()
            });
            pondering = pondering.filter(|_| !is_finished);
        }
        let Some(command) = inbox.next(engine.stopper()) else { break };
        let next = engine.call(|engine| match command {
            Command::NBoard(command) => nboard.take(command, engine),
            Command::Gtp(id, command) => gtp.take(&id, command, engine),
        });
        match next {
            Next::Continue => {}
            Next::Ponder(game, chosen) if ponders => {
                let board = game.position().play(chosen).ok().map(|next| next.board);
                let plan = |board| engine.level.plan_pondering(engine.limits, board);
                pondering = board.zip(board.and_then(plan));
            }
            Next::Idle | Next::Ponder(..) => pondering = None,
            Next::Quit => break,
        }
    }
    Ok(())
}
