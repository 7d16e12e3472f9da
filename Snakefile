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
        plan.outputs(),


# load_table, zscore_table, create_matrix, fit_<method>, check_clusters, score_run, compare_runs,
# cross_validate and plot_run all have this shape.
for step in WORKER_RULES:

    rule:
        name:
            step
        input:
            unpack(driver.inputs(step)),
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
        list(plan.input_files(plan.report).values()),
    output:
        plan.output(plan.report),
        page=report(plan.folder / "report.html", category="Results"),
        summary=report(plan.folder / "summary.csv", category="Results"),
    log:
        plan.log(plan.report),
    resources:
        mem_mb=500,
    params:
        job=driver.describe(plan.report),
    script:
        "scripts/write_report.py"


# One target per stage, such as `snakemake zscore`.
for stage in STAGES:

    rule:
        name:
            stage
        input:
            driver.stage(stage),


onstart:
    driver.start()


onsuccess:
    driver.finish()


onerror:
    driver.fail()
