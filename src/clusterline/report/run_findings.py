"""Sentences about one run. Each follows from that run's numbers."""

from clusterline.errors import counted
from clusterline.report.results import Clustering, RunResult
from clusterline.report.words import exact, fixed, joined, percent

STABLE, DISSOLVED = 0.75, 0.5


def headline(run: RunResult) -> str:
    one = run.pick
    if not one:
        return " ".join(run.scores["notes"])
    if not one["clusters"]:
        return "No clusters."
    outliers = (
        f" and {counted(one['outliers'], 'outlier')} ({percent(one['outlier_share'])})" if one["outliers"] else ""
    )
    details = one["details"]
    setting = f" at eps {exact(details['eps'])} and MinPts {details['min_points']}" if "eps" in details else ""
    largest = f"; the largest holds {percent(one['rows'][0]['share'])} of the rows" if one["clusters"] > 1 else ""
    return f"{counted(one['clusters'], 'cluster')}{outliers}{setting}{largest}."


def warnings(run: RunResult) -> list[str]:
    one = run.pick
    if not one:
        return []
    notes = [*run.scores["notes"], *one["details"].get("notes", [])]
    return notes + ([single_rows(one)] if one["single_rows"] else [])


def single_rows(one: Clustering) -> str:
    rows = one["single_rows"]
    subject = f"Row {rows[0]} is" if len(rows) == 1 else f"Rows {joined(map(str, rows))} are each"
    return f"{subject} a one-row cluster: more likely an outlier than a group."


def answers(run: RunResult, class_entropy: float | None) -> dict[str, str]:
    """The run's answer to each question that applies to it."""
    if not run.pick.get("clusters"):
        return {}
    found = {
        "How many?": how_many(run),
        "How was it chosen?": search_choice(run.pick),
        "Are they real?": " ".join(filter(None, [structure(run.pick), stability(run)])),
        "What drives the split?": drivers(run.pick),
        "Do they match the classes?": class_match(run.pick, class_entropy),
        "Do they help?": usefulness(run),
    }
    return {question: answer for question, answer in found.items() if answer}


def how_many(run: RunResult) -> str:
    if not run.scores["reason"]:
        return ""
    one = run.pick
    if one["structure"] and not one["structure"]["found"]:
        return (
            f"k = {one['k']} is shown because {run.scores['reason']}. With no "
            "structure found, it is only a convenient cut."
        )
    return f"k = {one['k']} is recommended because {run.scores['reason']}."


def search_choice(one: Clustering) -> str:
    details = one["details"]
    if "objective" not in details:
        return ""
    (low, high), (fewest, most), (first, last) = (
        details[key] for key in ("eps_range", "cluster_limits", "min_points_tried")
    )
    scope = (
        f"{'the given values of' if details['on_grid'] else 'every'} eps, MinPts {first} to {last}, {fewest} to {most} "
        f"clusters and under {percent(details['max_outliers'])} outliers"
    )
    if details["objective"] == "persistence":
        return (
            f"By a heuristic, without classes: among {scope}, this clustering best outlasts changes of eps while "
            "dividing the rows. Check it against the plots."
        )
    span = (
        "" if details["on_grid"] else f" Any eps from {low:.7g} {f'to {high:.7g}' if high else 'up'} scores the same."
    )
    if details["objective"] == "max_entropy":
        return (
            f"It has the highest entropy among {scope}. That is the worst match with the classes, not the best.{span}"
        )
    return (
        f"It has the lowest entropy among {scope}. The classes guided the choice, so "
        f"its scores against them are optimistic.{span}"
    )


def tested_silhouette(one: Clustering) -> str:
    """The structure test scores fewer rows of a large table, so its figure can differ a little."""
    tested = fixed(one["structure"]["silhouette"])
    return tested if tested == fixed(one["silhouette"]) else f"{tested} on a sample"


def structure(one: Clustering) -> str:
    if not (test := one["structure"]):
        return ""
    if test["found"] == "leak":
        return (
            f"Yes: the borders follow gaps in the data. Near neighbours fall in different clusters "
            f"{percent(test['leak'])} as often as under random labels, against "
            f"{percent(test['reference_leak'])} in structureless tables."
        )
    versus = (
        f"{tested_silhouette(one)}, against "
        f"{fixed(test['reference_silhouette'])} for the same method on structureless tables"
    )
    if test["found"]:
        return f"{'Yes, but they overlap' if test['found'] == 'weak' else 'Yes'}: the silhouette is {versus}."
    if test["silhouette"] > test["needed_silhouette"]:
        return "No structure found: this is one cluster with a few stray rows beside it."
    lead = (
        ", a lead that chance could give"
        if round(test["silhouette"], 2) > round(test["reference_silhouette"], 2)
        else ""
    )
    return f"No structure found: the silhouette is {versus}{lead}."


def stability(run: RunResult) -> str:
    one = run.pick
    rows = [row for row in one["rows"] if row["stability"] is not None]
    if not rows or one["clusters"] < 2:
        return ""
    stable = sum(row["stability"] >= STABLE for row in rows)
    among = f"the {len(rows)} largest" if len(rows) < one["clusters"] else str(len(rows))
    sentence = (
        f"Over {counted(run.settings['stability'], 'resample')}, {stable} of {among} "
        f"clusters come back (overlap of {STABLE} or more)"
    )
    if gone := [str(row["cluster"]) for row in rows if row["stability"] < DISSOLVED]:
        sentence += f"; cluster {gone[0]} dissolves" if len(gone) == 1 else f"; clusters {joined(gone)} dissolve"
    futile = stable and one["structure"] and not one["structure"]["found"]
    return sentence + (", but a cut through a single cloud can be stable too." if futile else ".")


def drivers(one: Clustering) -> str:
    top = [
        f"{column['name']} ({column['importance']:.0%})"
        for column in one["profile"][:3]
        if column["importance"] >= 0.005
    ]
    return (
        f"Mainly {joined(top)}, by the share of their variation that lies between the clusters."
        if top and one["clusters"] > 1
        else ""
    )


def explained(one: Clustering) -> float:
    """The share of the entropy under shuffled labels that the clustering removes."""
    return 1 - one["entropy"] / one["shuffled_entropy"] if (one.get("shuffled_entropy") or 0) > 1e-9 else 0.0


def grade(one: Clustering) -> str:
    steps = {1 - 1e-9: "completely", 0.9: "almost completely", 0.7: "largely", 0.3: "partly", 0.05: "weakly"}
    return next((word for least, word in steps.items() if explained(one) >= least), "hardly at all")


def class_match(one: Clustering, class_entropy: float | None) -> str:
    if one.get("entropy") is None or not class_entropy:
        return ""
    outliers = f" These scores leave out the outliers ({percent(one['outlier_share'])})." if one["outliers"] else ""
    return (
        f"They separate the classes {grade(one)}: entropy "
        f"{fixed(one['entropy'], 3)} bits, against {fixed(class_entropy, 3)} "
        f"for the classes alone and {fixed(one['shuffled_entropy'], 3)} with shuffled labels. Purity is "
        f"{percent(one['purity'])}, and the adjusted Rand index {fixed(one['ari'])}.{outliers}"
    )


def helps(run: RunResult) -> bool:
    return bool(run.usefulness and run.usefulness["gain"] > run.usefulness["gain_margin"])


def usefulness(run: RunResult) -> str:
    if not (result := run.usefulness):
        return ""
    gain, margin = result["gain"], result["gain_margin"]
    verdict = "Yes" if helps(run) else "No, they hurt" if gain < -margin else "No clear gain"
    without, with_them = (percent(result["accuracy"][name][0]) for name in ("classifier", "classifier_with_clusters"))
    failed = result["folds_without_clusters"]
    return (
        f"{verdict}: logistic regression is right for {with_them} of unseen rows with cluster features and {without} "
        f"without ({round(100 * gain, 1) + 0:+.1f} ± {100 * margin:.1f} points)."
    ) + (f" In {failed} of {result['folds']} folds the settings gave no clusters." if failed else "")
