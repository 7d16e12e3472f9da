"""`method: auto`: several methods vote for each k, and one clustering is returned. It never sees the classes."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from clusterline.clustering import rules
from clusterline.clustering.consensus import winding
from clusterline.clustering.consensus.choice import Judge, safest
from clusterline.clustering.consensus.panel import Panel, Vote
from clusterline.clustering.consensus.reasons import noise_note, reason
from clusterline.clustering.consensus.rule import AutoRule, Origin, copy_of
from clusterline.clustering.consensus.view import View, view_of
from clusterline.clustering.distinct import first_distinct, require_distinct, with_distinct
from clusterline.clustering.model import Details, Model, centres_of, number_clusters
from clusterline.distances.metric import Distance, chosen_distance, column_weights
from clusterline.errors import NoClusteringError
from clusterline.features.embedding import embed
from clusterline.machine import on_threads, require_memory
from clusterline.settings.runs import AutoRun
from clusterline.table.table import Table, sample_rows

PANEL_ROWS, PANEL_CELLS, FEWEST_PANEL_ROWS = 1500, 5_000_000, 300
MOST_CLUSTERS, ROWS_PER_CLUSTER = 12, 8
# A cluster needs this many rows, and this share of them.
HANDFUL, HANDFUL_SHARE = 5, 0.005
# The report shows how the clusters split up to this k, or to just past the chosen one.
LADDER = 6
# A column carries the groups if they explain this share as much of it as of the most telling one.
CARRYING = 1 / 3
# Matrix products get one thread, since their last digits vary with more.
LIBRARIES = ThreadpoolController()


@dataclass(frozen=True)
class Hearing:
    """The panel's votes on a sample of the rows."""

    sample: Table
    rows: np.ndarray
    view: View
    votes: dict[int, Vote]


class Choice(NamedTuple):
    origin: Origin
    k: int
    groups: np.ndarray  # of the sample's rows, from 0


def distance_for(features: Table, settings: AutoRun) -> Distance:
    return chosen_distance(features, None, settings.weights, "euclidean")


def restore_rule(saved: rules.SavedRule) -> AutoRule:
    inner, numbers = rules.restore_rule(saved.inner[0]), np.array(saved.facts["clusters"], np.int64)
    return AutoRule(saved.facts["origin"], saved.arrays["limits"], inner, numbers)


def fit(features: Table, settings: AutoRun, k: int | None = None, seed: int = 0) -> Model:
    features, weights = replace(features, classes=None), column_weights(settings.weights, features.names)
    asked = [k] if k else settings.k
    with LIBRARIES.limit(limits=1, user_api="blas"):
        hearing = _hear(features, weights, asked, seed, usual=True)
        view, judge = hearing.view, Judge(hearing.view)
        votes = {k: vote for k, vote in hearing.votes.items() if asked is None or k in asked}
        merits = {k: judge.merit(vote, k) for k, vote in votes.items()}
        choice = _compact_choice(hearing.sample, judge, votes, safest(votes, merits))
        dense = _winding_rule(features, hearing, judge, choice, asked, seed)
        rule = dense or _rule_for(hearing, choice, exact=len(votes) == 1)
        model = _model(features, rule, view.weights)
        if (count := len(model.centres)) < 2:
            raise NoClusteringError("these rows show no two groups that a model can tell apart.")
        own, vote = model.labels[hearing.rows], votes[min(votes, key=lambda other: abs(other - count))]
        details = Details(
            reason=reason(rule.origin, choice.k, count, merits, len(vote.opinions)),
            agreement=vote.agreement(own - 1),
            carrying=_carrying(hearing.sample, view.weights, own),
            notes=noise_note(weights, view.weights),
        )
        return replace(model, details=details, ladder=_ladder(features, hearing, judge, count))


def refit(features: Table, settings: AutoRun, original: Model, seed: int) -> Model:
    """As many clusters as the original has, found in the same way."""
    assert isinstance(original.rule, AutoRule)
    features, weights = replace(features, classes=None), column_weights(settings.weights, features.names)
    k, origin = len(original.centres), original.rule.origin
    with LIBRARIES.limit(limits=1, user_api="blas"):
        if origin == "density":
            weights = weights * original.distance.used
            if (found := winding.dense_clusters(features, weights)) is None:
                raise NoClusteringError("These rows hold no dense clusters.")
            return _model(features, found.rule, weights)
        hearing = _hear(features, weights, [k], seed, usual=False)
        groups = hearing.votes[k].tied.labels if origin == "mixture" else hearing.votes[k].groups
        return _model(features, _rule_for(hearing, Choice(origin, k, groups), exact=True), hearing.view.weights)


def _hear(features: Table, weights: np.ndarray, asked: list[int] | None, seed: int, usual: bool) -> Hearing:
    """With `usual` the default range is heard too, so that fixing k gives the clusters that the report showed."""
    least = min(asked or [2])
    if least < 2:
        raise NoClusteringError("auto needs a k of 2 or more.")
    require_distinct(features.values.__getitem__, len(features), weights > 0, least)
    size = int(np.clip(PANEL_CELLS // len(weights), FEWEST_PANEL_ROWS, PANEL_ROWS))
    rows = sample_rows(len(features), max(size, ROWS_PER_CLUSTER * max(asked or [0])), seed)
    require_memory(20 * len(rows) ** 2, f"auto with k = {max(asked or [0]):,}", "Use kmeans or kprototypes.")
    rows = with_distinct(rows, features.values, weights > 0, least)
    distinct = len(first_distinct(features.values[rows][:, weights > 0]))
    top = min(MOST_CLUSTERS, max(3, len(rows) // ROWS_PER_CLUSTER)) if usual else 0
    ks = [k for k in sorted({*range(2, top + 1), *(asked or [])}) if k <= distinct]
    sample = features.take(rows)
    view = view_of(sample, weights, ks, seed)
    panel = Panel(view, ks[-1], seed)
    votes = on_threads(panel.vote, ks, 1000 * len(rows) * (len(ks) - 1))
    return Hearing(sample, rows, view, dict(zip(ks, votes, strict=True)))


def _compact_choice(sample: Table, judge: Judge, votes: dict[int, Vote], k: int) -> Choice:
    """The consensus at k, unless it only slices a trend across which the mixture finds groups."""
    if winding.all_measured(sample, judge.view.weights) and (clear := judge.across_the_trend(votes, k)):
        return Choice("mixture", clear, votes[clear].tied.labels)
    return Choice("consensus", k, votes[k].groups)


def _winding_rule(
    features: Table, hearing: Hearing, judge: Judge, compact: Choice, asked: list[int] | None, seed: int
) -> AutoRule | None:
    """The rule of dense clusters of any shape, if they beat the compact ones."""
    weights, sample = hearing.view.weights, features.take(sample_rows(len(features), winding.MOST_ROWS, seed))
    if not winding.suits(sample, weights):
        return None
    # Long, thin groups have thin spots, at which a search by density would break them.
    if compact.origin == "mixture" and winding.follows_gaps(hearing.sample, weights, compact.groups + 1):
        return None
    found = winding.dense_clusters(sample, weights)
    if found is None or (asked and found.labels.max() not in asked):
        return None
    labels, points = found.rule.assign(hearing.sample.values), embed(hearing.sample, weights).points
    return found.rule if winding.beats_compact(labels, compact.groups, points, judge.silhouette(labels - 1)) else None


def _rule_for(hearing: Hearing, choice: Choice, exact: bool) -> AutoRule:
    """With `exact` the number of clusters was asked for, so even a handful stays one."""
    rows = len(choice.groups)
    handful = min(max(HANDFUL, int(HANDFUL_SHARE * rows)), max(1, rows // 10))
    inner = copy_of(hearing.view, choice.groups, 1 if exact else handful)
    return AutoRule(choice.origin, hearing.view.limits, inner, np.arange(len(inner.numbers) + 1))


def _numbered(features: Table, rule: AutoRule) -> tuple[np.ndarray, AutoRule]:
    """Every row's cluster, and the rule with its clusters numbered by size."""
    labels, numbers = number_clusters(rule.assign(features.values) - 1, rule.numbers.max())
    return labels, replace(rule, numbers=np.append(rules.OUTLIER, numbers)[rule.numbers])


def _model(features: Table, rule: AutoRule, weights: np.ndarray) -> Model:
    labels, rule = _numbered(features, rule)
    memberships, distance = rule.memberships(features.values), chosen_distance(features, None, weights, "euclidean")
    probability = None if memberships is None else memberships.max(axis=1)
    return Model(labels, np.nan, centres_of(features.values, labels, distance), distance, rule, probability=probability)


def _ladder(features: Table, hearing: Hearing, judge: Judge, chosen: int) -> dict[int, np.ndarray]:
    """The labels that fixing another k would give."""
    ladder = {}
    for k, vote in hearing.votes.items():
        if k != chosen and k <= max(LADDER, chosen + 1):
            choice = _compact_choice(hearing.sample, judge, {k: vote}, k)
            ladder[k] = _numbered(features, _rule_for(hearing, choice, exact=True))[0]
    return {k: labels for k, labels in ladder.items() if labels.max() == k}


def _carrying(sample: Table, weights: np.ndarray, labels: np.ndarray) -> list[str]:
    explained = embed(sample, weights).explained(np.eye(labels.max() + 1)[labels], len(weights))
    order = np.argsort(-explained.round(9), kind="stable")
    return [sample.columns[j].name for j in order if explained[j] >= CARRYING * explained.max() > 0]
