//! The whole search against naive minimax.

use fastrand::Rng;

use super::wipe_out::Prover;
use super::*;
use crate::board::kernel::{Backend, Portable};
use crate::board::{Board, Move, sample};
use crate::eval::learned::policy::POLICY_WEIGHTS;
use crate::eval::learned::{Node, Weights};
use crate::eval::{Classic, Score};

/// From a random game, with 28 empty squares.
const WON_BY_64: Board = Board::from_bits(0x8080_a060_0000_0000, 0x7824_5f98_787c_9c0c);

fn searcher(backend: Backend, threads: usize) -> Searcher {
    Searcher::new(backend, Weights::embedded(), 1).unwrap().with_threads(threads).unwrap()
}

fn minimax(board: Board) -> i32 {
    let scores = board.moves().into_iter().map(|square| -minimax(board.played(square)));
    let stuck = || if board.is_over() { board.final_score() } else { -minimax(board.passed()) };
    scores.max().unwrap_or_else(stuck)
}

/// Alpha-beta with nothing added but trying the move with the fewest replies first.
fn alpha_beta(board: Board, alpha: i32, beta: i32) -> i32 {
    if board.moves().is_empty() {
        return if board.is_over() {
            board.final_score()
        } else {
            -alpha_beta(board.passed(), -beta, -alpha)
        };
    }
    let mut children: Vec<Board> =
        board.moves().into_iter().map(|square| board.played(square)).collect();
    children.sort_by_cached_key(|child| child.moves().len());
    let raise = |best: i32, child| {
        if best < beta { best.max(-alpha_beta(child, -beta, -best)) } else { best }
    };
    children.into_iter().fold(alpha, raise)
}

fn after(board: Board, played: Move) -> Board {
    match played {
        Move::Place(square) if board.moves().contains(square) => board.played(square),
        Move::Pass if board.moves().is_empty() => board.passed(),
        _ => panic!("{played} is illegal on {board:?}"),
    }
}

/// Played and scattered boards in turn.
fn boards(seed: u64, empties: impl Iterator<Item = u32>) -> Vec<Board> {
    let mut rng = Rng::with_seed(seed);
    let pair = |empties| {
        [sample::played_board(&mut rng, empties), sample::scattered_board(&mut rng, empties)]
    };
    empties.flat_map(pair).collect()
}

#[test]
fn every_move_gets_its_minimax_score_on_every_kernel() {
    for backend in Backend::available() {
        let mut searcher = searcher(backend, 1);
        for board in boards(1, (0..=9).cycle().take(200)) {
            let report =
                searcher.run(board, &Plan { lines: 64, ..Plan::best_move(Horizon::Exact) });
            assert_eq!(report.best().score, Score::from_discs(minimax(board)), "{board:?}");
            for line in report.lines.iter().filter(|line| !line.moves.is_empty()) {
                assert_eq!(
                    line.score,
                    Score::from_discs(-minimax(after(board, line.first_move())))
                );
            }
        }
    }
}

#[test]
fn larger_endings_are_exact_on_several_threads_and_their_lines_reach_the_score() {
    let boards = boards(2, (10..=15).chain([17, 17]));
    let truths: Vec<i32> = boards.iter().map(|&board| alpha_beta(board, -65, 65)).collect();
    for (backend, threads) in
        Backend::available().flat_map(|backend| [1, 2, 8].map(|threads| (backend, threads)))
    {
        let mut searcher = searcher(backend, threads);
        for (&board, &truth) in boards.iter().zip(&truths) {
            let outcome = searcher.run(board, &Plan::best_move(Horizon::Outcome));
            assert_eq!(outcome.best().score.0.signum(), truth.signum(), "{board:?}");
            let report = searcher.run(board, &Plan::best_move(Horizon::Exact));
            assert!(
                report.is_exact() && report.best().score == Score::from_discs(truth),
                "{board:?}"
            );
            let end = report.best().moves.iter().copied().fold(board, after);
            let sign = if report.best().moves.len().is_multiple_of(2) { 1 } else { -1 };
            assert!(end.is_over() && sign * end.final_score() == truth, "{board:?}");
        }
    }
}

#[test]
fn threads_agree_where_much_work_is_shared() {
    let (mut alone, mut shared) = (searcher(Backend::best(), 1), searcher(Backend::best(), 8));
    for board in boards(3, [19, 19, 20].into_iter()) {
        let plan = Plan { lines: 2, ..Plan::best_move(Horizon::Exact) };
        let scores =
            |report: Report| report.lines.iter().map(|line| line.score).collect::<Vec<_>>();
        assert_eq!(scores(shared.run(board, &plan)), scores(alone.run(board, &plan)));
    }
}

/// `MONTANO_ENDGAMES` sets the number of boards.
#[test]
fn endgames_with_split_points_match_plain_alpha_beta() {
    let count = std::env::var("MONTANO_ENDGAMES").map_or(4, |text| text.parse().unwrap());
    let mut searchers = [1, 2, 3, 16, 64].map(|threads| searcher(Backend::best(), threads));
    for (place, board) in boards(8, std::iter::repeat_n(17, count / 2)).into_iter().enumerate() {
        let searcher = &mut searchers[(place + 2) % 5];
        let score = searcher.run(board, &Plan::best_move(Horizon::Exact)).best().score;
        // A null window on each side of a score proves it.
        let discs = score.0 / Score::DISC;
        assert_eq!(alpha_beta(board, discs - 1, discs + 1), discs, "{board:?}");
    }
}

#[test]
fn lopsided_endgames_are_exact_and_a_wipe_out_is_quick() {
    let (mut rng, mut searcher) = (Rng::with_seed(9), searcher(Backend::best(), 1));
    let mut lopsided = |empties| {
        let boards = std::iter::repeat_with(|| sample::played_board(&mut rng, empties));
        let is_lopsided =
            |&board: &Board| searcher.estimate(board).score.abs() > Score::from_discs(56);
        boards.filter(is_lopsided).take(10).collect::<Vec<_>>()
    };
    for board in lopsided(13) {
        let plan = Plan { node_limit: Some(u64::MAX), ..Plan::best_move(Horizon::Exact) };
        searcher.set_parameters(Parameters { first_pass_from: 13, ..Parameters::DEFAULT });
        let discs = searcher.run(board, &plan).best().score.0 / Score::DISC;
        assert_eq!(alpha_beta(board, discs - 1, discs + 1), discs, "{board:?}");
    }
    let report = searcher.run(WON_BY_64, &Plan::best_move(Horizon::Exact));
    assert!(report.best().score == Score::WIPE_OUT && report.nodes < 1_000_000, "{report:?}");
}

#[test]
fn small_targets_are_exact_on_every_kernel_and_with_every_lookahead() {
    let mut rng = Rng::with_seed(11);
    let mut searchers = Vec::from_iter(Backend::available().map(|backend| searcher(backend, 1)));
    let eager = Parameters { estimates_from: 0, lookahead_from: 0, ..Parameters::DEFAULT };
    searchers[0].set_parameters(eager);
    let boards = (7..=14).cycle().map(|empties| sample::played_board(&mut rng, empties));
    let is_wide = |&board: &Board| searchers[0].estimate(board).score.abs() > Score::from_discs(24);
    for board in Vec::from_iter(boards.filter(is_wide).take(60)) {
        let truth = Score::from_discs(alpha_beta(board, -65, 65));
        for searcher in &mut searchers {
            let found = searcher.run(board, &Plan::best_move(Horizon::Exact));
            assert_eq!(found.best().score, truth, "{board:?}");
        }
    }
}

#[test]
fn a_deep_search_of_a_lopsided_midgame_stays_small() {
    let board = Board::from_bits(0x0000_0080_c0c0_8080, 0x0000_2838_383c_7804);
    let plan = Plan { node_limit: Some(2_000_000), ..Plan::as_asked(Horizon::Plies(20)) };
    let report = searcher(Backend::best(), 1).run(board, &plan);
    assert!(
        report.horizon == plan.goal && report.best().score > Score::from_discs(60),
        "{report:?}"
    );
}

#[test]
fn helpers_share_the_midgame_and_its_lines_stay_legal() {
    let mut searcher = searcher(Backend::best(), 4);
    for board in boards(10, [44, 36].into_iter()) {
        let report = searcher.run(board, &Plan { lines: 2, ..Plan::best_move(Horizon::Plies(14)) });
        report.lines.iter().for_each(|line| _ = line.moves.iter().copied().fold(board, after));
        assert!(report.horizon >= Horizon::Plies(14));
    }
}

#[test]
fn one_thread_repeats_itself_after_clearing() {
    let mut searcher = searcher(Backend::best(), 1);
    for board in boards(4, [45, 30, 17, 17, 17].into_iter()) {
        let goal = if board.empties().len() > 17 { Horizon::Plies(9) } else { Horizon::Exact };
        let [first, second] = [(); 2].map(|()| {
            searcher.clear();
            searcher.run(board, &Plan::best_move(goal))
        });
        assert_eq!(first, second);
    }
}

#[test]
fn lateness_and_a_small_expected_error_each_save_nodes() {
    let nodes = |parameters: &str| -> u64 {
        let mut searcher = searcher(Backend::best(), 1);
        searcher.set_parameters(parameters.parse().unwrap());
        let plan = Plan::best_move(Horizon::Plies(12));
        boards(12, 50..56).into_iter().map(|board| searcher.run(board, &plan).nodes).sum()
    };
    assert!(nodes("lateness_step=30") < nodes("lateness_step=0"));
    assert!(nodes("policy_margin_per_error=200") < nodes("policy_margin_per_error=0"));
}

#[test]
fn a_search_that_is_stopped_at_once_has_a_legal_move_and_no_proof() {
    let (mut searcher, control) = (searcher(Backend::best(), 2), Control::default());
    control.stop();
    for board in boards(5, 20..40).into_iter().step_by(2) {
        let plan = Plan::best_move(Horizon::Exact);
        let learned = searcher.search(board, &plan, &control, &mut |_| {});
        for report in
            [learned, searcher.search_classic(Classic::Iago, board, &plan, &control, &mut |_| {})]
        {
            after(board, report.best().first_move());
            assert!(!report.is_exact());
        }
    }
}

#[test]
fn two_plies_give_the_blend_of_the_last_two_evaluations() {
    let (weights, mut searcher) = (Weights::embedded(), searcher(Backend::best(), 1));
    let evaluate = |board: Board| weights.network().estimate(Portable, &Node::new(board)).score.0;
    let share = Parameters::DEFAULT.frontier_share;
    let mut compared = 0;
    for board in boards(6, 25..50).into_iter().map(Board::canonical) {
        searcher.clear();
        let plan = Plan { lines: 64, ..Plan::best_move(Horizon::Plies(2)) };
        for line in searcher.run(board, &plan).lines.iter().filter(|line| line.moves.len() == 2) {
            let child = after(board, line.first_move());
            let leaves: Vec<Board> = child.moves().into_iter().map(|at| child.played(at)).collect();
            if line.moves.contains(&Move::Pass) || leaves.iter().any(|leaf| leaf.moves().is_empty())
            {
                continue;
            }
            let best = leaves.iter().map(|&leaf| -evaluate(leaf)).max().unwrap();
            assert_eq!(
                -line.score.0,
                ((64 - share) * best + share * evaluate(child)).div_euclid(64),
                "{board:?}"
            );
            assert_eq!(-evaluate(after(child, line.moves[1])), best, "{board:?}");
            compared += 1;
        }
    }
    assert!(compared > 200, "{compared}");
}

#[test]
fn every_reported_line_reaches_the_horizon() {
    let mut searcher = searcher(Backend::best(), 1);
    for (board, lines) in
        boards(7, (30..55).cycle().take(150)).into_iter().zip([1, 3, 2].into_iter().cycle())
    {
        searcher.clear();
        for line in searcher.run(board, &Plan { lines, ..Plan::best_move(Horizon::Plies(6)) }).lines
        {
            let end = line.moves.iter().copied().fold(board, after);
            assert!(end.is_over() || end.empties().len() + 6 == board.empties().len(), "{board:?}");
        }
    }
}

/// From a game in which the first mover flips as many discs as it can and the other side as few,
/// the boards on which that side is nearly wiped out.
fn nearly_wiped_out(rng: &mut Rng) -> Vec<Board> {
    let (mut board, mut boards) = (Board::START, Vec::new());
    for ply in 0..30 {
        let greed = if ply % 2 == 0 { 2 } else { -2 };
        let appeal = |&square: &_| greed * board.flips(square).len() as i32 + rng.i32(0..4);
        let square = board.moves().into_iter().max_by_key(appeal);
        board = square.map_or(board.passed(), |square| board.played(square));
        if ply > 6 && board.opponent.len() <= 3 && !board.moves().is_empty() {
            boards.push(board);
        }
    }
    boards
}

#[test]
fn a_wipe_out_is_never_stored_for_want_of_a_move_that_the_policy_left_out() {
    // Blank weights prune nothing else, and a random policy often leaves out the saving move.
    let (mut rng, mut weights) = (Rng::with_seed(11), Weights::blank().unwrap());
    let policy: Vec<i8> = std::iter::repeat_with(|| rng.i8(..)).take(POLICY_WEIGHTS).collect();
    weights.set_policy(&policy).unwrap();
    let mut searcher = Searcher::new(Backend::best(), weights.into(), 1).unwrap();
    let mut stored = 0;
    for board in std::iter::repeat_with(|| nearly_wiped_out(&mut rng)).flatten().take(2000) {
        let board = board.canonical();
        searcher.clear();
        searcher.run(board, &Plan::best_move(Horizon::Plies(5)));
        for square in board.moves() {
            let entry = searcher.table.view().find(board.played(square));
            if entry.is_some_and(|entry| entry.upper == -Score::WIPE_OUT) {
                assert!(Prover(Portable).after(board, square, 5).is_some(), "{board:?}");
            }
            stored += u32::from(entry.is_some());
        }
    }
    assert!(stored > 1000, "{stored}");
}
