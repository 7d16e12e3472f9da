"""clustered.csv: the user's own table, with each row's cluster beside it."""

from collections.abc import Iterator
from itertools import count

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clusterline.clustering.model import Model
from clusterline.report.csv_tables import FORMULA, HARMLESS, NEEDS_QUOTES, cell

ADDED = ("cluster", "cluster_name", "probability")
CHUNK_CELLS = 2_000_000


def clustered_csv(cells: pa.Table, rows: np.ndarray, model: Model | None, names: list[str] | None) -> Iterator[bytes]:
    """The file in pieces. `cells` is text, with a row per row of the user's file; `rows` are those that were fitted."""
    added = _added_columns(cells.num_rows, rows, model, names)
    table = pa.table([*cells.columns, *added], names=[*cells.column_names, *added_names(cells.column_names)])
    header = ",".join(map(cell, table.column_names)) + "\n"
    plain = header.isascii() and all(pc.all(pc.string_is_ascii(c), min_count=0).as_py() for c in table.columns)
    yield header.encode("ascii" if plain else "utf-8-sig")  # Excel needs the mark to see UTF-8
    for batch in table.to_batches(max(1, CHUNK_CELLS // table.num_columns)):
        if batch.num_rows:
            lines = pc.binary_join_element_wise(*map(_escaped, batch.columns), ",")
            yield "\n".join([*lines.to_pylist(), ""]).encode()


def added_names(taken: list[str]) -> list[str]:
    """The user's columns keep their names. If one is ours too, all of ours get a number."""
    folded = {name.casefold() for name in taken}
    choices = ([name if n == 1 else f"{name}_{n}" for name in ADDED] for n in count(1))
    return next(names for names in choices if folded.isdisjoint(names))


def _added_columns(total_rows: int, rows: np.ndarray, model: Model | None, names: list[str] | None) -> list[pa.Array]:
    labels, probability = np.full(total_rows, -1), np.full(total_rows, np.nan)
    if model is None:
        return [pa.nulls(total_rows, pa.string())] * len(ADDED)
    labels[rows] = model.labels
    if model.probability is not None:
        probability[rows] = model.probability.round(6)
    clusters = pa.array(labels, mask=labels < 0)
    titles = pa.array(["Outliers", *(names or (f"Cluster {n + 1}" for n in range(len(model.centres))))])
    shares = pa.array(probability, mask=np.isnan(probability))
    return [clusters.cast(pa.string()), titles.take(clusters), shares.cast(pa.string())]


def _escaped(column: pa.Array) -> pa.Array:
    """What `cell` does, for a whole column at once."""
    text = pa.concat_arrays([column.cast(pa.string()).fill_null("")])  # a copy, whose bytes are this batch's alone
    # Most columns hold none of the characters that matter, which one look at their bytes shows.
    seen = bytes(text.buffers()[2] or b"").translate(None, b"0123456789.").decode("latin-1")
    if any(mark in seen for mark in "=+-@\t\r"):
        run = pc.and_not(
            pc.match_substring_regex(text, FORMULA.pattern), pc.match_substring_regex(text, HARMLESS.pattern)
        )
        if run.true_count:
            text = pc.if_else(run, pc.binary_join_element_wise("'", text, ""), text)
    if NEEDS_QUOTES.search(seen):
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
        text = pc.if_else(pc.match_substring_regex(text, NEEDS_QUOTES.pattern), quoted, text)
    return text
