"""k-modes on the user's own values: from them to codes, and back. Codes follow the sorted order of the values."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from clusterline.arguments import require_answers
from clusterline.clustering.model import Model, centre_model, spread_labels
from clusterline.clustering.prototypes.blocks import Blocks, pack_columns, pack_small_integers
from clusterline.clustering.prototypes.replications import cheapest
from clusterline.distances.metric import MISMATCH, Distance, Terms, Weights, column_weights
from clusterline.errors import InputError
from clusterline.table.arrays import codes_in, column_names, columns_of, ends_blank, factorize, require_missing


@dataclass(frozen=True)
class Encoded:
    blocks: Blocks
    levels: list[np.ndarray]  # per column, the value of each code
    dtype: np.dtype

    def decode(self, codes: np.ndarray) -> np.ndarray:
        values = np.empty(codes.shape, self.dtype)
        for j, levels in enumerate(self.levels):
            values[:, j] = levels[codes[:, j]]
        return values

    def encode_starts(self, starts: Any) -> np.ndarray:
        starts = np.array(starts, dtype=object)
        if starts.ndim != 2 or starts.shape[1] != len(self.levels):
            raise InputError(f"init has shape {starts.shape}; give one row of {len(self.levels)} values per cluster.")
        codes = np.column_stack([codes_in(starts[:, j], levels) for j, levels in enumerate(self.levels)])
        for row, j in np.argwhere(codes < 0):
            raise InputError(f"init holds {starts[row, j]!r} in column {j + 1}, where the data never does.")
        for row, j in np.argwhere(~self.blocks.known(codes)):
            codes[row, j] = self.blocks.fill[j]
        return codes


def fit_k_modes(
    data: Any, k: int, replications: int, epsilon: float, seed: int | None, init: Any, weights: Weights, missing: str
) -> tuple[Model, Encoded]:
    """k-modes straight on codes, without the matrix of floats that a Table would need."""
    require_missing(missing)
    if not (isinstance(epsilon, Real) and float(epsilon) >= 0):
        raise InputError(f"epsilon must be 0 or more, not {epsilon!r}.")
    terms = Terms(np.full(data.shape[1], MISMATCH), column_weights(weights, column_names(data)))
    encoded = encode(data, skip_blanks=missing != "fill")
    if missing == "error" and encoded.blocks.blank.any():
        raise InputError(f'column "{column_names(data)[encoded.blocks.blank.argmax()]}" of X has blanks.')
    if (answered := _answered(encoded.blocks, terms.weights > 0)) is not None:
        encoded = encode(data[answered], skip_blanks=True)
    start = init if isinstance(init, str) else encoded.encode_starts(init)
    cost, groups, cores = cheapest(encoded.blocks, terms, int(k), start, replications, seed, epsilon)
    model = centre_model(groups, cores, Distance("hamming", terms), cost, "core")
    if answered is not None:
        model = replace(model, labels=spread_labels(model.labels, answered))
    return model, encoded


def encode(data: Any, skip_blanks: bool) -> Encoded:
    """Encode a 2-D array or a DataFrame. None and NaN together are the last code: a category, unless skipped."""
    types = set(data.dtypes) if hasattr(data, "iloc") else {np.dtype(int)}
    if len(types) > 1 or not all(isinstance(one, np.dtype) and one.kind in "biuf" for one in types):
        columns, dtype = columns_of(data), np.dtype(object)
    else:
        values = np.asarray(data)
        if (encoded := _encode_small(values)) is not None:
            return encoded
        columns, dtype = list(values.T), values.dtype
    codes, levels = zip(*(factorize(column) for column in columns), strict=True)
    blank = [skip_blanks and ends_blank(part) for part in levels]
    return Encoded(pack_columns(list(codes), [len(part) for part in levels], blank), list(levels), dtype)


def _answered(blocks: Blocks, weighted: np.ndarray) -> np.ndarray | None:
    """Which rows have a cell of some weight; None if all do."""
    if not blocks.blank[weighted].all():
        return None
    answered = blocks.known(blocks.cells.swapaxes(1, 2))[..., weighted].any(axis=2).reshape(-1)[: blocks.rows]
    require_answers(answered)
    return None if answered.all() else answered


def _encode_small(values: np.ndarray) -> Encoded | None:
    """Integers, booleans and single letters are their own codes, which saves hashing them."""
    if not values.dtype.isnative or not (values.dtype.kind in "iub" or values.dtype in ("U1", "S1")):
        return None
    integers = np.require(values, requirements="C").view(
        values.dtype if values.dtype.kind == "i" else f"u{values.itemsize}"
    )
    if (packed := pack_small_integers(integers)) is None:
        return None
    blocks, low = packed
    ladder = (low[:, None] + np.arange(blocks.levels.max()).astype(low.dtype)).view(values.dtype)
    return Encoded(blocks, [ladder[j, :span] for j, span in enumerate(blocks.levels)], values.dtype)
