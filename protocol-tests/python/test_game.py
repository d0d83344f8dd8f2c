"""`montano.Game`, and reading files."""

import copy
import pickle
import random
import xml.etree.ElementTree

import pytest

import montano

# Black must pass; White then has e3 and f6.
PASS = "d3c3b3b2f5a3a1c1"
WIPE_OUT = "d3c3b3d2e1d6d7e3f4"
PGN = (
    '[Event "Open"]\n[Date "2020.05.01"]\n[Black "Zoë"]\n[White "B"]\n[Result "40-24"]\n1. f5 d6\n'
)


def test_the_start_has_its_bitboards_and_moves():
    game = montano.Game()
    assert (game.black, game.white) == (1 << 28 | 1 << 35, 1 << 27 | 1 << 36)
    assert game.legal_moves == ["d3", "c4", "f5", "e6"]
    assert (game.turn, game.is_over, game.result) == ("black", False, None)


def test_a_pass_is_a_move():
    game = montano.Game(PASS)
    assert game.legal_moves == ["pass"]
    game.play("pass")
    assert game.legal_moves == ["e3", "f6"]
    assert game.undo() == "pass"
    assert game == montano.Game(PASS)


def test_a_finished_game_has_a_result_and_no_move():
    game = montano.Game(WIPE_OUT)
    assert (game.is_over, game.result, game.legal_moves) == (True, 64, [])


@pytest.mark.parametrize("move", ["a1", "z9", "pass", "", "f5d6", "\0", None])
def test_a_bad_move_changes_nothing(move):
    game = montano.Game("f5")
    with pytest.raises(ValueError):
        game.play(move)
    assert game.moves == ["f5"]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: montano.Game("f5 a1"), "a1"),
        (lambda: montano.Game("f5 d6 c9 d3"), "c9"),
        (lambda: montano.Game().undo(), "no move"),
        (lambda: montano.Game.from_bitboards(1, 1), "both"),
        (lambda: montano.Game.from_bitboards(-1, 2), "black must be from 0"),
        (lambda: montano.Game.from_bitboards(1, 1 << 64), "white must be from 0"),
        (lambda: montano.Game.from_bitboards(1, 2, "red"), "turn"),
    ],
)
def test_bad_input_names_its_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_random_games_survive_every_way_of_copying():
    rng = random.Random(1)
    game = montano.Game()
    while not game.is_over:
        game.play(rng.choice(game.legal_moves))
        for twin in game.copy(), copy.deepcopy(game), pickle.loads(pickle.dumps(game)):
            assert twin == game and twin.moves == game.moves
            twin.undo()
            assert twin != game
        for text in str(game), game.board:
            assert montano.Game(text).board == game.board
        assert montano.Game.from_bitboards(game.black, game.white, game.turn).board == game.board


def test_a_version_1_pickle_opens():
    start = b"-" * 27 + b"OX------XO" + b"-" * 27 + b" X"
    stored = b"cmontano\nGame\n(V" + start + b"\ntR(I1\n(Vf5\nVd6\nl(VA\nVB\nNNF16.0\nttb."
    game = pickle.loads(stored)
    assert (game.moves, game.white_name, game.result) == (["f5", "d6"], "B", 16)
    with pytest.raises(ValueError, match="newer"):
        pickle.loads(stored.replace(b"(I1", b"(I2"))


def test_a_file_keeps_its_names(tmp_path):
    path = tmp_path / "two games é.pgn"
    path.write_text(PGN + "\n" + PGN, encoding="utf-8-sig")
    games = montano.read_games(path)
    assert games == [montano.Game("f5d6")] * 2
    game = pickle.loads(pickle.dumps(games[1]))
    assert (game.black_name, game.event, game.result) == ("Zoë", "Open", 16)
    with pytest.raises(FileNotFoundError, match="absent"):
        montano.read_games(tmp_path / "absent")
    path.write_text("f5d6\nf5a1\n")
    with pytest.raises(ValueError, match="line 2"):
        montano.read_games(path)


def test_a_notebook_gets_a_picture():
    picture = xml.etree.ElementTree.fromstring(montano.Game("f5")._repr_svg_())
    fills = [shape.get("fill") for shape in picture]
    assert (fills.count("black"), fills.count("white"), fills.count("red")) == (4, 1, 1)


def test_a_file_gives_its_warnings_and_the_result_of_its_moves(tmp_path):
    path = tmp_path / "games.csv"
    path.write_text("id,result,moves\n1,20-44,d3c3b3d2e1d6d7e3f4\n")
    with pytest.warns(UserWarning) as caught:
        assert montano.read_games(path)[0].result == 64
    unused, contradicted = (str(warning.message) for warning in caught)
    assert 'not used: "id"' in unused and "the moves end +64" in contradicted
