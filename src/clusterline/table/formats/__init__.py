"""One module per file format, each giving a Sheet. Only here do formats differ."""
