"""Weighted sums along rows. They decide no tie, so they may be added up in the order that vectorises."""

import numpy as np

from clusterline.compiled import summing


@summing
def total(values: np.ndarray, count: int) -> float:
    result = 0.0
    for i in range(count):
        result += values[i]
    return result


@summing
def dot(a: np.ndarray, b: np.ndarray, count: int) -> float:
    result = 0.0
    for i in range(count):
        result += a[i] * b[i]
    return result


@summing
def moments(values: np.ndarray, weights: np.ndarray, count: int) -> tuple[float, float, float]:
    """The weight of the values that are not blank, their weighted sum, and their weighted sum of squares."""
    present, sums, squares = 0.0, 0.0, 0.0
    for i in range(count):
        value, weight = values[i], weights[i]
        known = value == value
        value, weight = value if known else 0.0, weight if known else 0.0
        present += weight
        sums += weight * value
        squares += weight * value * value
    return present, sums, squares


@summing
def four_dots(
    line: np.ndarray, a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray, count: int
) -> tuple[float, float, float, float]:
    p, q, r, s = 0.0, 0.0, 0.0, 0.0
    for i in range(count):
        p, q, r, s = p + line[i] * a[i], q + line[i] * b[i], r + line[i] * c[i], s + line[i] * d[i]
    return p, q, r, s
