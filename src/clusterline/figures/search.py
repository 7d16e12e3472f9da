"""What a DBSCAN search saw, as a map over eps and MinPts."""

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator

from clusterline.clustering.model import Model
from clusterline.figures.style import label_axes, new_axes

TOO_MANY_OUTLIERS, WRONG_COUNT = (0.8, 0.8, 0.8, 1.0), (0.93, 0.93, 0.93, 1.0)


def draw(model: Model) -> tuple[str, Figure] | None:
    """Allowed settings in colour, by entropy or else by number of clusters; the others in grey."""
    seen, search, eps = model.tables.get("search"), model.details.search, model.details.eps
    if seen is None or search is None or eps is None:
        return None
    sizes, ladder = np.unique(seen["min_points"]), np.unique(seen["eps"])
    grids = {key: cells.reshape(len(sizes), len(ladder)) for key, cells in seen.items()}
    allowed, by_entropy = grids["allowed"] > 0, model.details.saw_classes
    values = grids["entropy" if by_entropy else "clusters"]
    inside = values[allowed & np.isfinite(values)]
    scale = Normalize(*((inside.min(), max(inside.max(), inside.min() + 0.01)) if len(inside) else (0, 1)))
    colours = colormaps["viridis"](scale(values))
    colours[~allowed] = WRONG_COUNT
    colours[~allowed & (grids["outlier_share"] >= search.max_outliers)] = TOO_MANY_OUTLIERS

    figure, axes = new_axes("The search", right=0.9)
    across = np.exp(_edges(np.log(ladder), 0.05))
    axes.pcolormesh(across, _edges(sizes, 0.5), colours, rasterized=True)
    axes.plot([eps], [model.details.min_points or 0], "*", ms=15, mfc="white", mec="#D55E00", mew=1.5, clip_on=False)
    near = np.append(ladder[allowed.any(axis=0)], eps)
    low, high = (across[0], across[-1]) if search.on_grid else (near.min() / 1.6, near.max() * 1.3)
    _set_ticks(axes, max(low, min(across[0], eps)), min(high, max(across[-1], eps)))
    label_axes(axes, "eps", "MinPts")
    bar = figure.colorbar(
        ScalarMappable(scale, "viridis"),
        cax=axes.inset_axes((1.04, 0, 0.04, 1)),
        ticks=MaxNLocator(4, integer=not by_entropy),
    )
    bar.set_label("entropy (bits)" if by_entropy else "clusters")
    caption = (
        "The star is the winner, and allowed settings are in colour. "
        "Dark grey has too many outliers; light grey, too few or too many clusters."
    )
    return caption if search.on_grid else f"{caption} The map samples eps; the search did not.", figure


def _set_ticks(axes: Axes, low: float, high: float) -> None:
    axes.set(xscale="log", xlim=(low, high))
    if high > 8 * low:
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,)))
    else:
        axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.xaxis.set_minor_locator(NullLocator())
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))


def _edges(centres: np.ndarray, rim: float) -> np.ndarray:
    return np.concatenate([[centres[0] - rim], (centres[1:] + centres[:-1]) / 2, [centres[-1] + rim]])
