import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import ROOT

from clusterline import KModes, KPrototypes

PENGUINS = pd.read_csv(ROOT / "data/penguins.csv")


def expected_failures(estimator):
    return {"check_clustering": "it uses continuous blobs"} if isinstance(estimator, KModes) else {}


@parametrize_with_checks([KModes(), KPrototypes()], expected_failed_checks=expected_failures)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", [KModes(3, random_state=0), KPrototypes(3, random_state=0)])
def test_works_in_a_pipeline_of_dataframes(estimator):
    pipeline = make_pipeline(FunctionTransformer(lambda frame: frame.drop(columns=["species", "year"])), estimator)
    labels = pipeline.fit_predict(PENGUINS)
    assert set(labels) == {0, 1, 2} and (pipeline.predict(PENGUINS) == labels).all()
    assert set(estimator.cluster_centers_[:, 0]) <= set(PENGUINS.island)
    assert pipeline.predict(PENGUINS.head(1).assign(island="Atlantis")).shape == (1,)


def test_prototypes_find_the_penguin_species_whatever_the_units():
    X = PENGUINS.drop(columns=["species", "year"])
    labels = KPrototypes(3, random_state=0).fit_predict(X)
    assert adjusted_rand_score(PENGUINS.species, labels) >= 0.7
    moved = X.assign(body_mass_g=X.body_mass_g / 1000, bill_depth_mm=X.bill_depth_mm + 1000)
    assert (KPrototypes(3, random_state=0).fit_predict(moved) == labels).all()


@pytest.mark.parametrize("categorical", [[1], "code", [False, True]])
def test_number_codes_can_be_named_as_categories(categorical):
    X = pd.DataFrame({"x": [0, 0.1, 5, 5.1, 5.2], "code": [1, 1, 9, 9, 2]})
    assert KPrototypes(2, categorical=categorical, random_state=0).fit(X).cluster_centers_[:, 1].tolist() == [9, 1]
