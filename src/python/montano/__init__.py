"""An Othello (Reversi) engine. A Game holds the moves, and an Engine chooses and scores them."""

from ._native import Engine, Game, Hint, MoveReview, __version__, _main, explore, levels, read_games
from ._study import BookMove, DiscsLost, GameReview, MoveTally, PeoplesView, PlayerRecord, Trap

__all__ = [
    "BookMove",
    "DiscsLost",
    "Engine",
    "Game",
    "GameReview",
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
