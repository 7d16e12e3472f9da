"""Print the tables of docs/performance.md: `python benchmarks/run.py [PART ...]`."""

import sys
import warnings
from collections.abc import Iterable, Sequence
from itertools import chain

import centres
import density
import hierarchy
import mixtures
import pipeline
import quality
import real

RATIOS = [
    *(mixtures.classes, mixtures.gaussians, centres.means, hierarchy.hdbscan, real.in_process),
    *(centres.modes, centres.prototypes, centres.medoids, centres.ward, centres.blanks),
    *(density.dbscan, density.search),
    *(pipeline.study, pipeline.startup, pipeline.from_file, pipeline.tall_and_wide),
]
OTHERS = {"large": pipeline.large, "tuning": real.tuning, "held_out": real.held_out, "quality": quality.measure}


def table(rows: Iterable[Sequence[str]]) -> None:
    for i, cells in enumerate(rows):
        print(f"| {' | '.join(cells)} |" + (f"\n|{'---|' * len(cells)}" if i == 0 else ""), flush=True)
    print()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    known = [part.__name__ for part in RATIOS] + list(OTHERS)
    if not set(asked := sys.argv[1:] or known) <= set(known):
        sys.exit(f"The parts are: {' '.join(known)}")
    if parts := [part for part in RATIOS if part.__name__ in asked]:
        header = ["work", "peer", "peer, s", "ours, s", "ratio", "target", "remark"]
        table(chain([header], (row.cells() for part in parts for row in part())))
    for name, rows in OTHERS.items():
        if name in asked:
            table(rows())
