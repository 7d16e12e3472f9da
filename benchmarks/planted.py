"""Seeded tables with planted clusters, and tables with none."""

import numpy as np
import pandas as pd


def categories(rng: np.random.Generator, groups: np.ndarray, width: int, levels: int, noise: float) -> np.ndarray:
    """Each group's own values, with a share of the cells drawn anew."""
    codes = rng.integers(levels, size=(groups.max() + 1, width))[groups]
    redrawn = rng.random(codes.shape) < noise
    codes[redrawn] = rng.integers(levels, size=redrawn.sum())
    return codes


def numbers(rng: np.random.Generator, groups: np.ndarray, width: int, apart: float) -> np.ndarray:
    """Unit Gaussians around random centres, the nearest two of which are `apart` apart."""
    centres = rng.normal(size=(groups.max() + 1, width))
    gaps = np.linalg.norm(centres[:, None] - centres, axis=2)
    return (centres * apart / gaps[gaps > 0].min())[groups] + rng.normal(size=(len(groups), width))


def frame_of(values: np.ndarray | None, codes: np.ndarray | None) -> pd.DataFrame:
    parts = [pd.DataFrame(values).add_prefix("x")] if values is not None else []
    parts += [("v" + pd.DataFrame(codes).astype(str)).add_prefix("c")] if codes is not None else []
    return pd.concat(parts, axis=1)


def planted_groups(seed: int, rng: np.random.Generator | None = None) -> np.ndarray:
    """Each row's group in the table that `planted` draws for this seed."""
    rng, k = rng or np.random.default_rng(seed), 3 + seed // 3 % 6
    return rng.choice(k, rng.integers(300, 900), p=rng.dirichlet(np.full(k, 8)))


def planted(seed: int) -> tuple[str, pd.DataFrame, int]:
    """A method that suits the table, the table, and its true k, from 3 to 8. Sizes are uneven."""
    rng = np.random.default_rng(seed)
    method, groups = ("kmeans", "kmodes", "kprototypes")[seed % 3], planted_groups(seed, rng)
    values = numbers(rng, groups, rng.integers(2, 9), rng.uniform(5, 8))
    codes = categories(
        rng,
        groups,
        rng.integers(8, 20) if method == "kmodes" else 5,
        rng.integers(3, 6),
        rng.uniform(0.1, 0.3),
    )
    return (
        method,
        frame_of(None if method == "kmodes" else values, None if method == "kmeans" else codes),
        groups.max() + 1,
    )


STRUCTURELESS = ("gaussian", "correlated", "uniform", "skewed", "ratings", "categories", "mixed")


def structureless(kind: str, seed: int) -> tuple[str, pd.DataFrame]:
    rng = np.random.default_rng(seed)
    shape = (rng.integers(150, 900), rng.integers(2, 8))
    normal = rng.normal(size=shape)
    codes = np.column_stack([rng.choice(4, shape[0], p=rng.dirichlet(np.full(4, 2))) for _ in range(shape[1] + 3)])
    if kind in ("categories", "mixed"):
        return ("kmodes", frame_of(None, codes)) if kind == "categories" else ("kprototypes", frame_of(normal, codes))
    values = {
        "gaussian": normal,
        "correlated": normal @ rng.normal(size=(shape[1], shape[1])),
        "uniform": rng.random(shape),
        "skewed": np.exp(0.7 * normal),
        "ratings": np.clip(np.rint(3 + 0.8 * normal + rng.normal(0, 0.7, (shape[0], 1))), 1, 5),
    }
    return "kmeans", frame_of(values[kind], None)
