"""How often the heuristics are right: the recommended k, the structure test, and the search without labels."""

from typing import Any

import numpy as np
from planted import STRUCTURELESS, planted, structureless
from shapes import HELD_OUT, TUNING, shape_tables
from sklearn.metrics import adjusted_rand_score

from clusterline import InputError, dbscan, search_dbscan
from clusterline.clustering.model import Model
from clusterline.distances.metric import make_distance
from clusterline.evaluation.choosing import recommend
from clusterline.evaluation.refitting import Refitter
from clusterline.evaluation.silhouette import silhouette
from clusterline.evaluation.structure import compare_with_references, structureless_like
from clusterline.features.scaling import fit_scaling
from clusterline.table.arrays import as_table, find_levels
from clusterline.table.table import Table

KS = range(2, 11)


def prepared(data: Any) -> Table:
    table = as_table(data, find_levels(data))
    return fit_scaling(table, "zscore").apply(table)


def recommended(method: str, features: Table, use_cost: bool = True) -> tuple[Model, Refitter]:
    refits = [Refitter({"method": method, "k": k, "nstart": 10}) for k in KS]
    models = [refit(features, 0) for refit in refits]
    scores = [silhouette(features.values, model.labels, model.distance, 10_000, 0)[0] for model in models]
    best = recommend(KS, scores, [model.cost for model in models])[0] if use_cost else int(np.argmax(scores))
    return models[best], refits[best]


def structure_found(method: str, data: Any) -> bool:
    features, refit = prepared(data), Refitter({"method": method})
    model, refit = (refit(features, 0), refit) if method == "dbscan_search" else recommended(method, features)
    source = model and structureless_like(features, model.distance, 0)
    return bool(model and compare_with_references(features, model, source, refit, 5, 0)["found"])


def search_scores(families: list, seeds: range, rule: str = "persistence") -> list[float]:
    """The adjusted Rand index over all rows, with noise and outliers each as a group of their own."""
    scores = []
    for _, X, classes in shape_tables(families, seeds):
        try:
            found = search_dbscan(X)
        except InputError:
            scores.append(0.0)
            continue
        scores.append(
            adjusted_rand_score(classes, found.labels if rule == "persistence" else _other_rule(X, found.table, rule))
        )
    return scores


def _other_rule(X: np.ndarray, seen: Any, rule: str) -> np.ndarray:
    allowed = seen[seen.allowed]
    if rule == "longest-lived cluster count":
        longest = max((part for _, part in allowed.groupby(["min_points", "clusters"])), key=len)
        return dbscan(X, longest.eps.median(), int(longest.min_points.iloc[0]))
    tried = [
        dbscan(X, row.eps, row.min_points) for row in allowed.sample(min(25, len(allowed)), random_state=0).itertuples()
    ]
    distance = make_distance("euclidean", as_table(X, find_levels(X)))
    return max(tried, key=lambda labels: np.nan_to_num(silhouette(X, labels, distance, 1000, 0)[0], nan=-1))


def measure() -> list[tuple[str, str]]:
    """None of these seeds was used in choosing the rules."""
    cases = [planted(seed) for seed in range(2000, 2090)]
    rows = []
    for title, use_cost in (("recommended k is right", True), ("silhouette alone would be right", False)):
        right = sum(recommended(method, prepared(frame), use_cost)[1].settings["k"] == k for method, frame, k in cases)
        rows.append((f"planted clusters: {title}", f"{right} of {len(cases)}"))
    rows.append(
        (
            "planted clusters: structure is found",
            f"{sum(structure_found(*case[:2]) for case in cases)} of {len(cases)}",
        )
    )
    empty = [structureless(kind, seed) for kind in STRUCTURELESS for seed in range(2000, 2015)]
    for title, method in (("a sweep of k", None), ("the search", "dbscan_search")):
        claims = sum(structure_found(method or own, frame) for own, frame in empty)
        rows.append((f"structureless tables: {title} claims structure", f"{claims} of {len(empty)}"))
    for rule in ("persistence", "longest-lived cluster count", "best silhouette"):
        for title, families in (("tuning", TUNING), ("held-out", HELD_OUT)):
            scores = np.array(search_scores(families, range(100, 104), rule))
            rows.append(
                (
                    f"{title} shapes reach ARI 0.9 by {rule}",
                    f"{(scores >= 0.9).sum()} of {len(scores)} (mean {scores.mean():.2f})",
                )
            )
    return rows
