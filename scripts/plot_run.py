"""Draw a run's figures."""

from clusterline.pipeline.script import running
from clusterline.clustering.runs import load_run
from clusterline.features.prepared import load_prepared
from clusterline.figures.run_figures import draw_run
from clusterline.figures.style import to_svg

with running(snakemake.params.job) as step:
    prepared, run = load_prepared(step.inputs["features"]), load_run(step.inputs["fit"])
    figures = []
    for clustering, kind, caption, figure in draw_run(prepared, run, step.read_json("scores"), step.settings["plot"]):
        path = f"runs/{clustering}/{kind}.svg"
        step.publish(path, to_svg(figure))
        figures.append({"clustering": clustering, "kind": kind, "caption": caption, "path": path})
    step.write_json(figures)
