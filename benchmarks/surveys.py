"""Seeded tables of the kinds that surveys and clinics produce. Each gives a frame, and its groups or None."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import Generator
from planted import frame_of, numbers

Drawn = tuple[pd.DataFrame, np.ndarray | None]
AGREEMENT = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])


def _groups(rng: Generator, fewest: int = 250, most: int = 800) -> np.ndarray:
    return rng.choice(3, rng.integers(fewest, most), p=rng.dirichlet(np.full(3, 12)))


def _own_columns(groups: np.ndarray, width: int) -> np.ndarray:
    """Each group has every third column for its own."""
    return np.arange(width) % 3 == groups[:, None]


def _trait(rng: Generator, fewest: int, most: int) -> np.ndarray:
    """Items that all follow one normal trait."""
    rows, loadings = rng.integers(250, 900), rng.uniform(0.55, 0.9, rng.integers(fewest, most))
    return rng.normal(size=(rows, 1)) * loadings + rng.normal(size=(rows, len(loadings))) * np.sqrt(1 - loadings**2)


def _rated(scores: np.ndarray) -> np.ndarray:
    return np.clip(np.rint(scores), 1, 5).astype(int)


def _items(cells: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(cells).add_prefix("q")


def ratings(rng: Generator) -> Drawn:
    groups = _groups(rng)
    own = _own_columns(groups, rng.integers(6, 10))
    return _items(_rated(np.where(own, 4.2, 2.0) + rng.normal(0, 0.75, own.shape))), groups


def ratings_in_words(rng: Generator) -> Drawn:
    frame, groups = ratings(rng)
    return _items(AGREEMENT[frame.to_numpy() - 1]), groups


def ratings_with_codes(rng: Generator) -> Drawn:
    frame, groups = ratings(rng)
    return frame.mask(rng.random(frame.shape) < 0.06, rng.choice([8, 9], frame.shape)), groups


def several_answers(rng: Generator) -> Drawn:
    groups, options = _groups(rng), np.array([f"option {letter}" for letter in "abcdefghi"])
    ticks = (rng.random((len(groups), 9)) < np.where(_own_columns(groups, 9), 0.75, 0.1) for _ in range(2))
    frame = pd.DataFrame({f"q{i}": [", ".join(options[row]) for row in rows] for i, rows in enumerate(ticks)})
    return frame.assign(area=rng.choice(["north", "south", "west"], len(groups))), groups


def amounts(rng: Generator) -> Drawn:
    groups = _groups(rng)
    logs = np.array([[2.0, 3.2, 7.0], [3.7, 2.0, 5.3], [5.2, 0.8, 3.7]])[groups]
    values = np.exp(logs + rng.normal(0, 0.35, logs.shape)).round(1)
    values[:3, 2] *= 500
    return pd.DataFrame(values, columns=["days", "orders", "spend"]), groups


def rare_flags(rng: Generator) -> Drawn:
    groups = _groups(rng, 400)
    own = _own_columns(groups, 24)
    return _items((rng.random(own.shape) < np.where(own, 0.45, 0.03)).astype(int)), groups


def many_blanks(rng: Generator) -> Drawn:
    groups = _groups(rng, 500)
    own = _own_columns(groups, 6)
    return frame_of(3.5 * own + rng.normal(size=own.shape), None).mask(rng.random(own.shape) < 0.3), groups


def among_noise(rng: Generator) -> Drawn:
    groups = _groups(rng, 500)
    telling = np.array([[0, 0], [5, 0], [2.5, 4.5]])[groups] + rng.normal(size=(len(groups), 2))
    return frame_of(np.hstack([telling, rng.normal(size=(len(groups), rng.integers(15, 60)))]), None), groups


def wide(rng: Generator) -> Drawn:
    groups = rng.permutation(rng.integers(36, 60)) % 2
    return frame_of(rng.normal(size=(len(groups), 1000)) + 1.5 * np.outer(groups, np.arange(1000) < 80), None), groups


def skip_logic(rng: Generator) -> Drawn:
    frame, groups = ratings(rng)
    asked = rng.random(len(frame)) < 0.5
    page = frame_of(rng.normal(size=(len(frame), 1)), rng.integers(3, size=(len(frame), 3)))
    return pd.concat([frame.assign(has_pet=np.where(asked, "Yes", "No")), page[asked]], axis=1), groups


def behind_size(rng: Generator) -> Drawn:
    """Measurements that all grow with size, in groups that differ only in shape."""
    groups = _groups(rng)
    shapes = numbers(rng, groups, 5, 6)
    return frame_of(
        50 + shapes - shapes.mean(axis=1, keepdims=True) + rng.normal(0, 15, (len(groups), 1)), None
    ), groups


def one_trait_ratings(rng: Generator) -> Drawn:
    scores = _trait(rng, 5, 14)
    return _items(AGREEMENT[_rated(rng.uniform(2.5, 3.8, scores.shape[1]) + 1.1 * scores) - 1]), None


def one_trait_ticks(rng: Generator) -> Drawn:
    scores = _trait(rng, 6, 18)
    return _items(np.where(scores > rng.normal(0, 0.6, scores.shape[1]), "yes", "no")), None


def one_trait_categories(rng: Generator) -> Drawn:
    """Steps of a scale under names that hide their order."""
    scores = _trait(rng, 5, 12)
    steps = np.digitize(scores, [-0.7, 0, 0.7]).T
    names = [np.array([f"{letter}{j}" for letter in rng.permutation(list("wxyz"))]) for j in range(len(steps))]
    return _items(np.column_stack([own[step] for own, step in zip(names, steps, strict=True)])), None


def unanswered_page(rng: Generator) -> Drawn:
    rows = rng.integers(300, 900)
    frame = frame_of(rng.normal(size=(rows, 4)), rng.integers(3, size=(rows, 8)))
    frame.iloc[rng.random(rows) < 0.3, 7:] = None
    return frame, None


def dummy_columns(rng: Generator) -> Drawn:
    rows = rng.integers(200, 700)
    regions = pd.get_dummies(rng.choice(["east", "north", "south", "west"], rows), prefix="region", dtype=int)
    return pd.concat([frame_of(rng.normal(size=(rows, 2)), None), regions], axis=1), None


def repeated_rows(rng: Generator) -> Drawn:
    return frame_of(np.repeat(rng.normal(50, 9, (rng.integers(50, 150), 4)).round(1), 5, axis=0), None), None


def wide_noise(rng: Generator) -> Drawn:
    return frame_of(rng.normal(size=(rng.integers(36, 60), 1000)), None), None


Kind = Callable[[Generator], Drawn]
WITH_GROUPS: list[Kind] = [
    *(ratings, ratings_in_words, ratings_with_codes, several_answers, amounts, rare_flags),
    *(many_blanks, among_noise, wide, skip_logic, behind_size),
]
WITHOUT_GROUPS: list[Kind] = [
    *(one_trait_ratings, one_trait_ticks, one_trait_categories),
    *(unanswered_page, dummy_columns, repeated_rows, wide_noise),
]
