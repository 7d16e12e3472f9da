"""Step 7: the findings as sentences, tables and one page."""
