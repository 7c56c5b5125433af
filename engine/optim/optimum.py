"""The best fit that the data allows, which every run is measured against."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.jobs import Job
from logitscope.engine.model.objective import Objective
from logitscope.engine.optim.newton import FLAT, damping, newton_direction
from logitscope.engine.optim.separation import separating_direction

Separation = Literal["complete", "quasi"]

_MAX_ITERATIONS = 200
_MANY_ROWS = 40_000
_SLIGHT = 1e-8  # a curvature, on standardised terms


@dataclass(frozen=True, eq=False)
class Optimum:
    """On separable data `value` is a limit that no θ reaches, and `theta` only points the way."""

    objective: Objective
    theta: Floats
    value: float
    log_likelihood: float
    separation: Separation | None
    hessian_root: Floats  # the square root of the curvature at the top
    found: bool = True  # if not, the rest describes only the best θ that the search reached

    @property
    def exists(self) -> bool:
        """Is `theta` known to be the best fit?"""
        return self.found and not self.separation

    @property
    def is_sharp(self) -> bool:
        """Does the top curve enough, in every direction, for its height to be certain?"""
        return self.exists and bool(np.linalg.norm(self.hessian_root, axis=0).min() > 1e-5)

    def distance(self, thetas: Floats) -> Floats:
        """How far each θ is from the top, in a measure that no scaling of the data changes."""
        away = self.objective.standard[0].rescale(thetas - self.theta)
        return np.asarray(np.linalg.norm(away.reshape(len(thetas), -1) @ self.hessian_root, axis=1))

    def reached(self, thetas: Floats, values: Floats, tolerance: float) -> Floats:
        level = (self.value - values < 1e-10) & self.found
        if self.separation or not level.any():
            return np.asarray(level)
        return np.asarray(level & (self.distance(thetas) < tolerance))


def find_optimum(objective: Objective, start: Floats | None = None) -> Job[Optimum]:
    """Damped Newton steps until nothing is left to gain, then the question of separation."""
    model, X, y = objective.model, objective.X, objective.y
    if start is None:
        start = yield from _head_start(objective)
    theta, value = start, float(objective.value(start))
    penalised = objective.penalises
    # A penalty bounds every θ but the intercept, which runs off only if a class has no rows.
    lacks_class = objective.intercept and bool((np.ptp(y, axis=-1) == 0).any()) if len(X) else False
    may_separate = len(X) > 0 and (not penalised or lacks_class)
    idle = 0  # steps that gained nothing
    for _ in range(_MAX_ITERATIONS):
        move = newton_direction(objective, theta, objective.mean_gradient(theta))
        share, reached = damping(objective, theta, move, value)
        theta, gained, value = theta + share * move, reached - value, reached
        yield None
        if may_separate and not penalised and value > -np.log(2) / len(X):
            # No row can be wrong now: one wrong row alone would cost more than this.
            return Optimum(objective, theta, 0.0, 0.0, "complete", np.empty(0))
        if gained < 1e-11:
            shift = np.abs(model.margins(move @ X.T, y)).max(initial=0.0)
            # Scores that stride on for no gain are the sign of separation, or of a far outlier.
            striding, idle = shift >= 0.1, idle + 1
            if shift < 1e-6 or idle > (25 if striding else 8):
                break
            if may_separate and striding:
                if (yield from separating_direction(objective)) is not None:
                    return _beyond_reach(objective, theta, value)
                may_separate = False
    else:
        likelihood = float(objective.log_likelihood(theta))
        return Optimum(objective, theta, value, likelihood, None, np.empty(0), found=False)
    curvature = objective.curvature(theta)
    size = np.sqrt(np.maximum(curvature.diagonal(), 1.0))
    curvatures, axes = np.linalg.eigh(curvature / np.outer(size, size))
    # One long stride can leave separated rows so sure that they pull no more, and bend nothing.
    suspect = may_separate and _has_new_flat_direction(objective, curvatures)
    if suspect and (yield from separating_direction(objective)) is not None:
        return _beyond_reach(objective, theta, value)
    hessian_root = (
        size[:, None]
        * axes
        * np.sqrt(np.where(curvatures > FLAT * curvatures[-1], curvatures, 0.0))
    )
    return Optimum(
        objective, theta, value, value + float(objective.penalty(theta)), None, hessian_root
    )


def _beyond_reach(objective: Objective, theta: Floats, value: float) -> Optimum:
    likelihood = float(objective.log_likelihood(theta))
    return Optimum(objective, theta, value, likelihood, "quasi", np.empty(0))


def _has_new_flat_direction(objective: Objective, curvatures: Floats) -> bool:
    """Is the top flat in more directions than θ = 0, where only twin terms and softmax make any?"""
    flats = np.count_nonzero(curvatures < _SLIGHT)
    if not flats:
        return False
    at_zero = np.linalg.eigvalsh(objective.curvature(np.zeros(objective.shape)))
    return bool(flats > np.count_nonzero(at_zero < _SLIGHT))


def _head_start(objective: Objective) -> Job[Floats]:
    """On many rows, begin at the best fit of a sixteenth of them."""
    zeros = np.zeros(objective.shape)
    if len(objective.X) < max(_MANY_ROWS, 400 * zeros.size):
        return zeros
    X, y = np.asfortranarray(objective.X[::16]), np.ascontiguousarray(objective.y[..., ::16])
    rough = yield from find_optimum(replace(objective, X=X, y=y))
    useful = not rough.separation and objective.value(rough.theta) > objective.value(zeros)
    return rough.theta if useful else zeros
