"""Holding out the same share of each class to test on."""

import numpy as np

from logitscope.engine.base.arrays import Flags, Floats, Weights
from logitscope.engine.dataset.spec import DataSpec

_MOST_COUNTED = 10**9  # the limit of NumPy's hypergeometric draw


def held_out(labels: Floats, usable: Flags, weights: Weights, spec: DataSpec) -> Floats:
    """How much of each row's weight is for testing.

    Rows that count observations are split as those would be, so a row can be in both parts.
    """
    random = np.random.default_rng(spec.split_seed)
    lots = random.random(len(usable))  # one for each row, so that an edit barely moves the split
    weights = np.ones(len(usable)) if weights is None else weights
    are_counts = weights.max(initial=0) > 1 and not (weights % 1).any()
    held = np.zeros(len(labels))
    for label in np.unique(labels[: len(usable)][usable]):
        rows = np.flatnonzero(usable & (labels[: len(usable)] == label))
        if are_counts and (total := int(weights[rows].sum())) < _MOST_COUNTED:
            counts = weights[rows].astype(np.int64)
            held[rows] = random.multivariate_hypergeometric(counts, _part(total, spec))
        elif count := _part(len(rows), spec):
            chosen = rows[np.argpartition(lots[rows], count)[:count]]
            held[chosen] = weights[chosen]
    return held


def _part(total: int, spec: DataSpec) -> int:
    """Every class keeps something to train on."""
    return min(round(total * spec.test_share), max(total - 1, 0))
