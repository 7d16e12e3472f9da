# The default study. It runs offline, on the tables in data/. Every key is explained in docs/config.md.
title: Similarity, clustering and entropy
seed: 0
output: results
show_medoids: true

entropy_cases:
  - {clusters: [0, 1, 1, 1, 1, 2, 2, 3], classes: [A, A, A, E, E, D, D, C]}
  - {clusters: [1, 1, 1, 0, 0, 2, 2, 2], classes: [A, A, A, E, E, D, D, C]}

datasets:
  penguins:
    path: data/penguins.csv
    label: species
    missing: fill
    ignore: [year]
    na_values: {sex: NA}
    description: Palmer Station penguins (K. Gorman, Palmer Station LTER; Horst, Hill and Gorman, 2020).
  votes:
    path: data/votes.csv
    label: party
    missing: fill
    description: 16 votes in the US House of Representatives, 1984 (J. Schlimmer, from the Congressional Quarterly Almanac).
  diabetes:
    path: data/diabetes.csv
    label: class
    missing: fill
    synthetic: true
  shapes:
    path: data/shapes.csv
    label: class
    missing: fill
    scale: none
    synthetic: true

runs:
  penguins_auto: {dataset: penguins, method: auto}
  votes_auto: {dataset: votes, method: auto}

  means: {dataset: diabetes, method: kmeans, k: [5, 6, 9], nstart: 20, plot: [glucose, mass]}
  pam_a: {dataset: diabetes, method: pam, k: 6, weights: [1, 1, 1, 1, 1, 1, 1, 1], plot: [glucose, mass]}
  pam_b: {dataset: diabetes, method: pam, k: 6, weights: [0.2, 1, 0, 0, 0, 1, 0.2, 1], plot: [glucose, mass]}
  pam_c: {dataset: diabetes, method: pam, k: 6, weights: [0, 1, 0, 0, 0, 1, 0, 0], plot: [glucose, mass]}
  dense: {dataset: diabetes, method: dbscan_search, max_outliers: 0.15, clusters: {from: 2, to: 12}, plot: [glucose, mass]}

  shapes_means: {dataset: shapes, method: kmeans, k: [8, 11], nstart: 20}
  shapes_best: {dataset: shapes, method: dbscan_search, max_outliers: 0.08, clusters: {from: 2, to: 12}}
  shapes_literal:
    {dataset: shapes, method: dbscan_search, max_outliers: 0.08, clusters: {from: 2, to: 12}, objective: max_entropy}

  modes: {dataset: votes, method: kmodes, k: 2, nstart: 10, init: random}
  prototypes: {dataset: penguins, method: kprototypes, k: {from: 2, to: 6}}
