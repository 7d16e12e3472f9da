"""The user's own cells, as text, stored between the step that reads them and the one that hands them back."""

from pathlib import Path
from typing import IO

import pyarrow as pa


def write_cells(file: IO[bytes], cells: pa.Table) -> None:
    with pa.ipc.new_file(file, cells.schema) as writer:
        writer.write_table(cells)


def load_cells(path: str | Path) -> pa.Table:
    return pa.ipc.open_file(pa.memory_map(str(path))).read_all()
