//! A long solve's progress on the terminal, and what Ctrl-C does to it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use anyhow::Result;

use crate::board::Game;
use crate::cli::output::{spell_score, spinner};
use crate::cli::signals::catch_ctrl_c;
use crate::engine::{Analysis, Engine};
use crate::eval::Score;
use crate::search::{Horizon, MoveBounds, Plan};

/// During a search, Ctrl-C stops the search. At any other time it ends the process, as usual.
pub struct Watch {
    is_idle: Arc<AtomicBool>,
    is_interrupted: Arc<AtomicBool>,
}

impl Watch {
    pub fn start() -> Result<Self> {
        let watch = Self { is_idle: Arc::new(true.into()), is_interrupted: Arc::default() };
        catch_ctrl_c(Arc::clone(&watch.is_interrupted), Arc::clone(&watch.is_idle))?;
        Ok(watch)
    }

    /// Searches the position with this `number`. If Ctrl-C came, it also returns what is known.
    pub fn search(
        &self,
        engine: &mut Engine,
        game: &Game,
        plan: Plan,
        number: usize,
    ) -> (Analysis, Option<String>) {
        let (line, stopper) = (spinner(), engine.stopper());
        let watched = (line.clone(), stopper.clone(), Arc::clone(&self.is_interrupted));
        engine.on_progress(move |progress| {
            let (line, stopper, is_interrupted) = &watched;
            if is_interrupted.load(SeqCst) {
                stopper.stop();
            }
            if let Some(latest) = progress.latest.as_ref().filter(|_| !line.is_hidden()) {
                let (known, millions) =
                    (describe(latest, stopper.0.bounds()), progress.nodes / 1_000_000);
                line.set_message(format!("position {number}: {known}; {millions} M nodes"));
            }
        });
        self.is_idle.store(false, SeqCst);
        let analysis = engine.search_afresh(game, plan);
        self.is_idle.store(true, SeqCst);
        line.finish_and_clear();
        let known =
            self.is_interrupted.load(SeqCst).then(|| describe(&analysis, stopper.0.bounds()));
        (analysis, known)
    }
}

/// What is known, as in `best h8, +2 at 95%; at 100%, h8 is at least +0`.
fn describe(latest: &Analysis, bounds: Option<MoveBounds>) -> String {
    let spell = |score, horizon| spell_score(score, !matches!(horizon, Horizon::Plies(_)));
    let name = |horizon| match horizon {
        Horizon::Plies(plies) => format!("depth {plies}"),
        _ => horizon.to_string(),
    };
    let (best, reached) = (latest.report.best(), latest.report.horizon);
    let complete =
        format!("best {}, {} at {}", best.first_move(), spell(best.score, reached), name(reached));
    let Some(MoveBounds { square, horizon, lower, upper }) =
        bounds.filter(|bounds| bounds.horizon > reached)
    else {
        return complete;
    };
    let range = match (spell(lower, horizon), spell(upper, horizon)) {
        (score, _) if lower == upper => score,
        (least, _) if upper == Score::WIPE_OUT => format!("at least {least}"),
        (_, most) if lower == -Score::WIPE_OUT => format!("at most {most}"),
        (least, most) => format!("between {least} and {most}"),
    };
    format!("{complete}; at {}, {square} is {range}", name(horizon))
}
