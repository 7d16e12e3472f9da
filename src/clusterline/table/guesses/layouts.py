"""Tables whose rows are not one case each, and which would give clusters that mean nothing."""

import numpy as np
import pyarrow.compute as pc

from clusterline.errors import InputError, listed
from clusterline.table.dataset import Dataset
from clusterline.table.guesses.looks import Look
from clusterline.table.oddities import DISTANCES, is_distance_matrix

SAMPLED_ROWS, FORM_COLUMNS = 20_000, 2000


def refuse_distances(looks: list[Look]) -> None:
    if looks and len(looks) == looks[0].reader.rows and is_distance_matrix(np.array([look.values for look in looks])):
        raise InputError(
            f"{DISTANCES} Give the table that it was computed from, or name the columns to cluster on in `columns`."
        )


def refuse_mixed_forms(identifier: Look, dataset: Dataset) -> None:
    """Such as REDCap's repeating instruments: a row for each patient, and further rows for their visits."""
    ids = identifier.cells.take(dataset.rows)
    if pc.count_distinct(ids).as_py() > 0.9 * len(ids):
        return
    filled = ~np.isnan(dataset.table.values[:: 1 + len(ids) // SAMPLED_ROWS, :FORM_COLUMNS])
    first_form = filled[0]
    for _ in range(3):  # the first row's columns, and those that are filled together with them
        first_form = filled[filled[:, first_form].any(axis=1)].any(axis=0)
    if not first_form.all():
        sources = np.array([column.source or column.name for column in dataset.table.columns[:FORM_COLUMNS]])
        first, others = (list(dict.fromkeys(sources[part].tolist())) for part in (first_form, ~first_form))
        raise InputError(
            f'the id "{identifier.name}" repeats, and rows fill different columns: some only {listed(first, 4)}, and '
            f"others only {listed(others, 4)}. They are different kinds of record, such as patients and their visits. "
            "Make one row of each case, or name one kind's columns in `columns`."
        )
