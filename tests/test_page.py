"""The report as a reader gets it, made in this process."""

import base64
import html
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from sklearn.decomposition import PCA
from support import QUICK, ROOT, table_of

import clusterline
from clusterline.features.scaling import fit_scaling
from clusterline.figures import run_figures
from clusterline.figures.projection import choose_view
from clusterline.figures.scatter import extent, middle_of


def page_of(table, **settings):
    frame = clusterline.study(table, **QUICK | settings)._repr_html_()
    return BeautifulSoup(html.unescape(re.search(r'srcdoc="([^"]*)"', frame)[1]), "html.parser")


def text_of(part):
    return " ".join(part.get_text(" ").split())


def figure_texts(page):
    figures = [ElementTree.fromstring(base64.b64decode(image["src"].split(",")[1])) for image in page.select("img")]
    return {text.strip() for figure in figures for text in figure.itertext()}


def blobs(sizes, columns=3, apart=12):
    rng, group = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)
    return pd.DataFrame(rng.normal(size=(len(group), columns)) + apart * group[:, None]).add_prefix("x"), group


@pytest.fixture(scope="module")
def penguins():
    run = {"method": "pam", "k": [2, 3, 4, 5], "show_medoids": True, "stability": 3, "references": 2}
    return page_of(ROOT / "data/penguins.csv", label="species", describe=["year"], **run)


def test_the_answer_comes_first_and_without_jargon(penguins):
    answer = penguins.select_one("#findings")
    assert re.fullmatch(r"\d clusters (natural|reproducible|arbitrary)", text_of(penguins.h2))
    assert [heading.text for heading in answer.select("h3")] == [
        "What sets the clusters apart",
        "How they differ in other columns",
        "With fewer or more clusters",
        "Why this clustering",
        "About the table",
    ]
    jargon = r"\bbits\b|medoid|entropy|centroid|\bARI\b"
    assert not re.search(jargon, text_of(answer)) and re.search(jargon, text_of(penguins.select_one("#methods")))
    assert [k.text for k in answer.select(".splits .k")] == ["k = 2", "k = 3", "k = 4", "k = 5"]


def test_only_columns_that_formed_no_cluster_are_tested(penguins):
    outcomes = penguins.select(".outcome")
    assert [outcome.b.text for outcome in outcomes] == ["species", "year"]
    assert all("corrected for 2 tests" in outcome.text for outcome in outcomes)
    assert len(re.findall(r"\bp [=<] ", penguins.main.text)) == 2


def test_every_cluster_has_its_name_size_and_own_portrait():
    sizes, names = [70, 60, 50, 40, 30, 25, 20, 15, 10], list("ABCDEFGHI")
    cards = page_of(blobs(sizes)[0], method="kmeans", k=9, names=names).select(".portraits li")
    assert [card.b.text for card in cards] == names
    assert [text_of(card.select_one(".size")) for card in cards] == [f"{n / 320:.0%} {n} rows" for n in sizes]
    assert len({text_of(card.select_one(".traits")) for card in cards}) == 9


def test_the_charts_hold_the_weighted_figures():
    frame, group = blobs([120, 80])
    rng = np.random.default_rng(1)
    frame["dead"] = np.where(rng.random(200) < np.array([0.25, 0.81])[group], "yes", "no")
    frame["w"] = rng.uniform(0.2, 3, 200)
    page = page_of(frame, method="kmeans", k=2, describe=["dead"], row_weights="w")

    def weighted(cells):
        return [np.average(cells[group == g], weights=frame.w[group == g]) for g in (0, 1)]

    line = next(row for row in page.select("#findings .profile tr") if row.th.text.strip() == "x1")
    assert [float(cell.span.text) for cell in line.select("td[style]")] == pytest.approx(weighted(frame.x1), abs=0.5)
    assert [bar["style"].startswith("left:50.0%") for bar in line.select("i")] == [False, True]
    assert [cell.text for cell in page.select(".intervals td > b")] == [
        f"{s:.0%}" for s in weighted(frame.dead == "yes")
    ]
    assert text_of(page.select_one(".finding")).startswith("dead differs strongly")
    assert "the fit itself, are unweighted" in page.text and "weak" not in page.main.text


@pytest.mark.parametrize("show", [False, True])
def test_single_rows_show_only_on_request(show, monkeypatch):
    frame = blobs([40, 30], columns=1)[0].round(1).assign(town=["Aston"] * 40 + ["Barton"] * 30, kind="common")
    frame.loc[70] = [7654.0, "Hermitage", "unique"]
    drawn, scatter = [], run_figures.cluster_scatter
    monkeypatch.setattr(run_figures, "cluster_scatter", lambda *parts: drawn.append(parts) or scatter(*parts))
    page = page_of(frame, method="pam", k=3, label="kind", transform={}, show_medoids=show)
    ((_, points, _, marks, _),) = drawn
    assert "1 row" in text_of(page.select(".portraits li")[2])
    assert [secret in page.main.text for secret in ("7654", "Hermitage", "unique")] == [show] * 3
    assert [secret in figure_texts(page) for secret in ("Hermitage", "unique")] == [show] * 2
    assert (points.max() == 7654) == (3 in marks) == show
    assert (points == marks[1]).all(axis=1).any() == show, "a medoid's mark is one row"
    assert ("Row" in [head.text for head in page.select("#methods th")]) == show


def test_users_text_stays_text_in_every_chart():
    evil = '"><script>alert(1)</script><img src=x>{{7*7}}'
    frame, group = blobs([40, 30, 20], columns=2)
    frame = frame.rename(columns={"x0": evil}).assign(
        answer=np.array([f"a{evil}", "b", "c"])[group],
        **{f"d{evil}": np.tile([f"{i}{evil}" for i in range(5)], 18), f"e{evil}": np.tile(["a", f"b{evil}"], 45)},
    )
    settings = {"describe": [f"d{evil}"], "label": f"e{evil}", "title": evil, "description": evil}
    page = page_of(frame, method="kprototypes", k=[3, 9], names=[evil, "$x$", "年齢"], **settings)
    assert not page.select("script, img[src=x]") and page.h1.text == evil == page.select_one(".portraits b").text
    assert any("<script>" in block["title"] for block in page.select(".blocks > span"))
    assert any("<script>" in text for text in figure_texts(page))


def with_blanks(frame):
    mixed = frame.assign(side=np.where(frame.x0 > 6, "right", "left"))
    return mixed.mask(np.random.default_rng(0).random(mixed.shape) < 0.4)


ODD_TABLES = {
    "tiny values": (lambda frame: frame * 1e-200, {}),
    "tiny and unscaled": (lambda frame: frame * 1e-200, {"scale": "none", "k": 1}),
    "huge values": (lambda frame: frame * 1e90, {"k": [2, 3, 4, 5]}),
    "three rows": (lambda frame: frame.iloc[[0, 1, 50]], {"k": 3}),
    "one column": (lambda frame: frame[["x0"]], {}),
    "columns in a line": (lambda frame: frame.assign(x1=frame.x0 * 2, x2=frame.x0 + 1), {}),
    "blanks": (with_blanks, {"method": "kprototypes"}),
    "blanks in the plot": (with_blanks, {"method": "kprototypes", "plot": ["x0", "side"]}),
    "a cluster a row": (lambda frame: frame, {"k": [59, 60]}),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ODD_TABLES)
def test_odd_tables_give_a_page_without_holes(name):
    change, settings = ODD_TABLES[name]
    frame, group = blobs([40, 20])
    table = change(frame).join(pd.DataFrame({"kind": np.array(["a", "b"])[group], "outcome": frame.x0 * 1e-200}))
    page = page_of(table, label="kind", describe=["outcome"], **{"method": "kmeans", "k": 2} | settings)
    styles = " ".join(part["style"] for part in page.select("[style]"))
    assert not re.search(r"\b(nan|inf|None)\b", " ".join([page.main.text, styles, *figure_texts(page)]))
    assert "\N{EN DASH}" not in styles and page.select(".portraits li")


def test_a_table_without_clusters_says_what_to_try():
    page = page_of(blobs([30])[0], method="dbscan", eps=1e-6)
    assert page.h2.text == "No clusters" and "Try eps:" in page.select_one("#findings").text


@pytest.mark.parametrize(("ks", "kinds"), [([2, 3, 4], ["clusters"] * 3), ([2, 3, 4, 5], ["clusters", "sweep"])])
def test_only_the_figures_on_the_page_are_drawn(tmp_path, ks, kinds):
    clusterline.study(blobs([40, 30, 20])[0], method="kmeans", k=ks, **QUICK).save(tmp_path)
    files = list(tmp_path.rglob("*.svg"))
    images = BeautifulSoup((tmp_path / "report.html").read_text(), "html.parser").select("img")
    assert sorted(file.stem for file in files) == kinds
    assert {base64.b64decode(image["src"].split(",")[1]) for image in images} == {file.read_bytes() for file in files}


def test_the_projection_is_scikit_learns_up_to_scale():
    values = blobs([60, 40], columns=5, apart=3)[0].to_numpy() * [1, 2, 3, 4, 5]
    table, reference = table_of(values), PCA(2).fit(values)
    view = choose_view(table, fit_scaling(table, "none"), np.ones(5), None, 5)
    for ours, theirs in zip(view.points.T, reference.transform(values).T, strict=True):
        assert abs(np.corrcoef(ours, theirs)[0, 1]) == pytest.approx(1)
    assert f"({reference.explained_variance_ratio_[0]:.0%} of" in view.axes[0].name


def test_the_mark_of_a_ring_lies_on_the_ring():
    angles = np.random.default_rng(0).uniform(0, 2 * np.pi, 300)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    assert np.hypot(*middle_of(ring, extent(ring))) == pytest.approx(1, abs=0.05)


def test_long_questions_keep_the_ends_that_tell_them_apart():
    stem, items = "How far do you agree with this statement? " * 4, ["Kind staff", "Fair prices", "Clean shop"]
    frame = blobs([40, 30])[0].set_axis([stem + item for item in items], axis=1)
    page = page_of(frame, method="kmeans", k=2, plot=list(frame.columns[:2]))
    for part in (".portraits", ".profile", ".scores", "#methods details"):
        assert all(item in page.select_one(part).text for item in items), part
    assert any(text.endswith("Fair prices") for text in figure_texts(page))


def test_answers_in_words_come_with_their_scale_and_their_shares():
    frame, group = blobs([40, 40], columns=1)
    scale, brackets = ["Never", "Sometimes", "Often"], ["18-29", "30-59", "60+"]
    frame = frame.assign(
        walks=np.array(scale)[group + np.arange(80) % 2], age=np.array(brackets)[group + (np.arange(80) % 4 == 0)]
    )
    page = page_of(frame, method="kmeans", k=2, describe=["age"], ordinal={"walks": scale, "age": brackets})
    assert "Ratings run from 1 = Never to 3 = Often." in page.select_one(".portraits + p").text
    assert "the mean, on a scale of 1 to 3, is 2.25 in cluster 2" in page.select_one(".finding").text
    shares = {row.th.text: [cell.text for cell in row.select("b")] for row in page.select(".shares tr")[1:-1]}
    assert shares == {"18-29": ["75%", "0%"], "30-59": ["25%", "75%"], "60+": ["0%", "25%"]}


def test_nothing_is_said_of_the_columns_of_clusters_that_are_withheld():
    frame, group = blobs([4, 3])
    page = page_of(frame.assign(kind=np.array(["a", "b"])[group]), method="kmeans", k=2, label="kind")
    assert not re.search("carry the groups|No single column|drives the split|columns matter", page.main.text)
    assert "show_medoids: true" in page.select_one(".portraits + p").text


@pytest.mark.parametrize("transform", [{}, {"x0": "log"}])
def test_centres_that_are_not_the_profiles_means_say_so(transform):
    page = page_of(blobs([40, 30])[0].abs(), method="kmeans", k=2, transform=transform)
    assert ("averaged on the transformed scale" in page.select_one("#methods").text) == bool(transform)
    assert "✓" not in page.main.text, "there is no sweep"


@pytest.mark.parametrize("form", ["{} - {}", "{}: {}", "{} [{}]"])
def test_a_grids_columns_go_by_their_items_unless_those_recur(form):
    often, well = "How often did each of these happen to you?", "How much did each of these matter to you?"
    names = [form.format(*parts) for parts in [(often, "Queues"), (often, "Noise"), (well, "Noise")]]
    page = page_of(blobs([40, 30])[0].set_axis(names, axis=1), method="kmeans", k=2)
    traits = {trait.contents[0].strip(): trait.q and trait.q.text for trait in page.select(".traits > span")[:3]}
    assert traits == {"low Queues": often, f"low {names[1]}": None, f"low {names[2]}": None}
    assert {row.th.text for row in page.select(".scores tr")} == {"Queues", *names[1:]}


def test_a_column_of_rare_values_gets_no_chart_and_no_effect_size():
    frame = blobs([40, 30])[0].assign(who=[f"person {i}" for i in range(70)])
    outcome = page_of(frame, method="kmeans", k=2, describe=["who"]).select_one(".outcome")
    assert text_of(outcome) == "who is not shown, because too few rows share each of its values. 70 rows with a value."


def test_a_frame_must_be_saved_before_its_study_can_be_repeated(penguins):
    assert "put the same tables beside it" in penguins.select_one("#reproduce p").text
    page = page_of(blobs([20, 20])[0], method="kmeans", k=2)
    assert "write the data frame to a file" in page.select_one("#reproduce p").text


def test_weighted_shares_of_clusters_and_outliers_add_up():
    frame = blobs([40, 30, 1, 1], apart=40)[0].assign(w=[1.0] * 70 + [15.0] * 2)
    page = page_of(frame, method="dbscan", eps=0.3, min_points=4, row_weights="w", transform={})
    assert [size.b.text for size in page.select(".size")] == ["40%", "30%", "30%"]


def test_a_portrait_quotes_a_grids_question_once():
    question, (frame, group) = "How often did each of these happen to you?", blobs([40, 30])
    page = page_of(frame.add_prefix(f"{question} - ").assign(kind=group), method="kmeans", k=2, label="kind")
    assert [[quote.text for quote in card.select("q")] for card in page.select(".portraits li")] == [[question]] * 2
    assert "Taken one at a time: x" in page.main.text
