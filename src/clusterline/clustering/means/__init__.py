"""The machinery of k-means."""
