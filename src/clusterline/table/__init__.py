"""Step 1: from a user's file to typed columns."""
