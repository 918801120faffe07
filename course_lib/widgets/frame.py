"""A pair of axes in a scene: it converts between the data's units and pixels."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from .scene import Box, Scene

Range = tuple[float, float]


@dataclass(frozen=True)
class Frame:
    box: Box
    xlim: Range = (0, 1)
    ylim: Range = (0, 1)

    @classmethod
    def around(cls, X: np.ndarray, box: Box, margin: float = 0.06) -> "Frame":
        """A square frame that holds all of X, with the same scale on both axes."""
        x, y = (X.min(axis=0) + X.max(axis=0)) / 2
        half = (np.ptp(X, axis=0).max() or 1) * (0.5 + margin)
        return cls(box, (x - half, x + half), (y - half, y + half))

    def pixels(self, rows: ArrayLike) -> np.ndarray:
        """Pixels for (x, y) pairs. A row may hold two pairs, as segments and boxes do."""
        corner, origin, scale = self._transform()
        return ((np.reshape(rows, (-1, 2)) - origin) * scale + corner).reshape(np.shape(rows))

    def data(self, pixel: ArrayLike) -> np.ndarray:
        corner, origin, scale = self._transform()
        return (np.asarray(pixel) - corner) / scale + origin

    def _transform(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        left, top, right, bottom = self.box
        (x0, x1), (y0, y1) = self.xlim, self.ylim
        scale = (right - left) / (x1 - x0), (top - bottom) / (y1 - y0)
        return np.array([left, bottom]), np.array([x0, y0]), np.array(scale)

    def level(self, y: float) -> np.ndarray:
        """The segment across the frame at height y."""
        return self.pixels((self.xlim[0], y, self.xlim[1], y))

    def upright(self, x: float) -> np.ndarray:
        """The segment up the frame at x."""
        return self.pixels((x, self.ylim[0], x, self.ylim[1]))

    def contains(self, pixel: np.ndarray) -> bool:
        left, top, right, bottom = self.box
        return bool(left <= pixel[0] <= right and top <= pixel[1] <= bottom)

    def draw(self, scene: Scene, title: str = "", x: str = "", y: str = "") -> None:
        """The border and the title. An axis that is given a name gets ticks too."""
        left, top, right, bottom = self.box
        scene.boxes(self.box, stroke="muted", opacity=0.6)
        if title:
            scene.text((left + right) / 2, top - 13, title, bold=True)
        if x:
            scene.text((left + right) / 2, bottom + 29, x, size=13, color="muted")
            across = self.pixels([(tick, 0) for tick in ticks(self.xlim)])[:, 0]
            scene.lines([(at, bottom, at, bottom + 4) for at in across], "muted")
            for tick, at in zip(ticks(self.xlim), across, strict=True):
                scene.text(at, bottom + 13, tick_label(tick), size=12, color="muted")
        if y:
            room = 17 + 7 * max(len(tick_label(tick)) for tick in ticks(self.ylim))
            scene.text(left - room, (top + bottom) / 2, y, size=13, color="muted", angle=90)
            up = self.pixels([(0, tick) for tick in ticks(self.ylim)])[:, 1]
            scene.lines([(left - 4, at, left, at) for at in up], "muted")
            for tick, at in zip(ticks(self.ylim), up, strict=True):
                scene.text(left - 7, at, tick_label(tick), "right", size=12, color="muted")


@lru_cache
def ticks(limits: Range) -> list[float]:
    low, high = sorted(limits)
    values = np.round(MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(low, high), 10)
    return [value for value in values if low <= value <= high]


def tick_label(value: float) -> str:
    return f"{value:zg}".replace("-", "−")
