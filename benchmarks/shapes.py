"""Seeded two- and three-dimensional shapes, for judging the search without labels."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.random import Generator

Parts = list[np.ndarray]


def _arc(rng: Generator, n: int, radius: float, start: float, stop: float, width: float) -> np.ndarray:
    angle = rng.uniform(start, stop, n)
    return radius * np.column_stack([np.cos(angle), np.sin(angle)]) + rng.normal(0, width, (n, 2))


def _sites(rng: Generator, count: int, apart: float, width: int = 2) -> np.ndarray:
    while True:
        sites = rng.uniform(0, apart * count ** (1 / width) * 1.5, (count, width))
        gaps = np.linalg.norm(sites[:, None] - sites, axis=2) + np.eye(count) * apart
        if gaps.min() >= apart:
            return sites


def moons(rng: Generator, n: int) -> Parts:
    width = rng.uniform(0.04, 0.08)
    return [_arc(rng, n // 2, 1, 0, np.pi, width), (1, 0.5) - _arc(rng, n // 2, 1, 0, np.pi, width)]


def rings(rng: Generator, n: int) -> Parts:
    return [_arc(rng, n * r // 6, r, 0, 2 * np.pi, 0.09) for r in (1, 2, 3)]


def blobs(rng: Generator, n: int) -> Parts:
    k = rng.integers(3, 9)
    return [site + rng.normal(0, 1, (n // k, 2)) for site in _sites(rng, k, 7.5)]


def uneven_blobs(rng: Generator, n: int) -> Parts:
    shares = rng.dirichlet(np.full(5, 4))
    sites = _sites(rng, 5, 8)
    return [
        site + rng.normal(0, rng.uniform(0.5, 1.3), (int(n * share), 2))
        for site, share in zip(sites, shares, strict=True)
    ]


def bars(rng: Generator, n: int) -> Parts:
    k = rng.integers(3, 7)
    lefts = np.cumsum(rng.uniform(1.6, 2.6, k))
    return [rng.uniform((left, 0), (left + 1, 6), (n // k, 2)) for left in lefts]


def spirals(rng: Generator, n: int) -> Parts:
    k = rng.integers(2, 4)
    turns = [np.sqrt(rng.uniform(4, 80, n // k)) for _ in range(k)]
    return [
        t[:, None] * np.column_stack([np.cos(t + 2 * np.pi * arm / k), np.sin(t + 2 * np.pi * arm / k)])
        + rng.normal(0, 0.12, (len(t), 2))
        for arm, t in enumerate(turns)
    ]


def paired_blobs(rng: Generator, n: int) -> Parts:
    return [site + rng.normal((side, 0), 1, (n // 6, 2)) for site in _sites(rng, 3, 24) for side in (-4, 4)]


def face(rng: Generator, n: int) -> Parts:
    eyes = [rng.normal((x, 1.2), 0.2, (n // 8, 2)) for x in (-1.2, 1.2)]
    return [*eyes, _arc(rng, n // 4, 1.8, 3.6, 5.8, 0.1), _arc(rng, n // 2, 3.2, 0, 2 * np.pi, 0.08)]


def waves(rng: Generator, n: int) -> Parts:
    xs = [rng.uniform(0, 12, n // 3) for _ in range(3)]
    return [np.column_stack([x, np.sin(x) + 2 * i + rng.normal(0, 0.15, len(x))]) for i, x in enumerate(xs)]


def chain(rng: Generator, n: int) -> Parts:
    a, b = (np.column_stack([_arc(rng, n // 2, 1, 0, 2 * np.pi, 0.1), rng.normal(0, 0.1, n // 2)]) for _ in "ab")
    return [a, b[:, [0, 2, 1]] + (1, 0, 0)]


def horseshoes(rng: Generator, n: int) -> Parts:
    sites = _sites(rng, 3, 5.5)
    starts = rng.uniform(0, 6, 3)
    shoes = [site + _arc(rng, n // 4, 2, start, start + 4.5, 0.13) for site, start in zip(sites, starts, strict=True)]
    return [*shoes, *(site + rng.normal(0, 0.25, (n // 12, 2)) for site in sites)]


def streaks(rng: Generator, n: int) -> Parts:
    shear = np.array([[2.5, 2.0], [0.25, -0.3]])
    return [(3.2 * i, -1.2 * i) + rng.normal(0, 1, (n // 4, 2)) @ shear for i in range(4)]


def tiles(rng: Generator, n: int) -> Parts:
    return [np.array([1.4 * x, 1.4 * y]) + rng.random((n // 9, 2)) for x in range(3) for y in range(3)]


def five_dimensions(rng: Generator, n: int) -> Parts:
    return [site + rng.normal(0, 1, (n // 4, 5)) for site in _sites(rng, 4, 8, 5)]


# The criterion was chosen on the first set (and Complex8); the second only measures it.
TUNING = [moons, rings, blobs, uneven_blobs, bars, spirals, paired_blobs, face]
HELD_OUT = [waves, chain, horseshoes, streaks, tiles, five_dimensions]


def shape_tables(families: list[Callable], seeds: range) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each family at each seed, clean and with 5% of uniform noise, whose class is -1."""
    for family in families:
        for seed in seeds:
            for noise in (0, 0.05):
                rng = np.random.default_rng([seed, len(family.__name__)])
                parts = family(rng, int(rng.integers(600, 3000)))
                points = np.concatenate(parts)
                classes = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
                extra = rng.uniform(points.min(0), points.max(0), (int(noise * len(points)), points.shape[1]))
                order = rng.permutation(len(points) + len(extra))
                name = f"{family.__name__}{' with noise' if noise else ''}"
                yield (
                    name,
                    np.concatenate([points, extra])[order],
                    np.append(classes, np.full(len(extra), -1))[order],
                )
