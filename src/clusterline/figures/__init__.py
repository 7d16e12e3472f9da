"""Step 6: SVG figures."""
