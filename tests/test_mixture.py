import numpy as np
import pandas as pd
import pytest
from fitting import fit
from hypothesis import given, settings
from hypothesis import strategies as st
from planted import categories, frame_of, numbers
from scipy.special import logsumexp
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import ROOT, same_partition

from clusterline import InputError, Mixture
from clusterline.clustering.latent.coding import encode
from clusterline.clustering.latent.fitting import fit_classes, fit_from
from clusterline.clustering.latent.reading import class_covariances
from clusterline.clustering.rules import restore_rule
from clusterline.errors import NoClusteringError
from clusterline.features.prepared import prepare
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.guessing import guess_dataset
from clusterline.table.table import Column, Table

KINDS = ["diagonal", "tied", "full"]
CASES = ROOT / "tests/cases/tables"
VOTES = pd.read_csv(ROOT / "data/votes.csv").drop(columns="party")
PENGUINS = pd.read_csv(ROOT / "data/penguins.csv")
SIZES = PENGUINS.filter(regex="_mm|_g").dropna()


def mixed(rows=400, width=5, blank=0.25, seed=0):
    rng = np.random.default_rng(seed)
    groups = rng.integers(3, size=rows)
    values = numbers(rng, groups, width, 5) @ (np.eye(width) + rng.normal(0, 0.3, (width, width))) * 40 + 1000
    frame = frame_of(values, categories(rng, groups, 6, 3, 0.5))
    return frame.mask(rng.random(frame.shape) < blank), groups


def plain_scores(model, frame):
    """(rows, classes) log of share times density, from the fitted attributes alone."""
    scores = np.tile(np.log(model.shares_), (len(frame), 1))
    positions = frame.columns.get_indexer(model.number_columns_)
    for i, cells in enumerate(frame[model.number_columns_].to_numpy(float)):
        known = ~np.isnan(cells)
        for c, covariance in enumerate(model.covariances_ if known.any() else []):
            matrix = np.diag(covariance) if covariance.ndim == 1 else covariance
            mean = model.cluster_centers_[c, positions].astype(float)
            scores[i, c] += multivariate_normal.logpdf(cells[known], mean[known], matrix[np.ix_(known, known)])
    for name, chances in model.probabilities_.items():
        for value, chance in chances.items():
            scores[frame[name] == value] += np.log(chance)
    return scores


@parametrize_with_checks([Mixture(n_init=2)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("k", "likelihood", "parameters"), [(2, -3104.6978, 33), (3, -2960.4402, 50), (4, -2893.4001, 67)]
)
def test_the_votes_are_as_likely_as_under_polca(k, likelihood, parameters):
    """poLCA 1.6.0.1 with nrep = 10 and na.rm = FALSE."""
    model = Mixture(k, random_state=0).fit(VOTES)
    assert likelihood - 0.001 <= model.log_likelihood_ <= likelihood + (0.001 if k == 2 else 2)
    assert model.n_parameters_ == parameters


@pytest.mark.parametrize(
    ("k", "covariance", "likelihood", "parameters"),
    [
        (2, "diagonal", -5467.1987, 17),
        (2, "tied", -5280.2338, 19),
        (2, "full", -5211.0453, 29),
        (3, "diagonal", -5366.6888, 26),
        (3, "tied", -5190.1515, 24),
        (3, "full", -5150.7089, 44),
        (4, "diagonal", -5243.4987, 35),
        (4, "tied", -5184.6258, 29),
        (4, "full", -5130.5461, 59),
    ],
)
def test_the_penguins_are_as_likely_as_under_mclust(k, covariance, likelihood, parameters):
    """mclust 6.1.1 with the models VVI, EEE and VVV."""
    model = Mixture(k, covariance=covariance, random_state=0).fit(SIZES)
    assert likelihood - 0.001 <= model.log_likelihood_ <= likelihood + (0.001 if k == 2 else 30)
    assert model.n_parameters_ == parameters


@pytest.mark.parametrize("covariance", KINDS)
@pytest.mark.parametrize("load", [load_iris, load_wine])
def test_bic_is_as_good_as_scikit_learns(load, covariance):
    X = load().data
    peer = GaussianMixture(3, covariance_type=covariance.removesuffix("onal"), n_init=3, random_state=0).fit(X)
    model = Mixture(3, covariance=covariance, random_state=0).fit(X)
    assert model.bic(X) <= peer.bic(X) + 0.01
    assert model.bic(X) - model.aic(X) == pytest.approx(peer.bic(X) - peer.aic(X))


@pytest.mark.parametrize("covariance", KINDS)
@pytest.mark.parametrize(("rows", "width", "blank"), [(300, 5, 0.25), (60, 24, 0.7), (100, 9, 0)])
def test_blanks_are_left_out_of_the_likelihood(covariance, rows, width, blank):
    frame = mixed(rows, width, blank)[0]
    model = Mixture(3, covariance=covariance, n_init=1, random_state=0).fit(frame)
    scores = plain_scores(model, frame)
    totals = logsumexp(scores, axis=1)
    assert model.score_samples(frame) == pytest.approx(totals, rel=1e-8)
    assert model.log_likelihood_ == pytest.approx(totals.sum(), rel=1e-9)
    assert model.predict_proba(frame) == pytest.approx(np.exp(scores - totals[:, None]), abs=1e-7)
    assert (model.labels_ == scores.argmax(axis=1)).all() and (model.predict(frame) == model.labels_).all()


@pytest.mark.parametrize("covariance", ["tied", "full"])
def test_a_fit_with_blanks_is_a_fixed_point_of_the_textbook_em(covariance):
    frame = mixed(900, 4, 0.15)[0].filter(like="x").dropna(how="all")
    model = Mixture(3, covariance=covariance, random_state=0).fit(frame)
    memberships, scatters = model.predict_proba(frame), np.zeros((3, 4, 4))
    for c, (mean, matrix) in enumerate(zip(model.cluster_centers_, model.covariances_, strict=True)):
        gaps = np.zeros(frame.shape)
        for i, cells in enumerate(frame.to_numpy()):
            known = ~np.isnan(cells)
            slopes = np.linalg.solve(matrix[np.ix_(known, known)], matrix[known])
            gaps[i] = (cells - mean)[known] @ slopes
            scatters[c] += memberships[i, c] * (np.outer(gaps[i], gaps[i]) + matrix - matrix[:, known] @ slopes)
        assert np.average(gaps, axis=0, weights=memberships[:, c]) == pytest.approx(0, abs=0.02)
    sizes = memberships.sum(axis=0)[:, None, None]
    expected = scatters / sizes if covariance == "full" else np.tile(scatters.sum(axis=0) / len(frame), (3, 1, 1))
    assert model.covariances_ == pytest.approx(expected, abs=1e-3 * expected.max())


@pytest.mark.parametrize("covariance", KINDS)
def test_no_rounds_is_one_m_step(covariance):
    X, classes = load_wine(return_X_y=True)
    found = fit_from(encode(X), classes, covariance, rounds=0)
    own = np.array([np.cov(X[classes == c].T, ddof=0) for c in range(3)])
    pooled = np.tile(np.average(own, axis=0, weights=np.bincount(classes)), (3, 1, 1))
    expected = {"diagonal": np.einsum("cjj->cj", own), "tied": pooled, "full": own}[covariance]
    assert class_covariances(found) == pytest.approx(expected, rel=1e-5)
    assert found.rounds == 0 and fit_from(encode(X), found.memberships, covariance, rounds=2).rounds == 2


def test_auto_takes_the_covariance_with_the_best_bic():
    rng = np.random.default_rng(0)
    groups, noise = rng.integers(2, size=600), rng.normal(size=(600, 3))
    slants = rng.normal(size=(2, 3, 3))
    tables = {
        "diagonal": noise * (1 + groups[:, None]),
        "tied": noise @ slants[0],
        "full": np.einsum("ij,ijk->ik", noise, slants[groups]),
    }
    for planted, X in tables.items():
        assert Mixture(2, random_state=0).fit(X + 8 * groups[:, None]).covariance_ == planted


@pytest.mark.parametrize("covariance", ["auto", *KINDS])
@pytest.mark.parametrize("heaped", ["zeros", "rating", "top"])
def test_no_class_collapses_onto_a_repeated_value(covariance, heaped):
    rng = np.random.default_rng(1)
    groups = rng.integers(2, size=600)
    idle = {
        "zeros": rng.lognormal(3, 0.5, 600) * (rng.random(600) < 0.6),
        "rating": rng.choice([1, 2, 3, 4, 5], 600, p=[0.1, 0.1, 0.15, 0.25, 0.4]),
        "top": np.minimum(rng.normal(size=600), 0.5),
    }[heaped]
    X = np.column_stack([rng.normal(size=(600, 3)) + 3 * groups[:, None], idle])
    assert adjusted_rand_score(groups, Mixture(2, covariance=covariance, random_state=0).fit_predict(X)) > 0.9
    spreads = Mixture(5, covariance=covariance, random_state=0).fit(X).covariances_
    assert (spreads[:, 3] if spreads.ndim == 2 else spreads[:, 3, 3]).min() > (
        0 if covariance == "tied" else 0.05
    ) * idle.var()


@pytest.mark.parametrize(
    "name",
    [
        "lab_below_detection_limit",
        "likert_words_three_groups",
        "money_heavy_tail",
        "multiselect_comma_joined",
        "rare_flags_three_phenotypes",
        "ratings_with_8_9_codes",
        "skip_logic_blanks",
        "surveymonkey_two_headers",
        "three_groups_30pc_blank",
        "three_groups_in_noise_columns",
        "wide_40_by_1000_two_groups",
    ],
)
def test_given_k_it_finds_the_groups_of_awkward_tables(name):
    path = CASES / f"{name}.csv"
    guess = guess_dataset(path, DatasetConfig(path=str(path)))
    truth = np.array(path.with_suffix(".truth").read_text().split())[guess.dataset.rows]
    model = fit("mixture", prepare(guess.dataset, guess.config).dataset.table, k=len(set(truth)))
    assert adjusted_rand_score(truth, model.labels) >= 0.85


def test_a_weight_of_three_is_the_column_three_times():
    frame = mixed()[0]
    options = {"covariance": "diagonal", "random_state": 0}
    weighted = Mixture(3, weights={"x0": 3, "c0": 2, "x1": 0}, **options).fit(frame)
    repeated = Mixture(3, **options).fit(frame.drop(columns="x1").assign(a=frame.x0, b=frame.x0, c=frame.c0))
    assert weighted.log_likelihood_ == pytest.approx(repeated.log_likelihood_, abs=1e-3)
    assert same_partition(weighted.labels_, repeated.labels_)
    with pytest.raises(InputError, match="weights must be equal"):
        Mixture(3, covariance="full", weights={"x0": 3}).fit(frame)


def test_units_and_constant_columns_change_no_label():
    frame = mixed()[0]
    moved = frame.assign(x0=frame.x0 * 1e-200, x1=frame.x1 + 1e9, same=7.0, word="a", empty=np.nan)
    assert (Mixture(3, random_state=0).fit_predict(moved) == Mixture(3, random_state=0).fit_predict(frame)).all()


def test_new_rows_with_nothing_known_or_far_off():
    frame = mixed()[0]
    model = Mixture(3, random_state=0).fit(frame)
    rows = frame.head(3).copy()
    rows.iloc[:2] = np.nan
    rows.loc[1, "c0"], rows.loc[2, "x0"] = "unheard of", 1e99
    assert model.predict(rows)[0] == -1
    assert model.predict_proba(rows)[:2] == pytest.approx(np.tile(model.shares_, (2, 1)))
    assert model.predict_proba(rows).sum(axis=1) == pytest.approx(1)


def test_bad_arguments_are_named():
    with pytest.raises(InputError, match='Did you mean "diagonal"'):
        Mixture(covariance="diagonl").fit(SIZES)
    with pytest.raises(InputError, match="only 2 distinct rows"):
        Mixture(3).fit([["a"], ["a"], ["b"], ["b"]])
    with pytest.raises(InputError, match="Use covariance: diagonal"):
        Mixture(2, covariance="full").fit(np.random.default_rng(0).random((4, 100_000)))


def test_a_large_table_reaches_the_planted_optimum_on_any_number_of_threads(monkeypatch):
    rng = np.random.default_rng(0)
    groups = rng.choice(4, 40_000, p=[0.6, 0.3, 0.09, 0.01])
    X = np.column_stack([numbers(rng, groups, 5, 5), categories(rng, groups, 8, 4, 0.5)])
    X[rng.random(X.shape) < 0.05] = np.nan
    table, fits = encode(X, np.arange(13) >= 5), []
    for threads in "12":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        fits.append(fit_classes(table, 4, "full", starts=3))
    assert fits[0].log_likelihood == fits[1].log_likelihood and (fits[0].memberships == fits[1].memberships).all()
    assert fits[0].log_likelihood == pytest.approx(fit_from(table, groups, "full").log_likelihood, abs=0.1)


def test_groups_that_are_faint_in_each_of_many_columns():
    rng = np.random.default_rng(0)
    groups = rng.integers(3, size=120)
    model = Mixture(3, random_state=0).fit(numbers(rng, groups, 3000, 12))
    assert model.covariance_ == "diagonal" and adjusted_rand_score(groups, model.labels_) > 0.9


CELLS = st.sampled_from([np.nan, 0.0, 0.0, 1.0, 2.0, 3.0])


@settings(max_examples=150)
@given(st.lists(st.lists(CELLS, min_size=3, max_size=3), min_size=1, max_size=12), st.integers(1, 4), st.data())
def test_any_small_table_gives_a_sound_model_that_survives_saving(rows, k, data):
    values = np.array(rows) * [1, data.draw(st.sampled_from([1, 1e-9, 1e50])), 1]
    table = Table(values, [Column("a"), Column("b"), Column("c", list("wxyz"))])
    try:
        model = fit("mixture", table, k=k, nstart=3, covariance=data.draw(st.sampled_from(["auto", *KINDS])))
    except NoClusteringError:
        assert len(pd.DataFrame(values).drop_duplicates()) < k
        return
    rule, sizes = restore_rule(model.rule.saved()), np.bincount(model.labels)[1:]
    assert np.isfinite(model.details.bic) and sizes.min() > 0 and (np.diff(sizes) <= 0).all()
    assert len(sizes) == k or f"{len(sizes)} of the {k}" in model.details.notes[0]
    assert [rule.assign(row[None])[0] for row in values] == rule.assign(values).tolist() == model.labels.tolist()
    assert rule.memberships(values)[np.arange(len(values)), model.labels - 1] == pytest.approx(model.probability)
