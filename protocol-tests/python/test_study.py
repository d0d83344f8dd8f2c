"""Scored moves, the book, and the study tools."""

import pickle

import pytest
from test_engine import ENDING, WIPE_OUT

import montano


def test_a_move_comes_with_its_score_and_an_outcome_is_proven():
    engine = montano.Engine(depth=8)
    choice = engine.choose_move(ENDING)
    assert (choice.move, choice.score, choice.exact, choice.line[1]) == ("b3", 2, True, "a3")
    proof = engine.solve_outcome(ENDING)
    assert (proof.move, proof.score) == ("b3", 1)
    assert engine.evaluate(WIPE_OUT) == -64 and abs(engine.evaluate("f5d6")) < 8


def test_the_book_lists_its_moves_best_first():
    moves = montano.Engine().book_moves("f5")
    assert {move.move for move in moves} == {"d6", "f6", "f4"}
    assert [move.score for move in moves] == sorted((move.score for move in moves), reverse=True)
    assert all(move.line[0] == move.move for move in moves)
    assert montano.Engine(use_book=False).book_moves("f5") == []


def test_a_review_says_what_mattered():
    review = montano.Engine(depth=6).review_game(WIPE_OUT, given=2)
    assert (len(review.moves), review.given, review.worst_moves[0].move) == (9, 2, "e3")
    assert review.people[7].review == review.moves[7] and "mistake" in review.people[7].verdict
    assert review.moves[7].mistake and review.moves[7].line[0] == review.moves[7].best
    assert pickle.loads(pickle.dumps(review)) == review


def test_a_players_record_has_only_their_moves():
    games = [f'[Black "Bob"]\n[White "{name}"]\n\n{WIPE_OUT}' for name in ["Ann Lee", "Cy"]]
    engine = montano.Engine(depth=4)
    record = engine.player_record(map(montano.Game, games), "ann")
    assert (record.names, record.games, record.phases[0].count) == (["Ann Lee"], 1, 4)
    assert record.phases[0].discs == sum(lost.discs for lost in record.openings.values()) > 40
    with pytest.raises(ValueError, match="nearest names are: Ann Lee"):
        engine.player_record(games, "anne")
    with pytest.raises(ValueError, match="letter"):
        engine.player_record(games, "?")


def test_a_players_record_has_their_habits_and_their_peers():
    record = montano.Engine(depth=4).player_record([WIPE_OUT, "f5d6", WIPE_OUT], "white")
    habit = record.recurring[0]
    assert (habit.move, habit.count, habit.games) == ("e3", 2, [1, 3])
    assert habit.best in montano.Game(habit.board).legal_moves
    assert record.peers == "human-10" and record.decisions[0].loss > record.decisions[0].peers_loss


def test_the_explorer_counts_mirror_images_and_results():
    games = [montano.Game(text) for text in ["f5d6c3 40-24", "c4e3f6 30-34", "f5d6c5", "f5f6"]]
    for copies in [games, pickle.loads(pickle.dumps(games))]:
        assert montano.explore("f5d6", copies) == [
            montano.MoveTally("c3", 2, 1, 0, 1, 6.0),
            montano.MoveTally("c5", 1, 0, 0, 0, None),
        ]
    with pytest.raises(ValueError, match=r"games\[1\]"):
        montano.explore("", ["f5", "f5f5"])
