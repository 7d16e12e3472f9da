# A clustering study: table, features, distances, clustering, evaluation, figures, report.
#
# The plan (clusterline/pipeline/plan.py) lists the jobs that the config needs, and the inputs of each.
# Every rule runs the script of its own name.

from clusterline.pipeline.driver import Driver
from clusterline.pipeline.plan import STAGES, WORKER_RULES

driver = Driver(workflow, logger)
plan = driver.plan


rule all:
    input:
        driver.target(),


# load_table, zscore_table, create_matrix, fit_<method>, check_clusters, score_run, compare_runs,
# cross_validate and plot_run all have this shape.
for step in WORKER_RULES:

    rule:
        name:
            step
        input:
            driver.inputs(step),
        output:
            plan.pattern(step),
        log:
            plan.log_pattern(step),
        threads: driver.threads(step)
        resources:
            mem_mb=driver.memory(step),
        params:
            job=driver.params(step),
            script=step,
        script:
            "scripts/{params.script}.py"


rule write_report:
    input:
        driver.inputs("write_report"),
    output:
        plan.output(plan.report),
        # `update` stops Snakemake from deleting these beforehand: the user may have edited them.
        page=update(report(plan.folder / "report.html", category="Results")),
        summary=update(report(plan.folder / "summary.csv", category="Results")),
    log:
        plan.log(plan.report),
    resources:
        mem_mb=500,
    params:
        job=plan.describe(plan.report),
    script:
        "scripts/write_report.py"


# One target per stage, such as `snakemake zscore`.
for stage in STAGES:

    rule:
        name:
            stage
        input:
            driver.target(stage),


onsuccess:
    driver.finish()


onerror:
    driver.fail()
