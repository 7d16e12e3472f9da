"""report.xlsx: each table's headline clustering as tables to hand over. It shows only what the scores hold."""

import math
from collections.abc import Iterator, Sequence

from clusterline.evaluation.lines import FEWEST_ROWS
from clusterline.evaluation.scores import RARE, Cluster, Clustering, ColumnSummary, Measure
from clusterline.report.results import DatasetResult, StudyResult
from clusterline.report.sheets import Cell, Look, Sheet, xlsx_bytes
from clusterline.report.summary import summary_table

COUNT, SHARE, SCORE = "#,##0", "0.0%", "0.00"
CHANCE = '[<0.001]"<0.001";0.000'
WRAPPED, RIGHT = Look(wrap=True), Look(right=True)
LONGEST_PREFIX = 20  # of a dataset's name in a sheet's
TEST_HEADINGS = {"Effect size": 13, "Measure": 14, "Test": 18, "p": 10, "Corrected p": 14}
OF_NUMBERS = ("Explained", "Effect size", "p", "Corrected p")


def workbook_bytes(study: StudyResult) -> bytes:
    sheets = []
    for dataset in study.datasets:
        if dataset.headline is None:
            continue
        one = dataset.headline.clustering
        prefix = f"{dataset.name[:LONGEST_PREFIX]} " if len(study.datasets) > 1 else ""
        sheets.append(_clusters(f"{prefix}Clusters", one))
        sheets.append(_by_cluster(f"{prefix}Profile", one, one.profile))
        if one.described:
            sheets.append(_by_cluster(f"{prefix}Described", one, one.described))
            sheets.append(_intervals(f"{prefix}Intervals", one))
    return xlsx_bytes([*sheets, _scores(study), _notes(study)])


def _clusters(name: str, one: Clustering) -> Sheet:
    header = [Cell("Cluster", RIGHT), Cell("Name"), *(Cell(text, RIGHT) for text in ("Rows", "Share", "Stability"))]
    rows = [
        [
            Cell(cluster.number),
            Cell(cluster.title, Look(bold=True, wrap=True)),
            Cell(cluster.size, Look(COUNT)),
            Cell(cluster.share, Look(SHARE)),
            Cell(cluster.stability, Look(SCORE)),
            Cell(cluster.description, WRAPPED),
        ]
        for cluster in one.clusters
    ]
    if one.count > len(one.clusters):
        rows.append([Cell(None), Cell(f"All {one.count:,} clusters are in runs/{one.id}/clusters.csv.")])
    if one.outliers:
        rows.append([Cell(0), Cell("Outliers"), Cell(one.outliers, Look(COUNT)), Cell(one.outlier_weight, Look(SHARE))])
    return Sheet(name, [*header, Cell("What sets it apart")], [10, 24, 10, 9, 11, 90], rows)


def _by_cluster(name: str, one: Clustering, columns: Sequence[ColumnSummary]) -> Sheet:
    """A block of rows for each column: its base, its mean, and each answer's share."""
    clusters = [cluster for cluster in one.clusters if not cluster.small]  # the small ones come last
    worded, described = any(column.wording for column in columns), columns is one.described
    header = [Cell("Column"), Cell("Answer"), Cell("All rows", RIGHT), *(Cell(c.title, RIGHT) for c in clusters)]
    widths = [min(max(12, *(len(column.name) + 4 for column in columns)), 36), 30, 12, *[13] * len(clusters)]
    more = dict.fromkeys(("Higher in", "Lower in"), 28 if one.clusters[0].name else 14)
    more |= TEST_HEADINGS if described else {"Explained": 12}
    more |= {"Question": 70} if worded else {}

    def rows() -> Iterator[list[Cell]]:
        for column in columns:
            bases = [Cell(base, Look(COUNT, quiet=True)) for base in (column.base, *column.bases[: len(clusters)])]
            first = [Cell(column.name, Look(bold=True, wrap=True)), Cell("Base", Look(quiet=True)), *bases]
            first += [Cell(None), Cell(None)]
            first += _test(column) if described else [Cell(column.importance, Look("0%"))]
            first += [Cell(column.wording, WRAPPED)] if worded else []
            yield [Cell(value, look._replace(ruled=True)) for value, look in first]
            for row in _measures(column, clusters):
                yield [Cell(column.name, Look(quiet=True)), *row]

    header += [Cell(text, Look(right=text in OF_NUMBERS)) for text in more]
    return Sheet(name, header, [*widths, *more.values()], rows(), frozen_columns=2)


def _measures(column: ColumnSummary, clusters: list[Cluster]) -> Iterator[list[Cell]]:
    shown = len(clusters)
    if column.mean:
        numbers = _number_format(column.mean)
        title = f"Mean (1 to {len(column.order)})" if column.order else "Mean"
        yield _marked(title, column.mean, numbers, clusters)
        if column.medians is not None:
            yield [Cell("Median"), *(Cell(x, Look(numbers)) for x in (column.median, *column.medians[:shown]))]
    for level in column.levels:
        yield _marked(level.level or "", level, SHARE, clusters)


def _marked(title: str, measure: Measure, numbers: str, clusters: list[Cluster]) -> list[Cell]:
    cells = list(zip(clusters, measure.values, measure.marks, strict=False))
    return [
        Cell(title, WRAPPED),
        Cell(measure.overall, Look(numbers)),
        *(Cell(value, Look(numbers, mark)) for _, value, mark in cells),
        *(
            Cell(", ".join(c.name or str(c.number) for c, _, mark in cells if mark == side), WRAPPED)
            for side in (1, -1)
        ),
    ]


def _intervals(name: str, one: Clustering) -> Sheet:
    figures = ("Mean or share", "95% interval, from", "95% interval, to")
    header = [Cell("Column"), Cell("Answer"), Cell("Cluster"), *(Cell(text, RIGHT) for text in ("Base", *figures))]
    rows = []
    for column in one.described:
        for measure in filter(None, [column.mean, *column.levels]):
            look = Look(_number_format(measure) if measure is column.mean else SHARE)
            subject = [Cell(column.name, WRAPPED), Cell(measure.level or "Mean", WRAPPED)]
            for g, cluster in enumerate(one.clusters):
                numbers = [Cell(part[g], look) for part in (measure.values, measure.low, measure.high)]
                if not cluster.small:
                    rows.append([*subject, Cell(cluster.title, WRAPPED), Cell(column.bases[g], Look(COUNT)), *numbers])
    return Sheet(name, header, [24, 30, 28, 10, 16, 20, 20], rows)


def _test(column: ColumnSummary) -> list[Cell]:
    if not (found := column.comparison):
        return [Cell(None), Cell(None), Cell("not tested", Look(quiet=True)), Cell(None), Cell(None)]
    chances = [Cell(p, Look(CHANCE)) for p in (found.p, found.corrected_p)]
    return [Cell(found.effect, Look(SCORE)), Cell(found.effect_name), Cell(found.test), *chances]


def _number_format(mean: Measure) -> str:
    """Three digits or more of the smallest typical figure."""
    sizes = sorted(abs(value) for value in mean.values if value) or [1.0]
    typical = sizes[(len(sizes) - 1) // 2]
    if not 1e-4 <= typical <= sizes[-1] < 1e10:
        return "0.00E+00"
    decimals = max(0, 2 - math.floor(math.log10(typical)))
    return COUNT + ("." + "0" * decimals if decimals else "")


def _scores(study: StudyResult) -> Sheet:
    columns = {name: cells for name, cells in summary_table(study).items() if any(x is not None for x in cells)}
    rows = [[_score(value) for value in row] for row in zip(*columns.values(), strict=True)]
    header = [Cell(name, Look(right=not isinstance(cells[0], str))) for name, cells in columns.items()]
    widths = [
        max(len(name) + 4, *(len(value) + 4 if isinstance(value, str) else 13 for value in cells))
        for name, cells in columns.items()
    ]
    return Sheet("Scores", header, widths, rows, frozen_columns=1)


def _score(value: str | float | bool | None) -> Cell:
    if isinstance(value, bool):
        return Cell("yes" if value else "no", RIGHT)
    return Cell(value, Look("#,##0.000") if isinstance(value, float) else Look())


def _notes(study: StudyResult) -> Sheet:
    notes = [(dataset.name, note) for dataset in study.datasets for note in _dataset_notes(dataset)]
    notes += [(run, f"This run failed and is left out. {message}") for run, message in sorted(study.failures.items())]
    notes += [
        ("Base", "The rows that have an answer in that column. Means and shares leave blanks out."),
        (
            "Marks",
            "An arrow marks a cluster that lies clearly above or below all other rows: by 0.2 standard deviations "
            "and 2.6 standard errors or more and, for a tested column, with a corrected p under 0.05.",
        ),
        ("Explained", "The share of a column's variation that lies between the clusters."),
        (
            "Tests",
            "Columns that formed the clusters differ between them by construction, so they are not tested. "
            "The others' p-values are corrected by Holm's method for the number of columns tested.",
        ),
    ]
    if not study.options.show_medoids:
        notes.append(
            (
                "Withheld",
                f"Nothing is shown of a cluster under {FEWEST_ROWS} rows but its size, nor any figure with a smaller "
                f'base. Categories that fewer rows have are pooled as "{RARE}".',
            )
        )
    rows = [[Cell(subject, Look(bold=True, wrap=True)), Cell(note, WRAPPED)] for subject, note in notes]
    return Sheet("Notes", [Cell("About"), Cell(study.options.title)], [20, 110], rows)


def _dataset_notes(dataset: DatasetResult) -> Iterator[str]:
    if dataset.settings.synthetic:
        yield "This table is synthetic. Its results say nothing about real people or things."
    if dataset.headline is None:
        yield "No run found a cluster."
        return
    run, one, _ = dataset.headline
    verdict = f" Its verdict is: {one.verdict.word}." if one.verdict else ""
    yield f"The sheets show the clustering {one.id} ({run.method}) of {dataset.table.rows:,} rows.{verdict}"
    if dataset.table.effective_rows is not None:
        yield (
            "Shares, means and medians are weighted. Intervals and tests use the effective sample size "
            f"({dataset.table.effective_rows:,.0f} in all). Bases count rows, and the fit itself is unweighted."
        )
