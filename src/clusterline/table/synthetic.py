"""The seeded generator of the two synthetic tables: `python -m clusterline.table.synthetic data`."""

import sys
from pathlib import Path

import numpy as np


def diabetes(rows: int = 768, seed: int = 11) -> str:
    """A table in the Pima table's columns, from made-up formulas. As there, 0 stands for "not measured"."""
    rng = np.random.RandomState(seed)  # the one generator whose stream NumPy promises to keep
    years, weight, sugar = rng.standard_normal((3, rows))

    def noise(size: float) -> np.ndarray:
        return size * rng.standard_normal(rows)

    age = np.minimum(20 + np.exp(2.25 + 0.8 * years), 80)
    mass = 32 * np.exp(0.2 * weight)
    glucose = np.clip(118 * np.exp(0.22 * sugar + 0.06 * years + 0.05 * weight), 55, 199)
    pedigree = np.exp(-0.95 + noise(0.62))
    pregnant = rng.poisson(np.clip((age - 17) / 4, 0.5, 7.5))
    pressure = 72 + 3.5 * years + 3 * weight + noise(11)
    triceps = np.maximum(29 + 6.5 * weight + noise(7.5), 7)
    insulin = np.exp(4.8 + 0.42 * sugar + 0.15 * weight + noise(0.5))
    odds = -0.85 + 0.037 * (glucose - 120) + 0.09 * (mass - 32) + 0.45 * years + 0.9 * (pedigree - 0.47)
    sick = rng.random_sample(rows) < 1 / (1 + np.exp(-odds))
    unmeasured = rng.random_sample(rows)
    for column, share in ((pressure, 0.04), (triceps, 0.3), (insulin, 0.48)):
        column[unmeasured < share] = 0
    lines = zip(pregnant, glucose, pressure, triceps, insulin, mass, pedigree, age, sick, strict=True)
    row = "{},{:.0f},{:.0f},{:.0f},{:.0f},{:.1f},{:.3f},{:.0f},{}\n"
    header = "pregnant,glucose,pressure,triceps,insulin,mass,pedigree,age,class\n"
    return header + "".join(row.format(*line[:-1], "positive" if line[-1] else "negative") for line in lines)


def shapes(rows: int = 2500, seed: int = 1) -> str:
    """Eight interlocking bands with narrow gaps between them, evenly filled."""
    rng = np.random.RandomState(seed)
    t = np.linspace(0, 1, 400)

    def curve(x: float, y: float, radius: float | np.ndarray, start: float, stop: float) -> np.ndarray:
        angle = np.pi * (start + (stop - start) * t)
        return np.column_stack([x + radius * np.cos(angle), y + radius * np.sin(angle)])

    spines = {
        "spiral a": curve(130, 282, 22 + 92 * t, 0, 2.3),
        "spiral b": curve(130, 282, 22 + 92 * t, 1, 3.3),
        "ring": curve(385, 280, 88, 0, 2),
        "horseshoe": curve(385, 280, 48, 0.25, 1.75),
        "arch": curve(95, 62, 70, 0, 1),
        "bowl": curve(165, 92, 70, 1, 2),
        "upper wave": np.column_stack([275 + 205 * t, 112 + 30 * np.sin(3 * np.pi * t)]),
        "lower wave": np.column_stack([275 + 205 * t, 46 + 30 * np.sin(3 * np.pi * t)]),
    }
    tried = rng.uniform((0, 0), (500, 412), (4 * rows, 2))
    gaps = np.array([np.linalg.norm(tried[:, None] - spine, axis=2).min(axis=1) for spine in spines.values()])
    kept = np.flatnonzero(gaps.min(axis=0) < 14)[:rows]
    names = np.array(list(spines))[gaps.argmin(axis=0)]
    return "x,y,class\n" + "".join(f"{tried[i, 0]:.2f},{tried[i, 1]:.2f},{names[i]}\n" for i in kept)


if __name__ == "__main__":
    for make in (diabetes, shapes):
        (Path(sys.argv[1]) / f"{make.__name__}.csv").write_text(make(), encoding="utf-8")
