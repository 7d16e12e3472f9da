"""Scores over a sweep of k, and the k-distance plot."""

from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from clusterline.figures.style import COLOURS, GREY, INK, new_figure


def sweep_figure(clusterings: list[dict[str, Any]], pick: str) -> Figure:
    """Each score against k, beside what chance gives."""

    def series(key: str) -> list[float]:
        values = [({**(one["structure"] or {}), **one}).get(key) for one in clusterings]
        return [np.nan if value is None else value for value in values]

    sampled = " (sampled)" if any(one["silhouette_rows"] for one in clusterings) else ""
    panels: dict[str, dict[str, str]] = {
        "Cost": {"cost": ""},
        f"Silhouette{sampled}": {"silhouette": "this table", "reference_silhouette": "no structure"},
    }
    if "entropy" in clusterings[0]:
        panels["Entropy (bits)"] = {"entropy": "true classes", "shuffled_entropy": "shuffled"}
        panels["Match with classes"] = {"purity": "purity", "ari": "ARI", "ami": "AMI"}
    figure = new_figure(6, 0.3 + 1.05 * len(panels))
    chosen = next(one["k"] for one in clusterings if one["id"] == pick)
    for axes, (title, lines) in zip(figure.subplots(len(panels) // 2, 2).flat, panels.items(), strict=True):
        axes.axvline(chosen, color=COLOURS[1], lw=6, alpha=0.3)
        for i, (key, label) in enumerate(lines.items()):
            chance = key.startswith(("reference", "shuffled"))
            if not np.isnan(series(key)).all():
                look = (
                    {"color": "#777777", "ls": "--"} if chance else {"color": COLOURS[(0, 2, 5)[i]], "marker": "os^"[i]}
                )
                axes.plot(series("k"), series(key), label=label, ms=3.5, **look)
        axes.set(title=title, xlabel="k")
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True))
        if len(axes.lines) > 2:
            axes.legend(handlelength=1.5, labelspacing=0.2)
    return figure


def k_distance_figure(curve: dict[str, np.ndarray], eps: float, min_points: int) -> Figure:
    figure = new_figure(5.2, 3.8)
    axes = figure.subplots()
    axes.plot(100 * curve["share"], curve["distance"], color=COLOURS[0])
    axes.axhline(eps, color=GREY, ls="--")
    axes.annotate(f"eps = {eps:.10g}", (1, eps), (0, 3), textcoords="offset points", color=INK)
    axes.set(
        title=f"k-distance at MinPts {min_points}",
        xlabel="rows, densest first (%)",
        ylabel="eps that makes the row a core",
    )
    axes.set_ylim(0, 1.1 * max(eps, min(curve["distance"][-1], 4 * eps)))
    return figure
