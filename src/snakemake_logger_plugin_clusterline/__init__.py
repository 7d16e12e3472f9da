"""`snakemake --logger clusterline`: short progress. Snakemake finds a plugin by the name of its package."""

from clusterline.commands.progress import Progress as LogHandler

__all__ = ["LogHandler"]
