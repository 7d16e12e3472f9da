"""Everything that the tables and the report say about one run."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from clusterline.clustering.model import Model
from clusterline.clustering.runs import Run
from clusterline.distances.metric import column_weights
from clusterline.evaluation.by_cluster import summarise
from clusterline.evaluation.choosing import recommend, recommend_by_bic
from clusterline.evaluation.clusters import Columns, cluster_records, cluster_table, profile_table
from clusterline.evaluation.described import described_columns
from clusterline.evaluation.indices import class_scores
from clusterline.evaluation.lines import FEWEST_ROWS, Lines, lines_of, with_transformed
from clusterline.evaluation.portraits import portraits
from clusterline.evaluation.profile import profile
from clusterline.evaluation.scores import Clustering, RunScores, known
from clusterline.evaluation.silhouette import silhouette, silhouette_rows
from clusterline.evaluation.splits import Step, splits
from clusterline.evaluation.table_facts import table_facts
from clusterline.evaluation.verdict import Checks
from clusterline.features.prepared import Prepared
from clusterline.table.dataset import Dataset

COLUMNS_OF_OTHERS = 20  # in the records of clusterings that are not recommended
MOST_SINGLE_ROWS = 50


class Scored(NamedTuple):
    scores: RunScores
    tables: dict[str, Columns]  # by path under runs/. Unlike the scores, they withhold nothing.


def score_run(
    dataset: Dataset, prepared: Prepared, run: Run, checks: Mapping[str, Checks], show_medoids: bool = False
) -> Scored:
    """Score and describe each clustering, and recommend one. `dataset` is the table before scaling."""
    lines = lines_of(dataset.table, dataset.row_weights, fewest=1 if show_medoids else FEWEST_ROWS)
    lines, features = with_transformed(lines, prepared), prepared.dataset.table
    most = silhouette_rows(len(features.columns))
    silhouettes = {
        name: silhouette(features.values, model.labels, model.distance, most, run.seed)
        for name, model in run.models.items()
    }
    pick, reason = _recommended(run, [score for score, _ in silhouettes.values()])
    clusterings, tables, steps = [], {}, []
    for name, model in run.models.items():
        checked, (score, sampled) = checks.get(name, Checks()), silhouettes[name]
        stability = np.array(checked.stability or [np.nan] * len(model.centres))
        found = profile(lines, model.labels)
        drawn, centres = portraits(found), prepared.scaling.undo(model.centres)
        tables[f"{name}/clusters.csv"] = cluster_table(dataset, model, centres, stability, drawn)
        tables[f"{name}/profile.csv"] = profile_table(found)
        steps.append(Step(model.labels, drawn, name, score))
        sizes = np.bincount(model.labels)[1:]
        single = np.isin(model.labels, np.flatnonzero(sizes == 1) + 1)
        columns = found.shown_ranking if name == pick else found.shown_ranking[:COLUMNS_OF_OTHERS]
        clusterings.append(
            Clustering(
                id=name,
                k=run.ks[name],
                count=len(sizes),
                clusters=cluster_records(dataset, model, centres, stability, drawn, found),
                outliers=len(features) - sizes.sum(),
                outlier_share=(model.labels == 0).mean(),
                outlier_weight=np.average(model.labels == 0, weights=dataset.row_weights),
                single_rows=(dataset.rows[single][:MOST_SINGLE_ROWS] + 1).tolist(),
                cost=known(model.cost),
                metric=model.distance.name,
                silhouette=known(score),
                silhouette_rows=most if sampled else None,
                stability=known(np.fmin.reduce(stability, initial=np.nan)),
                verdict=checked.verdict,
                details=model.details if show_medoids else model.details.model_copy(update={"medoids": None}),
                match=None if features.classes is None else class_scores(model.labels, features.classes),
                profile=summarise(found, columns.tolist()),
                described=described_columns(dataset, model, lines.fewest, run.seed) if name == pick else [],
            )
        )
    if pick is not None:
        steps += _ladder(run.models[pick], steps, lines)
    weights = column_weights(run.settings.weights, features.names)
    scores = RunScores(
        table=table_facts(dataset, lines),
        weights={features.columns[j].name: weights[j] for j in np.flatnonzero(~lines.withheld)},
        notes=run.notes,
        clusterings=clusterings,
        pick=pick,
        reason=reason,
        splits=splits(steps, run.models[pick].labels) if pick else [],
    )
    return Scored(scores, tables)


def _recommended(run: Run, silhouettes: list[float]) -> tuple[str | None, str | None]:
    names, models = list(run.models), list(run.models.values())
    if len(names) < 2:
        return next(iter(names), None), None
    ks = [run.ks[name] or len(model.centres) for name, model in run.models.items()]
    bics = [model.details.bic for model in models if model.details.bic is not None]
    if len(bics) == len(models):
        place, reason = recommend_by_bic(ks, bics)
    else:
        place, reason = recommend(ks, silhouettes, [model.cost for model in models])
    return names[place], reason


def _ladder(model: Model, steps: list[Step], lines: Lines) -> list[Step]:
    """The clusterings that the fit passed over."""
    taken = {step.k for step in steps}
    others = [labels for labels in model.ladder.values() if labels.max() not in taken]
    return [Step(labels, portraits(profile(lines, labels))) for labels in others]
