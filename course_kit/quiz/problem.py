"""How a lesson lays out its practice problem on paper."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from ..tutor.model import PracticeTopic


@dataclass(frozen=True)
class Blank:
    """A box to fill in, with what the key shows in it. A float is shown to three decimals."""

    answer: object

    def __str__(self) -> str:
        if isinstance(self.answer, float):
            return f"{round(self.answer, 3) + 0:g}".replace("-", "−")
        return str(self.answer)


@dataclass(frozen=True)
class Grid:
    """Text is a heading, a `Blank` is a box, and anything else is given."""

    rows: Sequence[Sequence[object]]


class Shape(IntEnum):
    """Shapes that a black-and-white copy keeps apart. Labels 0 to 2 are the first three."""

    DOT = 0
    SQUARE = 1
    TRIANGLE = 2
    RINGED = 3
    CROSS = 4


@dataclass(frozen=True)
class Scatter:
    """Named points on squared paper."""

    points: np.ndarray
    marks: Sequence[int] | np.ndarray
    names: Sequence[object]

    @property
    def square(self) -> tuple[int, int, int]:
        """The lower left corner and the side of a square that holds the points with room."""
        low, high = np.floor(self.points.min(axis=0)), np.ceil(self.points.max(axis=0))
        side = int((high - low).max()) + 2
        left, bottom = np.ceil((low + high - side) / 2).astype(int).tolist()
        return left, bottom, side


@dataclass(frozen=True, kw_only=True)
class QuizProblem:
    """The numbers and the worked solution are those of `practice`. Texts are translated later."""

    practice: PracticeTopic
    title: str
    question: str  # In Markdown.
    layout: Callable[..., Sequence[Grid | Scatter]]  # From the data, left to right.
