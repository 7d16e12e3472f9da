"""The defaults that configs, functions and estimators share."""

STARTS = 10
INIT = "spread"
EPSILON = 0.01
GAMMA = 0.5
MATRIX_ROWS = 10_000
MIN_POINTS = range(2, 21)
MAX_OUTLIERS = 0.1
