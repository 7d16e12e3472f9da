"""`snakemake --logger clusterline`: short progress. Snakemake finds a plugin by the name of its package."""

from logging import LogRecord

from snakemake_interface_logger_plugins.base import LogHandlerBase


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        # Not at the top: Snakemake imports every plugin, whichever workflow it runs.
        from clusterline.commands.progress import Progress

        self.progress = Progress(self.format, self.common_settings.dryrun)

    def emit(self, record: LogRecord) -> None:
        self.progress.follow(record)
