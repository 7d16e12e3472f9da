"""The verdict in plain words, and the numbers behind it."""

from clusterline.errors import counted
from clusterline.evaluation.verdict import DISSOLVED, FEWEST_ROWS, STABLE, Gaps, Verdict
from clusterline.report.words import rounded_down


def verdict_sentence(verdict: Verdict) -> str:
    parts = [_meaning(verdict)]
    if verdict.copies:
        parts.append(f'They only repeat the column "{verdict.copies}": the other columns hardly differ between them.')
    if verdict.repeats:
        rows = counted(verdict.repeats, "row repeats", "rows repeat")
        parts.append(f"{rows} another exactly; the checks count each row once.")
    return " ".join(parts)


def verdict_evidence(verdict: Verdict) -> str:
    parts = [_gaps(verdict.gaps)] if verdict.gaps else []
    if verdict.lowest_stability is not None:
        lowest = rounded_down(verdict.lowest_stability)
        parts.append(
            f"The least stable cluster has a stability of {lowest} (from {STABLE} a cluster comes back, and "
            f"under {DISSOLVED} it dissolves)."
        )
    return " ".join(parts)


def _meaning(verdict: Verdict) -> str:
    gaps, tested = verdict.gaps, verdict.lowest_stability is not None
    if verdict.too_few_rows:
        return f"These clusters count as arbitrary: under {FEWEST_ROWS} rows are too few to tell groups from chance."
    if verdict.word == "natural" and gaps and gaps.found == "separation" and gaps.touching:
        return (
            "These are natural groups on the whole: they stand further apart than clusters do in similar tables "
            f"without groups. Not every border is a gap, though: {gaps.touching} of them lie close to a neighbour."
        )
    if verdict.word == "natural":
        return "These are natural groups: they stand further apart than clusters do in similar tables without groups."
    if verdict.word == "reproducible":
        comes_back = "the same clusters come back on other rows, so they are fit to use"
        if gaps is None:
            return f"These clusters are reproducible: {comes_back}. Gaps between them were not tested."
        if verdict.copies:
            return "These clusters are reproducible, but they tell nothing new."
        return f"These clusters are reproducible: no clear gaps were found between them, but {comes_back}."
    if not tested:
        return "These clusters count as arbitrary: they are not natural groups, and their stability was not tested."
    if gaps and gaps.found and not verdict.copies:
        return (
            "These clusters are arbitrary as a set: there are gaps in the table, but too many of them do not come "
            "back on other rows. Try fewer clusters."
        )
    no_gaps = "no clear gaps were found between them, and " if gaps and not gaps.found else ""
    return f"These clusters are arbitrary: {no_gaps}not all come back on other rows. They are one cut among many."


def _gaps(gaps: Gaps) -> str:
    if gaps.lopsided:
        return "This is one cluster with a few stray rows beside it."
    if gaps.found == "leak" and gaps.leak is not None and gaps.reference_leak is not None:
        return (
            f"Near neighbours fall in different clusters {gaps.leak:.1%} as often as under random labels, against "
            f"{gaps.reference_leak:.1%} or more in tables without groups."
        )
    return (
        f"Neighbouring clusters lie {gaps.separation:.2f} standard deviations apart, against up to "
        f"{gaps.reference_separation:.2f} in tables with the same columns and no groups; a gap needs over "
        f"{gaps.needed_separation:.2f}."
    )
