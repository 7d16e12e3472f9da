"""The machinery of DBSCAN and of the search for its settings."""
