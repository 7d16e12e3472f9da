"""Work out a dataset's settings from its table, as `init` writes them."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clusterline.errors import InputError
from clusterline.settings.dataset import DatasetConfig, Transform
from clusterline.table.categories import folded
from clusterline.table.dataset import Dataset
from clusterline.table.guesses.blanks import (
    codes_among_numbers,
    has_worded_answers,
    is_rating,
    labelled_as_blank,
    marks_among_categories,
    words_among_numbers,
    writes_na,
)
from clusterline.table.guesses.dummy_sets import dummy_sets
from clusterline.table.guesses.exports import bookkeeping, survey_weights
from clusterline.table.guesses.layouts import refuse_distances, refuse_mixed_forms
from clusterline.table.guesses.looks import AN_ID, Look, Role
from clusterline.table.guesses.orders import ordinal_roles
from clusterline.table.guesses.roles import CONSTANT, TICK_BOX, guess_role
from clusterline.table.guesses.skew import guess_transform
from clusterline.table.guesses.words import is_no_answer
from clusterline.table.opening import Source, path_of
from clusterline.table.ratings import LONGEST_SCALE
from clusterline.table.reader import KINDS, Reader, naming
from clusterline.table.reading import dataset_from, feature_columns

LABEL_NAMES = ("class", "label", "target")
MOST_GUESSED_CLASSES = 50
MOST_DESCRIBED_CODES = 5  # a described column of so few whole numbers is shown as shares


@dataclass(frozen=True)
class Guess:
    config: DatasetConfig
    dataset: Dataset  # the table, read by that config
    reader: Reader
    reasons: dict[str, dict[str, str]] = field(default_factory=dict)  # by key, then by column


def guess_dataset(source: Source, given: DatasetConfig) -> Guess:
    """The keys that are set in `given` stand. The others are guessed, and proved by reading the table."""
    with naming(source):
        reader = Reader(source, given)
        reader.configure(given)
        path = path_of(source)
        if "label" not in given.model_fields_set:
            label = _label(reader, is_arff=path is not None and ".arff" in path.name.lower())
            reader.configure(given.model_copy(update={"label": label}))
        survey = _Survey(reader)
        config = survey.settings()
        dataset = dataset_from(reader, config)
        if given.columns is None and config.id is not None and config.missing == "skip":
            refuse_mixed_forms(Look(reader, reader.find("id")[0]), dataset)
        values = dataset.table.values
        if not (np.fmin.reduce(values) < np.fmax.reduce(values)).any():
            raise InputError("all rows are alike, so there is nothing to cluster.")
        return Guess(config, dataset, reader, dict(survey.reasons))


def _label(reader: Reader, is_arff: bool) -> str | None:
    last = len(reader.grid.names) - 1
    named = [j for j, name in enumerate(reader.names) if name.lower() in LABEL_NAMES]
    spoken_for = {j for key in ("id", "ignore", "describe", "columns", "row_weights") for j in reader.find(key)}
    likely = [
        j for j in named + ([last] if is_arff and reader.declared(last).categorical else []) if j not in spoken_for
    ]
    return next((reader.names[j] for j in likely if last and Look(reader, j).distinct <= MOST_GUESSED_CLASSES), None)


class _Survey:
    """Every column but the label is looked at, so that leaving one out changes no guess about another."""

    def __init__(self, reader: Reader) -> None:
        self.reader, self.given, self.names = reader, reader.config, reader.names
        self.features, self.described = feature_columns(reader), reader.variables(reader.find("describe"))
        self.wanted = {*self.features, *self.described}
        # The user has said that these hold data, whatever they look like.
        self.named = {*reader.kinds, *reader.find("transform"), *self.described}
        self.reasons: dict[str, dict[str, str]] = defaultdict(dict)
        self.blanks: set[int] = set()  # the columns with guessed `na_values`
        hidden = {*reader.find("label"), *reader.variable_of}
        self.looks = {j: Look(reader, j) for j in range(len(self.names)) if j not in hidden}
        self.roles = {j: role for j, role in bookkeeping(self.looks).items() if j not in self.named}
        self._find_blanks_in_numbers()
        self._find_roles()

    def _open(self) -> list[Look]:
        """The columns that have no role yet."""
        return [look for j, look in self.looks.items() if j not in self.roles]

    def _with_role(self, *kinds: str) -> list[Look]:
        return [look for j, look in self.looks.items() if j in self.roles and self.roles[j].kind in kinds]

    def _blank(self, j: int, values: list[str], reason: str) -> None:
        if values and not self._blanks_are_settled(j):
            self.blanks.add(j)
            self.reader.na_values[j] = self.reader.na_values.get(j, []) + values
            self.reasons["na_values"][self.names[j]] = reason
            if j in self.looks:
                self.looks[j] = Look(self.reader, j)

    def _blanks_are_settled(self, j: int) -> bool:
        """By an empty `na_values`, or by one for this very column."""
        given = self.given.na_values
        for_column = isinstance(given, dict) and j in self.reader.na_values and j not in self.blanks
        return for_column or (not given and "na_values" in self.given.model_fields_set)

    def _find_blanks_in_numbers(self) -> None:
        words = {look.j: words_among_numbers(look) for look in self._open() if look.numeric}
        shared = Counter(word for found in words.values() for word in found)
        for j, found in words.items():
            # A word that several rating columns share is their `don't know`, in whatever language.
            blank = [word for word in found if is_no_answer(word) or (shared[word] > 1 and is_rating(self.looks[j]))]
            self._blank(j, labelled_as_blank(self.looks[j]) + blank, "no answer")
        readable = []
        for look in self._open():
            with suppress(InputError):  # it may be a scale with words at its ends, or be left out
                readable += [look] if look.numeric and len(look.levels) else []
        for j, codes in codes_among_numbers(readable).items():
            self._blank(j, codes, "codes for no answer, apart from the other values")

    def _find_roles(self) -> None:
        reader = self.reader
        in_words = [look for look in self._open() if not reader.holds_plain_numbers(look.j) or not look.numeric]
        ordinals = ordinal_roles(
            in_words, [look for look in self._open() if look.numeric and reader.holds_plain_numbers(look.j)]
        )
        for look in self._open():
            if look.j in reader.kinds:
                self.roles[look.j] = Role(reader.kinds[look.j])
            elif look.j in ordinals or reader.kind(look.j) == "ordinal":
                self.roles[look.j] = ordinals.get(look.j) or Role(
                    "ordinal", "in the file's order", reader.file_order(look.j)
                )
            elif look.j in self.wanted:
                self.roles[look.j] = self._own_role(look)
            else:
                with suppress(InputError):
                    self.roles[look.j] = guess_role(look)
        self._find_tick_boxes()
        self._find_blanks_in_words()
        if self.given.columns is None:
            # A triangle's last column holds only its diagonal cell, and so passes for a constant.
            guessed = [j for j in self.features if j not in self.named and self.looks[j].numeric]
            refuse_distances(
                [
                    self.looks[j]
                    for j in guessed
                    if self.roles[j] == CONSTANT or self.roles[j].kind in ("numeric", "categorical")
                ]
            )
        self._find_weights()

    def _is_guessed_feature(self, look: Look) -> bool:
        return look.j in self.wanted and look.j not in self.named and self.roles[look.j].kind in KINDS

    def _own_role(self, look: Look) -> Role:
        if look.numeric and is_rating(look) and has_worded_answers(look):
            look.numeric = False
            return Role("categorical", "a few numbers, and words among them")
        role = guess_role(look)
        if look.j in self.named and role.kind not in KINDS:
            role = Role("numeric" if look.numeric else "categorical")
        if look.j in self.described and role.kind == "numeric" and look.whole:
            return Role("categorical") if len(look.levels) <= MOST_DESCRIBED_CODES else role
        return role

    def _find_tick_boxes(self) -> None:
        """Neighbours with one answer each, given by different rows, are the options of one question."""
        lone = {j for j, role in self.roles.items() if role in (CONSTANT, TICK_BOX) and not self.looks[j].numeric}
        lone = {j for j in lone if len(self.looks[j].present) < self.reader.rows}
        for j in sorted(lone):
            if j + 1 in lone and self.looks[j].present[0] != self.looks[j + 1].present[0]:
                self.roles[j] = self.roles[j + 1] = TICK_BOX

    def _find_blanks_in_words(self) -> None:
        na_is_blank = writes_na(self.looks.values())
        labels = [Look(self.reader, j) for j in self.reader.find("label")]
        for look in labels + self._with_role("categorical", "multiple"):
            self._blank(look.j, marks_among_categories(look, na_is_blank), "a mark for a blank")
        for look in self._with_role("ordinal"):
            order = set(map(folded, self.roles[look.j].order))
            others = sorted(answer for answer in look.answers if order and folded(answer) not in order)
            if others and self._blanks_are_settled(look.j):
                self.roles[look.j] = Role("categorical")
            self._blank(look.j, others, "not on the scale")

    def _find_weights(self) -> None:
        numbers = [look for look in self._with_role("numeric", "categorical") if look.numeric]
        readable = (look for look in numbers if look.j in self.wanted or look.j not in self.reader.kinds)
        measured = sum(len(look.levels) > LONGEST_SCALE for look in readable)
        is_survey = len(self._with_role(*KINDS)) >= max(5, 3 * measured)  # mostly answers to choose from
        found = survey_weights([look for look in numbers if self._is_guessed_feature(look)], is_survey)
        free = "row_weights" not in self.given.model_fields_set
        for j in found:
            if free and len(self.looks[j].known) == self.reader.rows:
                self.roles[j], free = Role("row_weights", "a survey weight"), False
            else:
                self.roles[j] = Role("ignore", "a survey weight, but not for every row" if free else "a survey weight")

    def settings(self) -> DatasetConfig:
        reader, given, names = self.reader, self.given, self.names
        chosen: dict[str, Any] = {
            key: next((names[j] for j in reader.find(key)), None) for key in ("label", "id", "row_weights")
        }
        chosen |= {"ignore": [names[j] for j in reader.find("ignore")], "numeric": [], "categorical": []}
        chosen |= {
            "ordinal": {names[j]: order for j, order in reader.orders.items()},
            "multiple": {names[j]: separator for j, separator in reader.separators.items()},
        }
        binary = [look for look in self._with_role("categorical") if self._is_guessed_feature(look)]
        dummies = given.dummies if "dummies" in given.model_fields_set else dummy_sets(binary, reader.index.places)
        members = {name for columns in dummies.values() for name in columns}
        if chosen["id"] is None and "id" not in given.model_fields_set:
            ids = [j for j in self.features if self.roles[j].kind == "id"]
            best = min(ids, key=lambda j: self.roles[j] != AN_ID, default=None)
            chosen["id"] = None if best is None else names[best]
        for j in [*self.features, *self.described]:
            if j in self.roles and names[j] not in members:
                self._write_role(j, chosen)
        if not dummies and not any(self.roles[j].kind in KINDS for j in self.features):
            why = "; ".join(f'"{name}": {reason}' for name, reason in list(self.reasons["ignore"].items())[:5])
            raise InputError(
                f"no column suits clustering ({why}). Use --set numeric=COLUMN or --set categorical=COLUMN."
            )
        chosen |= {"dummies": dummies, "transform": self._transforms()}
        used = {*self.wanted, *reader.find("label")}
        if self.blanks & used:
            kept = (j for j in sorted(reader.na_values) if j in used or j not in self.blanks)
            chosen["na_values"] = {names[j]: reader.na_values[j] for j in kept}
        if reader.grid.header is None and given.names is None:
            chosen["header"] = False
        return given.model_copy(update={key: value for key, value in chosen.items() if value or value is False})

    def _write_role(self, j: int, chosen: dict[str, Any]) -> None:
        role, name = self.roles[j], self.names[j]
        key = role.kind
        if key == "id" and chosen["id"] != name:
            key = "ignore"
        if key in ("id", "row_weights"):
            chosen[key] = name
        elif key in ("ordinal", "multiple"):
            chosen[key].setdefault(name, role.order or role.separator)
        else:
            chosen[key].append(name)
        if role.reason:
            self.reasons[key][name] = role.reason

    def _transforms(self) -> dict[str | int, Transform]:
        """An empty `transform` turns them all off."""
        transforms: dict[str | int, Transform] = {
            self.names[j]: name
            for j, name in zip(self.reader.find("transform"), self.given.transform.values(), strict=True)
        }
        if "transform" in self.given.model_fields_set and not transforms:
            return {}
        for look in (self.looks[j] for j in self.features if self.roles[j].kind == "numeric"):
            if look.name not in transforms and (found := guess_transform(look.known, look.levels)):
                transforms[look.name], self.reasons["transform"][look.name] = found
        return transforms
