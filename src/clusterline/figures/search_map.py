"""What a DBSCAN search saw, as a map over eps and MinPts."""

from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from clusterline.figures.style import new_figure


def search_map(seen: dict[str, np.ndarray], details: dict[str, Any]) -> Figure:
    """Allowed settings in colour, by entropy or else by number of clusters; the others in grey."""
    sizes, ladder = np.unique(seen["min_points"]), np.unique(seen["eps"])
    grids = {key: cells.reshape(len(sizes), len(ladder)) for key, cells in seen.items()}
    allowed, by_entropy = grids["allowed"] > 0, details["objective"] != "persistence"
    values = grids["entropy" if by_entropy else "clusters"]
    inside = values[allowed & np.isfinite(values)]
    scale = Normalize(*((inside.min(), max(inside.max(), inside.min() + 0.01)) if len(inside) else (0, 1)))
    colours = colormaps["viridis"](scale(values))
    colours[~allowed] = (0.93, 0.93, 0.93, 1)
    colours[~allowed & (grids["outlier_share"] >= details["max_outliers"])] = (0.8, 0.8, 0.8, 1)

    figure = new_figure(5.2, 3.8)
    axes = figure.subplots()
    across = np.exp(_edges(np.log(ladder), 0.05))
    axes.pcolormesh(across, _edges(sizes, 0.5), colours, rasterized=True)
    eps, min_points = details["eps"], details["min_points"]
    (star,) = axes.plot(eps, min_points, "*", ms=15, mfc="white", mec="#D55E00", mew=1.5, clip_on=False)
    near = np.append(ladder[allowed.any(axis=0)], eps)
    low, high = (across[0], across[-1]) if details["on_grid"] else (near.min() / 1.6, near.max() * 1.3)
    low, high = max(low, min(across[0], eps)), min(high, max(across[-1], eps))
    axes.set(xscale="log", xlim=(low, high), xlabel="eps", ylabel="MinPts", title="The search")
    axes.xaxis.set_major_locator(
        LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,)) if high > 8 * low else MaxNLocator(6)
    )
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    bar = figure.colorbar(
        ScalarMappable(scale, "viridis"), ax=axes, label="entropy (bits)" if by_entropy else "clusters"
    )
    bar.locator = MaxNLocator(6, integer=not by_entropy)
    greys = [axes.plot([], [], "s", ms=8, color=grey)[0] for grey in ("0.8", "0.93")]
    labels = ["winner", "too many outliers", "too few or many clusters"]
    figure.legend([star, *greys], labels, loc="outside lower center", ncols=3, handletextpad=0.2, columnspacing=0.8)
    return figure


def _edges(centres: np.ndarray, rim: float) -> np.ndarray:
    return np.concatenate([[centres[0] - rim], (centres[1:] + centres[:-1]) / 2, [centres[-1] + rim]])
