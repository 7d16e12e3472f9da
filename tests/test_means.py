import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from fitting import fit
from hypothesis import given
from hypothesis import strategies as st
from planted import numbers
from sklearn.cluster import KMeans
from support import ROOT, same_partition, table_of

from clusterline.clustering.means.fitting import fit_means
from clusterline.errors import NoClusteringError
from clusterline.table.table import Column, Table


def numbers_table(values):
    return Table(values, [Column(str(j)) for j in range(values.shape[1])])


@pytest.mark.parametrize(("name", "width"), [("diabetes", 8), ("shapes", 2)])
@pytest.mark.parametrize(("k", "seed"), [(1, 0), (2, 5), (6, 0), (11, 42)])
def test_small_tables_get_scikit_learns_clusters(name, width, k, seed):
    X = pd.read_csv(ROOT / f"data/{name}.csv").iloc[:, :width].to_numpy(float)
    found, peer = fit_means(X, k, 5, seed), KMeans(k, n_init=5, random_state=seed).fit(X)
    assert same_partition(found.labels, peer.labels_)
    assert found.cost == pytest.approx(peer.inertia_, rel=1e-9)


def test_a_large_table_keeps_its_small_far_groups_on_any_number_of_threads(monkeypatch):
    rng = np.random.default_rng(0)
    X = numbers(rng, rng.integers(4, size=150_000), 4, 4)
    X[:3] += 900
    X[3:5] -= 900
    fits = []
    for threads in "12":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        fits.append(fit("kmeans", table_of(X), k=6))
    assert fits[0].cost == fits[1].cost and (fits[0].labels == fits[1].labels).all()
    assert np.bincount(fits[0].labels)[-2:].tolist() == [3, 2]
    assert fits[0].cost <= 1.001 * KMeans(6, n_init=3, random_state=0).fit(X).inertia_


def test_blanks_add_nothing_to_the_means_or_the_cost():
    rng = np.random.default_rng(0)
    groups = rng.integers(3, size=600)
    X = 6 * groups[:, None] + rng.normal(size=(600, 6))
    X[:, 1:][rng.random((600, 5)) < 0.4] = np.nan
    model = fit("kmeans", numbers_table(X), k=3)
    means = pd.DataFrame(X).groupby(model.labels).mean().to_numpy()
    assert same_partition(model.labels, groups) and model.centres == pytest.approx(means)
    assert model.cost == pytest.approx(np.nansum((X - means[model.labels - 1]) ** 2))


def test_fine_groups_far_from_zero():
    X = np.array([0, 0.1, 5, 5.1, 1e12, 1e12 + 0.1, 1e12 + 5, 1e12 + 5.1])
    assert fit("kmeans", table_of(X), k=4).labels.tolist() == [1, 1, 2, 2, 3, 3, 4, 4]


ROW = st.tuples(st.integers(0, 3), st.sampled_from([np.nan, 0, 1, 1000]))


@given(st.lists(ROW, min_size=1, max_size=15), st.integers(1, 6))
def test_no_cluster_is_empty_and_rows_return_to_their_own(rows, k):
    X = np.array(rows, float)
    try:
        model = fit("kmeans", numbers_table(X), k=k, nstart=2)
    except NoClusteringError:
        assert len(pd.DataFrame(X).dropna().drop_duplicates()) < k
        return
    assert set(model.labels) == set(range(1, k + 1)) and (model.assign(X) == model.labels).all()


def test_fitting_imports_no_scikit_learn():
    code = "import sys, clusterline.clustering.kmeans, clusterline.clustering.mixture; print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
