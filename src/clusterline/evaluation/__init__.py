"""Step 5: scores, checks and descriptions that work on any method's result."""
