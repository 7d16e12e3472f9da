"""Rows as points, coloured by cluster or by class."""

import numpy as np
from matplotlib.figure import Figure

from clusterline.figures.projection import View
from clusterline.figures.style import COLOURS, GREY, INK, MARKERS, new_figure, short

IN_LEGEND, DRAWN_APART = 12, 55


def scatter(
    view: View,
    points: np.ndarray,
    groups: np.ndarray,
    names: list[str],
    title: str,
    centres: np.ndarray | None = None,
) -> Figure:
    """Group 0 is drawn grey. `names` starts with its name; `centres` starts with group 1."""
    figure = new_figure()
    axes = figure.subplots()
    size = float(np.clip(150 / len(points) ** 0.55, 1.8, 6))
    # Colours and shapes repeat after this many groups, so those groups can be drawn together.
    styles = np.where(groups > 0, (groups - 1) % DRAWN_APART + 1, 0)
    handles, labels = [], []
    for style in np.unique(styles):
        colour, marker = (
            (COLOURS[(style - 1) % len(COLOURS)], MARKERS[(style - 1) % len(MARKERS)]) if style else (GREY, "X")
        )
        (line,) = axes.plot(
            *points[styles == style].T,
            marker,
            color=colour,
            ms=size * (1 if style else 1.4),
            mew=0,
            alpha=0.85,
            rasterized=True,
        )
        if style <= IN_LEGEND:
            handles.append(line)
            labels.append(short(names[style], 16))
    for number, (x, y) in enumerate([] if centres is None else _apart(centres[: 2 * IN_LEGEND], points), 1):
        badge = {
            "boxstyle": "circle,pad=0.2",
            "fc": "white",
            "ec": COLOURS[(number - 1) % len(COLOURS)],
            "lw": 1.6,
            "alpha": 0.9,
        }
        axes.text(
            x,
            y,
            str(number),
            ha="center",
            va="center",
            size=8,
            weight="bold",
            color=INK,
            bbox=badge,
            in_layout=False,
        )
    for axis, column in zip((axes.xaxis, axes.yaxis), view.axes, strict=True):
        axis.set_label_text(short(column.name, 50))
        if column.levels is not None:
            ticks = range(0, len(column.levels), 1 + len(column.levels) // 7)
            axis.set_ticks(list(ticks), [short(column.show(tick), 10) for tick in ticks])
    axes.set_title(short(title, 56))
    across = int(np.clip(70 // (6 + np.mean([len(label) for label in labels])), 3, 7))
    figure.legend(
        handles,
        labels,
        loc="outside lower center",
        ncols=across,
        markerscale=6 / size,
        handletextpad=0,
        columnspacing=0.8,
    )
    return figure


def _apart(centres: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Nudge a mark sideways if it would hide an earlier one."""
    marks, size = centres.copy(), 0.025 * np.maximum(np.ptp(points, axis=0), 1e-9)
    for i in range(len(marks)):
        while (np.abs(marks[:i] - marks[i]) < size).all(axis=1).any() and marks[i, 0] + size[0] / 2 > marks[i, 0]:
            marks[i, 0] += size[0] / 2
    return marks
