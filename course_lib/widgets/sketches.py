"""The figures beside the worksheets: points on squared paper, and a matrix of distances."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from course_kit.worksheet import Figure

from .frame import Frame, tick_label
from .scatter import color, draw_clusters, draw_legend
from .scene import Scene, number
from .svg import svg

WIDTH, TEXT = 340, 14  # Pixels.
AROUND = np.exp(1j * np.radians(np.arange(0, 360, 45) - 135)).view(float).reshape(-1, 2)


class Sketch:
    """Points on squared paper. Add what is to be lit up, in the data's units, then take `figure`.

    `room` holds anything else that must fit, such as centres.
    """

    def __init__(self, X: ArrayLike, labels: ArrayLike | None = None, room: ArrayLike = ()) -> None:
        self.X, self.labels = np.asarray(X), None if labels is None else np.asarray(labels)
        everything = np.vstack([self.X, np.reshape(room, (-1, 2))])
        low, high = np.floor(everything.min(axis=0)) - 1, np.ceil(everything.max(axis=0)) + 1
        scale = min(44, (WIDTH - 42) / (high - low).max())
        (width, height), top = scale * (high - low), 10 if labels is None else 28
        left = (WIDTH + 22 - width) / 2
        box = left, top, left + width, top + height
        self.frame = Frame(box, (low[0], high[0]), (low[1], high[1]))
        self.scene = Scene(round(top + height + 24), WIDTH)
        self.taken = self.frame.pixels(everything)  # What words must keep clear of.
        self.words: list[tuple[np.ndarray, str]] = []  # Each with the places where it may go.
        self.over = Scene(0)
        self._rule(step=int(np.ceil(22 / scale)))

    def _rule(self, step: int) -> None:
        frame, scene = self.frame, self.scene
        xs, ys = (np.arange(low, high + 1) for low, high in (frame.xlim, frame.ylim))
        scene.lines([*map(frame.upright, xs), *map(frame.level, ys)], "muted", opacity=0.2)
        for x in xs[xs % step == 0]:
            scene.text(frame.upright(x)[0], frame.box[3] + 13, tick_label(x), color="muted")
        for y in ys[ys % step == 0]:
            scene.text(frame.box[0] - 6, frame.level(y)[1], tick_label(y), "right", color="muted")

    def segments(
        self,
        start: ArrayLike,
        ends: ArrayLike,
        stroke: str = "ink",
        *,
        dashed: bool = False,
        lengths: bool = False,
    ) -> None:
        """From a point to one or several others and, if asked, how long each is."""
        ends = np.reshape(ends, (-1, 2))
        rows = self.frame.pixels(np.hstack(np.broadcast_arrays(np.asarray(start), ends)))
        self.scene.lines(rows, stroke, width=2.2, dashed=dashed)
        for row, end in zip(rows, ends, strict=True) if lengths else ():
            along, (dx, dy) = np.linspace(row[:2], row[2:], 9)[[4, 5, 3, 6, 2]], row[2:] - row[:2]
            aside = np.array([22 * dy, -14 * dx]) / np.hypot(dx, dy)
            beside = (along[:, None] + np.array([aside, -aside])).reshape(-1, 2)
            places = np.vstack([along, beside]) if np.hypot(dx, dy) > 100 else beside
            self.words.append((places, number(np.hypot(*(end - start)), 2)))

    def ring(self, points: ArrayLike) -> None:
        self.over.points(self.frame.pixels(points), size=25, stroke="ink", width=1.8)

    def mark(self, point: ArrayLike, name: str = "", marker: str = "X", fill: str = "ink") -> None:
        """A point that is not part of the data, such as a centre."""
        pixel = self.frame.pixels(point)
        self.over.points(pixel, marker, 14, fill=fill, stroke="paper", width=0.6)
        if name:
            self.words.insert(0, (pixel + 24 * AROUND, name))

    def figure(self, caption: str = "", names: Sequence[object] = ()) -> Figure:
        """Few points are numbered from 0, unless they have `names`."""
        scene, pixels = self.scene, self.frame.pixels(self.X)
        few = len(pixels) <= 30
        if self.labels is None:
            scene.points(pixels, size=13 if few else 3, fill=color(0))
        else:
            draw_clusters(scene, pixels, self.labels, 13 if few else 4)
            legend = Scene(0)
            draw_legend(legend, self.frame.box, np.unique(self.labels).tolist())
            scene.marks += [mark | {"size": TEXT} for mark in legend.marks]
        scene.marks += self.over.marks
        for i, name in enumerate(names or range(len(pixels) * few)):  # First, so they never move.
            group = pixels if self.labels is None else pixels[self.labels == self.labels[i]]
            outwards = AROUND[np.argsort(AROUND @ (group.mean(axis=0) - pixels[i]))]
            self._write(pixels[i] + 21 * outwards, str(name), bold=False)
        for places, text in self.words:
            self._write(places, text, bold=True)
        return Figure(svg(scene), caption)

    def _write(self, places: np.ndarray, text: str, *, bold: bool) -> None:
        squeeze = (1 / max(1, len(text) / 2), 1)  # Words are wider than they are tall.
        clearance = cdist(places * squeeze, self.taken * squeeze).min(axis=1)
        x, y = places[clearance.clip(max=20).round().argmax()]
        self.scene.text(x, y, text, bold=bold)
        self.taken = np.vstack([self.taken, (x, y)])


def matrix_figure(
    values: ArrayLike,
    lit: ArrayLike | None = None,
    caption: str = "",
    decimals: int = 0,
    *,
    names: Sequence[object] = (),
    shaded: bool = False,
) -> Figure:
    """A square matrix with its rows and columns numbered, unless they have `names`.

    `lit` is True for the cells to light. If `shaded`, a smaller value has a deeper shade.
    """
    values = np.asarray(values)
    side = min(46, (WIDTH - 4) / (len(values) + 0.7))
    edges = 2 + side * (np.arange(len(values) + 1) + 0.7)
    scene = Scene(round(edges[-1] + 2), round(edges[-1] + 2))
    mask = np.broadcast_to(False if lit is None else lit, values.shape)
    left, top = np.meshgrid(edges[:-1], edges[:-1])
    cells = np.dstack([left, top, left + side, top + side])
    for value in np.unique(values) if shaded else ():
        depth = 0.6 * (1 - value / values.max())
        scene.boxes(cells[(values == value) & ~mask], fill=color(0), opacity=round(depth, 2))
    scene.boxes(cells[mask], fill=color(1), opacity=0.35)
    across = [(edges[0], edge, edges[-1], edge) for edge in edges]
    scene.lines([*across, *(np.array(across)[:, [1, 0, 3, 2]])], "muted", opacity=0.4)
    middles = edges[:-1] + side / 2
    for name, middle in zip(names or range(len(values)), middles, strict=True):
        scene.text(middle, edges[0] / 2, str(name), bold=True)
        scene.text(edges[0] / 2, middle, str(name), bold=True)
    for (i, j), value in np.ndenumerate(values):
        shade = "muted" if mask.any() and not (shaded or mask[i, j]) else "ink"
        scene.text(middles[j], middles[i], number(value, decimals), color=shade)
    return Figure(svg(scene), caption)
