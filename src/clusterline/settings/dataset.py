"""The keys of a dataset, with their defaults."""

from typing import Literal, Self

from pydantic import model_validator

from clusterline.settings.section import Section, about
from clusterline.settings.values import Answers, ColumnName, Columns, Encoding, NaValues, Separator, Text

Missing = Literal["skip", "fill", "drop", "error"]
Transform = Literal["log", "sqrt"]

# The keys that only scaling reads, so that a change to them need not read the file again.
PREPARING = {"scale", "transform"}


class DatasetConfig(Section):
    path: Text | None = about("The table's file, relative to the config file.", None)
    url: str | None = about("Instead of `path`: an address to download once.", None, pattern="^https?://")
    sha256: str | None = about("The checksum that the download must have.", None, pattern="^[0-9a-fA-F]{64}$")
    label: ColumnName | None = about("The column of known classes. It is never a feature.", None)
    id: ColumnName | None = about("The column that names rows; it is copied to `labels.csv`.", None)
    columns: Columns | None = about("The features, in order. Default: all other columns.", None)
    ignore: Columns = about("Columns to leave out.", [])
    categorical: Columns = about("Columns that are categories although they hold numbers.", [])
    numeric: Columns = about("Columns that are numbers although they look like codes (007).", [])
    ordinal: dict[ColumnName, Answers] = about("Ordered answers: `{column: [lowest, ..., highest]}`.", {})
    multiple: dict[ColumnName, Separator] = about(
        'Columns with several answers in a cell, and what parts them: `{column: ";"}`.', {}
    )
    dummies: dict[Text, Columns] = about("Columns of 0 and 1 that spell one variable: `{variable: [columns]}`.", {})
    transform: dict[ColumnName, Transform] = about("For skewed amounts, before scaling: `{column: log}`.", {})
    describe: Columns = about("Columns that are shown by cluster, and never clustered on.", [])
    row_weights: ColumnName | None = about("The column that weighs shares, profiles and tests, but not the fit.", None)
    names: list[Text] | None = about("Names for all columns, by position. They replace any header.", None)
    na_values: NaValues = about("More values that mean missing: a list for all columns, or `{column: values}`.", [])
    missing: Missing = about(
        "`skip` judges a row on the cells that it has; `fill` uses the median, or a category of its own.", "skip"
    )
    scale: Literal["zscore", "none"] = about("How number columns are scaled.", "zscore")
    header: bool | None = about("Whether the first row holds names. Default: detected.", None)
    sheet: Text | None = about("The sheet of a workbook that has several.", None)
    separator: str | None = about(
        "The character between cells. Default: detected.", None, pattern="^[\t -!#-,./:-@|~]$"
    )
    decimal: Literal[".", ","] | None = about("The decimal mark. Default: detected.", None)
    encoding: Encoding | None = about("For text that is not UTF-8, UTF-16 or Windows-1252.", None)
    letter_case: Literal["auto", "ignore", "keep"] = about("Whether `Yes` and `YES` are one category.", "auto")
    synthetic: bool = about("The data is made up, and the report says so.", False)
    description: Text | None = about(
        "Where the table comes from. Shown in the report, and if the file is missing.", None
    )

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.path is None) == (self.url is None) or (self.url is None) != (self.sha256 is None):
            raise ValueError("give either `path`, or `url` with `sha256`")
        if self.sha256:
            self.sha256 = self.sha256.lower()
        return self
