# `clusterline run --slurm` uses this. Copy it to add your account and partition (docs/cluster.md).
executor: slurm
jobs: 50
latency-wait: 60
default-resources:
  runtime: 120
