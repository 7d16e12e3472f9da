"""Sentences about one run, for the part on methods and scores. Each follows from that run's numbers."""

from clusterline.errors import counted
from clusterline.evaluation.scores import ClassScores, Clustering, Usefulness
from clusterline.evaluation.verdict import DISSOLVED, STABLE
from clusterline.report.results import RunResult
from clusterline.report.verdict_words import verdict_evidence, verdict_sentence
from clusterline.report.words import exact, fixed, joined, known, percent, sentences

NO_BITS = 1e-9
GRADES = {1 - NO_BITS: "completely", 0.9: "almost completely", 0.7: "largely", 0.05: "partly"}
LISTED_WEIGHTS = 12


def outline(run: RunResult) -> str:
    if not (one := run.pick):
        return sentences(*run.scores.notes)
    if not one.count:
        return "No clusters."
    outliers = f" and {counted(one.outliers, 'outlier')} ({percent(one.outlier_share, 1)})" if one.outliers else ""
    details = one.details
    setting = "" if details.eps is None else f" at eps {exact(details.eps)} and MinPts {details.min_points}"
    largest = f"; the largest holds {percent(one.clusters[0].share)} of the rows" if one.count > 1 else ""
    return f"{counted(one.count, 'cluster')}{outliers}{setting}{largest}."


def why_empty(run: RunResult) -> str:
    return sentences(*run.pick.details.notes) if run.pick and run.pick.details.notes else outline(run)


def column_weights(run: RunResult) -> str:
    if not run.settings.weights:
        return ""
    weights = [f"{name} {exact(weight)}" for name, weight in run.scores.weights.items()]
    return f"Weights: {joined(weights, LISTED_WEIGHTS)}."


def warnings(run: RunResult) -> list[str]:
    if not (one := run.pick):
        return []
    return [note for note in (*run.scores.notes, *one.details.notes, single_rows(one)) if note]


def single_rows(one: Clustering) -> str:
    if not (rows := one.single_rows):
        return ""
    subject = f"Row {rows[0]} is" if len(rows) == 1 else f"Rows {joined(map(str, rows))} are each"
    return f"{subject} a one-row cluster: more likely an outlier than a group."


def answers(run: RunResult) -> dict[str, str]:
    """The run's answer to each question that applies to it."""
    if not (one := run.pick) or not one.count:
        return {}
    label = run.scores.table.label
    found = {
        "How many?": how_many(one, run.scores.reason),
        "How was it chosen?": sentences(one.details.reason or "", search_choice(one)),
        "How well does the model fit?": model_fit(one),
        "Are they real?": sentences(structure(one), stability(one)),
        "What drives the split?": drivers(one),
        "Do they match the classes?": class_match(one, label.entropy if label else None),
        "Do they help?": usefulness(run.usefulness) if run.usefulness else "",
    }
    return {question: answer for question, answer in found.items() if answer}


def how_many(one: Clustering, reason: str | None) -> str:
    if not reason:
        return ""
    if one.verdict and one.verdict.word == "arbitrary":
        return f"k = {one.k} is shown because {reason}. It is only a convenient cut."
    return f"k = {one.k} is recommended because {reason}."


def search_choice(one: Clustering) -> str:
    if not (search := one.details.search):
        return ""
    (low, high), (fewest, most), (first, last) = search.eps_range, search.cluster_limits, search.min_points_tried
    scope = (
        f"{'the given values of' if search.on_grid else 'every'} eps, MinPts {first} to {last}, {fewest} to {most} "
        f"clusters and under {percent(search.max_outliers, 1)} outliers"
    )
    if search.objective == "persistence":
        return (
            f"By a heuristic, without classes: among {scope}, this clustering best outlasts changes of eps while "
            "dividing the rows. Check it against the plots."
        )
    span = "" if search.on_grid else f"Any eps from {low:.7g} {f'to {high:.7g}' if high else 'up'} scores the same."
    if search.objective == "max_entropy":
        return sentences(
            f"It has the highest entropy among {scope}. That is the worst match with the classes, not the best.", span
        )
    return sentences(
        f"It has the lowest entropy among {scope}.",
        "The classes guided the choice, so its scores against them are optimistic.",
        span,
    )


def model_fit(one: Clustering) -> str:
    details = one.details
    if not known(details.log_likelihood) or not known(details.bic):
        return ""
    covariance = f", with {details.covariance} covariance" if details.covariance else ""
    return f"The log-likelihood is {details.log_likelihood:,.1f} and BIC {details.bic:,.1f}{covariance}."


def structure(one: Clustering) -> str:
    return sentences(verdict_sentence(one.verdict), verdict_evidence(one.verdict)) if one.verdict else ""


def stability(one: Clustering) -> str:
    overlaps = {cluster.number: cluster.stability for cluster in one.clusters if known(cluster.stability)}
    if not overlaps or one.count < 2:
        return ""
    stable = sum(overlap >= STABLE for overlap in overlaps.values())
    among = f"the {len(overlaps)} tested" if len(overlaps) < one.count else str(one.count)
    verb = "comes" if stable == 1 else "come"
    sentence = f"On resamples, {stable} of {among} clusters {verb} back"
    gone = [str(number) for number, overlap in overlaps.items() if overlap < DISSOLVED]
    if len(gone) == 1:
        return f"{sentence}; cluster {gone[0]} dissolves."
    return f"{sentence}; clusters {joined(gone)} dissolve." if gone else f"{sentence}."


def drivers(one: Clustering) -> str:
    top = [f"{column.title} ({percent(column.importance)})" for column in one.profile[:3] if column.importance >= 0.005]
    if not top or one.count < 2:
        return ""
    return f"Mainly {joined(top)}, by the share of their variation that lies between the clusters."


def explained(match: ClassScores) -> float:
    """The share of the entropy under shuffled labels that the clustering removes."""
    return 1 - match.entropy / match.shuffled_entropy if match.shuffled_entropy > NO_BITS else 0.0


def separation(match: ClassScores) -> str:
    """What a clustering does to the classes; it follows a singular subject."""
    if match.shuffled_entropy <= NO_BITS:
        return "leaves every cluster pure, though shuffled labels would do so too"
    for least, grade in GRADES.items():
        if explained(match) >= least:
            return f"separates the classes {grade}"
    return "barely lowers the entropy of the classes"


def class_match(one: Clustering, class_entropy: float | None) -> str:
    if not (match := one.match) or not class_entropy:
        return ""
    ari = f", and the adjusted Rand index {fixed(match.ari)}" if known(match.ari) else ""
    return sentences(
        f"The clustering {separation(match)}: entropy {fixed(match.entropy, 3)} bits, against "
        f"{fixed(class_entropy, 3)} for the classes alone and {fixed(match.shuffled_entropy, 3)} with shuffled labels.",
        f"Purity is {percent(match.purity, 1)}{ari}.",
        f"These scores leave out the outliers ({percent(one.outlier_share, 1)})." if one.outliers else "",
    )


def helps(result: Usefulness) -> bool:
    return result.gain > result.gain_margin


def usefulness(result: Usefulness) -> str:
    verdict = "No clear gain"
    if abs(result.gain) > result.gain_margin:
        verdict = "Yes" if helps(result) else "No, they hurt"
    failed = result.folds_without_clusters
    return sentences(
        f"{verdict}: logistic regression is right for {percent(result.classifier_with_clusters.mean, 1)} of unseen "
        f"rows with cluster features and {percent(result.classifier.mean, 1)} without "
        f"({100 * result.gain:+z.1f} ± {100 * result.gain_margin:.1f} points).",
        f"In {failed} of {result.folds} folds the settings gave no clusters." if failed else "",
    )
