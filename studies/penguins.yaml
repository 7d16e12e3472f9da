# A mixed table: k-prototypes, PAM under Gower's distance, and DBSCAN at a fixed setting.
title: Three ways to cluster penguins
output: results-penguins

datasets:
  penguins:
    path: ../data/penguins.csv
    label: species
    missing: fill
    ignore: [year]
    na_values: {sex: NA}

runs:
  prototypes: {dataset: penguins, method: kprototypes, k: 3, plot: [flipper_length_mm, bill_length_mm]}
  medoids: {dataset: penguins, method: pam, k: 3, metric: gower, plot: [flipper_length_mm, bill_length_mm]}
  without_sex: {dataset: penguins, method: pam, k: 3, metric: gower, weights: {sex: 0}}
  dense: {dataset: penguins, method: dbscan, metric: gower, eps: 0.06, min_points: 5}
