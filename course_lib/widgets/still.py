"""A scene as a still picture, for places where widgets do not run."""

import io
import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from .scene import Scene

THEME = {"ink": "#1a1a1a", "muted": "#636363", "paper": "#ffffff"}
DPI = 72  # so that a typographic point is a pixel


def png(scene: Scene) -> bytes:
    notes = textwrap.wrap(" ".join(scene.notes), 105)
    top, bottom = -36, scene.height + 20 * len(notes) + 4
    figure = Figure(figsize=(scene.width / DPI, (bottom - top) / DPI), dpi=DPI)
    ax = figure.add_axes((0, 0, 1, 1))
    for image in scene.images:
        left, upper, right, lower = image["box"]
        greys = np.frombuffer(image["greys"], np.uint8).reshape(image["n"], -1)
        ax.imshow(greys, "gray", vmin=0, vmax=255, extent=(left, right, lower, upper))
    words = Scene(0)
    words.text(2, -16, scene.headline, "left", size=17, bold=True)
    for i, line in enumerate(notes):
        words.text(2, scene.height + 10 + 20 * i, line, "left")
    for order, mark in enumerate(scene.marks + words.marks, start=1):
        (write if mark["kind"] == "text" else draw)(ax, mark, order)
    ax.set(xlim=(0, scene.width), ylim=(bottom, top), aspect="auto")
    ax.set_axis_off()
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=DPI, facecolor="white", metadata={"Software": None})
    return file.getvalue()


def draw(ax: Axes, mark: dict[str, Any], order: int) -> None:
    rows = np.array(mark["rows"])
    if mark["kind"] == "points":
        polygons = rows[:, None] + mark["corners"]
    elif mark["kind"] == "lines":
        polygons = rows.reshape(-1, 2, 2)
    else:
        polygons = rows[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2)
    shapes = PolyCollection(
        list(polygons),
        closed=mark["kind"] != "lines",
        facecolors=THEME.get(mark["fill"], mark["fill"]),
        edgecolors=THEME.get(mark["stroke"], mark["stroke"]),
        linewidths=mark["width"],
        linestyles="--" if mark["dashed"] else "-",
        alpha=mark["opacity"],
        zorder=order,
    )
    ax.add_collection(shapes, autolim=False)


def write(ax: Axes, mark: dict[str, Any], order: int) -> None:
    ax.text(
        mark["x"],
        mark["y"],
        mark["text"],
        size=mark["size"],
        color=THEME.get(mark["color"], mark["color"]),
        weight="bold" if mark["bold"] else "normal",
        rotation=mark["angle"],
        ha=mark["anchor"],
        va="center",
        parse_math=False,
        zorder=order,
    )
