//! The library, through its public interface alone.

use std::cmp::Ordering;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::channel;
use std::time::Duration;

use montano::{
    Color, Engine, EngineError, FileProblem, Format, Game, GameReader, GameWriter, IllegalMove,
    Level, Limits, Move, PlayerRecord, Position, ReadError, Record,
};

use crate::support::*;

fn engine(limits: Limits) -> Engine {
    Engine::builder().limits(limits).threads(2).hash_megabytes(4).seed(1).build().unwrap()
}

#[test]
fn hints_and_reviews_equal_those_of_the_command() {
    let (game, mut engine): (Game, _) = (END[..40].parse().unwrap(), engine(Limits::depth(5)));
    let printed = run(&format!("hint {game} -n 3 --depth 5 --json")).json();
    for (line, printed) in engine.hints(&game, 3).lines().iter().zip(printed) {
        assert_eq!(printed["move"], line.moves[0].to_string());
        assert_eq!(printed["score"].as_f64(), Some(line.score.discs()));
    }
    let printed = run(&format!("analyze {game} --depth 5 --json")).json();
    let losses = engine.review(&game).into_iter().map(|review| Some(review.loss().discs()));
    assert!(losses.eq(printed.iter().map(|review| review["loss"].as_f64())));
}

#[test]
fn a_chosen_move_has_its_score_and_says_whether_it_is_the_books() {
    let (opening, ending): (Game, Game) = ("f5".parse().unwrap(), END.parse().unwrap());
    let mut engine = engine(Limits::depth(8));
    let (choice, book) = (engine.choose_move(&opening), engine.book_moves(&opening));
    let known = book.iter().find(|line| Some(line.moves[0]) == choice.best_move()).unwrap();
    assert!(choice.is_from_book() && choice.score() == known.score());
    assert!(book.len() == 3 && book.is_sorted_by_key(|line| -line.score()));

    let choice = engine.choose_move(&ending);
    assert!(!choice.is_from_book() && engine.book_moves(&ending).is_empty());
    assert!(choice.score().discs() == 2.0 && choice.lines()[0].moves.len() == 9);
}

#[test]
fn an_outcome_is_proven_and_an_evaluation_needs_no_search() {
    let mut engine = engine(Limits::depth(1));
    for (moves, outcome) in
        [("", Ordering::Greater), ("b3", Ordering::Less), ("a3", Ordering::Equal)]
    {
        let proof = engine.solve_outcome(&format!("{END}{moves}").parse().unwrap());
        assert_eq!(
            (proof.outcome(), proof.score().discs()),
            (Some(outcome), f64::from(outcome as i8))
        );
    }
    engine.stopper().stop();
    assert_eq!(engine.solve_outcome(&Game::default()).outcome(), None);

    let (mut game, mut stuck): (Game, Game) = (END[..40].parse().unwrap(), PASS.parse().unwrap());
    let hint = engine.hints(&game, 1);
    game.play(hint.best_move().unwrap()).unwrap();
    // The two may see different images of the board.
    assert!((engine.evaluate(&game) + hint.score()).discs().abs() < 1.0);
    let before_pass = engine.evaluate(&stuck);
    stuck.play(Move::Pass).unwrap();
    assert_eq!(engine.evaluate(&stuck), -before_pass);
    assert_eq!(engine.evaluate(&WIPE.parse().unwrap()).discs(), -64.0);
}

#[test]
fn verdicts_and_a_players_record_equal_those_of_the_command() {
    let (game, mut engine) = (&END[..60], engine(Limits::depth(4)));
    let review = engine.review_game(game.parse().unwrap(), Some(3));
    let printed = run(&format!("analyze {game} --depth 4 --given 3 --json")).json();
    let views = engine.compare_with_people(&review);
    assert!(views.len() == 30 && review.chosen().count() == 27);
    for (view, printed) in views.iter().zip(printed) {
        let verdict = view.verdict.map(|verdict| verdict.to_string());
        assert_eq!(printed["verdict"].as_str(), verdict.as_deref());
        assert_eq!(printed["traps"].as_array().unwrap().len(), view.traps.len());
    }
    let mut record = PlayerRecord::new("white".parse().unwrap());
    let lost = record.add(&review).unwrap();
    assert!((lost - review.total_loss(Color::White).discs()).abs() < 1e-6);
    assert_eq!(record.phases.map(|phase| phase.count), [9, 5, 0]);
    assert_eq!(PlayerRecord::new("Ann".parse().unwrap()).add(&review), None);
}

#[test]
fn progress_comes_on_the_calling_thread_even_within_one_iteration() {
    let mut engine = engine(Limits::default());
    let (stopper, caller, mut depths) = (engine.stopper(), std::thread::current().id(), Vec::new());
    engine.on_progress(move |progress| {
        assert_eq!(std::thread::current().id(), caller);
        depths.push(progress.latest.as_ref().map(|latest| latest.depth()));
        if matches!(depths[..], [.., Some(first), _, Some(last)] if first == last) {
            stopper.stop();
        }
    });
    assert!(!engine.solve(&Game::default()).is_exact());
}

#[test]
fn passes_and_finished_games_get_an_answer_at_every_level_and_with_any_limits() {
    let [pass, over, open] = [PASS, WIPE, "f5"].map(|moves| moves.parse::<Game>().unwrap());
    let mut engine = engine(Limits::default());
    let extremes = [
        Limits::depth(0),
        Limits::nodes(0),
        Limits::move_time(Duration::ZERO),
        Limits::clock(Duration::ZERO, Duration::MAX),
        Limits::game_time(Duration::MAX).and(Limits::depth(2)),
    ];
    for (level, limits) in Level::all().flat_map(|level| extremes.map(|limits| (level, limits))) {
        engine.set_level(level);
        engine.set_limits(limits);
        assert_eq!(engine.best_move(&pass), Some(Move::Pass));
        assert_eq!(engine.best_move(&over), None);
        open.clone().play(engine.best_move(&open).unwrap()).unwrap();
    }
    assert_eq!(engine.hints(&over, 0).score().discs(), -64.0);
    assert_eq!(engine.hints(&open, usize::MAX).lines().len(), 3);
}

#[test]
fn a_stopper_stops_the_searches_behind_peoples_chances() {
    let (game, mut engine): (Game, _) = ("f5d6c3d3c4".parse().unwrap(), engine(Limits::depth(6)));
    let whole = engine.probabilities(&game);
    engine.stopper().stop();
    assert_ne!(engine.probabilities(&game), whole);
    assert_eq!(engine.probabilities(&game), whole);
}

#[test]
fn a_stopper_stops_one_call_whenever_it_is_used() {
    let (endgame, mut engine): (Game, _) = (END.parse().unwrap(), engine(Limits::default()));
    let stopper = engine.stopper();
    stopper.stop();
    assert!(!engine.solve(&Game::default()).is_exact());
    stopper.stop();
    let solved = engine.solve(&endgame);
    assert!(solved.is_exact() && solved.score().discs() == 2.0 && solved.depth() == 8);

    let (stopper, (sink, depths)) = (engine.stopper(), channel());
    engine.on_progress(move |progress| {
        progress.latest.iter().for_each(|latest| _ = sink.send(latest.depth()));
    });
    let search = std::thread::spawn(move || engine.solve(&Game::default()));
    depths.iter().find(|&depth| depth >= 6).unwrap();
    stopper.stop();
    assert!(search.join().unwrap().depth() >= 6);
}

#[test]
#[cfg(debug_assertions)]
fn a_debug_build_searches_on_a_thread_with_a_small_stack() {
    let (game, mut engine): (Game, _) = (END[..88].parse().unwrap(), engine(Limits::default()));
    std::thread::scope(|scope| {
        let small = std::thread::Builder::new().stack_size(48 << 10);
        let search = small.spawn_scoped(scope, || engine.solve(&game)).unwrap();
        assert!(search.join().unwrap().is_exact());
    });
}

#[test]
fn an_engine_outlives_a_callback_that_panics() {
    let mut engine = engine(Limits::default());
    engine.on_progress(|progress| assert!(progress.nodes < 100_000, "on purpose"));
    assert!(catch_unwind(AssertUnwindSafe(|| engine.solve(&Game::default()))).is_err());
    engine.on_progress(|_| {});
    assert_eq!(engine.solve(&END.parse().unwrap()).score().discs(), 2.0);
}

#[test]
fn dropping_an_engine_ends_its_threads_and_it_handles_no_signal() {
    // The other tests have threads of their own, so this one runs again in a process by itself.
    if !cfg!(target_os = "linux") {
        return;
    }
    if std::env::var_os("MONTANO_TEST_ALONE").is_none() {
        let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
        alone.arg("dropping_an_engine").env("MONTANO_TEST_ALONE", "1");
        assert!(finish(alone, b"").text().contains("1 passed"));
        return;
    }
    let status = |field| {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        after(field, &status)[0].trim().to_owned()
    };
    let before = ["Threads:", "SigCgt:"].map(status);
    let mut alone = Engine::builder().limits(Limits::depth(14)).threads(1).build().unwrap();
    alone.best_move(&"f5".parse().unwrap());
    alone.hints(&END[..40].parse().unwrap(), 1);
    assert_eq!(status("Threads:"), before[0]);
    let mut engine = engine(Limits::depth(14));
    engine.hints(&END[..40].parse().unwrap(), 1);
    assert!(status("Threads:") != before[0] && status("SigCgt:") == before[1]);
    drop(engine);
    // The system counts a thread for a moment after it has been joined.
    let has_ended = |_| {
        std::thread::sleep(Duration::from_millis(5));
        status("Threads:") == before[0]
    };
    assert!((0..2000).any(has_ended));
}

#[test]
fn errors_have_types_and_name_no_flag() {
    let folder = Folder::new();
    folder.write("text", "not weights, whatever its name says");
    let problem = |builder: montano::EngineBuilder| match builder.build() {
        Err(EngineError::File(error)) => error.problem,
        other => panic!("{other:?}"),
    };
    let wrong_kind = problem(Engine::builder().weights(folder.path("text")));
    assert!(matches!(wrong_kind, FileProblem::WrongKind("weights")));
    assert!(matches!(problem(Engine::builder().book(folder.path("none"))), FileProblem::Io(_)));
    let error = Engine::builder().hash_megabytes(usize::MAX).build().unwrap_err();
    assert!(matches!(error, EngineError::OutOfRange { .. }) && !error.to_string().contains("--"));

    let error = |text: &str| text.parse::<Game>().unwrap_err();
    assert!(matches!(
        error("f5 d6\nd6"),
        ReadError::IllegalMove { line: Some(2), number: 3, cause: IllegalMove::Taken(_), .. }
    ));
    assert!(matches!(error("f5 d6 3c"), ReadError::Malformed { .. }));
    assert!(matches!(error("(;GM[Othello]TY[10];)"), ReadError::Unsupported { .. }));
    assert!(matches!(error("hello"), ReadError::NoGame));
    assert!(matches!(error("1. f5 d6 *\n1. f5 f6 *"), ReadError::SeveralGames));
}

#[test]
fn games_come_back_from_their_text_and_from_each_format() {
    let mut passed: Game = PASS.parse().unwrap();
    passed.play(Move::Pass).unwrap();
    let mut set_up = Game::new(END.parse::<Position>().unwrap());
    set_up.play("b3".parse().unwrap()).unwrap();
    for game in [Game::default(), "f5".parse().unwrap(), passed, set_up] {
        assert_eq!(game.to_string().parse::<Game>().unwrap(), game, "{game}");
        let mut record = Record::from(game.clone());
        record.set_name(Color::White, "Zoë");
        for format in [Format::Ggf, Format::Sgf, Format::Pgn, Format::Json] {
            let mut bytes = Vec::new();
            let mut writer = GameWriter::new(&mut bytes, format);
            writer.write(&record).unwrap();
            assert!(writer.finish().unwrap().is_empty());
            let copy = GameReader::new(&bytes[..]).unwrap().next().unwrap().unwrap();
            assert_eq!((copy.game(), &*copy.name(Color::White)), (&game, "Zoë"));
        }
    }
}
