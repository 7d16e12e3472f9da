"""The plain sentences that lead each table's part of the report, and end the terminal's output."""

from clusterline.errors import counted
from clusterline.evaluation.scores import Cluster, Clustering, Trait
from clusterline.evaluation.verdict import DISSOLVED, STABLE
from clusterline.figures.text import short
from clusterline.report.charts import common_scale
from clusterline.report.dataset_findings import by_purity
from clusterline.report.measures import charted
from clusterline.report.outcome_findings import difference, most_notable
from clusterline.report.results import DatasetResult, Headline, StudyResult
from clusterline.report.run_findings import why_empty
from clusterline.report.verdict_words import verdict_sentence
from clusterline.report.words import amount_format, joined, known, percent, sentences

MUCH_THE_SAME, PARTLY_THE_SAME, CLOSER = 0.8, 0.5, 0.2  # adjusted Rand index
CARRIES = 0.05  # of a column's variation
TERMINAL_CLUSTERS, LONGEST_LINE = 12, 1000


def closing_lines(study: StudyResult) -> list[str]:
    """A study of several tables gets no portraits, so that it fits on a screen."""
    lines = []
    for dataset in study.datasets:
        name = f"{dataset.name} (synthetic)" if dataset.settings.synthetic else dataset.name
        source = f", from {dataset.headline.clustering.id}" if dataset.headline else ""
        lines.append(f"{name}: {title(dataset)}{source}")
        lines += [f"  {line}" for line in _closing_findings(dataset, with_portraits=len(study.datasets) == 1)]
    return [short(line, LONGEST_LINE) for line in lines]


def _closing_findings(dataset: DatasetResult, with_portraits: bool) -> list[str]:
    lines = []
    if dataset.headline:
        one = dataset.headline.clustering
        lines.append(verdict(one))
        if with_portraits and one.count > 1:
            shown = one.clusters[:TERMINAL_CLUSTERS]
            lines += [f"{cluster.title} ({percent(cluster.share)}): {portrait(cluster)}." for cluster in shown]
            if one.count > len(shown):
                lines.append(f"All {one.count:,} clusters are in runs/{one.id}/clusters.csv.")
            if one.outliers:
                lines.append(f"Outliers ({percent(one.outlier_weight)}): in no cluster.")
        lines += [f"{column.name} {difference(column, one)}" for column in most_notable(one, 2)]
        lines.append(better_match(dataset))
    return [line for line in lines if line] + empty_runs(dataset)


def title(dataset: DatasetResult) -> str:
    return counted(dataset.headline.clustering.count, "cluster") if dataset.headline else "No clusters"


def verdict(one: Clustering) -> str:
    if one.count == 1:
        rows = "All rows but the outliers" if one.outliers else "All rows"
        return f"{rows} fall in one cluster, so this clustering divides nothing."
    if one.verdict is None:
        return "These clusters were not checked, so they may be real groups or only convenient cuts."
    return verdict_sentence(one.verdict)


def empty_runs(dataset: DatasetResult) -> list[str]:
    return [f"{run.name}: {why_empty(run)}" for run in dataset.runs if run not in dataset.clustered]


def portrait(cluster: Cluster) -> str:
    return "too few rows to describe without showing them" if cluster.small else cluster.description


def trait_figures(trait: Trait) -> str:
    """The cluster's figure, then that of all other rows."""
    if trait.level is not None:
        return f"{percent(trait.value)} vs {percent(trait.rest)}"
    is_clear_rating = trait.kind == "ordinal" and abs(trait.value - trait.rest) > 0.2
    spec = ".1f" if is_clear_rating else amount_format([trait.value, trait.rest])
    figures = f"{trait.value:{spec}} vs {trait.rest:{spec}}"
    return f"standard deviation {figures}" if trait.of_spread else figures


def wordings(one: Clustering) -> dict[str, str]:
    """The questions behind the columns that have one: "high Q7" alone tells a reader little."""
    named = {trait.column for cluster in one.clusters for trait in cluster.traits}
    return {column.name: column.question for column in one.profile if column.question and column.name in named}


def ratings(one: Clustering) -> str:
    """What the portraits' figures stand for, if they are answers in words on one scale."""
    named = {trait.column for cluster in one.clusters for trait in cluster.traits}
    scale = common_scale([column for column in one.profile if column.name in named])
    return f"Ratings run from {scale}." if scale else ""


def doubt(cluster: Cluster) -> str:
    if not known(cluster.stability) or cluster.stability >= STABLE:
        return ""
    return "fragile" if cluster.stability < DISSOLVED else "less stable"


def doubts_explained(one: Clustering) -> str:
    meanings = {"less stable": "comes back only in part", "fragile": "dissolves"}
    found = {doubt(cluster) for cluster in one.clusters}
    parts = [f"a {word} cluster {meaning}" for word, meaning in meanings.items() if word in found]
    return f"When the fit is repeated on other rows, {joined(parts)}." if parts and one.count > 1 else ""


def size_of_table(dataset: DatasetResult) -> str:
    table = dataset.table
    return f"{counted(table.rows, 'row')}, {counted(table.numbers + table.categories, 'column')}"


def weighting(dataset: DatasetResult) -> str:
    if (effective := dataset.table.effective_rows) is None:
        return ""
    return (
        f"Shares and profiles are weighted, and intervals use the effective sample size of {effective:,.0f}. "
        "Counts of rows, and the fit itself, are unweighted."
    )


def about_table(dataset: DatasetResult) -> str:
    table = dataset.table
    counts = {"number column": table.numbers, "category column": table.categories}
    kinds = joined(counted(count, noun) for noun, count in counts.items() if count)
    parts = [f"The clusters rest on {counted(table.rows, 'row')}, with {kinds}."]
    if table.numbers:
        scaled = dataset.settings.scale == "zscore"
        parts.append("Numbers were put on one scale (z-scores)." if scaled else "Numbers were not scaled.")
    if transformed := dataset.settings.transform:
        parts.append(
            f"The long tails of {joined(map(str, transformed))} were drawn in; all figures are in original units."
        )
    if table.blank_share:
        parts.append(f"{percent(table.blank_share, 1)} of the cells are blank.")
    if table.rows_left_out:
        parts.append(f"Left without a cluster because of blanks: {counted(table.rows_left_out, 'row')}.")
    return sentences(*parts)


def why_chosen(headline: Headline) -> str:
    run, one, reason = headline
    source = f'These clusters come from the run "{run.name}" ({run.method})'
    if one.details.saw_classes:
        origin = f"{source}, which was tuned on the label, so their match with it is optimistic."
    elif reason == "user":
        origin = f"{source}, which was picked to lead the report."
    elif reason == "verdict":
        origin = f"{source}. It ranks first among the runs, by verdict, then stability, then separation."
    else:
        origin = "" if one.details.reason else f"{source}."
    if run.scores.reason:
        return sentences(origin, f"Of the numbers tried, {one.k} was chosen because {run.scores.reason}.")
    fixed_k = f"Their number was set to {one.k}." if one.k else ""
    return sentences(origin, one.details.reason or fixed_k)


def carrying_columns(one: Clustering) -> dict[str, float]:
    """By the share of their variation that lies between the clusters. A method may name them itself."""
    if len(charted(one)) < 2:
        return {}
    named = set(one.details.carrying)
    return {
        column.title: column.importance
        for column in one.profile
        if (column.name in named if named else column.importance >= CARRIES)
    }


def carrying(one: Clustering, columns: int) -> str:
    if len(charted(one)) < 2:
        return ""
    if not (names := list(carrying_columns(one))):
        return "No single column differs much between the clusters."
    if len(names) == columns:
        return f"Every column plays a part, {names[0]} most of all." if columns > 1 else ""
    verb = "carries" if len(names) == 1 else "carry"
    return f"{len(names):,} of the {columns:,} columns {verb} the groups: {joined(names, 5)}."


def other_methods(dataset: DatasetResult) -> dict[str, float]:
    """How far the methods that the headline weighed agree with it, or else the table's other runs."""
    if not dataset.headline or dataset.headline.clustering.count < 2:
        return {}
    one = dataset.headline.clustering
    runs = {name: score for name, score in dataset.agreement.scores.get(one.id, {}).items() if name != one.id}
    scores = {name: score for name, score in (one.details.agreement or runs).items() if known(score)}
    return dict(sorted(scores.items(), key=lambda pair: -pair[1]))


def agreement(scores: dict[str, float]) -> str:
    if not scores:
        return ""
    same = sum(score >= MUCH_THE_SAME for score in scores.values())
    similar = sum(score >= PARTLY_THE_SAME for score in scores.values()) - same
    counts = {"much the same": same, "partly the same": similar, "quite different": len(scores) - same - similar}
    found = {word: count for word, count in counts.items() if count}
    if len(found) == 1:
        few = {1: "The one alternative gives", 2: "Both alternatives give"}
        subject = few.get(len(scores), f"All {len(scores)} alternatives give")
        return f"{subject} {next(iter(found))} clusters."
    parts = [f"{count} {'gives' if count == 1 else 'give'} {word} clusters" for word, count in found.items()]
    return f"Of {len(scores)} alternatives, {joined(parts)}."


def better_match(dataset: DatasetResult) -> str:
    """The headline is chosen blind, so another clustering may follow the label far better."""
    ranked, label, headline = by_purity(dataset), dataset.table.label, dataset.headline
    if not (ranked and label and headline and headline.clustering.match):
        return ""
    run, one, match = max(ranked, key=lambda matched: (matched.match.ari or 0) * (1 - matched.clustering.outlier_share))
    if (match.ari or 0) * (1 - one.outlier_share) < (headline.clustering.match.ari or 0) + CLOSER:
        return ""
    tuned = ", but was tuned on it" if one.details.saw_classes else ""
    return (
        f'{one.id} ({run.method}, {counted(one.count, "cluster")}) follows "{label.name}" more closely{tuned}. '
        "The label plays no part in choosing what leads."
    )
