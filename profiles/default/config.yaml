# These override any --profile, so they hold only what is right on every machine.
cores: all
scheduler: greedy
# A job's files are named after its settings, code and inputs, which makes the other triggers needless.
rerun-triggers: mtime
keep-going: true
rerun-incomplete: true
# The Snakefile takes a lock that, unlike Snakemake's, does not outlive a killed run.
nolock: true
