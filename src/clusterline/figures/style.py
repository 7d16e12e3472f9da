"""The look that all figures share."""

import io
import warnings

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Okabe and Ito's colours, then four of Paul Tol's. Shapes vary too, so colour never stands alone.
COLOURS = [
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#332288",
    "#BBB022",
    "#882255",
    "#44AA99",
    "#663300",
]
MARKERS = "os^Dv"
GREY, INK = "#B0B0B0", "#222222"
WIDTH, HEIGHT = 5.2, 4.0

matplotlib.rcParams.update(
    {
        "text.parse_math": False,  # $x$ in a column name is text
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
        "legend.frameon": False,
        "legend.fontsize": 8,
    }
)


def new_figure(width: float = 5.2, height: float = 4.4) -> Figure:
    return Figure((width, height), layout="constrained")


def new_axes(title: str = "", right: float = 0.2, below: float = 0.0) -> tuple[Figure, Axes]:
    """A figure with fixed margins, in inches: fitting them to the text would draw everything twice."""
    figure = Figure((WIDTH, HEIGHT))
    left, bottom, top = 0.8, 0.5 + below, 0.35
    axes = figure.add_axes((left / WIDTH, bottom / HEIGHT, 1 - (left + right) / WIDTH, 1 - (bottom + top) / HEIGHT))
    axes.set_title(short(title, 56))
    return figure, axes


def short(text: object, most: int = 40) -> str:
    """A user's text on one line, cut to fit, without the control characters that SVG forbids."""
    line = "".join(letter if letter.isprintable() else " " for letter in str(text))
    return line if len(line) <= most else line[: most - 1] + "…"


def to_svg(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure.savefig(buffer, format="svg", dpi=150, metadata={"Date": None, "Creator": None})
    return buffer.getvalue()
