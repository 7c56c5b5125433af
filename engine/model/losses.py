"""A loss: how well one row fits, as a function of its score z. The linear model does the rest.

Training climbs, so a loss's value is higher for a better fit. It is minus the textbook's cost.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.model import logistic, rivals, softmax

OfRows = Callable[[Floats, Floats], Floats]  # from z and y
Blocks = Iterator[tuple[int, int, Floats]]  # for two classes' scores j ≤ k, unless it is all zero


@dataclass(frozen=True, kw_only=True)
class Loss:
    name: str
    value: OfRows
    slope: OfRows  # ∂value/∂z
    curvature: Callable[[Floats, Floats], Blocks]  # −∂²value/∂zⱼ∂zₖ
    max_curvature: float  # at any z; for a loss with a corner, a stand-in that sets the usual α
    inverse_link: Callable[[Floats], Floats] | None = None  # from z to a probability, if any
    is_likelihood: bool = False  # only then is an optimum searched for
    is_concave: bool = True
    is_smooth: bool = True


def _diagonal(curvature: OfRows, z: Floats, y: Floats) -> Blocks:
    """Where each score has a loss of its own, no score's slope depends on another."""
    return ((k, k, own) for k, own in enumerate(np.atleast_2d(curvature(z, y))))


def _straight(z: Floats, y: Floats) -> Blocks:
    return iter(())


LOGISTIC = Loss(
    name="logistic",
    value=logistic.log_likelihood,
    slope=logistic.slope,
    curvature=partial(_diagonal, logistic.curvature),
    max_curvature=1 / 4,
    inverse_link=logistic.sigmoid,
    is_likelihood=True,
)

SOFTMAX = Loss(
    name="softmax",
    value=softmax.log_likelihood,
    slope=softmax.slope,
    curvature=softmax.curvature,
    max_curvature=1 / 2,
    inverse_link=softmax.softmax,
    is_likelihood=True,
)

SQUARED = Loss(
    name="squared",
    value=rivals.squared_value,
    slope=rivals.squared_slope,
    curvature=partial(_diagonal, rivals.squared_curvature),
    max_curvature=0.0771,
    inverse_link=logistic.sigmoid,
    is_concave=False,
)

HINGE = Loss(
    name="hinge",
    value=rivals.hinge_value,
    slope=rivals.hinge_slope,
    curvature=_straight,
    max_curvature=1,
    is_smooth=False,
)

PERCEPTRON = Loss(
    name="perceptron",
    value=rivals.perceptron_value,
    slope=rivals.perceptron_slope,
    curvature=_straight,
    max_curvature=1,
    is_smooth=False,
)

LOSSES = {loss.name: loss for loss in (LOGISTIC, SOFTMAX, SQUARED, HINGE, PERCEPTRON)}
