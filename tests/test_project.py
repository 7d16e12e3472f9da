"""The manual's examples, and the shape of the code."""

import re
import shlex
import shutil
import subprocess
import sys

import pytest
from support import ROOT, blocks, clusterline

from clusterline.clustering.methods import METHODS
from clusterline.config.reference import reference
from clusterline.config.study import load_study
from clusterline.pipeline.stages import STAGE_RULES
from clusterline.report.summary import COLUMNS

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FLOW = [
    "settings",
    "table",
    "features",
    "distances",
    "clustering",
    "evaluation",
    "figures",
    "report",
    "storage",
    "config",
    "pipeline",
    "commands",
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_and_its_links_hold(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    shutil.copy(ROOT / "data/penguins.csv", tmp_path / "survey.csv")
    monkeypatch.chdir(tmp_path)
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("clusterline "):
            clusterline(*shlex.split(line, comments=True)[1:], cwd=tmp_path)
    for block in blocks(page, "python"):
        exec(block, {})
    for block in blocks(page, "yaml"):
        (tmp_path / "example.yaml").write_text(block)
        assert load_study(tmp_path / "example.yaml").runs
    for link in re.findall(r"(?:\]\(|src=\")([^)#\"]+)", page.read_text()):
        assert (page.parent / link).exists()


def test_the_references_match_the_code():
    assert (ROOT / "docs/config.md").read_text() == reference()
    assert all(f"`{column}`" in (ROOT / "docs/results.md").read_text() for column in COLUMNS)
    assert all(f"`{stage}`" in (ROOT / "docs/workflow.md").read_text() for stage in STAGE_RULES)


def test_every_rule_has_the_script_of_its_name():
    scripts = {path.stem for path in ROOT.glob("scripts/*.py")}
    rules = re.findall(
        r'^rule (\w+):\n(?:    .*\n)*? +"scripts/(\w+).py"', (ROOT / "Snakefile").read_text(), re.MULTILINE
    )
    assert sorted(rules) == sorted((name, name) for name in scripts)
    assert scripts == {rule for rules in STAGE_RULES.values() for rule in rules} >= {f"fit_{name}" for name in METHODS}
    assert all(f'"scripts/{name}.py"' in (ROOT / "pyproject.toml").read_text() for name in scripts)


@pytest.mark.parametrize("place", range(len(FLOW)), ids=FLOW)
def test_data_flows_one_way(place):
    code = "".join(path.read_text() for path in (ROOT / "src/clusterline" / FLOW[place]).rglob("*.py"))
    assert not set(re.findall(r"from clusterline\.(\w+)", code)) & set(FLOW[place + 1 :])


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_import_nothing_heavy(option):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "clusterline", option], capture_output=True, text=True
    )
    assert "clusterline" in done.stdout and not re.search(r"\| +(numpy|pydantic|snakemake|yaml)\b", done.stderr)
