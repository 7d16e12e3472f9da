"""Find a method by its name in the config.

A method is a module in this folder with:

    fit(features, settings, seed) -> Model
    distance_for(features, settings) -> Distance
    REFIT_ROWS: the most rows on which checks refit it, or None if only the whole table will do
"""

from importlib import import_module
from types import ModuleType


def method_module(name: str) -> ModuleType:
    return import_module(f"clusterline.clustering.{name}")
