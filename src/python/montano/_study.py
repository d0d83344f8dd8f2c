"""What the book and the study tools answer, as plain values."""

from __future__ import annotations

from dataclasses import dataclass

from ._native import MoveReview


@dataclass(frozen=True)
class BookMove:
    """A move that the book knows, with its score in discs for the side to move."""

    move: str
    score: float
    line: list[str]
    games: int
    leaves_book: bool
    source: str


@dataclass(frozen=True)
class Trap:
    """A move that costs little, and after which most tournament players go wrong."""

    move: str
    cost: float
    probability: float
    usual_reply: str
    reply_loss: float
    best_reply: str


@dataclass(frozen=True)
class PeoplesView:
    """A reviewed move, beside what tournament players would do in its place."""

    review: MoveReview
    probability: float
    verdict: str | None
    traps: list[Trap]


@dataclass(frozen=True)
class GameReview:
    """A game's moves and what mattered. The first `given` moves are nobody's mistakes."""

    moves: list[MoveReview]
    given: int
    worst_moves: list[MoveReview]
    deciding_move: MoveReview | None
    people: list[PeoplesView]


@dataclass(frozen=True)
class DiscsLost:
    """The discs that were lost in a count of moves or of games."""

    count: int
    discs: float
    mean: float


@dataclass(frozen=True)
class Habit:
    """A position in which a player made a mistake more than once, and the discs lost in all."""

    board: str
    move: str
    count: int
    loss: float
    best: str
    games: list[int]


@dataclass(frozen=True)
class DecisionLosses:
    """The discs lost in one kind of decision, and those that the player's peers would lose."""

    kind: str
    mistakes: int
    loss: float
    peers_loss: float | None


@dataclass(frozen=True)
class PlayerRecord:
    """One player's losses: by phase, by opening, by position and by kind of decision."""

    names: list[str]
    games: int
    phases: list[DiscsLost]
    openings: dict[str | None, DiscsLost]
    recurring: list[Habit]
    decisions: list[DecisionLosses]
    peers: str | None


@dataclass(frozen=True)
class MoveTally:
    """The games in which one move was played. Results are for the side that made it."""

    move: str
    games: int
    wins: int
    draws: int
    losses: int
    mean_disc_lead: float | None
