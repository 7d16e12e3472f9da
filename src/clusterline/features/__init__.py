"""Step 2: filled and scaled columns, ready to cluster."""
