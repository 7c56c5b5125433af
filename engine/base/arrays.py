"""Names for the arrays that the engine passes round."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]

Weights: TypeAlias = Floats | None  # how many observations each row stands for; None is one each


def weights_of(weights: Weights, rows: Indices | Flags | slice) -> Weights:
    return None if weights is None else weights[rows]


def total_weight(weights: Weights, rows: int) -> float:
    return rows if weights is None else float(weights.sum())


def share(flags: Flags, weights: Weights = None) -> float:
    """Of the observations, those whose row is flagged; 0 if there are none."""
    count = np.count_nonzero(flags) if weights is None else weights[flags].sum()
    return float(count / (total_weight(weights, len(flags)) or 1))
