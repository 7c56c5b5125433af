"""A closer search for the optimum of a two-class fit whose terms are nearly alike."""

from dataclasses import replace

import numpy as np

from logitscope.engine.base.jobs import Job
from logitscope.engine.optim.newton import FLAT, damping
from logitscope.engine.optim.optimum import Optimum


def refined(optimum: Optimum) -> Job[Optimum]:
    """Newton steps through a QR factorisation, which keeps the digits that forming H loses."""
    objective, theta, value = optimum.objective, optimum.theta, optimum.value
    scaling, X = objective.standard
    for _ in range(100):
        h = objective.model.probability(objective.X @ theta)
        _, sizes, axes = np.linalg.svd(np.linalg.qr(X * np.sqrt(h * (1 - h))[:, None], mode="r"))
        real = np.flatnonzero(sizes > FLAT * sizes[0])
        basis = axes[real] / sizes[real, None]
        move = scaling.unscale(basis @ ((objective.y - h) @ X) @ basis)
        share, reached = damping(objective, theta, move, value)
        if reached - value < 1e-11:
            return replace(optimum, theta=theta, value=value, log_likelihood=value)
        theta, value = theta + share * move, reached
        yield None
    return replace(optimum, found=False, separation=None)
