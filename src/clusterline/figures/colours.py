"""One colour per cluster, the same in the figures and on the page."""

# Okabe and Ito's colours, then four of Paul Tol's. Numbers and shapes go with them, so colour never stands alone.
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
GREY, INK = "#B0B0B0", "#222222"


def colour_of(cluster: int) -> str:
    """Cluster 0, the outliers, is grey."""
    return COLOURS[(cluster - 1) % len(COLOURS)] if cluster else GREY
