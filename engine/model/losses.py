"""A loss: how well one row fits, as a function of its score z. The linear model does the rest.

Training climbs, so a loss's value is higher for a better fit. It is minus the textbook's cost.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.model import logistic, softmax

OfRows = Callable[[Floats, Floats], Floats]  # from z and y
Blocks = Iterator[tuple[int, int, Floats]]  # for two classes' scores j ≤ k, unless it is all zero


@dataclass(frozen=True, kw_only=True)
class Loss:
    value: OfRows
    slope: OfRows  # ∂value/∂z
    curvature: Callable[[Floats, Floats], Blocks]  # −∂²value/∂zⱼ∂zₖ
    max_curvature: float  # at any z
    inverse_link: Callable[[Floats], Floats]  # from z to a probability


def _diagonal(curvature: OfRows, z: Floats, y: Floats) -> Blocks:
    """Where each score has a loss of its own, no score's slope depends on another."""
    return ((k, k, own) for k, own in enumerate(np.atleast_2d(curvature(z, y))))


LOGISTIC = Loss(
    value=logistic.log_likelihood,
    slope=logistic.slope,
    curvature=partial(_diagonal, logistic.curvature),
    max_curvature=1 / 4,
    inverse_link=logistic.sigmoid,
)

SOFTMAX = Loss(
    value=softmax.log_likelihood,
    slope=softmax.slope,
    curvature=softmax.curvature,
    max_curvature=1 / 2,
    inverse_link=softmax.softmax,
)

LOSSES = {"logistic": LOGISTIC, "softmax": SOFTMAX}
