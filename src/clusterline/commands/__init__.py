"""The `clusterline` command."""
