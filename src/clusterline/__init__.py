"""Reproducible clustering studies.

Data flows through the folders in this order: table, features, distances, clustering, evaluation,
figures, report. `config`, `pipeline` and `commands` drive them.
"""

from importlib import import_module

__version__ = "0.2.0"

# Every pipeline job imports this package, so a public name is loaded only when it is used.
_HOMES = {
    "study": "in_process",
    "k_modes": "functions",
    "k_means": "functions",
    "pam": "functions",
    "hdbscan": "functions",
    "dbscan": "functions",
    "search_dbscan": "functions",
    "wabs_dist": "functions",
    "create_dm": "functions",
    "zscore": "functions",
    "entropy": "evaluation.entropy",
    "entropy_table": "evaluation.entropy",
    "KModes": "estimators",
    "KPrototypes": "estimators",
    "Mixture": "mixture_estimator",
    "InputError": "errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
