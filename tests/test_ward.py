from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from fitting import fit
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, ward
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from support import same_partition, table_of

from clusterline.clustering.runs import fit_run
from clusterline.config.study import run_settings
from clusterline.figures import dendrogram


@given(st.integers(0, 1000), st.integers(6, 400), st.integers(1, 6))
@settings(max_examples=25)
def test_equals_scipy_on_weighted_numbers_and_dummies(seed, rows, k):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({"x": rng.normal(size=rows), "y": rng.normal(size=rows), "c": rng.choice(list("abc"), rows)})
    points = np.column_stack([2 * frame.x, frame.y, pd.get_dummies(frame.c) * (3 / 2) ** 0.5])
    table, merges = table_of(frame), ward(points)
    model = fit("ward", table, k=k, weights={"x": 4}, gamma=3)
    assert same_partition(model.labels, fcluster(merges, k, "maxclust"))
    assert model.cost == pytest.approx((merges[: rows - k, 2] ** 2).sum() / 2)
    assert (model.assign(table.values) == model.labels).all()


def test_tied_heights_still_give_k_clusters():
    assert np.bincount(fit("ward", table_of([0, 1, 10, 11, 20, 21]), k=4).labels).tolist() == [0, 2, 2, 1, 1]


@pytest.mark.parametrize("tree_rows", [500, 2000])
def test_a_sweep_nests_and_is_marked_if_sampled(tree_rows):
    X, groups = make_blobs(2000, 5, centers=4, random_state=0)
    run = fit_run("w", table_of(X), run_settings("ward", k={"from": 2, "to": 7}, tree_rows=tree_rows), 0)
    assert adjusted_rand_score(groups, run.models["w-k4"].labels) > 0.99
    for coarse, fine in pairwise(run.models.values()):
        assert len(set(zip(coarse.labels, fine.labels, strict=True))) == fine.labels.max() == coarse.labels.max() + 1
        assert fine.details.approximate == (tree_rows < len(X)) and (fine.assign(X) == fine.labels).all()


def test_a_sweep_stops_at_the_distinct_rows():
    run = fit_run("w", table_of([0] * 50 + [1, 2]), run_settings("ward", k=[1, 3, 4], tree_rows=10), 0)
    assert list(run.models) == ["w-k1", "w-k3"] and "only 3 distinct rows" in run.notes[0]


def test_the_dendrogram_has_scipys_heights_and_cuts_between_them():
    X = make_blobs(200, 2, random_state=0)[0]
    model, heights = fit("ward", table_of(X), k=3), ward(X)[::-1, 2]
    assert model.tables["tree"]["height"][:29] == pytest.approx(heights[:29])
    caption, figure = dendrogram.draw(model)
    assert heights[2] < figure.axes[0].lines[0].get_ydata()[0] < heights[1] and "3 clusters" in caption
