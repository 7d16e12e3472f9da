"""What the page's bar and interval charts show, with lengths in percent of their track."""

from dataclasses import dataclass

from clusterline.evaluation.scores import Cluster, Clustering, ColumnSummary, Measure
from clusterline.figures.text import abridged, short
from clusterline.report.measures import (
    SHOWN_LEVELS,
    charted,
    is_all_rare,
    scale_words,
    shown_measures,
    telling_measures,
    writer,
)
from clusterline.report.words import known, span

PROFILE_LINES, PROFILE_LEVELS = 30, 3
MOST_PANELS = 3  # more answers than this go into a table of shares
FULL_BAR, FAINT_BAR = 1.5, 0.2  # standard deviations


@dataclass(frozen=True)
class Bar:
    cluster: Cluster
    text: str
    length: float  # negative below the whole table's figure
    faint: bool


@dataclass(frozen=True)
class ProfileLine:
    column: ColumnSummary
    title: str
    hint: str
    overall: str
    bars: list[Bar]


@dataclass(frozen=True)
class Interval:
    cluster: Cluster
    base: int
    text: str
    limits: str
    median: str
    excess: float  # standard deviations above the whole table, or 0 unless it is clearly above the other rows
    places: tuple[float, float, float] | None  # of the low end, the figure and the high end


@dataclass(frozen=True)
class Panel:
    level: str | None
    overall: str
    overall_place: float | None
    intervals: list[Interval]


def profile_lines(one: Clustering) -> list[ProfileLine]:
    """The most telling columns that fit, each with all its lines."""
    chosen: list[tuple[ColumnSummary, Measure]] = []
    for column in one.profile:
        measures = telling_measures(column, PROFILE_LEVELS)
        if len(chosen) + len(measures) > PROFILE_LINES:
            break
        chosen += [(column, measure) for measure in measures]
    clusters = charted(one)
    effects = [measure.effects[cluster.number - 1] for _, measure in chosen for cluster in clusters]
    # Slight differences keep short bars, and one extreme cluster does not flatten the rest.
    full = min(max([1.0, *(abs(effect) for effect in effects if known(effect))]), FULL_BAR)
    scale = common_scale([column for column, _ in chosen])
    return [_profile_line(column, measure, clusters, full, with_scale=not scale) for column, measure in chosen]


def common_scale(columns: list[ColumnSummary]) -> str:
    """If all the ratings in words are on one scale, it is told once and not on every line."""
    scales = {scale_words(column) for column in columns if column.order}
    has_other_ratings = any(column.kind == "number" and column.levels for column in columns)
    return scales.pop() if len(scales) == 1 and not has_other_ratings else ""


def _profile_line(
    column: ColumnSummary, measure: Measure, clusters: list[Cluster], full: float, with_scale: bool
) -> ProfileLine:
    write, bars = writer(column, measure), []
    for cluster in clusters:
        value, effect = measure.values[cluster.number - 1], measure.effects[cluster.number - 1]
        effect = effect if known(effect) else 0.0
        bars.append(Bar(cluster, write(value), 50 * max(-1, min(effect / full, 1)), abs(effect) < FAINT_BAR))
    hints = (abridged(column.question, 140), scale_words(column) if with_scale else "")
    title = abridged(column.title, 120)
    if measure.level is not None and column.kind != "flag":
        title += f" = {short(measure.level, 60)}"
    return ProfileLine(column, title, " · ".join(filter(None, hints)), write(measure.overall), bars)


def names_width(lines: list[ProfileLine]) -> int:
    """In rem, at about two letters to one."""
    letters = max(len(text) for line in lines for text in (line.title, line.hint))
    return min(max(letters // 2 + 2, 6), 17)


def panels(column: ColumnSummary, one: Clustering) -> list[Panel]:
    """One for a mean, or one for each answer; a column's panels share a scale."""
    measures, clusters = [] if is_all_rare(column) else shown_measures(column, SHOWN_LEVELS), charted(one)
    ends = [
        figure
        for measure in measures
        for cluster in clusters
        for figure in (measure.low[cluster.number - 1], measure.high[cluster.number - 1], measure.overall)
        if known(figure)
    ]
    if not ends:
        return []
    start, end = 0.0, max(ends)
    if measures[0].level is None:
        # A track spans at least a standard deviation, or a slight difference would fill it.
        margin = max(_deviation(measures[0]) - (max(ends) - min(ends)), 0) / 2
        start, end = min(ends) - margin, max(ends) + margin
    return [_panel(column, measure, clusters, start, end) for measure in measures]


def answer_shares(column: ColumnSummary, one: Clustering) -> list[Panel]:
    """To go with an ordinal's mean, which alone says little of brackets such as "18-29" and "60+"."""
    if not column.order or len(column.levels) > SHOWN_LEVELS:
        return []
    return [_panel(column, measure, charted(one), 0, 1) for measure in column.levels]


def is_wide(panels: list[Panel]) -> bool:
    """Whether a column's chart needs the page's whole width."""
    if not panels:
        return False
    intervals = panels[0].intervals
    named = any(one.cluster.name for one in intervals)
    if len(panels) > MOST_PANELS:
        return len(intervals) > (3 if named else 4)
    return len(panels) > 1 or (named and max(len(one.limits) for one in intervals) > 10)


def _deviation(mean: Measure) -> float:
    """The column's standard deviation, which is the unit of its effects."""
    for value, effect in zip(mean.values, mean.effects, strict=True):
        if known(value) and known(mean.overall) and effect:
            return (value - mean.overall) / effect
    return 0.0


def _panel(column: ColumnSummary, measure: Measure, clusters: list[Cluster], start: float, end: float) -> Panel:
    def place(figure: float) -> float:
        return 100 * (figure - start) / (end - start) if end > start else 50.0

    write, intervals = writer(column, measure), []
    for cluster in clusters:
        at = cluster.number - 1
        low, value, high = measure.low[at], measure.values[at], measure.high[at]
        median = write(column.medians[at]) if column.medians and measure.level is None else ""
        limits, places = "", None
        if known(low) and known(value) and known(high):
            limits, places = span(write(low), write(high)), (place(low), place(value), place(high))
        excess = (measure.effects[at] or 0.0) if measure.marks[at] > 0 else 0.0
        intervals.append(Interval(cluster, column.bases[at], write(value), limits, median, excess, places))
    overall = measure.overall
    return Panel(measure.level, write(overall), place(overall) if known(overall) else None, intervals)
