# A clustering study: table, features, distances, clustering, evaluation, figures, report.
#
# `plan` holds the config's names, and what each script is given. A job's `key` holds a digest of that, of its code and
# of its packages, and makes it run again if and only if one of them changed. A result is marked `update`, so that
# Snakemake leaves it to the job, which sets an edited one aside. docs/workflow.md and docs/architecture.md say more.

from clusterline.clustering.methods import METHODS
from clusterline.pipeline.driver import FIGURE_NAMES, TABLE_NAMES, Driver
from clusterline.pipeline.ending import Ending
from clusterline.pipeline.job import export, list_archives
from clusterline.config.plan import matrix_name
from clusterline.pipeline.resources import Needs

driver = Driver(workflow, logger)
ending = Ending(driver)
plan, key = driver.plan, driver.key

RESULTS = driver.results
WORK, LOGS = RESULTS / "work", RESULTS / "logs"
needs = Needs(plan, WORK / "tables")


def table_of_run(wildcards):
    return WORK / f"tables/{plan.run(wildcards).dataset}.npz"


def features_of_run(wildcards):
    return WORK / f"features/{plan.run(wildcards).dataset}.npz"


def matrix_of_run(wildcards):
    return WORK / f"matrices/{matrix_name(plan.run(wildcards))}.npy"


def for_each_run(pattern, runs_on=plan.runs_on):
    """A file of each run on the job's dataset."""
    return lambda wildcards: expand(WORK / pattern, run=runs_on(wildcards.dataset))


def for_its_run(pattern):
    """A file of the run that makes the job's clustering."""
    return lambda wildcards: WORK / pattern.format(run=plan.run_behind(wildcards))


# ---------- Table, features and distances ----------


rule load_table:
    """Read a table. Its key holds the file's checksum, so the file's date does not count."""
    input:
        key=key("load_table", plan.to_load),
    output:
        table=WORK / "tables/{dataset}.npz",
        cells=WORK / "tables/{dataset}.arrow",
    log:
        LOGS / "load_table/{dataset}.log",
    threads: needs.threads
    resources:
        mem_mb=needs.memory("load"),
    params:
        given=plan.to_load,
        path=plan.path,
        url=plan.url,
    script:
        "scripts/load_table.py"


rule zscore_table:
    """Transform and scale the columns."""
    input:
        table=WORK / "tables/{dataset}.npz",
        key=key("zscore_table", plan.to_scale),
    output:
        features=WORK / "features/{dataset}.npz",
        files=WORK / "features/{dataset}.zip",
    log:
        LOGS / "zscore_table/{dataset}.log",
    resources:
        mem_mb=needs.memory(),
    params:
        given=plan.to_scale,
    script:
        "scripts/zscore_table.py"


rule create_matrix:
    """The distances between all pairs of rows. Runs with the same metric and weights share them."""
    input:
        features=lambda wildcards: WORK / f"features/{plan.matrices[wildcards.matrix].dataset}.npz",
        key=key("create_matrix", plan.to_measure),
    output:
        matrix=WORK / "matrices/{matrix}.npy",
    log:
        LOGS / "create_matrix/{matrix}.log",
    threads: needs.threads
    resources:
        mem_mb=needs.memory("fit"),
    params:
        given=plan.to_measure,
    script:
        "scripts/create_matrix.py"


# ---------- Clustering: a rule per method. A run makes one clustering, or one for each k. ----------


rule fit_auto:
    input:
        features=features_of_run,
        key=key("fit_auto", plan.to_fit),
    output:
        fit=WORK / "fits/{run}.npz",
        files=WORK / "fits/{run}.zip",
    log:
        LOGS / "fit_auto/{run}.log",
    wildcard_constraints:
        run=plan.any_run_by("auto"),
    threads: needs.threads
    resources:
        mem_mb=needs.memory("fit"),
    params:
        given=plan.to_fit,
    script:
        "scripts/fit_auto.py"


rule fit_kmeans:
    input:
        features=features_of_run,
        key=key("fit_kmeans", plan.to_fit),
    output:
        fit=WORK / "fits/{run}.npz",
        files=WORK / "fits/{run}.zip",
    log:
        LOGS / "fit_kmeans/{run}.log",
    wildcard_constraints:
        run=plan.any_run_by("kmeans"),
    threads: needs.threads
    resources:
        mem_mb=needs.memory("fit"),
    params:
        given=plan.to_fit,
    script:
        "scripts/fit_kmeans.py"


rule fit_kmodes:
    input:
        features=features_of_run,
        key=key("fit_kmodes", plan.to_fit),
    output:
        fit=WORK / "fits/{run}.npz",
        files=WORK / "fits/{run}.zip",
    log:
        LOGS / "fit_kmodes/{run}.log",
    wildcard_constraints:
        run=plan.any_run_by("kmodes"),
    threads: needs.threads
    resources:
        mem_mb=needs.memory("fit"),
    params:
        given=plan.to_fit,
    script:
        "scripts/fit_kmodes.py"


rule fit_kprototypes:
    input:
        features=features_of_run,
        key=key("fit_kprototypes", plan.to_fit),
    output:
        fit=WORK / "fits/{run}.npz",
        files=WORK / "fits/{run}.zip",
    log:
        LOGS / "fit_kprototypes/{run}.log",
    wildcard_constraints:
        run=plan.any_run_by("kprototypes"),
    threads: needs.threads
    resources:
        mem_mb=needs.memory("fit"),
    params:
        given=plan.to_fit,
    script:
        "scripts/fit_kprototypes.py"


rule fit_pam:
    input:
        features=features_of_run,
        matrix=matrix_of_run,
        key=key("fit_pam", plan.to_fit),
    output:
        fit=WORK / "fits/{run}.npz",
        files=WORK / "fits/{run}.zip",
    log:
        LOGS / "fit_pam/{run}.log",
    wildcard_constraints:
        run=plan.any_run_by("pam"),
    threads: needs.threads
    resources:
        mem_mb=needs.memory("fit"),
    params:
        given=plan.to_fit,
    script:
        "scripts/fit_pam.py"


rule fit_ward:
    input:
        features=features_of_run,
        key=key("fit_ward", plan.to_fit),
    output:
        fit=WORK / "fits/{run}.npz",
        files=WORK / "fits/{run}.zip",
    log:
        LOGS / "fit_ward/{run}.log",
    wildcard_constraints:
        run=plan.any_run_by("ward"),
    threads: needs.threads
    resources:
        mem_mb=needs.memory("fit"),
    params:
        given=plan.to_fit,
    script:
        "scripts/fit_ward.py"


rule fit_mixture:
    input:
        features=features_of_run,
        key=key("fit_mixture", plan.to_fit),
    output:
        fit=WORK / "fits/{run}.npz",
        files=WORK / "fits/{run}.zip",
    log:
        LOGS / "fit_mixture/{run}.log",
    wildcard_constraints:
        run=plan.any_run_by("mixture"),
    threads: needs.threads
    resources:
        mem_mb=needs.memory("fit"),
    params:
        given=plan.to_fit,
    script:
        "scripts/fit_mixture.py"


rule fit_dbscan:
    input:
        features=features_of_run,
        key=key("fit_dbscan", plan.to_fit),
    output:
        fit=WORK / "fits/{run}.npz",
        files=WORK / "fits/{run}.zip",
    log:
        LOGS / "fit_dbscan/{run}.log",
    wildcard_constraints:
        run=plan.any_run_by("dbscan"),
    threads: needs.threads
    resources:
        mem_mb=needs.memory("fit"),
    params:
        given=plan.to_fit,
    script:
        "scripts/fit_dbscan.py"


rule fit_dbscan_search:
    input:
        features=features_of_run,
        key=key("fit_dbscan_search", plan.to_fit),
    output:
        fit=WORK / "fits/{run}.npz",
        files=WORK / "fits/{run}.zip",
    log:
        LOGS / "fit_dbscan_search/{run}.log",
    wildcard_constraints:
        run=plan.any_run_by("dbscan_search"),
    threads: needs.threads
    resources:
        mem_mb=needs.memory("fit"),
    params:
        given=plan.to_fit,
    script:
        "scripts/fit_dbscan_search.py"


rule fit_hdbscan:
    input:
        features=features_of_run,
        key=key("fit_hdbscan", plan.to_fit),
    output:
        fit=WORK / "fits/{run}.npz",
        files=WORK / "fits/{run}.zip",
    log:
        LOGS / "fit_hdbscan/{run}.log",
    wildcard_constraints:
        run=plan.any_run_by("hdbscan"),
    threads: needs.threads
    resources:
        mem_mb=needs.memory("fit"),
    params:
        given=plan.to_fit,
    script:
        "scripts/fit_hdbscan.py"


# ---------- Evaluation and figures ----------


rule check_clusters:
    """Refit on resamples and on tables without groups, to see whether the clusters are real."""
    input:
        features=features_of_run,
        fit=WORK / "fits/{run}.npz",
        key=key("check_clusters", plan.to_check),
    output:
        checks=WORK / "checks/{run}.json",
    log:
        LOGS / "check_clusters/{run}.log",
    threads: needs.threads
    resources:
        mem_mb=needs.memory(),
    params:
        given=plan.to_check,
    script:
        "scripts/check_clusters.py"


rule score_run:
    """Score and describe each of a run's clusterings, and recommend one."""
    input:
        table=table_of_run,
        features=features_of_run,
        fit=WORK / "fits/{run}.npz",
        checks=branch(lambda wildcards: wildcards.run in plan.checked, then=WORK / "checks/{run}.json"),
        key=key("score_run", plan.to_score),
    output:
        scores=WORK / "scores/{run}.json",
        files=WORK / "scores/{run}.zip",
    log:
        LOGS / "score_run/{run}.log",
    threads: needs.threads
    resources:
        mem_mb=needs.memory(),
    params:
        given=plan.to_score,
    script:
        "scripts/score_run.py"


rule compare_runs:
    """Measure how far the runs on one table agree."""
    input:
        fits=for_each_run("fits/{run}.npz"),
        scores=for_each_run("scores/{run}.json"),
        key=key("compare_runs", plan.to_compare),
    output:
        agreement=WORK / "agreement/{dataset}.json",
        table=update(RESULTS / "datasets/{dataset}/agreement.csv"),
    log:
        LOGS / "compare_runs/{dataset}.log",
    resources:
        mem_mb=needs.memory(),
    params:
        given=plan.to_compare,
    script:
        "scripts/compare_runs.py"


rule cross_validate:
    """Test whether each run's clusters help to predict the label."""
    input:
        table=WORK / "tables/{dataset}.npz",
        fits=for_each_run("fits/{run}.npz", plan.validated_on),
        scores=for_each_run("scores/{run}.json", plan.validated_on),
        key=key("cross_validate", plan.to_validate),
    output:
        usefulness=WORK / "usefulness/{dataset}.json",
    log:
        LOGS / "cross_validate/{dataset}.log",
    resources:
        mem_mb=needs.memory(),
    params:
        given=plan.to_validate,
    script:
        "scripts/cross_validate.py"


rule plot_run:
    """Draw the figures that the report shows."""
    input:
        features=features_of_run,
        fit=WORK / "fits/{run}.npz",
        scores=WORK / "scores/{run}.json",
        key=key("plot_run", plan.to_plot),
    output:
        figures=WORK / "figures/{run}.json",
        files=WORK / "figures/{run}.zip",
    log:
        LOGS / "plot_run/{run}.log",
    priority: -1  # no long step waits for these, so they fill the idle cores at the end
    resources:
        mem_mb=needs.memory(),
    params:
        given=plan.to_plot,
    script:
        "scripts/plot_run.py"


# ---------- What to hand over ----------

SCORES = expand(WORK / "scores/{run}.json", run=plan.runs)
AGREEMENT = expand(WORK / "agreement/{dataset}.json", dataset=plan.compared)
USEFULNESS = expand(WORK / "usefulness/{dataset}.json", dataset=plan.validated)


rule write_clustered:
    """The user's own table, with each row's cluster in the headline clustering."""
    input:
        table=WORK / "tables/{dataset}.npz",
        cells=WORK / "tables/{dataset}.arrow",
        fits=for_each_run("fits/{run}.npz"),
        scores=for_each_run("scores/{run}.json"),
        key=key("write_clustered", plan.to_label),
    output:
        clustered=update(RESULTS / "datasets/{dataset}/clustered.csv"),
    log:
        LOGS / "write_clustered/{dataset}.log",
    resources:
        mem_mb=needs.memory(),
    params:
        given=plan.to_label,
    script:
        "scripts/write_clustered.py"


rule write_summary:
    """A row per clustering."""
    input:
        scores=SCORES,
        usefulness=USEFULNESS,
        key=key("write_summary", plan.to_report),
    output:
        summary=update(report(RESULTS / "summary.csv", category="Results")),
    log:
        LOGS / "write_summary/study.log",
    resources:
        mem_mb=needs.memory("report"),
    params:
        given=plan.to_report,
    script:
        "scripts/write_summary.py"


rule write_workbook:
    """Every column by cluster."""
    input:
        scores=SCORES,
        agreement=AGREEMENT,
        usefulness=USEFULNESS,
        key=key("write_workbook", plan.to_report),
    output:
        workbook=update(report(RESULTS / "report.xlsx", category="Results")),
    log:
        LOGS / "write_workbook/study.log",
    resources:
        mem_mb=needs.memory("report"),
    params:
        given=plan.to_report,
    script:
        "scripts/write_workbook.py"


rule write_report:
    """The page, and the findings with which `clusterline run` ends."""
    input:
        scores=SCORES,
        agreement=AGREEMENT,
        usefulness=USEFULNESS,
        figures=expand(WORK / "figures/{run}.json", run=plan.runs),
        key=key("write_report", plan.to_report),
    output:
        page=update(report(RESULTS / "report.html", category="Results")),
        findings=WORK / "findings.txt",
    log:
        LOGS / "write_report/study.log",
    resources:
        mem_mb=needs.memory("report"),
    params:
        given=plan.to_report,
    script:
        "scripts/write_report.py"


# ---------- Each clustering's own files ----------
# A rule's outputs cannot vary with its run, so the steps above pack these into `files`, and these rules copy them out.


rule export_features:
    input:
        files=WORK / "features/{dataset}.zip",
        key=key("export_features"),
    output:
        features=update(RESULTS / "datasets/{dataset}/features.csv"),
    log:
        LOGS / "export_features/{dataset}.log",
    localrule: True
    run:
        export(input, output, log)


rule export_model:
    input:
        files=for_its_run("fits/{run}.zip"),
        key=key("export_model"),
    output:
        labels=update(RESULTS / "runs/{clustering}/labels.csv"),
        model=update(RESULTS / "runs/{clustering}/model.json"),
        arrays=update(RESULTS / "runs/{clustering}/model.npz"),
    log:
        LOGS / "export_model/{clustering}.log",
    localrule: True
    run:
        export(input, output, log)


rule export_fit_table:
    input:
        files=for_its_run("fits/{run}.zip"),
        key=key("export_fit_table"),
    output:
        table=update(RESULTS / "runs/{clustering}/{table}.csv"),
    log:
        LOGS / "export_fit_table/{clustering}-{table}.log",
    wildcard_constraints:
        table="|".join(TABLE_NAMES),
    localrule: True
    run:
        export(input, output, log)


rule export_clusters:
    input:
        files=for_its_run("scores/{run}.zip"),
        key=key("export_clusters"),
    output:
        clusters=update(RESULTS / "runs/{clustering}/clusters.csv"),
        profile=update(RESULTS / "runs/{clustering}/profile.csv"),
    log:
        LOGS / "export_clusters/{clustering}.log",
    localrule: True
    run:
        export(input, output, log)


rule export_figure:
    input:
        files=for_its_run("figures/{run}.zip"),
        key=key("export_figure"),
    output:
        figure=update(RESULTS / "runs/{clustering}/{figure}.svg"),
    log:
        LOGS / "export_figure/{clustering}-{figure}.log",
    wildcard_constraints:
        figure="|".join(FIGURE_NAMES),
    localrule: True
    run:
        export(input, output, log)


# ---------- Targets: `snakemake zscore` stops after that stage ----------


def up_to_fits(runs):
    datasets = sorted({plan.runs[run].dataset for run in runs})
    return [
        *expand(WORK / "features/{dataset}.zip", dataset=datasets),
        *expand(WORK / "fits/{run}.zip", run=runs),
        *expand(RESULTS / "runs/{clustering}/labels.csv", clustering=plan.certain(runs)),
    ]


PREPARED = expand(WORK / "features/{dataset}.zip", dataset=plan.datasets)
FITTED = up_to_fits(plan.runs)
SCORED = FITTED + expand(WORK / "scores/{run}.zip", run=plan.runs)
SCORED += expand(RESULTS / "runs/{clustering}/clusters.csv", clustering=plan.certain(plan.runs))
PLOTTED = SCORED + expand(WORK / "figures/{run}.zip", run=plan.runs)
COMPARED = expand(RESULTS / "datasets/{dataset}/agreement.csv", dataset=plan.compared)
HANDED_OVER = [
    *expand(RESULTS / "{name}", name=["report.html", "report.xlsx", "summary.csv"]),
    *expand(RESULTS / "datasets/{dataset}/clustered.csv", dataset=plan.datasets),
]
STAGES = {
    "load": expand(WORK / "tables/{dataset}.npz", dataset=plan.datasets),
    "zscore": PREPARED,
    "distances": PREPARED + expand(WORK / "matrices/{matrix}.npy", matrix=plan.matrices),
    **{method: up_to_fits(plan.runs_by(method)) for method in METHODS},
    "search": up_to_fits(plan.runs_by("dbscan_search")),
    "cluster": FITTED,
    "stability": FITTED + expand(WORK / "checks/{run}.json", run=plan.checked),
    "evaluate": SCORED + COMPARED,
    "usefulness": SCORED + USEFULNESS,
    "plots": PLOTTED,
    "report": PLOTTED + COMPARED + HANDED_OVER,
}


checkpoint list_files:
    """The rest of a stage's files, known only once it has run. A search may find nothing; a sweep may stop early."""
    input:
        files=lambda wildcards: [path for path in STAGES[wildcards.stage] if path.endswith(".zip")],
        key=key("list_files", lambda wildcards: {"files": [Path(path).name for path in STAGES[wildcards.stage]]}),
    output:
        names=WORK / "lists/{stage}.txt",
    log:
        LOGS / "list_files/{stage}.log",
    localrule: True
    run:
        list_archives(input, output, log)


def exported(stage):
    def files(wildcards):
        names = checkpoints.list_files.get(stage=stage).output.names
        return [RESULTS / name for name in Path(names).read_text(encoding="utf-8").splitlines()]

    return files


def stage_files(stage):
    early_labels = [exported("cluster")] if stage == "report" else []
    return [driver.asking_for(stage, STAGES[stage]), *early_labels, exported(stage)]


for stage in STAGES:

    rule:
        name:
            stage
        input:
            stage_files(stage),


# A Snakefile that includes this one may have an `all` of its own.
if workflow.snakefile == workflow.main_snakefile:

    rule all:
        default_target: True
        input:
            stage_files("report"),


onsuccess:
    ending.succeed()


onerror:
    ending.fail()
