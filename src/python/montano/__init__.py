"""An Othello (Reversi) engine. A Game holds the moves, and an Engine chooses and scores them."""

from ._native import Engine, Game, Hint, MoveReview, __version__, _main, levels, read_games

__all__ = ["Engine", "Game", "Hint", "MoveReview", "__version__", "_main", "levels", "read_games"]
