"""A value of eps that is easy to type and safe from rounding."""

import math

import numpy as np


def shortest_decimal(low: float, high: float, avoid: np.ndarray, tolerance: float) -> float:
    """The number with the fewest digits strictly between low and high, clear of the sorted `avoid`.

    Among equally short ones, the nearest to the middle. `high` may be infinite.
    """
    high = high if math.isfinite(high) else max(2 * low, 2.0 * (low == 0))
    middle, top = (low + high) / 2, math.floor(math.log10(high))
    for exponent in range(top, top - 16, -1):
        nearest = round(middle / 10.0**exponent)
        for step in sorted(range(nearest - 20, nearest + 21), key=lambda n: abs(n * 10.0**exponent - middle)):
            value = float(f"{step}e{exponent}")
            below, above = value * (1 - tolerance / 4), value * (1 + tolerance / 4)
            if low < below and above < high and np.searchsorted(avoid, below) == np.searchsorted(avoid, above, "right"):
                return value
    return middle
