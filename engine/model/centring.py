"""Centring features before their products, where rounding would otherwise spoil the fit.

The powers of a year are nearly proportional, and what tells them apart is lost in rounding error.
With an intercept, the powers of year − 2005 give the same curves and lose nothing.
"""

from math import floor, log10

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.model.design import Scaling, Term, expand

# Singular values of the standardised terms, as shares of the largest. Curvature is their square.
_EXACT = 1e-13  # below this, one term simply repeats others
_UNSOLVABLE = 1e-6  # below this, Newton's method cannot see the direction
_DOUBTFUL = 3e-5


def choose_origins(values: Floats, terms: list[Term]) -> Floats:
    """What to subtract from each feature: 0, unless centring is needed."""
    zeros = np.zeros(values.shape[1])
    if len(terms[-1]) < 2 or not len(values):
        return zeros
    loss = _digits_lost(values, terms, zeros, _DOUBTFUL)
    if not loss:
        return zeros
    origins = zeros.copy()
    for j in {j for term in terms if len(term) > 1 for j in term}:
        origins[j] = _round_median(values[:, j])
    return origins if _digits_lost(values, terms, origins, _DOUBTFUL) < loss else zeros


def is_unsolvable(values: Floats, terms: list[Term], origins: Floats) -> bool:
    """Do the products differ in ways too slight for the search for the optimum to follow?"""
    return len(terms[-1]) > 1 and _digits_lost(values, terms, origins, _UNSOLVABLE) > 0


def _round_median(x: Floats) -> float:
    """With few digits, so that it reads well in a term's name."""
    low, median, high = np.quantile(x, [0.25, 0.5, 0.75]).tolist()
    spread = high - low or float(x.std())
    return round(median, -floor(log10(spread))) if spread > 1e-100 else 0.0


def _digits_lost(values: Floats, terms: list[Term], origins: Floats, limit: float) -> float:
    """By how many powers of ten, in all, the singular values of the terms fall below `limit`."""
    if not len(values):
        return 0.0
    X = expand(values[:: len(values) // max(1000, 3 * len(terms)) + 1], terms, origins)
    intercept = not terms[0]
    scaling = Scaling.standard(X, intercept).despite_outliers(X, intercept)
    X = scaling.apply(X)
    # Rows of equal length, so that one wild row does not make all the others look alike.
    X /= np.maximum(np.linalg.norm(X, axis=1, keepdims=True), 1e-100)
    sizes = np.linalg.svd(X, compute_uv=False)
    sizes = sizes[sizes > _EXACT * sizes[0]]
    return float(np.log10(limit * sizes[:1] / sizes).clip(0).sum())
