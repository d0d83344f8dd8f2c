"""`montano.Engine`, the command that pip installs, and the manual's examples."""

import _thread
import multiprocessing
import os
import pathlib
import pickle
import re
import runpy
import shutil
import signal
import subprocess
import sys
import sysconfig
import threading

import pytest

import montano

WIPE_OUT = "d3c3b3d2e1d6d7e3f4"
# Black to move: b3 +2, a3 0, c1 -2, b1 -4, b2 -6.
ENDING = "---OOOOO--OOOOOO--OOOOXOOOOOOOOOOXOOXXOOOOOXOOOOOOOOXOXO-XXXXXXX X"


@pytest.mark.parametrize("level", ["easy", "expert", "skill-5", "human-50", "master"])
def test_each_kind_of_level_plays_a_whole_game(level):
    assert level in montano.levels()
    game, engine = montano.Game("f5d6"), montano.Engine(level=level, depth=3)
    while not game.is_over:
        game.play(engine.best_move(game))
    assert engine.best_move(game) is None
    assert engine.hints(game) == [] and engine.probabilities(game) == {}


def test_an_ending_is_solved_and_scored():
    engine = montano.Engine()
    best = engine.solve(ENDING)
    assert (best.move, best.score, best.exact, best.line[0]) == ("b3", 2, True, "b3")
    assert best.error == 0 < montano.Engine(depth=2).review("f5d6")[1].error
    hints = engine.hints(ENDING)
    assert [hint.score for hint in hints] == [2, 0, -2, -4, -6]
    assert pickle.loads(pickle.dumps(hints)) == hints


def test_a_review_finds_the_blunder():
    reviews = montano.Engine(depth=6).review(WIPE_OUT)
    worst = max(reviews, key=lambda review: review.loss)
    assert (worst.index, worst.color, worst.move, worst.score) == (7, "white", "e3", -64)
    assert pickle.loads(pickle.dumps(worst)) == worst


def test_people_rarely_play_the_parallel_opening():
    chances = montano.Engine("human-90").probabilities("f5")
    assert sum(chances.values()) == pytest.approx(1)
    assert list(chances) == ["d6", "f6", "f4"] and chances["f4"] < 0.05


def test_a_batch_keeps_its_order_on_any_number_of_threads():
    games = [montano.Game(WIPE_OUT[:end]) for end in range(0, 20, 2)] + [ENDING]
    one, four = (montano.Engine(depth=4, threads=threads) for threads in (1, 4))
    assert one.score_batch(games) == four.score_batch(iter(games))
    assert [hint.score for hint in four.score_batch(games[-3:], exact=True)] == [64, -64, 2]
    assert four.score_batch([]) == []
    with pytest.raises(ValueError, match=r"games\[1\]"):
        four.score_batch(["f5", "f5a1"])
    with pytest.raises(ValueError, match=r"games\[0\]"):
        four.score_batch(["\ud800"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"level": "human-0"}, "human-10"),
        ({"depth": 0}, "depth"),
        ({"depth": 1 << 80}, "depth"),
        ({"threads": -1}, "threads"),
        ({"move_time": float("nan")}, "move_time"),
        ({"game_time": float("inf")}, "game_time"),
        ({"weights": __file__}, "weights"),
        ({"book": __file__}, "book"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        montano.Engine(**arguments)


@pytest.fixture
def ctrl_c():
    """A shell's background jobs ignore SIGINT, and so would this process and its children."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.usefixtures("ctrl_c")
@pytest.mark.parametrize(
    "endless",
    [lambda engine: engine.solve("f5"), lambda engine: engine.score_batch(["f5"] * 3, exact=True)],
)
def test_another_thread_runs_during_a_search_and_ctrl_c_ends_it(endless):
    engine = montano.Engine(threads=2)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, _thread.interrupt_main).start()
        endless(engine)
    assert engine.solve(ENDING).score == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by custom")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_an_engine_works_in_a_forked_process():
    engine, context = montano.Engine(), multiprocessing.get_context("fork")
    scores = context.SimpleQueue()
    child = context.Process(target=lambda: scores.put(engine.solve(ENDING).score))
    child.start()
    child.join()
    assert child.exitcode == 0 and scores.get() == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks by custom")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("inherits", [False, True])
def test_unseeded_engines_differ_after_a_fork(inherits):
    parents, context = montano.Engine("skill-3"), multiprocessing.get_context("fork")
    games = context.SimpleQueue()

    def play():
        engine, game = parents if inherits else montano.Engine("skill-3"), montano.Game()
        while not game.is_over:
            game.play(engine.best_move(game))
        games.put(tuple(game.moves))

    for _ in range(3):
        child = context.Process(target=play)
        child.start()
        child.join()
    assert len({games.get() for _ in range(3)}) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="it has no named pipes in folders")
@pytest.mark.usefixtures("ctrl_c")
@pytest.mark.parametrize("read", [montano.read_games, lambda path: montano.Engine(weights=path)])
def test_ctrl_c_ends_the_wait_for_a_file(read, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, _thread.interrupt_main).start()
        read(tmp_path / "pipe")


def test_the_interpreter_ends_during_a_search():
    script = """if True:
        import threading, time, montano
        threading.Thread(target=montano.Engine().solve, args=["f5"], daemon=True).start()
        time.sleep(0.2)"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert (ended.returncode, ended.stderr) == (0, b"")


@pytest.mark.usefixtures("ctrl_c")
def test_ctrl_c_ends_the_wait_for_a_shared_engine():
    script = """if True:
        import _thread, threading, time, montano
        engine = montano.Engine(threads=1)
        threading.Thread(target=engine.solve, args=["f5"], daemon=True).start()
        time.sleep(0.2)
        threading.Timer(0.2, _thread.interrupt_main).start()
        engine.solve("f5")"""
    command = [sys.executable, "-c", script]
    ended = subprocess.run(command, capture_output=True, check=False, timeout=60)
    assert b"KeyboardInterrupt" in ended.stderr


def test_a_missing_file_is_an_error_of_the_system():
    with pytest.raises(FileNotFoundError, match="absent"):
        montano.Engine(weights="absent")


def test_the_command_is_installed():
    assert b"montano" in subprocess.check_output([sys.executable, "-m", "montano", "--version"])
    command = shutil.which("montano", path=sysconfig.get_path("scripts"))
    played = subprocess.run(
        [command, "--level", "easy"],
        input=b"play b f5\ngenmove w\n",
        capture_output=True,
        check=False,
    )
    assert played.stdout.split() == [b"=", b"=", b"F4"]
    refused = subprocess.run([command, "hint", "f5a1"], capture_output=True, check=False)
    assert refused.returncode == 1 and b"a1" in refused.stderr


def test_the_manuals_examples_run(tmp_path):
    page = pathlib.Path(__file__).parents[2] / "docs" / "python.md"
    examples = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    assert examples
    (tmp_path / "examples.py").write_text("".join(examples), encoding="utf-8")
    runpy.run_path(str(tmp_path / "examples.py"))
