"""The look that all figures share. Margins are fixed, because fitting them to the text draws everything twice."""

import io
import warnings

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from clusterline.figures.colours import INK
from clusterline.figures.text import abridged, short

# In inches.
WIDTH, HEIGHT = 4.8, 3.7
LEFT, TOP, BOTTOM, LETTER = 0.7, 0.35, 0.5, 0.075

matplotlib.rcParams.update(
    {
        "text.parse_math": False,  # $x$ in a column name is text
        "text.color": INK,
        "svg.fonttype": "none",  # the viewer's fonts draw the text, so every script shows
        "svg.hashsalt": "clusterline",
        "font.family": "sans-serif",
        "font.sans-serif": ["DejaVu Sans", "Verdana"],
        "font.size": 9,
        "axes.titlesize": 10,
        "axes.titley": 1.04,  # a fixed place saves measuring the ticks again for each title
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": "#888888",
        "axes.formatter.limits": (-9, 15),  # a multiplier such as 1e6 would lie under the title
        "axes.formatter.useoffset": False,
        "xtick.color": "#666666",
        "ytick.color": "#666666",
        "legend.frameon": False,
        "legend.fontsize": 8,
    }
)


def new_axes(title: str = "", right: float = 0.2, below: float = 0.0) -> tuple[Figure, Axes]:
    """`right` is the right margin, and `below` is added under the axes for a legend, both in inches."""
    height = HEIGHT + below
    figure = Figure((WIDTH, height))
    figure.subplots_adjust(LEFT / WIDTH, (BOTTOM + below) / height, 1 - right / WIDTH, 1 - TOP / height)
    axes = figure.add_subplot()
    axes.set_title(short(title, 48))
    axes.locator_params(nbins=6)
    return figure, axes


def label_axes(axes: Axes, across: str, up: str) -> None:
    """Name both axes once the data are drawn, and widen the left margin if the ticks there are long."""
    figure = axes.get_figure()
    assert isinstance(figure, Figure)
    ticks = axes.yaxis.get_major_formatter().format_ticks(list(axes.yaxis.get_majorticklocs()))
    figure.subplots_adjust(left=max(LEFT, 0.35 + LETTER * max(map(len, ticks), default=0)) / WIDTH)
    box = axes.get_position()
    axes.set(xlabel=abridged(across, 50), ylabel=abridged(up, 42))
    axes.xaxis.set_label_coords((box.x0 + box.x1) / 2, box.y0 - 0.3 / figure.get_figheight(), figure.transFigure)
    axes.yaxis.set_label_coords(0.17 / WIDTH, (box.y0 + box.y1) / 2, figure.transFigure)


def to_svg(figure: Figure) -> str:
    buffer = io.StringIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(buffer, format="svg", dpi=150, metadata={"Date": None, "Creator": None})
    return buffer.getvalue()
