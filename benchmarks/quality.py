"""How often the heuristics are right: the verdict, the number of clusters, and the methods for winding shapes."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from answers import Answer, answer
from planted import STRUCTURELESS, planted, planted_groups, structureless
from shapes import HELD_OUT, TUNING, shape_tables
from sklearn.metrics import adjusted_rand_score
from surveys import WITH_GROUPS, WITHOUT_GROUPS

from clusterline import InputError, search_dbscan, study

SEEDS = range(2000, 2010)  # none was used in choosing a rule


def with_groups(seeds: range) -> Iterator[tuple[str, pd.DataFrame, np.ndarray]]:
    for seed in seeds:
        for kind in WITH_GROUPS:
            yield kind.__name__, *kind(np.random.default_rng(seed))
        for own in range(3 * seed, 3 * seed + 3):
            yield "planted", planted(own)[1], planted_groups(own)


def without_groups(seeds: range) -> Iterator[tuple[str, pd.DataFrame]]:
    for seed in seeds:
        yield from ((kind.__name__, kind(np.random.default_rng(seed))[0]) for kind in WITHOUT_GROUPS)
        yield from ((kind, structureless(kind, seed)[1]) for kind in STRUCTURELESS)


def search_scores(families: list, seeds: range) -> list[float]:
    """The adjusted Rand index over all rows, with noise and outliers each as a group of their own."""
    scores = []
    for _, X, classes in shape_tables(families, seeds):
        try:
            scores.append(adjusted_rand_score(classes, search_dbscan(X).labels))
        except InputError:
            scores.append(0.0)
    return scores


def _sweep(method: str, frame: pd.DataFrame, **checks: Any) -> pd.Series:
    summary = study(frame, method=method, k=range(2, 11), **checks).summary
    return summary[summary.recommended].iloc[0]


def _tally(results: list[tuple[str, bool]], listed: bool) -> str:
    """How many are true, and the kinds of those that are `listed`."""
    kinds = Counter(kind.replace("_", " ") for kind, result in results if result == listed)
    named = ", ".join(f"{kind} {count}" for kind, count in kinds.items())
    remark = f" ({'' if listed else 'not: '}{named})" if kinds else ""
    return f"{sum(result for _, result in results)} of {len(results)}{remark}"


def _reaching(scores: list[float]) -> str:
    return f"{sum(score >= 0.9 for score in scores)} of {len(scores)} (mean {np.mean(scores):.2f})"


def measure() -> Iterator[tuple[str, str]]:
    yield "measure", "result"
    found: list[tuple[str, Answer, np.ndarray]] = [(kind, answer(X), groups) for kind, X, groups in with_groups(SEEDS)]
    yield "`auto`, with groups: `natural`", _tally([(kind, one.word == "natural") for kind, one, _ in found], False)
    yield "`auto`, with groups: ARI of 0.8", _tally([(kind, one.ari(y) >= 0.8) for kind, one, y in found], False)
    claims = [(kind, answer(frame).word == "natural") for kind, frame in without_groups(SEEDS)]
    yield "`auto`, without groups: `natural`", _tally(claims, True)
    shapes = [answer(X, checks=False).ari(y) for _, X, y in shape_tables(TUNING + HELD_OUT, range(100, 102))]
    yield "`auto`, shapes: ARI of 0.9", _reaching(shapes)
    cases = [planted(seed) for seed in range(2000, 2090)]
    right = [(method, _sweep(method, X, stability=0, references=0).clusters == k) for method, X, k in cases]
    yield "a sweep of k, planted: the recommended k is right", _tally(right, False)
    natural = [(method, _sweep(method, frame).verdict == "natural") for method, frame, _ in cases[:30]]
    yield "a sweep of k, planted: `natural`", _tally(natural, False)
    empty = [(kind, *structureless(kind, seed)) for kind in STRUCTURELESS for seed in SEEDS]
    claims = [(kind, _sweep(method, frame).verdict == "natural") for kind, method, frame in empty]
    yield "a sweep of k, without groups: `natural`", _tally(claims, True)
    yield "the search without labels, held-out shapes: ARI of 0.9", _reaching(search_scores(HELD_OUT, range(100, 104)))
