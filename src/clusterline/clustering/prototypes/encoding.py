"""From the user's own values to codes and back. Codes follow the sorted order of the values."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clusterline.clustering.prototypes.blocks import Blocks, pack_columns, pack_small_integers
from clusterline.errors import InputError
from clusterline.table.arrays import codes_in, factorize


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
        return codes


def encode(data: Any) -> Encoded:
    """Encode a 2-D array or a DataFrame. None and NaN together are one category, the last."""
    types = set(data.dtypes) if hasattr(data, "iloc") else {np.dtype(int)}
    if len(types) > 1 or not all(isinstance(one, np.dtype) and one.kind in "biuf" for one in types):
        columns, dtype = [data.iloc[:, j] for j in range(data.shape[1])], np.dtype(object)
    else:
        values = np.asarray(data)
        if (encoded := _encode_small(values)) is not None:
            return encoded
        columns, dtype = list(values.T), values.dtype
    codes, levels = zip(*(factorize(column) for column in columns), strict=True)
    return Encoded(pack_columns(list(codes), [len(part) for part in levels]), list(levels), dtype)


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
