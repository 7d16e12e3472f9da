"""Rows as points, coloured by cluster or by class."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from clusterline.figures.colours import COLOURS, colour_of
from clusterline.figures.style import label_axes, new_axes
from clusterline.figures.text import short
from clusterline.table.table import Column

MARKERS = "os^Dv"
IN_LEGEND, LEGEND_LINE = 12, 0.19  # entries; inches
NEIGHBOURS = 5


def cluster_scatter(
    columns: list[Column], points: np.ndarray, labels: np.ndarray, marks: dict[int, np.ndarray], title: str
) -> Figure:
    """`marks` places each cluster's number, which serves as its legend."""
    figure, axes = new_axes(title)
    _draw_points(axes, columns, points, labels)
    for number, (x, y) in _apart(marks, points).items():
        badge = {"boxstyle": "circle,pad=0.22", "fc": "white", "ec": colour_of(number), "lw": 1.8, "alpha": 0.92}
        axes.text(x, y, str(number), ha="center", va="center", size=8, weight="bold", bbox=badge)
    return figure


def class_scatter(
    columns: list[Column], points: np.ndarray, classes: np.ndarray, names: list[str], title: str
) -> Figure:
    """Class 0 is drawn grey, and `names` starts with its name."""
    named = {group: short(names[group], 16) for group in np.unique(classes).tolist() if group <= IN_LEGEND}
    across = int(np.clip(64 // (6 + max(map(len, named.values()), default=0)), 3, 8))
    figure, axes = new_axes(title, below=0.08 + LEGEND_LINE * math.ceil(len(named) / across))
    lines = _draw_points(axes, columns, points, classes)
    legend = figure.legend(
        [lines[group] for group in named],
        list(named.values()),
        loc="lower center",
        ncols=across,
        borderaxespad=0,
        handletextpad=0,
        columnspacing=0.8,
    )
    for handle in legend.get_lines():
        handle.set_markersize(6)
    return figure


def middle_of(own: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """A spot among a cluster's points, near their mean. The mean of a ring is outside it, and one point is one row."""

    def nearest(spot: np.ndarray, count: int) -> np.ndarray:
        return own[np.argsort((((own - spot) / spread) ** 2).sum(axis=1), kind="stable")[:count]].mean(axis=0)

    return nearest(nearest(own.mean(axis=0), 1), max(NEIGHBOURS, len(own) // 10))


def extent(points: np.ndarray) -> np.ndarray:
    """The points' range on each axis; 1 where they have none."""
    ranges = np.ptp(points, axis=0)
    return np.where(ranges > 0, ranges, 1.0)


def _draw_points(axes: Axes, columns: list[Column], points: np.ndarray, groups: np.ndarray) -> dict[int, Line2D]:
    size = float(np.clip(140 / len(points) ** 0.55, 1.8, 6))
    # Colours and shapes repeat after this many groups, so those groups can be drawn together.
    styles = np.where(groups > 0, (groups - 1) % (len(COLOURS) * len(MARKERS)) + 1, 0)
    lines = {}
    for style in np.unique(styles).tolist():
        marker, scale = (MARKERS[(style - 1) % len(MARKERS)], 1.0) if style else ("X", 1.4)
        (lines[style],) = axes.plot(
            *points[styles == style].T, marker, color=colour_of(style), ms=size * scale, mew=0, alpha=0.85
        )
        lines[style].set_rasterized(True)  # pixels are small, and hold no row's exact values
    for axis, column in zip((axes.xaxis, axes.yaxis), columns, strict=True):
        if column.levels is not None:
            codes = range(0, len(column.levels), 1 + len(column.levels) // 7)
            axis.set_ticks(list(codes), [short(column.show(code), 9) for code in codes])
        elif column.order is not None:
            codes = range(0, len(column.order), 1 + len(column.order) // 7)
            axis.set_ticks([code + 1 for code in codes], [short(column.order[code], 9) for code in codes])
    label_axes(axes, columns[0].name, columns[1].name)
    return lines


def _apart(marks: dict[int, np.ndarray], points: np.ndarray) -> dict[int, np.ndarray]:
    """Nudge a mark sideways if it would hide an earlier one."""
    size = extent(points) * (0.055, 0.07)
    placed: dict[int, np.ndarray] = {}
    for number, mark in marks.items():
        for step in range(2 * len(marks)):
            spot = mark + np.array([step * size[0] / 2, 0])
            if not any((np.abs(other - spot) < size).all() for other in placed.values()):
                break
        placed[number] = spot
    return placed
