//! `montano bench --threads N`: how the search scales, and where it loses.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::Result;
use cpu_time::ProcessTime;
use serde_json::json;

use crate::board::Board;
use crate::board::kernel::Backend;
use crate::cli::output::{percent, say, say_json};
use crate::engine::{EngineError, all_cores};
use crate::eval::learned::Weights;
use crate::search::{Control, Horizon, Plan, Searcher};

const HASH_MEGABYTES: usize = 256;
/// These boards are from Montano's own games, with 24 empty squares here and 40 below.
const ENDGAMES: [Board; 3] = [
    Board::from_bits(0x0034_3838_6064_0808, 0x0000_c6c7_9f9a_b420),
    Board::from_bits(0x003c_3f1c_0479_1c00, 0x1e00_0063_fb06_0200),
    Board::from_bits(0x0000_0707_56fc_d480, 0x887c_78f8_2800_2000),
];
const MIDGAMES: [Board; 3] = [
    Board::from_bits(0x1c00_1428_7020_0000, 0x4030_e8d4_8800_0000),
    Board::from_bits(0x1020_1050_341c_1000, 0x0818_2c2e_0800_2000),
    Board::from_bits(0x0010_6c06_0f00_0000, 0x0428_1038_301e_0000),
];
const MIDGAME_DEPTH: u32 = 36;

struct Run {
    seconds: f64,
    processor_seconds: f64,
    nodes: u64,
    /// The mean share of the threads that held work.
    working_share: f64,
}

/// With `in_turns`, the threads yield at every pulse. On too few cores they then advance together,
/// as they would on enough, so that their idle time can be measured.
fn run(mut searcher: Searcher, boards: &[Board], goal: Horizon, in_turns: bool) -> Result<Run> {
    // This is the time, counted in one thread's nodes, that a core for each thread would take.
    let elapsed_nodes = Arc::new(AtomicU64::new(0));
    let (control, elapsed) = (Control::default(), Arc::clone(&elapsed_nodes));
    control.listen(move |_, pulse| {
        elapsed.fetch_add(pulse.nodes / pulse.working_threads as u64, Relaxed);
        if in_turns {
            std::thread::yield_now();
        }
    });
    let (start, processor_start) = (Instant::now(), ProcessTime::try_now()?);
    for &board in boards {
        searcher.clear();
        searcher.search(board, &Plan::best_move(goal), &control, &mut |_| {});
    }
    let capacity = elapsed_nodes.load(Relaxed) as f64 * searcher.threads() as f64;
    Ok(Run {
        seconds: start.elapsed().as_secs_f64(),
        processor_seconds: processor_start.try_elapsed()?.as_secs_f64(),
        nodes: control.nodes(),
        working_share: (control.nodes() as f64 / capacity).min(1.0),
    })
}

pub fn compare(backend: Backend, threads: usize, json: bool) -> Result<()> {
    let searcher = |threads| -> Result<Searcher> {
        let alone = Searcher::new(backend, Weights::embedded(), HASH_MEGABYTES)?;
        Ok(alone.with_threads(threads).map_err(|cause| EngineError::Threads { cause })?)
    };
    // For want of cores, the speed-up may have to follow from the other figures.
    let estimated = threads > all_cores();
    if !json {
        say!("Threads: {threads}, on {} cores. Ratios are to one thread.", all_cores())?;
        say!("search   seconds  nodes  processor time a node  threads at work  speed-up")?;
    }
    for (search, boards, goal) in [
        ("endgame", ENDGAMES, Horizon::Exact),
        ("midgame", MIDGAMES, Horizon::Plies(MIDGAME_DEPTH)),
    ] {
        let run = |threads, in_turns| run(searcher(threads)?, &boards, goal, in_turns);
        let (one, many) = (run(1, false)?, run(threads, false)?);
        let node_ratio = many.nodes as f64 / one.nodes as f64;
        let processor_ratio = many.processor_seconds / one.processor_seconds;
        let (working_share, speed_up) = if estimated {
            // A thread that waits for a core holds up the others, which it would not on enough.
            let share = run(threads, true)?.working_share;
            (share, threads as f64 * share / processor_ratio)
        } else {
            (many.working_share, one.seconds / many.seconds)
        };
        let (seconds, time_ratio) = (many.seconds, processor_ratio / node_ratio);
        let object = json!({
            "search": search,
            "threads": threads,
            "seconds": seconds,
            "nodes": many.nodes,
            "node_ratio": node_ratio,
            "processor_time_per_node_ratio": time_ratio,
            "working_share": working_share,
            "speed_up": speed_up,
            "estimated": estimated,
        });
        let (share, remark) =
            (percent(working_share), if estimated { " (an estimate)" } else { "" });
        let row =
            format!("{seconds:8.2} {node_ratio:6.2} {time_ratio:22.2} {share:>16} {speed_up:9.2}");
        if json { say_json(&object)? } else { say!("{search} {row}{remark}")? }
    }
    Ok(())
}
