"""What the report says about a table, whatever its clusters."""

import numpy as np

from clusterline.evaluation.entropy import row_entropies
from clusterline.evaluation.lines import Lines
from clusterline.evaluation.profile import profile
from clusterline.evaluation.scores import RARE, LabelFacts, TableFacts, known
from clusterline.table.dataset import Dataset

MOST_CLASS_COLUMNS = 5


def table_facts(dataset: Dataset, lines: Lines) -> TableFacts:
    table, weights = dataset.table, lines.weights
    return TableFacts(
        rows=len(table),
        rows_left_out=dataset.total_rows - len(table),
        blank_share=np.isnan(table.values).mean(),
        numbers=(~table.categorical).sum(),
        categories=table.categorical.sum(),
        effective_rows=None if dataset.row_weights is None else weights.sum() ** 2 / (weights**2).sum(),
        label=_label_facts(dataset, lines),
        notes=dataset.notes,
    )


def shown_classes(dataset: Dataset, counts: np.ndarray, fewest: int) -> tuple[list[str], np.ndarray]:
    """The classes' names and `counts` (groups, classes), with the classes that too few rows have pooled."""
    assert dataset.table.classes is not None
    common = np.bincount(dataset.table.classes + 1, minlength=len(dataset.class_names) + 1)[1:] >= fewest
    counts = np.pad(counts, ((0, 0), (0, len(common) - counts.shape[1])))
    names = [name for name, shown in zip(dataset.class_names, common, strict=True) if shown]
    if common.all():
        return names, counts
    return [*names, RARE], np.column_stack([counts[:, common], counts[:, ~common].sum(axis=1)])


def _label_facts(dataset: Dataset, lines: Lines) -> LabelFacts | None:
    if dataset.label is None or (classes := dataset.table.classes) is None:
        return None
    counts = np.bincount(classes + 1)[None, 1:]
    names, shown = shown_classes(dataset, counts, lines.fewest)
    by_class = profile(lines, classes + 1).shareable()
    return LabelFacts(
        name=dataset.label,
        classes=dict(zip(names, shown[0].tolist(), strict=True)),
        entropy=known(row_entropies(counts)[0]) if counts.any() else None,
        columns={
            lines.title(dataset.table.columns[j]): by_class.importance[j]
            for j in by_class.shown_ranking[:MOST_CLASS_COLUMNS]
        },
    )
