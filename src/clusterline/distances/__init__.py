"""Step 3: how far apart rows are, and an index that finds near ones."""
