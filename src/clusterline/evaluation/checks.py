"""Are a run's clusters real? Both checks, for each of its clusterings."""

from collections.abc import Callable
from typing import Any

from clusterline.clustering.runs import Run
from clusterline.evaluation.refitting import Refitter
from clusterline.evaluation.stability import cluster_stability
from clusterline.evaluation.structure import compare_with_references, structureless_like
from clusterline.table.table import Table


def check_run(
    features: Table, run: Run, resamples: int, references: int, tell: Callable[[str], None]
) -> dict[str, Any]:
    results: dict[str, Any] = {}
    seed, source = run.settings["seed"], None
    for name, model in run.models.items():
        tell(f"refitting {name}")
        refit, results[name] = Refitter(run.settings_of(name)), {}
        if resamples:
            results[name]["stability"] = cluster_stability(features, model.labels, refit, resamples, seed)
        if references and len(model.centres) > 1:
            source = source or structureless_like(features, model.distance, seed)
            results[name]["structure"] = compare_with_references(features, model, source, refit, references, seed)
    return results
