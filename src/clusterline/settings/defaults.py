"""The defaults that configs, functions and estimators share."""

STARTS = 10
INIT = "spread"
EPSILON = 0.01
GAMMA = 0.5
MATRIX_ROWS = 10_000
PAM_SAMPLE_ROWS = 3000
TREE_ROWS = 10_000
MIN_CLUSTER_SIZE = 15
MIN_POINTS = range(2, 21)
MAX_OUTLIERS = 0.1
