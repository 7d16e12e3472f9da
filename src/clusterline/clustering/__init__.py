"""Step 4: one module per method, each with `fit(features, settings, seed)`."""
