"""Scores over a sweep of k."""

import math

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from clusterline.evaluation.scores import Clustering
from clusterline.figures.colours import COLOURS
from clusterline.figures.style import WIDTH

PANEL_HEIGHT = 1.85  # inches
CHANCE = "shuffled"
LOOKS = [(COLOURS[0], "o"), (COLOURS[2], "s"), (COLOURS[5], "^")]

Lines = dict[str, list[float | None]]


def sweep_figure(clusterings: list[Clustering], pick: Clustering) -> Figure:
    panels, ks = _panels(clusterings), [one.k or one.count for one in clusterings]
    rows = math.ceil(len(panels) / 2)
    height = rows * PANEL_HEIGHT
    figure = Figure((WIDTH, height))
    grid = figure.add_gridspec(
        rows, 2, left=0.11, right=0.98, top=1 - 0.3 / height, bottom=0.3 / height, wspace=0.3, hspace=0.5
    )
    for place, (title, lines) in enumerate(panels.items()):
        axes = figure.add_subplot(grid[place])
        axes.axvline(pick.k or pick.count, color=COLOURS[1], lw=6, alpha=0.3)
        for (label, values), (colour, marker) in zip(lines.items(), LOOKS, strict=False):
            colour, style = ("#777777", "--") if label == CHANCE else (colour, f"{marker}-")
            axes.plot(ks, np.array(values, float), style, color=colour, label=label, ms=3.5)
        axes.set_title(title, size=9)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.ticklabel_format(axis="y", scilimits=(-3, 5))
        axes.yaxis.get_offset_text().set(ha="right", size=7)  # a multiplier stays clear of the title
        axes.tick_params(labelsize=8)
        if len(lines) > 1:
            axes.legend(handlelength=1.4, labelspacing=0.15, borderaxespad=0.1, fontsize=7)
    return figure


def _panels(clusterings: list[Clustering]) -> dict[str, Lines]:
    """The scores that this sweep has, by the title of their panel."""
    matches = [one.match for one in clusterings]
    sampled = " (sampled)" if any(one.silhouette_rows for one in clusterings) else ""
    bics = [one.details.bic for one in clusterings]
    fit: dict[str, Lines] = {"BIC": {"": bics}} if any(bics) else {"Cost": {"": [one.cost for one in clusterings]}}
    panels = fit | {f"Silhouette{sampled}": {"": [one.silhouette for one in clusterings]}}
    if any(matches):
        panels["Entropy (bits)"] = {
            "true classes": [match.entropy if match else None for match in matches],
            CHANCE: [match.shuffled_entropy if match else None for match in matches],
        }
        panels["Match with classes"] = {
            "purity": [match.purity if match else None for match in matches],
            "ARI": [match.ari if match else None for match in matches],
            "AMI": [match.ami if match else None for match in matches],
        }
    return panels
