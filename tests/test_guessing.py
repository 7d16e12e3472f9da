"""What init takes each column for. Clusters and verdicts on the same tables are tested with `auto`."""

from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy import stats

from clusterline import InputError
from clusterline.commands.init import init
from clusterline.config.study import load_study
from clusterline.features.prepared import prepare
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.guesses.words import order_by_numbers, order_by_words
from clusterline.table.guessing import guess_dataset
from clusterline.table.reading import read_dataset

TABLES = Path(__file__).parent / "cases/tables"
AGREE = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
FINNISH = ["täysin eri mieltä", "eri mieltä", "siltä väliltä", "samaa mieltä", "täysin samaa mieltä"]
ITEMS = [f"q{i}" for i in range(1, 7)]
REFUSED = {
    "distance_matrix_no_groups.csv": "matrix of distances",
    "redcap_repeating_rows.csv": "repeats, and rows fill",
}


def guess(source, **settings):
    return guess_dataset(TABLES / source if isinstance(source, str) else source, DatasetConfig(path="", **settings))


def same(a, b):
    return np.array_equal(a, b, equal_nan=True)


def ratings(seed=0, rows=300):
    """Answers from 1 to 5 that share one trait."""
    rng = np.random.default_rng(seed)
    traits = rng.normal(size=(rows, 1)) * [0.7, 0.7, -0.7, 0.6, 0.8, -0.6] + 0.7 * rng.normal(size=(rows, 6))
    return pd.DataFrame(np.digitize(traits, [-1.1, -0.4, 0.4, 1.1]) + 1, columns=ITEMS)


@pytest.mark.parametrize(
    "name", sorted(p.name for p in TABLES.iterdir() if p.suffix != ".truth" and p.name not in REFUSED)
)
def test_the_written_config_reads_the_table_as_the_guess_did(name, tmp_path):
    init(TABLES / name, None, tmp_path / "config.yaml", [])
    study, guessed = load_study(tmp_path / "config.yaml"), guess(name)
    (config,) = study.datasets.values()
    table = read_dataset(TABLES / name, config).table
    assert table.columns == guessed.dataset.table.columns and same(table.values, guessed.dataset.table.values)
    assert config.transform == guessed.config.transform and study.runs["best"].method == "auto"


@pytest.mark.parametrize("name", REFUSED)
def test_rows_that_are_not_one_case_each_get_a_message(name, tmp_path):
    with pytest.raises(InputError, match=f"(?s){REFUSED[name]}.*--set columns="):
        init(TABLES / name, None, tmp_path / "config.yaml", [])


def test_naming_one_forms_columns_clusters_its_rows_alone():
    dataset = guess("redcap_repeating_rows.csv", columns=["age", "bmi", "sbp"]).dataset
    assert (
        dataset.rows.tolist() == np.flatnonzero(pd.read_csv(TABLES / "redcap_repeating_rows.csv").age.notna()).tolist()
    )


@pytest.mark.parametrize("name", ["likert_words_three_groups.csv", "likert_words_one_factor_no_groups.csv"])
def test_answers_in_words_are_the_same_answers_in_numbers(name):
    words = pd.read_csv(TABLES / name).drop(columns="Timestamp", errors="ignore")
    numbers = words.map(AGREE.index) + 1
    assert same(guess(name).dataset.table.values, guess(numbers).dataset.table.values)


def test_comma_joined_answers_become_flags():
    table = guess("multiselect_comma_joined.csv").dataset.table
    expected = pd.read_csv(TABLES / "multiselect_comma_joined.csv")["Which do you use?"].str.get_dummies(", ")
    flags = [j for j, column in enumerate(table.columns) if column.source == "Which do you use?"]
    assert same(np.nan_to_num(table.values[:, flags]), expected)
    assert table.columns[-2].order == ["18-29", "30-44", "45-59", "60+"]


def test_codes_beside_a_scale_are_blanks():
    dataset, written = guess("ratings_with_8_9_codes.csv").dataset, pd.read_csv(TABLES / "ratings_with_8_9_codes.csv")
    assert same(dataset.table.values, written.where(written <= 5).dropna(how="all"))


def test_qualtrics_keeps_its_questions_and_their_wording():
    dataset = guess("qualtrics_metadata_columns.csv").dataset
    assert dataset.table.names == [item.upper() for item in ITEMS] and dataset.id_name == "ResponseId"
    assert dataset.table.columns[0].wording == "Please rate item 1" and dataset.total_rows == 300


def test_surveymonkey_has_200_rows_and_named_items():
    dataset = guess("surveymonkey_two_headers.csv").dataset
    columns = {column.name: column for column in dataset.table.columns}
    assert dataset.total_rows == 200 and len(columns) == 10 and dataset.id_name == "Respondent ID"
    assert columns["Rate each of these: Hours"].order == AGREE and "Your area" in columns
    assert columns["Which do you own?: Boat"].levels == ["(not ticked)", "Boat"]


def test_spss_and_stata_files():
    spss, stata = guess("ratings_spss.sav").dataset.table, guess("ratings_stata.dta").dataset.table
    assert same(spss.values, pyreadstat.read_sav(TABLES / "ratings_spss.sav")[0]) and np.isnan(spss.values[0, 0])
    assert same(stata.values, pd.read_stata(TABLES / "ratings_stata.dta", convert_categoricals=False))
    assert stata.columns[0].order == AGREE


def test_values_under_a_detection_limit_are_the_lowest():
    written = pd.read_csv(TABLES / "lab_below_detection_limit.csv").crp
    crp, under = guess("lab_below_detection_limit.csv").dataset.table.values[:, 1], written == "<1.0"
    assert crp[under].max() < crp[~under].min() and same(crp[~under], written[~under].astype(float))


def test_three_big_spenders_do_not_stand_far_apart():
    found = guess("money_heavy_tail.csv")
    before, after = found.dataset.table.values, prepare(found.dataset, found.config).dataset.table.values
    assert stats.zscore(before[:, 2]).max() > 10 and np.abs(after).max() < 6


def test_long_tails_with_zeros_or_losses_are_transformed_and_bell_curves_are_not():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"claims": rng.lognormal(5, 2, 500) * (rng.random(500) < 0.7), "height": rng.normal(170, 9, 500)}
    )
    assert guess(frame.assign(profit=rng.standard_cauchy(500))).config.transform == {"claims": "log", "profit": "log"}
    assert guess(frame, transform={}).config.transform == {}
    two_bells = rng.normal(size=500) + 5 * (np.arange(500) < 75)
    assert stats.skew(two_bells) > 1 and "score" not in guess(frame.assign(score=two_bells)).config.transform


@pytest.mark.parametrize("name", ["three_groups_30pc_blank", "skip_logic_blanks", "unanswered_page_no_groups"])
def test_blanks_are_not_filled(name):
    found, written = guess(f"{name}.csv"), pd.read_csv(TABLES / f"{name}.csv").dropna(how="all")
    assert same(np.isnan(prepare(found.dataset, found.config).dataset.table.values), written.isna())
    assert found.dataset.rows.tolist() == written.index.tolist()


@pytest.mark.parametrize(
    ("name", "numbers", "categories"),
    [
        ("rare_flags_three_phenotypes", 0, 24),
        ("yesno_one_factor_no_groups", 0, 14),
        ("three_groups_in_noise_columns", 27, 0),
        ("wide_40_by_1000_two_groups", 1000, 0),
        ("unanswered_page_no_groups", 4, 8),
        ("onehot_region_no_groups", 2, 1),
        ("survey_weight_column_no_groups", 5, 0),
    ],
)
def test_the_features_of_the_other_tables(name, numbers, categories):
    categorical = guess(f"{name}.csv").dataset.table.categorical
    assert ((~categorical).sum(), categorical.sum()) == (numbers, categories)


def test_repeats_are_mentioned():
    assert "240 of the 300 rows repeat" in guess("no_groups_each_row_five_times.csv").dataset.notes[0]


def test_a_survey_weight_is_told_from_a_bodys():
    rng = np.random.default_rng(0)
    weights = rng.lognormal(0, 0.5, 300)
    frame = ratings().assign(weight=rng.normal(75, 9, 300), painokerroin=weights / weights.mean())
    config = guess(frame).config
    assert config.row_weights == "painokerroin" and "weight" in config.numeric
    assert guess("survey_weight_column_no_groups.csv").config.row_weights == "survey_weight"


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree|Somewhat disagree|Neither agree nor disagree|Somewhat agree|Agree|Strongly agree",
        "Very dissatisfied|Dissatisfied|Neutral|Satisfied|Very satisfied",
        "Not at all important|Not very important|Slightly important|Moderately important|Extremely important",
        "Never|Rarely|Sometimes|Often|Always",
        "Not at all|Several days|More than half the days|Nearly every day",
        "Very difficult|Difficult|Easy|Very easy",
        "Poor|Fair|Good|Very good|Excellent",
        "None|Mild|Moderate|Severe",
        "Stimme überhaupt nicht zu|Stimme eher nicht zu|Teils/teils|Stimme eher zu|Stimme voll und ganz zu",
        "Pas du tout d'accord|Plutôt pas d'accord|Plutôt d'accord|Tout à fait d'accord",
        "Totalmente en desacuerdo|En desacuerdo|Ni de acuerdo ni en desacuerdo|De acuerdo|Muy de acuerdo",
        "Discordo totalmente|Discordo|Neutro|Concordo|Concordo totalmente",
        "Helemaal oneens|Oneens|Neutraal|Eens|Helemaal mee eens",
        "Under $10,000|$10,000 - $24,999|$25k-$50k|More than $50,000",
        "1 - Not at all|2|3|4|5 - Wholly",
        "0|1|2|3+",
    ],
)
def test_the_order_of_known_words_and_of_bands(scale):
    answers = sorted(scale.split("|"))
    assert (order_by_numbers(answers, shared=False) or order_by_words(answers)) == scale.split("|")


@pytest.mark.parametrize(
    "answers",
    ["red|green|blue", "North|South|Neutral", "1 North|2 South|3 West", "6-12 months|1-2 years|3-5 years", "c1|c2|c3"],
)
def test_other_answers_have_no_order(answers):
    assert not order_by_numbers(answers.split("|"), shared=False) and not order_by_words(answers.split("|"))


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_unknown_words_comes_from_the_data(seed):
    frame = ratings(seed).map(lambda rating: FINNISH[rating - 1])
    assert guess(frame).config.ordinal["q1"] in (FINNISH, FINNISH[::-1])
    rng = np.random.default_rng(seed)
    unsure = (rng.random((300, 1)) < 0.1) & (rng.random((300, 6)) < 0.6)
    config = guess(frame.mask(unsure, "en osaa sanoa")).config
    assert config.ordinal["q1"] in (FINNISH, FINNISH[::-1]) and config.na_values["q1"] == ["en osaa sanoa"]


@pytest.mark.parametrize("seed", range(5))
def test_brands_that_people_are_loyal_to_have_no_order(seed):
    rng = np.random.default_rng(seed)
    bought = np.where(rng.random((300, 6)) < 0.6, rng.integers(4, size=(300, 1)), rng.integers(4, size=(300, 6)))
    assert not guess(pd.DataFrame(np.array(["Alba", "Brio", "Cora", "Duna"])[bought], columns=ITEMS)).config.ordinal


def test_a_files_codes_give_the_order_of_a_scale_but_not_of_regions(tmp_path):
    frame = ratings().assign(area=np.random.default_rng(0).integers(1, 6, 300))
    frame.loc[:9, "q1"] = 9
    labels = {"q1": dict(enumerate(FINNISH, 1)) | {9: "EOS"}, "area": dict(enumerate("VWXYZ", 1))}
    pyreadstat.write_dta(frame, tmp_path / "t.dta", variable_value_labels=labels)
    found = guess(tmp_path / "t.dta")
    assert found.config.ordinal == {"q1": FINNISH} and found.config.categorical == ["area"]
    assert same(found.dataset.table.values[:, 0], frame.q1.replace(9, np.nan))


def test_no_type_changes_because_other_columns_are_ignored():
    rng = np.random.default_rng(0)
    frame = ratings().map(lambda rating: FINNISH[rating - 1]).assign(stars=rng.integers(1, 6, 300), x=rng.random(300))
    whole, part = guess(frame).dataset.table, guess(frame, ignore=["x", *ITEMS[1:]]).dataset.table
    assert part.columns == [whole.columns[0], whole.columns[6]] and not part.categorical.any()


@pytest.mark.parametrize("codes", [[9], [98, 99], [-9, -1], [77, 88], ["Don't know"], ["ei tietoa"]])
def test_any_usual_sign_for_no_answer_is_a_blank(codes):
    rng = np.random.default_rng(0)
    blank = rng.random((300, 6)) < 0.05
    frame = ratings().astype(str).mask(blank, rng.choice(codes, (300, 6)).astype(str))
    assert same(guess(frame).dataset.table.values, ratings().mask(blank))


def test_counts_with_a_gap_hold_no_codes():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"children": [8, 9, *np.minimum(rng.poisson(1.3, 298), 6)], "change": rng.integers(-2, 3, 300)}
    )
    assert not guess(frame.assign(cylinders=rng.choice([3, 4, 5, 6, 8], 300))).config.na_values


def test_the_na_of_r_is_a_blank_but_namibia_and_none_are_answers(tmp_path):
    rows = ["1.5,1,f,NA,None", "NA,0,m,ZA,Some", "2.5,NA,NA,BW,None", "4,1,f,NA,Some"] * 3
    (tmp_path / "t.csv").write_text("\n".join(["x,smokes,sex,country,pain", *rows]))
    assert guess(tmp_path / "t.csv").config.na_values == {"smokes": ["NA"], "sex": ["NA"]}


def test_lists_are_told_from_cells_that_merely_hold_a_comma():
    rng = np.random.default_rng(0)
    ticked = [np.flatnonzero(row) + 1 for row in rng.random((200, 5)) < 0.4]
    frame = pd.DataFrame(
        {
            "codes": [",".join(map(str, codes)) for codes in ticked],
            "words": [";".join("_ABCDE"[code] + "x" for code in codes) for codes in ticked],
            "town": rng.choice(["Paris, France", "Lyon, France", "Bern, Switzerland", "Rome"], 200),
            "smokes": rng.choice(["Yes, daily", "Yes, at times", "No, never", "No"], 200),
            "genotype": rng.choice(["A/A", "A/G", "G/G"], 200),
            "grade": [f"{value:.1f}".replace(".", ",") for value in rng.uniform(1, 6, 200)],
        }
    )
    config = guess(frame).config
    assert config.multiple == {"codes": ",", "words": ";"} and config.numeric == ["grade"]


@pytest.mark.parametrize("options", [{}, {"drop_first": True}, {"prefix": "", "prefix_sep": ""}, {"dtype": int}])
def test_dummies_are_found_and_rare_flags_are_not_taken_for_them(options):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"plan": rng.choice(["a", "b", "c"], 200), "shop": rng.choice(["p", "q", "r", "s"], 200)})
    rare = pd.DataFrame(np.eye(200, 3, dtype=int), columns=["dx_flu", "dx_gout", "dx_mumps"])
    table = guess(pd.get_dummies(frame, **options).join(rare)).dataset.table
    assert same(table.values[:, :2], guess(frame).dataset.table.values) and table.names[2:] == list(rare)


def test_names_and_contact_details_are_left_out():
    rng = np.random.default_rng(0)
    first = rng.choice([f"Test{letter}" for letter in "abcdefgh"], 300)
    last = rng.choice([f"Sample{letter}" for letter in "abc"], 300)
    people = {
        "Vorname": first,
        "Last name": last,
        "vastaaja": [f"{a} {b}" for a, b in zip(first, last, strict=True)],
        "reach": [f"{name}@example.org" for name in first],
        "puhelin": [f"+358 40 000 00{i % 10}" for i in range(300)],
        "ZIP code": rng.choice([10001, 20002, 30003, 40004, 50005, 60006, 70007], 300),
    }
    answers = {"phone": rng.integers(0, 12, 300), "email": rng.choice(["yes", "no"], 300), "status": ["a", "b"] * 150}
    config = guess(ratings().assign(**people, **answers)).config
    assert config.ignore == list(people) and config.id is None


def test_redcaps_books_are_left_out():
    frame = ratings().assign(
        record_id=range(300), redcap_data_access_group=["a", "b"] * 150, form_complete=[0, 2, 2] * 100
    )
    assert guess(frame).dataset.table.names == ITEMS


def test_init_writes_what_it_is_given_and_why_it_guessed_the_rest(tmp_path):
    frame = ratings().map(lambda rating: AGREE[rating - 1]).assign(status=[0, 1, 2] * 100, w=np.linspace(1, 3, 300))
    frame.loc[:5, "q1"] = "Don't know"
    frame.to_csv(tmp_path / "t.csv", index=False)
    given = ["describe=[status,q6]", "row_weights=w", f"ordinal={{q2: {AGREE[::-1]}}}", "na_values=[x]"]
    init(tmp_path / "t.csv", None, tmp_path / "config.yaml", given)
    text, config = (tmp_path / "config.yaml").read_text(), load_study(tmp_path / "config.yaml").datasets["t"]
    dataset = read_dataset(tmp_path / "t.csv", config)
    assert dataset.table.names == ITEMS[:5] and dataset.described.columns[0].levels == ["0", "1", "2"]
    assert [column.order for column in dataset.table.columns[:2]] == [AGREE, AGREE[::-1]]
    assert "# in the order of their words" in text and config.na_values["q1"] == ["x", "Don't know"]
    (tmp_path / "more.yaml").write_text(text.replace("\n  # classes", "\n  classes").replace("\n  # med", "\n  med"))
    assert list(load_study(tmp_path / "more.yaml").runs) == ["best", "classes", "medoids"]


def test_not_sure_is_the_middle_only_of_a_scale_that_has_none():
    middle = [*AGREE[:2], "Not sure", *AGREE[3:]]
    assert guess(ratings().map(lambda rating: middle[rating - 1])).config.ordinal["q1"] == middle
    config = guess(ratings().map(lambda rating: AGREE[rating - 1]).mask(np.eye(300, 6) > 0, "Not sure")).config
    assert config.ordinal["q1"] == AGREE and config.na_values["q1"] == ["Not sure"]


def test_one_triangle_of_distances_is_refused_and_a_repeated_id_mentioned():
    points = np.random.default_rng(0).normal(size=20)
    triangle = pd.DataFrame(np.abs(points[:, None] - points)).where(np.tri(20) > 0).add_prefix("s")
    with pytest.raises(InputError, match="matrix of distances"):
        guess(triangle)
    assert "100 different ones in 300 rows" in guess(ratings().assign(id=np.arange(300) // 3)).dataset.notes[0]


def test_a_second_row_of_wording_needs_no_third(tmp_path):
    lines = (TABLES / "qualtrics_metadata_columns.csv").read_text().splitlines()
    (tmp_path / "t.csv").write_text("\n".join(lines[:2] + lines[3:]))
    assert (
        guess(tmp_path / "t.csv").dataset.table.columns == guess("qualtrics_metadata_columns.csv").dataset.table.columns
    )


def test_words_among_a_few_numbers_make_categories():
    assert guess(ratings().assign(hours=["no telly", "<1", "1", "2", "3", "5+"] * 50)).config.categorical == ["hours"]


def test_a_weight_may_average_1_only_within_chance():
    rng = np.random.default_rng(0)
    frame, spread = pd.DataFrame(rng.normal(size=(150, 3)), columns=list("abc")), rng.uniform(-0.7, 0.7, 150)
    spread -= spread.mean()
    assert guess(frame.assign(weight=1.05 + spread)).config.row_weights == "weight"
    assert guess(frame.assign(weight=1.05 + spread / 10)).config.row_weights is None
    assert guess(frame.assign(weight=1.2 + spread)).config.row_weights is None


def test_the_note_on_merged_spellings_quotes_no_cell():
    frame = ratings().assign(manager=["Ann Lee", "ann lee", *["Bo", "Cy"] * 149])
    notes = " ".join(guess(frame, categorical=["manager"]).dataset.notes)
    assert '"manager": spellings that differ only in letter case' in notes and "ann lee" not in notes.lower()
