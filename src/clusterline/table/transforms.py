"""Transforms that pull in a long tail. Each rises over all numbers, so zeros and negatives keep their order."""

import numpy as np


def fit_knee(known: np.ndarray) -> float:
    """The size below which `log` is a straight line. Over positive values alone, it is the plain logarithm."""
    sizes = np.abs(known[known != 0])
    if len(sizes) == 0:
        return 1.0
    if known.min() > 0:
        return float(sizes.min())
    # A knee near zero would tear a gap between zero and the rest, or between gains and losses.
    both_signs = known.min() < 0 < known.max()
    return float(np.quantile(sizes, 0.5 if both_signs else 0.1))


def transformed(values: np.ndarray, transform: str, knee: float) -> np.ndarray:
    size = np.abs(values)
    if transform == "sqrt":
        return np.sign(values) * np.sqrt(size)
    steps = np.minimum(size, knee) / knee + (np.log(np.maximum(size, knee)) - np.log(knee))
    return np.sign(values) * steps + (np.log(knee) - 1)


def untransformed(values: np.ndarray, transform: str, knee: float) -> np.ndarray:
    if transform == "sqrt":
        return values * np.abs(values)
    steps = values - (np.log(knee) - 1)
    size = np.where(np.abs(steps) < 1e-12, 0.0, np.abs(steps))  # without rounding dust at zero
    return np.sign(steps) * np.where(size <= 1, size * knee, np.exp(size - 1 + np.log(knee)))
