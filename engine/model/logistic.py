"""The mathematics of logistic regression. This is the code that runs.

X has a row x for each example, y holds their labels, 0 or 1, and θ has a number for each column.
Training climbs the log-likelihood ℓ along its gradient; the loop is in optim/training.py.
The mean over the rows and any penalty are added in objective.py.
"""

import numpy as np

from logitscope.engine.base.arrays import Floats


def scores(theta: Floats, X: Floats) -> Floats:
    """z = θᵀx, for each row."""
    z: Floats = theta.dot(X.T)
    return z


def sigmoid(z: Floats) -> Floats:
    """h = 1 / (1 + e⁻ᶻ), the probability that y = 1."""
    h: Floats = 1 / (1 + np.exp(-z))
    return h


def log_likelihood(z: Floats, y: Floats) -> Floats:
    """ℓ = y log h + (1 − y) log(1 − h), for each row.

    Since 1 − h is the sigmoid of −z, that is the log of the sigmoid of ±z. Written this way, it
    stays finite where h rounds to 0 or 1.
    """
    margin = (2 * y - 1) * z
    return np.minimum(margin, 0) - np.log1p(np.exp(-np.abs(margin)))


def slope(z: Floats, y: Floats) -> Floats:
    """∂ℓ/∂z = y − h, the error."""
    return y - sigmoid(z)


def curvature(z: Floats, y: Floats) -> Floats:
    """−∂²ℓ/∂z² = h(1 − h). It is never negative, so ℓ has no local optimum but the best."""
    h = sigmoid(z)
    return h * (1 - h)


def gradient(slopes: Floats, X: Floats) -> Floats:
    """∂ℓ/∂θ = Σ (y − h) x, by the chain rule: ∂z/∂θ = x."""
    g: Floats = X.T.dot(slopes.T)  # slopes · X, written so that one bare row is quick too
    return g if g.ndim == 1 else g.T  # with several classes, a row for each
