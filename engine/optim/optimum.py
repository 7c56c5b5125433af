"""The best fit that the data allows, which every run is measured against."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from logitscope.engine.base.arrays import Flags, Floats
from logitscope.engine.base.jobs import Job
from logitscope.engine.model.logistic import scores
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
    hessian_root: Floats  # R, where R Rᵀ is the curvature at the top; empty if there is no top

    @property
    def is_well_conditioned(self) -> bool:
        return not self.separation and np.linalg.norm(self.hessian_root, axis=0).min() > 1e-5

    def distance(self, thetas: Floats) -> Floats:
        """How far each θ is from the top, in a measure that no scaling of the data changes."""
        away = self.objective.standard[0].rescale(thetas - self.theta).reshape(len(thetas), -1)
        return np.asarray(np.linalg.norm(away @ self.hessian_root, axis=1))

    def reached(self, thetas: Floats, values: Floats, tolerance: float) -> Flags:
        level = self.value - values < 1e-10
        if self.separation or not level.any():
            return level
        return level & (self.distance(thetas) < tolerance)


def find_optimum(objective: Objective, start: Floats | None = None) -> Job[Optimum | None]:
    """By damped Newton steps, with a test for separation where they hint at it.

    None if the steps run out first.
    """
    model, X, y = objective.model, objective.X, objective.y
    if start is None:
        start = yield from _warm_start(objective)
    theta, value = start, float(objective.value(start))
    penalised = objective.penalises
    # A penalty bounds every θ but the intercept, which grows for ever only if a class has no rows.
    lacks_class = objective.intercept and bool((np.ptp(y, axis=-1) == 0).any()) if len(X) else False
    may_separate = len(X) > 0 and (not penalised or lacks_class)
    idle = 0  # steps that gained nothing
    for _ in range(_MAX_ITERATIONS):
        move = newton_direction(objective, theta, objective.mean_gradient(theta))
        share, reached = damping(objective, theta, move, value)
        theta, gained, value = theta + share * move, reached - value, reached
        yield None
        if may_separate and not penalised and value > -np.log(2) * np.min(objective.shares):
            # No row can be wrong now: one wrong row alone would cost more than this.
            return Optimum(objective, theta, 0.0, 0.0, "complete", np.empty(0))
        if gained < 1e-11:
            shift = np.abs(model.margins(scores(move, X), y)).max(initial=0.0)
            # If the scores still change while ℓ does not, some rows are separated or far out.
            scores_change, idle = shift >= 0.1, idle + 1
            if shift < 1e-6 or idle > (25 if scores_change else 8):
                break
            if may_separate and scores_change:
                if (yield from separating_direction(objective)) is not None:
                    return _quasi_separated(objective, theta, value)
                may_separate = False
    else:
        return None
    hessian = objective.curvature(theta)
    size = np.sqrt(np.maximum(hessian.diagonal(), 1.0))
    curvatures, axes = np.linalg.eigh(hessian / np.outer(size, size))
    # One long step can take separated rows to h = 0 or 1, where they have no slope or curvature.
    suspect = may_separate and _has_new_flat_direction(objective, curvatures)
    if suspect and (yield from separating_direction(objective)) is not None:
        return _quasi_separated(objective, theta, value)
    real = np.where(curvatures > FLAT * curvatures[-1], curvatures, 0.0)
    likelihood = value + float(objective.penalty(theta))
    return Optimum(objective, theta, value, likelihood, None, size[:, None] * axes * np.sqrt(real))


def is_at_rest(objective: Objective, theta: Floats, tolerance: float) -> bool:
    """For a rival loss: do the rows' pulls cancel? On a plateau they fade instead."""
    slopes = objective.model.slopes(scores(theta, objective.X), objective.y)
    pulls = (np.abs(slopes) * objective.shares) @ np.abs(objective.X)
    cancel = (np.abs(objective.steepest_ascent(theta)) <= tolerance * pulls).all()
    return bool(cancel and (pulls.any() or objective.model.loss.is_concave))


def _quasi_separated(objective: Objective, theta: Floats, value: float) -> Optimum:
    likelihood = float(objective.fit(theta))
    return Optimum(objective, theta, value, likelihood, "quasi", np.empty(0))


def _has_new_flat_direction(objective: Objective, curvatures: Floats) -> bool:
    """Compared with θ = 0, where only repeated terms and softmax make any."""
    flat = np.count_nonzero(curvatures < _SLIGHT)
    if not flat:
        return False
    at_zero = np.linalg.eigvalsh(objective.curvature(np.zeros(objective.shape)))
    return bool(flat > np.count_nonzero(at_zero < _SLIGHT))


def _warm_start(objective: Objective) -> Job[Floats]:
    """On many rows, begin at the best fit of a sixteenth of them."""
    zeros = np.zeros(objective.shape)
    if len(objective.X) < max(_MANY_ROWS, 400 * zeros.size):
        return zeros
    rough = yield from find_optimum(objective.of_rows(slice(None, None, 16)))
    if rough and not rough.separation and objective.value(rough.theta) > objective.value(zeros):
        return rough.theta
    return zeros
