import numpy as np
import pandas as pd
import pytest
from fitting import fit
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from support import read_arff, table_of

from clusterline import InputError, k_modes

STARTS = ["random", "spread", "huang", "cao"]


def letters(*words):
    return np.array([list(word) for word in words])


def assert_consistent(X, result, weights=1):
    cost, labels, cores = result
    distances = ((X[:, None] != cores) * weights).sum(axis=2)
    own = distances[np.arange(len(X)), labels - 1]
    assert own == pytest.approx(distances.min(axis=1))
    assert cost == pytest.approx(own.sum())
    sizes = np.bincount(labels, minlength=len(cores) + 1)
    assert sizes[0] == 0 and sizes[1:].min() > 0
    order = [(-sizes[c], np.argmax(labels == c)) for c in range(1, len(cores) + 1)]
    assert order == sorted(order)


def test_one_cluster_has_the_most_frequent_values():
    cost, labels, cores = k_modes(letters("AB", "BC", "CA", "AC", "AD"), 1)
    assert (cost, labels.tolist(), cores.tolist()) == (5, [1] * 5, [["A", "C"]])


def test_more_clusters_than_distinct_rows_is_an_error():
    with pytest.raises(InputError, match="only 2 distinct rows"):
        k_modes(letters("a", "a", "b", "b"), 3)


@pytest.mark.parametrize("init", STARTS)
def test_three_distinct_rows_give_three_clusters(init):
    X = letters(*["aa"] * 3000, "ab", "bb")
    assert {k_modes(X, 3, 1, seed=seed, init=init)[0] for seed in range(10)} == {0}


@given(
    arrays(np.int64, st.tuples(st.integers(1, 40), st.integers(1, 6)), elements=st.integers(-1, 2)),
    st.integers(1, 6),
    st.sampled_from(STARTS),
    st.sampled_from([0, 0.01, 1e9]),
    st.booleans(),
)
def test_cost_labels_and_cores_agree(X, k, init, epsilon, weighted):
    k = min(k, len(np.unique(X, axis=0)))
    weights = np.linspace(0.3, 2, X.shape[1]) if weighted else None
    result = k_modes(X, k, 2, epsilon, init=init, weights=weights)
    assert_consistent(X, result, 1 if weights is None else weights)
    if epsilon < 1:
        for cluster, core in enumerate(result[2], 1):
            for column, value in zip(X[result[1] == cluster].T, core, strict=True):
                assert (column == value).sum() == np.unique(column, return_counts=True)[1].max()


@pytest.mark.parametrize(("rows", "width", "levels", "k"), [(60, 700, 3, 3), (3000, 3, 900, 4), (2560, 9, 4, 300)])
def test_counts_beyond_a_byte(rows, width, levels, k):
    X = np.random.default_rng(0).integers(levels, size=(rows, width))
    assert_consistent(X, k_modes(X, k, 2))


def test_restarting_from_the_returned_cores_keeps_the_cost():
    X = np.random.default_rng(0).choice(["no", "yes", "maybe"], (200, 5))
    cost, _, cores = k_modes(X, 4)
    assert k_modes(X, 4, init=cores)[0] == cost


def test_equal_starts_leave_no_cluster_empty():
    X = letters("aa", "ab", "bb", "bc")
    assert_consistent(X, k_modes(X, 3, init=[["a", "a"]] * 3))


def test_the_type_of_the_values_does_not_matter():
    X = np.random.default_rng(1).integers(4, size=(300, 6))
    words = np.array(["ant", "bee", "cat", "dog"])[X]
    forms = [
        X - 2,
        X * 1000,
        X / 2,
        X.astype(str),
        words,
        pd.DataFrame(words),
        pd.DataFrame(X).astype("category"),
    ]
    expected = k_modes(X, 5)[1]
    assert all((k_modes(form, 5)[1] == expected).all() for form in forms)
    assert (fit("kmodes", table_of(words), k=5, init="random").labels == expected).all()


def test_missing_values_are_a_category_and_cores_keep_their_types():
    frame = pd.DataFrame({"a": ["x", None, None, None], "b": [1, 2, 2, 2]})
    cost, labels, cores = k_modes(frame, 2)
    assert (cost, labels.tolist(), cores[1].tolist()) == (0, [2, 1, 1, 1], ["x", 1])
    assert pd.isna(cores[0, 0])


@pytest.mark.parametrize(
    "column",
    [
        pd.Categorical([1, 2, None, 1]),
        pd.array([2**60, 2**60 + 1, None, 2**60]),
        pd.to_datetime(["2020", "2021", None, "2020"]).as_unit("ns"),
    ],
)
def test_pandas_types_with_blanks(column):
    cost, labels, cores = k_modes(pd.DataFrame({"a": column}), 3)
    assert (cost, labels.tolist(), cores[0, 0]) == (0, [1, 2, 3, 1], column[0])


def test_a_weight_of_three_is_the_column_three_times():
    X = np.random.default_rng(2).integers(5, size=(200, 2))
    weighted, repeated = k_modes(X, 4, weights=[3, 1]), k_modes(X[:, [0, 0, 0, 1]], 4)
    assert weighted[0] == repeated[0] and (weighted[1] == repeated[1]).all()


def test_threads_do_not_change_the_result(monkeypatch):
    X = np.random.default_rng(3).integers(3, size=(20_000, 10))
    results = []
    for threads in "12":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        results.append(k_modes(X, 6)[1])
    assert (results[0] == results[1]).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"number_cluster": 0}, "number_cluster"),
        ({"replication_number": 1.5}, "replication_number"),
        ({"init": "hunag"}, 'Did you mean "huang"'),
        ({"init": [["z"], ["a"]]}, "never"),
        ({"weights": [1, 2]}, "2 values for 1 column"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        k_modes(letters("a", "b"), **{"number_cluster": 2} | arguments)


@pytest.mark.parametrize(
    ("name", "k", "starts", "cost"),
    [
        ("soybean-small.csv", 4, 50, 199),
        ("zoo.arff", 7, 500, 132),
        ("vote.arff", 2, 50, 1701),
        ("mushroom.arff", 2, 50, 62474),
    ],
)
def test_reaches_the_lowest_cost_that_klar_found(outside, name, k, starts, cost):
    path = outside / "data" / name
    frame = pd.read_csv(path, header=None) if name.endswith("csv") else read_arff(path)
    assert k_modes(frame.iloc[:, int(name == "zoo.arff") : -1], k, starts)[0] == cost


def test_prototypes_leave_no_cluster_empty():
    table = table_of(pd.DataFrame({"x": [0, 1, 2, 3, 1000], "c": "a"}))
    for init in ("spread", "random"):
        assert all(len(set(fit("kprototypes", table, seed, k=4, init=init).labels)) == 4 for seed in range(10))


@given(st.integers(0, 1000), st.integers(1, 6), st.sampled_from([0.1, 0.5, 3]))
def test_prototype_cost_labels_and_centres_agree(seed, k, gamma):
    rng = np.random.default_rng(seed)
    table = table_of(
        pd.DataFrame({"x": rng.integers(5, size=40), "c": rng.choice(list("abc"), 40), "y": rng.random(40)})
    )
    model = fit("kprototypes", table, seed, k=k, gamma=gamma)
    gaps = table.values[:, None] - model.centres
    costs = gaps[..., 0] ** 2 + gaps[..., 2] ** 2 + gamma * (gaps[..., 1] != 0)
    assert model.cost == pytest.approx(costs.min(axis=1).sum())
    assert (model.assign(table.values) == model.labels).all()
    assert model.centres[0, [0, 2]] == pytest.approx(table.values[model.labels == 1][:, [0, 2]].mean(axis=0))
