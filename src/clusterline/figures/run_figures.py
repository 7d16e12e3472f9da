"""All the figures of one run, whatever its method."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from clusterline.clustering.model import Model
from clusterline.clustering.runs import Run
from clusterline.features.prepared import Prepared
from clusterline.figures.curves import k_distance_figure, sweep_figure
from clusterline.figures.projection import View, choose_view
from clusterline.figures.scatter import scatter
from clusterline.figures.search_map import search_map
from clusterline.table.table import sample_rows

MOST_POINTS = 5000


class Drawn(NamedTuple):
    clustering: str
    kind: str
    caption: str
    figure: Figure


def draw_run(prepared: Prepared, run: Run, scores: dict[str, Any], columns: list[str | int] | None) -> Iterator[Drawn]:
    if not run.models:
        return
    dataset, pick = prepared.dataset, scores["pick"]
    rows = sample_rows(len(dataset.table), MOST_POINTS, run.settings["seed"])
    sample = dataset.table.take(rows)
    view = choose_view(sample, prepared.scaling, run.models[pick].distance, columns)
    points = view.place(sample.values) + view.jitter * np.random.default_rng(0).uniform(-1, 1, (len(rows), 2))
    caption = view.caption + (f" A sample of {len(rows):,} rows." if len(rows) < len(dataset.table) else "")
    for name, model in run.models.items():
        names = ["outliers", *map(str, range(1, len(model.centres) + 1))]
        marks, meaning = _marks(view, model, points, model.labels[rows])
        figure = scatter(view, points, model.labels[rows], names, f"Clusters of {name}", marks)
        yield Drawn(name, "clusters", f"{caption} {meaning}", figure)
    if sample.classes is not None:
        figure = scatter(
            view,
            points,
            sample.classes + 1,
            ["no label", *dataset.class_names],
            f"True classes: {dataset.label}",
        )
        yield Drawn(pick, "classes", "The same rows by class, in colours of their own.", figure)
    if len(run.models) > 1:
        yield Drawn(
            pick,
            "sweep",
            "Scores against k. The band marks the recommended k.",
            sweep_figure(scores["clusterings"], pick),
        )
    model = run.models[pick]
    if "search" in model.tables:
        caption = "Allowed settings are in colour." + (
            "" if model.details["on_grid"] else " The map samples eps; the search did not."
        )
        yield Drawn(pick, "search", caption, search_map(model.tables["search"], model.details))
    if "k_distance" in model.tables:
        figure = k_distance_figure(model.tables["k_distance"], model.details["eps"], model.details["min_points"])
        yield Drawn(pick, "k_distance", "Rows under the dashed line are core points.", figure)


def _marks(view: View, model: Model, points: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, str]:
    centres = view.place(model.centres[:100])
    if model.rule.eps is None:
        return centres, f"Numbers mark the {model.details['centre']}s."
    # The mean of a ring lies outside it, so the mark goes on the nearest of the cluster's own rows.
    spread = np.maximum(points.std(axis=0), 1e-300)
    for i, centre in enumerate(centres):
        if len(own := points[labels == i + 1]):
            centres[i] = own[(((own - centre) / spread) ** 2).sum(axis=1).argmin()]
    return centres, "Numbers mark the row nearest to each cluster's mean."
