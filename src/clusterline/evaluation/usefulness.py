"""Do clusters help to predict the classes? Everything is fitted inside each training fold."""

import warnings

import numpy as np
from scipy.special import stdtrit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from clusterline.clustering.runs import Run
from clusterline.evaluation.entropy import cross_table
from clusterline.evaluation.refitting import Refitter
from clusterline.evaluation.scores import Accuracy, Usefulness
from clusterline.features.indicators import indicators
from clusterline.features.prepared import prepare
from clusterline.features.scaling import Scaling, fit_scaling
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.dataset import Dataset
from clusterline.table.table import Table, sample_rows

ROWS = 5000


def usefulness_of(dataset: Dataset, config: DatasetConfig, run: Run, pick: str | None, folds: int) -> Usefulness | None:
    """For the run's clustering `pick`, if there is one, and a label, and folds. `dataset` is before scaling."""
    if pick is None or not folds or dataset.table.classes is None:
        return None
    return cross_validate(dataset.table, prepare(dataset, config).scaling, Refitter.of(run, pick), folds, run.seed)


def cross_validate(table: Table, recipe: Scaling, refit: Refitter, folds: int, seed: int) -> Usefulness | None:
    """From the unscaled table, which each fold scales as `recipe` was made. None if the classes are too few."""
    assert table.classes is not None
    rng, labelled = np.random.default_rng(seed), np.flatnonzero(table.classes >= 0)
    scored = labelled[sample_rows(len(labelled), ROWS, rng)]
    sizes = np.bincount(table.classes[scored], minlength=1)
    if (sizes > 0).sum() < 2 or sizes.max() < folds:
        return None
    with warnings.catch_warnings(action="ignore"):  # a class may have fewer rows than there are folds
        splits = list(StratifiedKFold(folds, shuffle=True, random_state=seed).split(scored, table.classes[scored]))
    accuracies, failures = [], 0
    for train, test in splits:
        clusters = _clusters_without(table, scored[test], scored, recipe, refit, rng)
        failures += not clusters.any()
        accuracies.append(_accuracies(table.take(scored), clusters, train, test))
    by_predictor = np.array(accuracies).T
    gains = by_predictor[3] - by_predictor[2]
    # Folds share training rows, so the plain standard error is too small (Nadeau and Bengio's correction).
    margin = stdtrit(folds - 1, 0.975) * gains.std(ddof=1) * np.sqrt(1 / folds + 1 / (folds - 1))
    majority, vote, plain, with_clusters = (
        Accuracy(mean=row.mean(), deviation=row.std(ddof=1)) for row in by_predictor
    )
    return Usefulness(
        folds=folds,
        rows=len(scored),
        folds_without_clusters=failures,
        majority=majority,
        cluster_majority=vote,
        classifier=plain,
        classifier_with_clusters=with_clusters,
        gain=gains.mean(),
        gain_margin=max(margin, 2 / len(scored)),
    )


def _clusters_without(
    table: Table,
    held_out: np.ndarray,
    wanted: np.ndarray,
    recipe: Scaling,
    refit: Refitter,
    rng: np.random.Generator,
) -> np.ndarray:
    """The clusters of the wanted rows, from a scaling and a fit that never saw the held-out ones."""
    others = np.delete(np.arange(len(table)), held_out)
    training = table.take(others[sample_rows(len(others), refit.rows(len(others)), rng)])
    scaling = recipe.refit(training)
    model = refit(scaling.apply(training), int(rng.integers(2**31)))
    return model.assign(scaling.apply(table.take(wanted)).values) if model else np.zeros(len(wanted), np.int64)


def _accuracies(table: Table, clusters: np.ndarray, train: np.ndarray, test: np.ndarray) -> list[float]:
    assert table.classes is not None
    known = table.classes[train]
    majority = np.bincount(known).argmax()
    counts = cross_table(clusters[train] + 1, known)  # here the outliers are a group like any other
    votes = np.full(clusters.max() + 1, majority)
    votes[: len(counts)] = np.where(counts.any(axis=1), counts.argmax(axis=1), majority)
    # The classifier needs every cell: a blank number is its column's median, and a blank category its shares.
    scaled = fit_scaling(table.take(train), "zscore").apply(table).values
    scaled = np.where(table.categorical, table.values, scaled)
    plain = np.column_stack(
        [
            indicators(cells, cells[train]) if text else cells
            for cells, text in zip(scaled.T, table.categorical, strict=True)
        ]
    )
    guesses = [majority, votes[clusters[test]]]
    for inputs in (plain, np.column_stack([plain, indicators(clusters, clusters[train])])):
        one_class = (known == majority).all()
        guesses.append(
            majority if one_class else LogisticRegression(max_iter=1000).fit(inputs[train], known).predict(inputs[test])
        )
    return [float((guess == table.classes[test]).mean()) for guess in guesses]
