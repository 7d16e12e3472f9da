"""The real tables on which `auto` was tuned. The project cannot ship them, so CLUSTERLINE_REFERENCE names them."""

import os
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

REAL = Path(os.environ.get("CLUSTERLINE_REFERENCE", "reference")).resolve() / "real"


def reference_tables() -> Iterator[tuple[str, pd.DataFrame, pd.Series]]:
    for path in sorted(REAL.glob("*.csv")):
        frame = pd.read_csv(path, keep_default_na=False, na_values="")
        yield path.stem, frame.drop(columns="class"), frame["class"]
