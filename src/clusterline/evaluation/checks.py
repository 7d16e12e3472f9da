"""Are a run's clusters real? Both checks and the verdict, for each of its clusterings."""

from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

from clusterline.clustering.runs import Run
from clusterline.distances.metric import column_weights
from clusterline.evaluation.artefacts import copied_column, original_rows
from clusterline.evaluation.refitting import Refitter
from clusterline.evaluation.stability import cluster_stability
from clusterline.evaluation.structure import References
from clusterline.evaluation.verdict import DISSOLVED, FEWEST_ROWS, STABLE, Checks, Gaps, Verdict
from clusterline.table.table import Table


def check_run(
    features: Table, run: Run, resamples: int, references: int, tell: Callable[[str], None] = lambda message: None
) -> dict[str, Checks]:
    """A verdict needs two clusters, and either check. Without `references` it cannot be `natural`."""
    if not run.models or not (resamples or references):
        return {}
    weights, refits = column_weights(run.settings.weights, features.names), {n: Refitter.of(run, n) for n in run.models}
    largest = refits[list(refits)[-1]]
    rows = original_rows(features)
    repeats = len(features) - len(rows)
    table = features.take(rows) if repeats else features
    twins, results = None, {}
    with threadpool_limits(1, "blas"):  # the last digits of a product vary with its threads
        for name, model in run.models.items():
            tell(f"refitting {name}")
            labels, refit = model.labels[rows], refits[name]
            stability = cluster_stability(table, labels, refit, resamples, run.seed) if resamples else None
            verdict = None
            tell(f"comparing {name} with tables that have no groups")
            if len(model.centres) > 1 and len(table) < FEWEST_ROWS:
                verdict = Verdict(word="arbitrary", too_few_rows=True)
            elif len(model.centres) > 1:
                twins = twins or (References(table, weights, largest, references, run.seed) if references else None)
                gaps = twins.compare(model, labels, refit) if twins else None
                verdict = judge(gaps, stability, copied_column(table, labels, weights), repeats)
            results[name] = Checks(stability=None if stability is None else stability.tolist(), verdict=verdict)
    return results


def judge(gaps: Gaps | None, stability: np.ndarray | None, copies: str | None = None, repeats: int = 0) -> Verdict:
    """Clusters count alike, whatever their size, so that a large stable one hides no small unstable ones."""
    tested = np.empty(0) if stability is None else stability[~np.isnan(stability)]
    lowest = float(tested.min()) if len(tested) else None
    verdict = Verdict(word="arbitrary", gaps=gaps, lowest_stability=lowest, copies=copies, repeats=repeats)
    hold_up = (tested >= DISSOLVED).all() or 2 * (tested >= STABLE).sum() > len(tested)
    if gaps and gaps.found and hold_up and not copies:
        return verdict.model_copy(update={"word": "natural"})
    if lowest is not None and lowest >= STABLE:
        return verdict.model_copy(update={"word": "reproducible"})
    return verdict
