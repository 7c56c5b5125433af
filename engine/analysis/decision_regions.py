"""Decision regions: the predicted class over part of a plane, how surely, and the boundaries."""

from typing import Any

import numpy as np
from contourpy import FillType, LineType, SerialContourGenerator, ZInterp

from logitscope.engine.analysis.projections import Plane
from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.runs.problem import Problem

_PLAIN: dict[str, Any] = {
    "corner_mask": False,
    "line_type": LineType.Separate,
    "fill_type": FillType.OuterOffset,
    "quad_as_tri": False,
    "z_interp": ZInterp.Linear,
}


class DecisionRegions:
    """One code path draws the straight boundary, the curved one and those of many classes."""

    def __init__(self, plane: Plane, corners: Floats, size: tuple[int, int]) -> None:
        self.xs, self.ys = (
            np.linspace(low, high, count) for low, high, count in zip(*corners, size, strict=True)
        )
        self.shape = len(self.ys), len(self.xs)
        self._origin = np.array([self.xs[0], self.ys[0]])
        self._cell = np.array([self.xs[1], self.ys[1]]) - self._origin
        self._indices = np.indices(self.shape, dtype=float)[::-1]
        self._unmasked = np.zeros(self.shape, dtype=bool)
        self.scores = plane.scores_at(
            np.stack(np.meshgrid(self.xs, self.ys), axis=-1).reshape(-1, 2)
        )

    @property
    def outer_corners(self) -> Floats:
        """Of an image that has a pixel centred on each grid point."""
        grid = np.array([self.xs[[0, 1, -1]], self.ys[[0, 1, -1]]]).T
        half = (grid[1] - grid[0]) / 2
        return np.array([grid[0] - half, grid[2] + half])

    def leads(self, problem: Problem, scores: Floats) -> tuple[Indices, Floats]:
        """The likeliest class at each grid point, and by how much probability it leads."""
        h = problem.model.output(scores)
        if problem.binary:
            return (h >= 0.5).astype(np.intp), np.abs(2 * h - 1)
        best, second = _top_two(h)
        return problem.model.predict(scores), best - second  # far out, two h can both round to 1

    def borders(self, problem: Problem, scores: Floats, threshold: float) -> list[Floats]:
        """Where the prediction changes: nowhere, if it is the same all over, as at θ = 0."""
        if problem.binary:
            return self._zeros(scores - problem.model.cutoff(threshold))
        votes = problem.model.votes(scores, threshold)
        best, second = _top_two(votes)
        ahead = (own - np.where(own == best, second, best) for own in votes)
        return [line for lead in ahead for line in self._zeros(lead)]

    def _zeros(self, values: Floats) -> list[Floats]:
        if not values.min() < 0 < values.max():
            return []
        # Made directly, since contour_generator spends longer looking for NaN than on a short line.
        contours = SerialContourGenerator(
            self._indices[0], self._indices[1], values.reshape(self.shape), self._unmasked, **_PLAIN
        )
        lines = (_straightened(np.asarray(line)) for line in contours.lines(0))
        return [self._origin + self._cell * line for line in lines]


def _top_two(values: Floats) -> tuple[Floats, Floats]:
    best, second = values[0], np.full_like(values[0], -np.inf)
    for row in values[1:]:
        best, second = np.maximum(best, row), np.maximum(second, np.minimum(best, row))
    return best, second


def _straightened(line: Floats) -> Floats:
    """A straight line needs only its ends."""
    if len(line) == 2:
        return line
    (dx, dy), away = line[-1] - line[0], line - line[0]
    straight = np.abs(away[:, 0] * dy - away[:, 1] * dx).max() < 1e-3 * np.hypot(dx, dy)
    return line[[0, -1]] if straight else line
