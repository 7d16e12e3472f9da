"""Which amounts have so long a tail that a few rows would make a cluster of their own."""

import numpy as np

from clusterline.settings.dataset import Transform
from clusterline.table.ratings import LONGEST_SCALE
from clusterline.table.transforms import fit_knee, transformed

SKEWED, HEAVY_TAILS = 1.0, 10.0
# With more negative values than this it is no amount, and pulling in its tail would tear a gap at zero.
MOST_NEGATIVE = 0.05


def _moments(values: np.ndarray) -> tuple[float, float]:
    """Skewness and kurtosis."""
    scores = values - values.mean()
    scores /= np.abs(scores).max() or 1
    squares = scores * scores
    variance = squares.mean() or 1
    return float((squares * scores).mean() / variance**1.5), float((squares * squares).mean() / variance**2)


def guess_transform(known: np.ndarray, levels: np.ndarray) -> tuple[Transform, str] | None:
    """The transform that leaves the least skew, with the reason; None unless it clearly helps."""
    if len(levels) < 3 or (len(levels) <= LONGEST_SCALE and np.ptp(levels) <= 2 * LONGEST_SCALE):  # such as ratings
        return None
    skew, kurtosis = _moments(known)
    if levels[0] < 0 and kurtosis > HEAVY_TAILS:
        after = _moments(transformed(known, "log", fit_knee(known)))[1]
        return ("log", f"long tails (kurtosis {kurtosis:.0f})") if after < kurtosis / 2 else None
    if (known < 0).mean() > MOST_NEGATIVE:
        return None
    if skew < max(SKEWED, 3 * np.sqrt(6 / len(known))):  # or than chance gives in so few rows
        return None
    knee = fit_knee(known)
    log, root = (abs(_moments(transformed(known, name, knee))[0]) for name in ("log", "sqrt"))
    if min(log, root) > 0.75 * skew:
        return None
    return "log" if log <= root else "sqrt", f"a long tail (skewness {skew:.1f})"
