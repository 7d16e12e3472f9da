# Tasks B0 to B6 on your own copy of the Pima table, with or without a header.
title: Clustering the Pima diabetes table
output: results-pima
show_medoids: true

entropy_cases:
  - {clusters: [0, 1, 1, 1, 1, 2, 2, 3], classes: [A, A, A, E, E, D, D, C]}
  - {clusters: [1, 1, 1, 0, 0, 2, 2, 2], classes: [A, A, A, E, E, D, D, C]}

datasets:
  pima:
    path: ../data/pima.csv
    names: [pregnant, glucose, pressure, triceps, insulin, mass, pedigree, age, class]
    label: class
    missing: fill
    description: >-
      This study reads your own copy of the Pima table (eight measurements, then the class) from
      data/pima.csv. clusterline neither ships nor downloads it, because its collectors asked that
      redistribution stop. The default study runs the same tasks on a synthetic table.

runs:
  means: {dataset: pima, method: kmeans, k: [5, 6, 9], nstart: 20, plot: [glucose, mass]}
  pam_a: {dataset: pima, method: pam, k: 6, weights: [1, 1, 1, 1, 1, 1, 1, 1], plot: [glucose, mass]}
  pam_b: {dataset: pima, method: pam, k: 6, weights: [0.2, 1, 0, 0, 0, 1, 0.2, 1], plot: [glucose, mass]}
  pam_c: {dataset: pima, method: pam, k: 6, weights: [0, 1, 0, 0, 0, 1, 0, 0], plot: [glucose, mass]}
  dense: {dataset: pima, method: dbscan_search, max_outliers: 0.15, clusters: {from: 2, to: 12}, plot: [glucose, mass]}
