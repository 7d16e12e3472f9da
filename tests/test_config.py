import pytest
from support import ROOT, write_config

from clusterline import InputError
from clusterline.config.study import load_study


def faults(folder, text):
    (folder / "config.yaml").write_text(text)
    with pytest.raises(InputError) as caught:
        load_study(folder / "config.yaml")
    return str(caught.value)


def test_all_faults_come_at_once_with_keys_and_suggestions(study):
    message = faults(
        study,
        """
        sead: 1
        datasets:
          t: {path: table.csv, scale: zcore}
          u: {path: absent.csv}
        runs:
          a: {dataset: tt, method: kmeans, k: 0, nstrat: 5}
          b: {dataset: t, method: kmaens, k: 2}
          c: {dataset: t, method: dbscan}
          d: {dataset: u, method: dbscan_search, max_outliers: 15, min_points: {from: 9, to: 2}}
          e: {dataset: u, method: dbscan_search, objective: min_entropy}
          f:
        """,
    )
    for expected in [
        'sead: unknown key. Did you mean "seed"?',
        'datasets.t.scale: "zcore" is not allowed. Did you mean "zscore"?',
        "datasets.u.path: there is no file",
        'runs.a.dataset: no dataset "tt". Did you mean "t"?',
        "runs.a.k: should be greater than or equal to 1",
        'runs.a.nstrat: unknown key. Did you mean "nstart"?',
        'runs.b.method: no method "kmaens". Did you mean "kmeans"?',
        "runs.c.eps: is missing",
        "runs.d.max_outliers: should be less than or equal to 1",
        "runs.d.min_points: write a range",
        "runs.e.objective: min_entropy needs datasets.u.label",
        "runs.f: should hold keys",
    ]:
        assert expected in message


@pytest.mark.parametrize("name", ["k=6", "a/b", "..", "{k}", "a\n", ""])
def test_a_run_name_that_is_no_safe_folder_is_refused(study, name):
    write_config(study, {name: {"method": "kmeans", "k": 2}})
    with pytest.raises(InputError, match="a name becomes a folder"):
        load_study(study / "config.yaml")


@pytest.mark.parametrize("other", ["A", "a-k2"])
def test_runs_cannot_share_a_folder(study, other):
    write_config(study, {"a": {"method": "kmeans", "k": [2, 3]}, other: {"method": "kmeans", "k": 2}})
    with pytest.raises(InputError, match="share this folder"):
        load_study(study / "config.yaml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("runs:\n  a: 1\n  a: 2\n", 'line 3: "a" appears twice'),
        ("a: [1\nb: 2", "line 2"),
        ("", "clusterline init"),
        ("title: x", "runs: is missing"),
    ],
)
def test_yaml_faults(study, text, message):
    assert message in faults(study, text)


def test_values_mean_what_people_mean(study):
    (study / "config.yaml").write_text(
        "stability: 3\ndatasets: {t: {path: table.csv, label: no, na_values: [007, 0]}}\nruns:\n"
        "  a: {dataset: t, method: dbscan, eps: 1e-3}\n  1: {dataset: t, "
        "method: pam, k: {from: 2, to: 4}, stability: 0}"
    )
    loaded = load_study(study / "config.yaml")
    assert (loaded.datasets["t"].label, loaded.datasets["t"].na_values) == ("no", ["007", "0"])
    assert (loaded.runs["a"].eps, loaded.runs["a"].stability) == (0.001, 3)
    assert (loaded.runs["1"].k, loaded.runs["1"].stability) == ([2, 3, 4], 0)


def test_each_study_has_its_own_output():
    outputs = [
        line
        for path in ROOT.glob("studies/*.yaml")
        for line in path.read_text().split("\n")
        if line.startswith("output:")
    ]
    assert len({*outputs, "output: results"}) == len(list(ROOT.glob("studies/*.yaml"))) + 1
