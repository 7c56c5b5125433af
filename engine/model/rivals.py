"""Three rivals to the log-likelihood, to show what it does better.

As in logistic.py, a value is higher for a better fit and a slope is its derivative in z.
With s = 2y − 1, the margin sz is positive for a row on its own side of the boundary.
"""

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.model.logistic import sigmoid


def squared_value(z: Floats, y: Floats) -> Floats:
    return -((y - sigmoid(z)) ** 2) / 2


def squared_slope(z: Floats, y: Floats) -> Floats:
    """It fades where h is near 0 or 1, even for a row that is wrong."""
    h = sigmoid(z)
    return (y - h) * h * (1 - h)


def squared_curvature(z: Floats, y: Floats) -> Floats:
    """It is negative far on the wrong side, so there can be more than one top."""
    h = sigmoid(z)
    return h * (1 - h) * (h * (1 - h) - (y - h) * (1 - 2 * h))


def hinge_value(z: Floats, y: Floats) -> Floats:
    return np.minimum((2 * y - 1) * z - 1, 0)


def hinge_slope(z: Floats, y: Floats) -> Floats:
    s = 2 * y - 1
    return s * (s * z < 1)


def perceptron_value(z: Floats, y: Floats) -> Floats:
    return np.minimum((2 * y - 1) * z, 0)


def perceptron_slope(z: Floats, y: Floats) -> Floats:
    s = 2 * y - 1
    return s * (s * z <= 0)
