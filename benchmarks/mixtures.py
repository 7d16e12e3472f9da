"""Mixtures beside StepMix, scikit-learn, poLCA and mclust, as function calls."""

import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from planted import categories, numbers
from sklearn.mixture import GaussianMixture
from timing import Row, timed

from clusterline import Mixture

_POLCA = """
library(poLCA); X <- X + 1; set.seed(0)
items <- as.formula(paste0("cbind(", paste(names(X), collapse = ","), ") ~ 1"))
run <- function() poLCA(items, X, {k}, nrep = {starts}, na.rm = FALSE, verbose = FALSE, calc.se = FALSE)$llik
"""
_MCLUST = """
library(mclust); set.seed(0)
run <- function() Mclust(X, {k}, "{model}", verbose = FALSE)$loglik
"""
_MCLUST_MODELS = {"diagonal": "VVI", "tied": "EEE", "full": "VVV"}


def _with_blanks(rng: np.random.Generator, X: np.ndarray, share: float) -> np.ndarray:
    return np.where(rng.random(X.shape) < share, np.nan, X)


def _compared(ours: float, theirs: float) -> str:
    return f"log-likelihood {ours - theirs:+,.2f} on their {theirs:,.0f}"


def _against_r(work: str, peer: str, X: np.ndarray, script: str, seconds: float, likelihood: float) -> Row:
    """R times the fit itself, without its start or its reading of the table."""
    if not shutil.which("Rscript"):
        return Row(work, peer, np.nan, seconds, None, "skipped: Rscript is not on the PATH")
    timing = 'seconds <- system.time(found <- run())[["elapsed"]]; cat(seconds, format(found, digits = 15))'
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(Path(folder) / "X.csv", X, delimiter=",")
        (Path(folder) / "fit.R").write_text(
            f'X <- read.csv("X.csv", header = FALSE, na.strings = "nan"){script}{timing}'
        )
        done = subprocess.run(["Rscript", "fit.R"], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        return Row(work, peer, np.nan, seconds, None, f"skipped: {' '.join(done.stderr.split())[-120:]}")
    theirs, their_likelihood = map(float, done.stdout.split()[-2:])
    return Row(work, peer, theirs, seconds, None, _compared(likelihood, their_likelihood))


def _against_stepmix(work: str, X: np.ndarray, ours: Mixture, measurement: str, target: float | None) -> Row:
    from stepmix import StepMix

    seconds, model = timed(lambda: ours.fit(X))
    measurement += "_nan" if np.isnan(X).any() else ""
    peer = StepMix(ours.n_clusters, measurement=measurement, n_init=ours.n_init, random_state=0, progress_bar=0)
    theirs, _ = timed(lambda: peer.fit(X))
    return Row(work, "StepMix", theirs, seconds, target, _compared(model.log_likelihood_, peer.score(X) * len(X)))


def classes() -> Iterator[Row]:
    for rows, width, levels, k, blank, target in [
        (50_000, 30, 4, 5, 0, 40),
        (300, 12, 3, 3, 0, None),
        (200, 2000, 3, 3, 0, None),
        (10_000, 12, 5, 4, 0.35, None),
    ]:
        rng = np.random.default_rng(rows + k)
        X = categories(rng, rng.integers(k, size=rows), width, levels, 0.6)
        X = _with_blanks(rng, X, blank) if blank else X
        work = f"latent classes, {rows:,} x {width:,}, {levels} values, k = {k}" + (
            f", {blank:.0%} blank" if blank else ""
        )
        ours = Mixture(k, categorical=range(width), random_state=0)
        yield (row := _against_stepmix(work, X, ours, "categorical", target))
        if width <= 100:  # poLCA multiplies the chances, which soon underflow
            yield _against_r(work, "poLCA", X, _POLCA.format(k=k, starts=10), row.ours, ours.log_likelihood_)


def gaussians() -> Iterator[Row]:
    for rows, width, k, covariance, starts, target in [
        (100_000, 10, 8, "full", 3, 3),
        (300, 4, 3, "full", 10, None),
        (20_000, 30, 6, "tied", 3, None),
        (200, 20_000, 3, "diagonal", 3, None),
    ]:
        rng = np.random.default_rng(rows + k)
        X = numbers(rng, rng.integers(k, size=rows), width, 3 if width < 100 else 25)
        work = f"Gaussian mixture, {covariance}, {rows:,} x {width:,}, k = {k}, {starts} starts"
        ours = Mixture(k, covariance=covariance, n_init=starts, random_state=0)
        peer = GaussianMixture(k, covariance_type=covariance.removesuffix("onal"), n_init=starts, random_state=0)
        seconds, theirs = (timed(lambda X=X, model=model: model.fit(X))[0] for model in (ours, peer))
        yield Row(work, "scikit-learn", theirs, seconds, target, _compared(ours.log_likelihood_, peer.score(X) * rows))
        if width < 100:
            script = _MCLUST.format(k=k, model=_MCLUST_MODELS[covariance])
            yield _against_r(work, "mclust, one start", X, script, seconds, ours.log_likelihood_)
    rng = np.random.default_rng(0)
    X = _with_blanks(rng, numbers(rng, rng.integers(4, size=20_000), 12, 4), 0.4)
    ours = Mixture(4, covariance="diagonal", n_init=3, random_state=0)
    yield _against_stepmix("Gaussian mixture, diagonal, 20,000 x 12, k = 4, 40% blank", X, ours, "gaussian_diag", None)
