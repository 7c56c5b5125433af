"""Shapes in three dimensions: the probability surface, and the boundary as a flat cut.

Places on the floor are shares of it, from 0 to 1.
"""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.model.design import expand
from logitscope.engine.runs.problem import Problem

_TAILS = np.array([0.0003, 0.001, 0.003, 0.007])
_H = np.concatenate([_TAILS, np.linspace(0, 1, 73)[1:-1], 1 - _TAILS])
_SCORES = np.log(_H / (1 - _H))
_CUBE = np.array([*product((0.0, 1.0), repeat=3)])
_EDGES = np.array([(a, b) for a, b in combinations(_CUBE, 2) if np.abs(a - b).sum() == 1])


def chords(offset: float, slope: Floats) -> Floats:
    """Lines of equal score across the floor, where z = offset + slope · place, in rising order.

    A linear model's surface is level along each, so the strips between them make all of it.
    """
    size = float(np.linalg.norm(slope))
    uphill = slope / size if size > 1e-9 else np.array([1.0, 0.0])
    corners = _CUBE[::2, :2] @ uphill
    along = np.append(corners, (_SCORES - offset) / max(size, 1e-9))
    feet = np.outer(np.unique(along.clip(corners.min(), corners.max())), uphill)
    level = np.array([-uphill[1], uphill[0]])
    crossed = np.abs(level) > 1e-9  # a chord never meets the sides that it runs along
    ends = np.array([(side - feet[:, crossed]) / level[crossed] for side in (0, 1)])
    reach = np.column_stack([ends.min(axis=0).max(axis=1), ends.max(axis=0).min(axis=1)])
    return np.asarray(feet[:, None] + reach[..., None] * level)


def quads(grid: Floats) -> Floats:
    """The four corners of each cell of a grid of points."""
    corners = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack(corners, axis=2).reshape(-1, 4, grid.shape[-1])


@dataclass(frozen=True, eq=False)
class Lift:
    """Three coordinates in which the score is exactly linear: z = offset + normal · point.

    They are three features, or two and a height. The height is the model's one curved term or, if
    it has several, their mixture in the score.
    """

    problem: Problem
    offset: float
    normal: Floats
    mixture: Floats  # of the terms, that makes the height

    @classmethod
    def of(cls, problem: Problem, theta: Floats) -> "Lift":
        own, degrees = problem.scaling.unscale(theta), np.array([*map(len, problem.terms)])
        linear, curved = own[degrees == 1], degrees > 1
        offset = float(own[degrees == 0].sum() - linear @ problem.origins)
        if len(linear) == 3:
            return cls(problem, offset, linear, np.zeros(len(own)))
        if curved.sum() > 1:
            # Rescaled, so that the points keep their heights while θ grows.
            size = float(np.copysign(np.linalg.norm(own[curved]), own[curved].sum())) or 1.0
            return cls(problem, offset, np.append(linear, size), own * curved / size)
        return cls(problem, offset, np.append(linear, own[curved].sum()), curved.astype(float))

    def points(self, values: Floats) -> Floats:
        if values.shape[1] == 3:
            return values
        heights = expand(values, self.problem.terms, self.problem.origins) @ self.mixture
        return np.column_stack([values, heights])

    def cut(self, bounds: Floats, score: float) -> Floats:
        """The corners, in order, of the part of the plane z = score that is inside a box."""
        starts, ends = (bounds[0] + _EDGES[:, end] * (bounds[1] - bounds[0]) for end in (0, 1))
        before, after = (self.offset + each @ self.normal - score for each in (starts, ends))
        met = (before > 0) != (after > 0)
        if met.sum() < 3:
            return np.empty((0, 3))
        shares = (before[met] / (before - after)[met])[:, None]
        unit = _EDGES[met, 0] + shares * (_EDGES[met, 1] - _EDGES[met, 0])
        away = unit - unit.mean(axis=0)
        flat = away @ np.linalg.svd(away)[2][:2].T
        ordered = unit[np.argsort(np.arctan2(flat[:, 1], flat[:, 0]))]
        return np.asarray(bounds[0] + ordered * (bounds[1] - bounds[0]))
