"""Rows that lie in one place, and the share of a class at each value of a feature."""

from typing import NamedTuple

import numpy as np

from logitscope.engine.base.arrays import Floats, Indices, Weights

_MOST_VALUES = 12


class Ties(NamedTuple):
    first: Indices  # a row in each place
    place_of: Indices  # for each row
    counts: Floats  # for each place and class

    @classmethod
    def of(cls, places: Floats, labels: Indices, weights: Weights, classes: int) -> "Ties":
        _, first, place_of = np.unique(places @ [1, 1j], return_index=True, return_inverse=True)
        counts = np.bincount(place_of * classes + labels, weights, len(first) * classes)
        return cls(first, place_of, counts.reshape(-1, classes).astype(float))


def observed_shares(x: Floats, is_class: Floats, weights: Weights) -> tuple[Floats, Floats, Floats]:
    """The mean x, the share in the class and the count: of each value, or of ten bins."""
    weights = np.ones(len(x)) if weights is None else weights
    values, group = np.unique(x, return_inverse=True)
    if len(values) > _MOST_VALUES:
        bins = min(10, max(int(weights.sum()) // 6, 2))
        group = np.minimum((x - values[0]) / np.ptp(values) * bins, bins - 1).astype(np.intp)
    counts = np.bincount(group, weights).astype(float)
    used = counts > 0
    means, shares = (
        np.bincount(group, weights * each)[used] / counts[used] for each in (x, is_class)
    )
    return means, shares, counts[used]
