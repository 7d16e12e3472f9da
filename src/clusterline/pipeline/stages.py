"""The rules behind each stage's target."""

from typing import Any

from clusterline.clustering.methods import METHODS

STAGE_RULES = {
    "load": ["load_table"],
    "zscore": ["zscore_table"],
    "distances": ["create_matrix"],
    **{method: [f"fit_{method}"] for method in METHODS},
    "search": ["fit_dbscan_search"],
    "cluster": [f"fit_{method}" for method in METHODS],
    "stability": ["check_clusters"],
    "evaluate": ["score_run", "compare_runs"],
    "usefulness": ["cross_validate"],
    "plots": ["plot_run"],
    "report": ["write_clustered", "write_summary", "write_workbook", "write_report"],
}


def forced_rules(asked: Any) -> set[str]:
    """By Snakemake's `DAGSettings`. Left alone, it would force only a stage's empty target."""
    stages = {*asked.forcerun, *((asked.targets or ["all"]) if asked.forcetargets else [])}
    return {rule for stage, rules in STAGE_RULES.items() if stages & {stage, "all"} for rule in rules}
