"""The study's YAML file: its models, and checking it."""
