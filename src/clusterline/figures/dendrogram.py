"""The top of a hierarchical clustering's tree."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from clusterline.clustering.model import Model
from clusterline.figures.colours import INK, colour_of
from clusterline.figures.style import label_axes, new_axes


def draw(model: Model) -> tuple[str, Figure] | None:
    """None for a tree of one row. The table has a line per branch, parents first; branch b is on line b - 1."""
    tree = model.tables.get("tree")
    if tree is None or len(tree["branch"]) < 2:
        return None
    parents, heights, clusters = tree["parent"] - 1, tree["height"], tree["cluster"]
    across, tips = _places(parents)
    figure, axes = new_axes("The tree")
    lines = [[(across[b], heights[b]), (across[b], heights[p]), (across[p], heights[p])] for b, p in enumerate(parents)]
    colours = [colour_of(cluster) if cluster else INK for cluster in clusters]
    axes.add_collection(LineCollection(lines[1:], colors=colours[1:], linewidths=1.4))
    caption = f"The top {len(tips):,} branches. The higher two join, the more they differ."
    if (clusters == 0).any():
        cut = (heights[clusters == 0].min() + heights[clusters > 0].max()) / 2
        axes.axhline(cut, color="#888888", linestyle="--", linewidth=1)
        caption += f" The dashed line cuts the tree into {len(model.centres):,} clusters."
    numbers = np.unique(clusters[tips])[:30]
    axes.set_xticks([across[tips][clusters[tips] == number].mean() for number in numbers], map(str, numbers))
    axes.tick_params(axis="x", length=0)
    axes.set(xlim=(-1, len(tips)), ylim=(0, 1.04 * heights.max() or 1))
    label_axes(axes, "cluster", "height")
    return caption, figure


def _places(parents: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """Each branch's place across the page, and the tips from left to right."""
    children: dict[int, list[int]] = {}
    for branch, parent in enumerate(parents[1:], 1):
        children.setdefault(parent, []).append(branch)
    tips, waiting = [], [0]
    while waiting:
        branch = waiting.pop()
        if branch in children:
            waiting += children[branch]
        else:
            tips.append(branch)
    across = np.zeros(len(parents))
    across[tips] = np.arange(len(tips))
    for branch in sorted(children, reverse=True):
        across[branch] = across[children[branch]].mean()
    return across, tips
