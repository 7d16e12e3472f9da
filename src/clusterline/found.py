"""What `study` returns. Tables, figures, the page and the workbook are made only when they are asked for."""

from __future__ import annotations

import html
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from clusterline.clustering.model import Model
from clusterline.clustering.runs import Run
from clusterline.clustering.saved import SavedModel
from clusterline.config.study import Study, make_study
from clusterline.errors import InputError
from clusterline.evaluation.agreement import agreement, agreement_table
from clusterline.evaluation.scores import Usefulness
from clusterline.evaluation.scoring import Scored
from clusterline.features.prepared import Prepared
from clusterline.pipeline.reporting import config_text
from clusterline.placing import place_rows
from clusterline.report import run_files
from clusterline.report.clustered import clustered_csv
from clusterline.report.csv_tables import csv_bytes
from clusterline.report.findings import closing_lines
from clusterline.report.results import DatasetResult, Headline, RunResult, StudyResult
from clusterline.report.row_tables import labels_table
from clusterline.report.summary import described_table, summary_table
from clusterline.sources import versions
from clusterline.storage.folder import Receipt, ResultsFolder

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa

SAVED_HERE = Receipt(job="study()")


class Outcome(NamedTuple):
    run: Run
    scored: Scored
    usefulness: Usefulness | None


@dataclass(frozen=True)
class Origin:
    """The table as the user gave it."""

    path: Path | None
    sha256: str
    index: pd.Index | None  # a DataFrame's
    cells: Callable[[], pa.Table]


class Found:
    """A finished study of one table. Its members are about the headline clustering, unless they say otherwise."""

    def __init__(self, config: Study, origin: Origin, prepared: Prepared, outcomes: Mapping[str, Outcome]) -> None:
        self._config, self._origin, self._prepared, self._outcomes = config, origin, prepared, outcomes
        ((name, settings),) = config.datasets.items()
        runs = [RunResult(run, config.runs[run], one.scored.scores, one.usefulness) for run, one in outcomes.items()]
        self._dataset = DatasetResult(name, settings, origin.sha256, runs)

    @property
    def labels(self) -> pd.Series:
        """Each row's cluster, from 1. An outlier has 0, and a row that was left out has <NA>."""
        dataset = self._prepared.dataset
        table = labels_table(self._model.labels, dataset.rows, dataset.total_rows)
        return _by_row(table, self._origin.index)["cluster"]

    @property
    def verdict(self) -> str | None:
        """`natural`, `reproducible` or `arbitrary`; None if the checks were switched off."""
        verdict = self._headline.clustering.verdict
        return verdict.word if verdict else None

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each clustering of every run, as in summary.csv."""
        return _frame(summary_table(self._study([self._dataset])))

    @property
    def clusters(self) -> pd.DataFrame:
        """A row for each cluster, as in clusters.csv."""
        return self._table("clusters.csv")

    @property
    def profile(self) -> pd.DataFrame:
        """A row for each column and cluster, as in profile.csv."""
        return self._table("profile.csv")

    @property
    def described(self) -> pd.DataFrame:
        """The label and the `describe` columns: a row for each cluster's mean, or its share of an answer."""
        return _frame(described_table(self._headline.clustering))

    @property
    def config(self) -> str:
        """The config, with every guess, under which `clusterline run` makes the same study. A frame has no `path`."""
        return config_text(self._config.written)

    def assign(self, new_rows: Any) -> pd.DataFrame:
        """What `clusterline assign` prints: `row`, `cluster`, and any id and `probability`. It takes a path too."""
        dataset, method = self._prepared.dataset, self._headline.run.settings.method
        model = SavedModel(method, dataset.table.columns, dataset.reading, self._prepared.scaling, self._model.rule)
        placed = place_rows(model, new_rows)
        for note in placed.notes:
            warnings.warn(note, stacklevel=2)
        return _by_row(placed.columns(), index_of(new_rows))

    def named(self, names: Sequence[str]) -> Found:
        """The same study with your names for the clusters, from cluster 1. Nothing is refitted."""
        written = deepcopy(self._config.written)
        written["runs"][self._headline.run.name]["names"] = names if isinstance(names, str) else list(names)
        return Found(make_study(written), self._origin, self._prepared, self._outcomes)

    def save(self, folder: str | Path = "results") -> Path:
        """Write the results folder that `clusterline run` would, and return its path.

        An earlier `save` there is replaced. If a file of yours is in the way, nothing is written.
        """
        results, files = ResultsFolder(Path(folder).expanduser()), dict(self._files())
        results.origin = SAVED_HERE
        source = self._origin.path
        try:
            for name in files:
                results.require_ours(name)
                if (results.path / name).resolve() == source:
                    raise InputError(f"{source} is this study's table, and would be replaced. Save to another folder.")
            for name, content in files.items():
                results.write(name, content)
            for name, receipt in results.all_receipts().items():
                if receipt.job == SAVED_HERE.job and name not in files and (results.path / name).resolve() != source:
                    results.remove(name, receipt)
        except OSError as error:
            raise InputError(f"cannot write to {results.path}: {error.strerror}. Save to another folder.") from error
        return results.path

    def __repr__(self) -> str:
        return "\n".join(closing_lines(self._study([self._dataset])))

    def _repr_html_(self) -> str:
        """The report, in a frame of its own so that its styles and the notebook's leave each other alone."""
        # Without a base of its own, a link within the page would load the notebook inside the frame.
        page = html.escape(self._page.decode().replace("<head>", '<head><base href="about:srcdoc">', 1))
        return f'<iframe title="Report" srcdoc="{page}" style="width:100%;height:46em;border:0"></iframe>'

    @property
    def _headline(self) -> Headline:
        if self._dataset.headline is None:
            raise InputError(f"no run found a cluster.\n{self!r}")
        return self._dataset.headline

    @property
    def _model(self) -> Model:
        return self._outcomes[self._headline.run.name].run.models[self._headline.clustering.id]

    def _table(self, name: str) -> pd.DataFrame:
        run, clustering, _ = self._headline
        return _frame(self._outcomes[run.name].scored.tables[f"{clustering.id}/{name}"])

    def _study(self, datasets: list[DatasetResult]) -> StudyResult:
        return StudyResult(self._config.options, self.config, versions(), datasets, failures={})

    @cached_property
    def _illustrated(self) -> DatasetResult:
        from clusterline.figures.run_figures import draw_run  # matplotlib is slow to import

        runs, picks, show_rows = [], {}, self._config.options.show_medoids
        for result in self._dataset.runs:
            run, (scores, _), _ = self._outcomes[result.name]
            figures = draw_run(self._prepared, run, scores, show_rows=show_rows, columns=result.settings.plot)
            runs.append(replace(result, figures=figures))
            if scores.pick is not None:
                picks[scores.pick] = run.models[scores.pick].labels
        return replace(self._dataset, runs=runs, agreement=agreement(picks))

    @cached_property
    def _page(self) -> bytes:
        from clusterline.report.page import render

        return render(self._study([self._illustrated]))

    def _files(self) -> Iterator[tuple[str, bytes | Iterable[bytes]]]:
        from clusterline.report.workbook import workbook_bytes

        dataset, prepared = self._illustrated, self._prepared
        yield from run_files.feature_files(dataset.name, prepared)
        for result in dataset.runs:
            outcome = self._outcomes[result.name]
            yield from run_files.fit_files(prepared, outcome.run)
            yield from run_files.score_files(outcome.scored.tables)
            yield from run_files.figure_files(result.figures)
        model, names = (self._model, self._headline.run.settings.names) if dataset.headline else (None, None)
        clustered = clustered_csv(self._origin.cells(), prepared.dataset.rows, model, names)
        yield f"datasets/{dataset.name}/clustered.csv", clustered
        if len(dataset.runs) > 1:
            yield f"datasets/{dataset.name}/agreement.csv", csv_bytes(agreement_table(dataset.agreement))
        study = self._study([dataset])
        yield "summary.csv", csv_bytes(summary_table(study))
        yield "report.xlsx", workbook_bytes(study)
        yield "report.html", self._page


def index_of(table: Any) -> pd.Index | None:
    return table.index if hasattr(table, "iloc") else None


def _frame(columns: Mapping[str, Any]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(columns)


def _by_row(columns: Mapping[str, Any], index: pd.Index | None) -> pd.DataFrame:
    """With the index of the user's DataFrame, so that a column can be added to it."""
    frame = _frame(columns)
    if frame["cluster"].dtype == object:
        frame = frame.astype({"cluster": "Int64"} | ({"probability": float} if "probability" in frame else {}))
    return frame.set_axis(index) if index is not None and len(index) == len(frame) else frame
