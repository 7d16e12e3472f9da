"""The figures of one run, whatever its method: just those that the report shows."""

from collections.abc import Iterator
from importlib import import_module

import numpy as np
from matplotlib.figure import Figure

from clusterline.clustering.model import Model
from clusterline.clustering.runs import Run
from clusterline.errors import counted
from clusterline.evaluation.lines import FEWEST_ROWS
from clusterline.evaluation.scores import RunScores
from clusterline.features.prepared import Prepared
from clusterline.figures.picture import SHORT_SWEEP, Picture
from clusterline.figures.projection import View, choose_view
from clusterline.figures.scatter import class_scatter, cluster_scatter, extent, middle_of
from clusterline.figures.style import to_svg
from clusterline.figures.sweep import sweep_figure
from clusterline.table.dataset import Dataset
from clusterline.table.table import sample_rows

MOST_POINTS, MOST_CELLS, MOST_MARKS = 5000, 5_000_000, 24


def draw_run(
    prepared: Prepared, run: Run, scores: RunScores, show_rows: bool = False, columns: list[str | int] | None = None
) -> list[Picture]:
    """Unless `show_rows`, no figure singles out a medoid, or the rows of a tiny cluster or class."""
    return [
        Picture(clustering=clustering, kind=kind, caption=caption, svg=to_svg(figure))
        for clustering, kind, (caption, figure) in _figures(prepared, run, scores, show_rows, columns)
    ]


def _figures(
    prepared: Prepared, run: Run, scores: RunScores, show_rows: bool, columns: list[str | int] | None
) -> Iterator[tuple[str, str, tuple[str, Figure]]]:
    if (pick := scores.pick) is None:
        return
    dataset, model = prepared.dataset, run.models[pick]
    is_short = len(run.models) <= SHORT_SWEEP
    plotted = run.models if is_short else {pick: model}
    rows = sample_rows(len(dataset.table), min(MOST_POINTS, max(500, MOST_CELLS // len(model.distance.used))), run.seed)
    if show_rows:
        medoids = [row for one in plotted.values() for row in one.details.medoids or []]
        rows = np.union1d(rows, np.array(medoids[: MOST_MARKS * SHORT_SWEEP], int))
    weights = np.array(run.settings.weights) * model.distance.used
    view = choose_view(dataset.table.take(rows), prepared.scaling, weights, columns, _fewest(show_rows))
    for name, one in plotted.items():
        if drawn := _clusters(view, rows, name, one, show_rows):
            yield name, "clusters", drawn
    if drawn := _classes(view, rows, dataset, model, show_rows):
        yield pick, "classes", drawn
    for kind in run.method.figures:
        if drawn := import_module(f"clusterline.figures.{kind}").draw(model):
            yield pick, kind, drawn
    if not is_short:
        figure = sweep_figure(scores.clusterings, next(one for one in scores.clusterings if one.id == pick))
        yield pick, "sweep", ("Scores against k. The band marks the recommended k.", figure)


def _clusters(view: View, rows: np.ndarray, name: str, model: Model, show_rows: bool) -> tuple[str, Figure] | None:
    placed, hidden = np.isfinite(view.points).all(axis=1), _in_tiny_group(model.labels, show_rows)[rows]
    if not (visible := placed & ~hidden).any():
        return None
    points, labels, spread = view.points[visible], model.labels[rows][visible], extent(view.points[visible])
    medoids = model.details.medoids if show_rows else None
    marks = {}
    for number in range(1, min(labels.max(), MOST_MARKS) + 1):
        own = points[rows[visible] == medoids[number - 1]] if medoids else points[labels == number]
        if len(own) >= _fewest(show_rows):
            marks[number] = middle_of(own, spread)
    notes = {
        view.caption: True,
        f"A sample of {len(rows):,} rows.": len(rows) < len(model.labels),
        f"Numbers mark each cluster's {'most central row' if medoids else 'middle'}.": bool(marks),
        "Grey crosses are outliers.": (labels == 0).any(),
        f"Not drawn, for a blank: {counted(int((~placed).sum()), 'row')}.": not placed.all(),
        f"Clusters of under {FEWEST_ROWS} rows are not drawn.": hidden.any(),
    }
    caption = " ".join(note for note, applies in notes.items() if applies)
    return caption, cluster_scatter(view.axes, points, labels, marks, f"Clusters of {name}")


def _classes(
    view: View, rows: np.ndarray, dataset: Dataset, model: Model, show_rows: bool
) -> tuple[str, Figure] | None:
    visible = np.isfinite(view.points).all(axis=1) & ~_in_tiny_group(model.labels, show_rows)[rows]
    if dataset.table.classes is None or not visible.any():
        return None
    rare = _in_tiny_group(dataset.table.classes + 1, show_rows)
    classes = np.where(rare, 0, dataset.table.classes + 1)[rows][visible]
    names = ["rare or none" if rare.any() else "no label", *dataset.class_names]
    figure = class_scatter(view.axes, view.points[visible], classes, names, f"True classes: {dataset.label}")
    return "The same rows by class, in colours of their own.", figure


def _in_tiny_group(groups: np.ndarray, show_rows: bool) -> np.ndarray:
    """Group 0 is no group."""
    return (groups > 0) & (np.bincount(groups) < _fewest(show_rows))[groups]


def _fewest(show_rows: bool) -> int:
    return 1 if show_rows else FEWEST_ROWS
