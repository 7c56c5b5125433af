"""Newton's direction: to the top of the quadratic that matches the objective at θ."""

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.model.objective import Objective

FLAT = 1e-13  # curvature below this share of the largest is rounding error
FARTHEST = 1e6  # in standard deviations: where every h is 0 or 1 the quadratic has no top


def newton_direction(objective: Objective, theta: Floats, gradient: Floats) -> Floats:
    """H⁻¹g, for the mean gradient g and H = minus the Hessian."""
    scaling, _ = objective.standard
    curvature = objective.curvature(theta)
    slope = (gradient - gradient[..., :1] * scaling.centre) / scaling.spread
    if not objective.l1:
        return scaling.unscale(newton_move(curvature, slope))
    costs = objective.l1 * objective.penalised / scaling.spread
    start = scaling.rescale(theta)
    top = top_with_l1(curvature, slope.ravel(), start.ravel(), costs.ravel()).reshape(theta.shape)
    return np.where((top == 0) & (costs > 0), -theta, scaling.unscale(top - start))


def newton_move(curvature: Floats, slope: Floats) -> Floats:
    # An outlier, or an L2 penalty on tiny units, would make every other direction look flat.
    sharpest = curvature.diagonal().reshape(-1, slope.shape[-1]).max(axis=0)
    size = np.resize(np.sqrt(np.maximum(sharpest, 1.0)), slope.size)
    move = solve(curvature / np.outer(size, size), slope.ravel() / size) / size
    return move.reshape(slope.shape)


def damping(objective: Objective, theta: Floats, move: Floats, value: float) -> tuple[float, float]:
    """Halve the move until it does not go downhill. Gives the share kept and the new height."""
    share = 1.0
    while share > 1e-30:
        reached = float(objective.value(theta + share * move))
        if reached >= value - 1e-14 * (1 + abs(value)):
            return share, reached
        share /= 2
    return 0.0, value


def solve(curvature: Floats, slope: Floats) -> Floats:
    """Like a pseudo-inverse: θ stays put along a direction with neither bend nor slope."""
    curvatures, axes = np.linalg.eigh(curvature)
    along = slope @ axes
    flat = curvatures <= FLAT * curvatures[-1]
    matters = np.abs(along) > np.where(flat, 1e-10, 0.0)
    # Which axes span a flat is arbitrary, so they all share one limit.
    steepness = np.where(flat, np.linalg.norm(along[flat]), np.abs(along))
    curvatures = np.maximum(curvatures, steepness / FARTHEST)
    return np.asarray(axes[:, matters] @ (along[matters] / curvatures[matters]))


def top_with_l1(curvature: Floats, slope: Floats, start: Floats, costs: Floats) -> Floats:
    """Top of the quadratic less Σ costⱼ|θⱼ|, by an active set, which gives exact zeros."""
    top, signs, best = start.copy(), np.sign(start), -np.inf
    for _ in range(20 * len(start) + 50):
        free = np.flatnonzero((signs != 0) | (costs == 0))
        pull = slope - curvature @ (top - start) - costs * signs
        move = np.zeros_like(top)
        if len(free):
            move[free] = solve(curvature[np.ix_(free, free)], pull[free])
        crossing = np.flatnonzero((costs > 0) & (signs * (top + move) < 0))
        if len(crossing):  # stop at the first parameter to reach zero, and hold it there
            shares = -top[crossing] / move[crossing]
            top += shares.min() * move
            first = crossing[shares.argmin()]
            top[first] = signs[first] = 0.0
            continue
        top += move
        pull = slope - curvature @ (top - start)
        excess = np.where((signs == 0) & (costs > 0), np.abs(pull) - costs * (1 + 1e-10), 0.0)
        value = (slope + pull) @ (top - start) / 2 - costs @ (np.abs(top) - np.abs(start))
        if excess.max() <= 1e-15 or value <= best:  # with no gain, it is chasing rounding error
            break
        best = value
        signs[excess.argmax()] = np.sign(pull[excess.argmax()])  # free the one pulled hardest
    return top
