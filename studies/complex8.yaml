# Tasks B7 and B8 on the real Complex8, which is downloaded once. Without a network, put complex8.arff
# in a folder and name that folder in CLUSTERLINE_DATA.
title: k-means and DBSCAN on Complex8
output: results-complex8

datasets:
  complex8:
    url: https://raw.githubusercontent.com/deric/clustering-benchmark/fc7aba73c873b0e017dd3a6d7113b1cb2ede118a/src/main/resources/datasets/artificial/complex8.arff
    sha256: 96e268a0da78859890f134dcf276f6f9328ceb3f57b5bee273f82710558486b5
    label: class
    scale: none
    synthetic: true
    description: Complex8 (Salvador and Chan, 2004; distributed by C. Eick's group).

runs:
  means: {dataset: complex8, method: kmeans, k: [8, 11], nstart: 20}
  best: {dataset: complex8, method: dbscan_search, max_outliers: 0.08, clusters: {from: 2, to: 12}}
  literal:
    {dataset: complex8, method: dbscan_search, max_outliers: 0.08, clusters: {from: 2, to: 12}, objective: max_entropy}
