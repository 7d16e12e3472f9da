"""The machinery that k-modes and k-prototypes share."""
