# These override any --profile, so they hold only what is right on every machine.
cores: all
scheduler: greedy
# Each job's key stands for its settings and code. Snakemake's other triggers would only add reruns, as on a reinstall.
rerun-triggers: mtime
keep-going: true
rerun-incomplete: true
# The rules that copy results out of an archive need no process of their own.
force-use-threads: true
# The workflow takes a lock that, unlike Snakemake's, does not outlive a killed run.
nolock: true
