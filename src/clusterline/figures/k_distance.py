"""The eps at which each row becomes a core point."""

from matplotlib.figure import Figure

from clusterline.clustering.model import Model
from clusterline.figures.colours import COLOURS, GREY
from clusterline.figures.style import label_axes, new_axes


def draw(model: Model) -> tuple[str, Figure] | None:
    curve, eps = model.tables.get("k_distance"), model.details.eps
    if curve is None or eps is None:
        return None
    figure, axes = new_axes(f"k-distance at MinPts {model.details.min_points}")
    axes.plot(100 * curve["share"], curve["distance"], color=COLOURS[0])
    axes.axhline(eps, color=GREY, ls="--")
    axes.annotate(f"eps = {eps:.10g}", (1, eps), (0, 3), textcoords="offset points")
    axes.set_ylim(0, 1.1 * max(eps, min(curve["distance"][-1], 4 * eps)))
    label_axes(axes, "rows, densest first (%)", "eps that makes the row a core")
    return "Rows under the dashed line are core points.", figure
