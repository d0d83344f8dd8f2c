//! Sums over a file of positions, and how the results compare with the scores that it lists.

use anyhow::{Result, ensure};

use crate::board::Move;
use crate::cli::output::{counted, spell_score, tell};
use crate::engine::Analysis;
use crate::eval::Score;
use crate::search::{Horizon, Report};

#[derive(Default)]
pub struct Totals {
    pub positions: usize,
    nodes: u64,
    seconds: f64,
    bad_lines: usize,
    /// Proven results that differ from the file's.
    disagreements: u32,
    /// Positions whose scores the file lists, and sums over them.
    listed: u32,
    error: f64,
    best_found: u32,
    loss: i32,
}

/// How a proven result differs from the listed scores, if it does.
fn disagreement(report: &Report, listed: &[(Move, i32)]) -> Option<String> {
    let as_reported = |discs: i32| match report.horizon {
        Horizon::Exact => Some(Score::from_discs(discs)),
        Horizon::Outcome => Some(Score::from_discs(discs.signum())),
        _ => None,
    };
    let differs = |what: String, score: Score, listed: i32| {
        let text = format!("{what} {}, but the file lists {listed:+}", spell_score(score, true));
        (as_reported(listed)? != score).then_some(text)
    };
    let best = listed.iter().map(|&(_, score)| score).max()?;
    differs("the score is".to_owned(), report.best().score, best).or_else(|| {
        report.lines.iter().find_map(|line| {
            let &(played, score) = listed.iter().find(|listed| listed.0 == line.first_move())?;
            differs(format!("{played} scores"), line.score, score)
        })
    })
}

impl Totals {
    pub fn bad_line(&mut self, message: std::fmt::Arguments) {
        tell(format_args!("error: {message}"));
        self.bad_lines += 1;
    }

    pub fn is_untouched(&self) -> bool {
        self.positions + self.bad_lines == 0
    }

    /// Fails if anything in the file `name` was wrong.
    pub fn verdict(&self, name: &str) -> Result<()> {
        let Self { disagreements, bad_lines, .. } = *self;
        ensure!(disagreements == 0, "{name} disagrees with {disagreements} of the proven results");
        ensure!(bad_lines == 0, "{bad_lines} of the lines in {name} could not be read");
        Ok(())
    }

    /// `place` names the position, in case the file disagrees.
    pub fn add(&mut self, place: &str, answer: &Analysis, listed: &[(Move, i32)]) {
        if let Some(difference) = disagreement(&answer.report, listed) {
            tell(format_args!("error: {place}: {difference}"));
            self.disagreements += 1;
        }
        self.positions += 1;
        self.nodes += answer.report.nodes;
        self.seconds += answer.time().as_secs_f64();
        let scores = || listed.iter().map(|&(_, score)| score);
        let (Some(best), Some(worst)) = (scores().max(), scores().min()) else { return };
        let line = answer.report.best();
        // A move that the file leaves out counts as its worst.
        let chosen = listed
            .iter()
            .find(|&&(played, _)| played == line.first_move())
            .map_or(worst, |&(_, score)| score);
        self.listed += 1;
        self.error += (line.score.discs() - f64::from(best)).abs();
        self.best_found += u32::from(chosen == best);
        self.loss += best - chosen;
    }

    pub fn summary(&self, estimated: bool) -> String {
        let speed = self.nodes as f64 / self.seconds.max(1e-9) / 1e6;
        let (positions, Self { nodes, seconds, .. }) = (counted(self.positions, "position"), self);
        let cost = format!(
            "{positions}, {nodes} nodes, {seconds:.3} s, {speed:.1} million nodes a second"
        );
        let count = f64::from(self.listed);
        match self.listed {
            0 => cost,
            listed if estimated => format!(
                "{cost}\nmean error {:.2} discs, best move found in {} of {listed} ({:.0}%), \
                 mean loss {:.2} discs",
                self.error / count,
                self.best_found,
                100.0 * f64::from(self.best_found) / count,
                f64::from(self.loss) / count
            ),
            listed => {
                format!("{cost}\n{} of {listed} agree with the file", listed - self.disagreements)
            }
        }
    }
}
