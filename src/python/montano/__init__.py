"""An Othello (Reversi) engine. A Game holds the moves, and an Engine chooses and scores them."""

from ._native import Engine, Game, Hint, MoveReview, __version__, _main, explore, levels, read_games
from ._study import (
    BookMove,
    DecisionLosses,
    DiscsLost,
    GameReview,
    Habit,
    MoveTally,
    PeoplesView,
    PlayerRecord,
    Trap,
)

__all__ = [
    "BookMove",
    "DecisionLosses",
    "DiscsLost",
    "Engine",
    "Game",
    "GameReview",
    "Habit",
    "Hint",
    "MoveReview",
    "MoveTally",
    "PeoplesView",
    "PlayerRecord",
    "Trap",
    "__version__",
    "_main",
    "explore",
    "levels",
    "read_games",
]
