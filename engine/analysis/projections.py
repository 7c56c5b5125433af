"""Projections on to a plane: where each row goes, and what the model says at each place."""

from collections.abc import Callable

import numpy as np

from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.dataset.rows import Dataset
from logitscope.engine.model.design import expand
from logitscope.engine.model.logistic import scores
from logitscope.engine.runs.problem import Problem

ScoreFunction = Callable[[Problem, Floats], Floats]  # from a θ to its scores at some fixed places


class FeaturePlane:
    """Two features as the axes. Any others are held at their means, which makes it a slice."""

    moves = False  # do the points move as θ changes?
    upright = False  # is the prediction the same all the way up?

    def __init__(self, data: Dataset, across: int = 0, up: int = 1) -> None:
        self.data, self.across, self.up = data, across, up

    def places(self, problem: Problem, z: Floats, rows: Indices) -> Floats:
        return self.data.rows.values[rows[:, None], [self.across, self.up]]

    def new_places(self, problem: Problem, theta: Floats, values: Floats) -> Floats:
        """Of rows that have no label."""
        return values[:, [self.across, self.up]]

    def values_at(self, places: Floats) -> Floats:
        values = np.tile(self.data.means, (len(places), 1))
        values[:, self.up] = places[:, 1]
        values[:, self.across] = places[:, 0]
        return values

    def scores_at(self, places: Floats) -> ScoreFunction:
        values = self.values_at(places)
        designs: dict[tuple[object, ...], Floats] = {}

        def scores_of(problem: Problem, theta: Floats) -> Floats:
            key = *problem.names, problem.origins.tobytes()
            if key not in designs:
                designs[key] = expand(values, problem.terms, problem.origins)
            return np.asarray(scores(problem.scaling.unscale(theta), designs[key]))

        return scores_of


class CurvePlane(FeaturePlane):
    """One feature across and probability up. Of many classes, a row is on its class's curve."""

    upright = True

    def __init__(self, data: Dataset) -> None:
        super().__init__(data, 0, 0)
        self.moves = len(data.classes) > 2

    def places(self, problem: Problem, z: Floats, rows: Indices) -> Floats:
        labels = self.data.rows.labels[rows]
        if self.moves:
            h = problem.model.output(z[:, rows])
            return np.column_stack(
                [self.data.rows.values[rows, 0], h[labels, np.arange(len(rows))]]
            )
        return np.column_stack([self.data.rows.values[rows, 0], labels])

    def new_places(self, problem: Problem, theta: Floats, values: Floats) -> Floats:
        h = problem.model.output(scores(theta, problem.design(values)))
        return np.column_stack([values[:, 0], np.atleast_2d(h).max(axis=0)])


class ScorePlane(FeaturePlane):
    """Scores as the axes. It is the points that move, and the boundary is exact."""

    moves = True

    def new_places(self, problem: Problem, theta: Floats, values: Floats) -> Floats:
        z = scores(theta, problem.design(values))
        return self._project(z, z.argmax(axis=0))

    def places(self, problem: Problem, z: Floats, rows: Indices) -> Floats:
        return self._project(z[:, rows], self.data.rows.labels[rows])

    def _project(self, z: Floats, labels: Indices) -> Floats:
        raise NotImplementedError


class ThreeScoresPlane(ScorePlane):
    """Only the differences between three scores decide, and they make a plane."""

    # Each class's score grows in a direction of its own: up, down left, down right.
    WAYS = np.array([(0, 1), (-(0.75**0.5), -0.5), (0.75**0.5, -0.5)])

    def _project(self, z: Floats, labels: Indices) -> Floats:
        return np.asarray(z.T @ self.WAYS * 2 / 3)

    def scores_at(self, places: Floats) -> ScoreFunction:
        return lambda problem, theta: self.WAYS @ places.T


class RivalPlane(ScorePlane):
    """A row's own score against its best rival's. Above the diagonal, it is right."""

    def _project(self, z: Floats, labels: Indices) -> Floats:
        is_own = np.equal.outer(np.arange(len(z)), labels)
        return np.column_stack([np.where(is_own, -np.inf, z).max(axis=0), (z * is_own).sum(axis=0)])


class OneScorePlane(ScorePlane):
    """The score z across, so the boundary is exact for any number of features.

    Up is the direction in which the data varies most once the best fit's score is taken out.
    It does not depend on the current θ, so points only ever slide sideways.
    """

    upright = True

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.data)
        sample = problem.data.sample(2000)
        self._scaling = problem.objective.standard[0]
        X = self._scaling.apply(problem.X[sample])
        X -= X.sum(axis=0) / max(len(X), 1)
        best = problem.optimum.theta if problem.optimum else np.zeros(problem.objective.shape)
        w = self._scaling.rescale(best) * problem.objective.penalised
        w /= np.linalg.norm(w) or 1.0
        X -= np.outer(X @ w, w)
        # Power iteration: a full decomposition of a thousand terms is too slow.
        self._direction = np.cos(np.arange(len(w)))
        for _ in range(40):
            self._direction = (X @ self._direction) @ X
            self._direction /= np.linalg.norm(self._direction) or 1.0

    def places(self, problem: Problem, z: Floats, rows: Indices) -> Floats:
        up = self._scaling.apply(problem.X[rows]) @ self._direction
        return np.column_stack([z[rows], up])

    def new_places(self, problem: Problem, theta: Floats, values: Floats) -> Floats:
        X = problem.design(values)
        return np.column_stack([scores(theta, X), self._scaling.apply(X) @ self._direction])

    def scores_at(self, places: Floats) -> ScoreFunction:
        return lambda problem, theta: places[:, 0]


Plane = FeaturePlane


def plane_for(problem: Problem, chosen: tuple[int, int] | None = None) -> Plane:
    """The exact picture for this model, unless two of many features are chosen for a slice."""
    many = len(problem.data.names)
    if many == 1:
        return CurvePlane(problem.data)
    if many > 2 and chosen and max(chosen) < many and chosen[0] != chosen[1]:
        return FeaturePlane(problem.data, *chosen)
    if many > 2 and problem.binary:
        return OneScorePlane(problem)
    if many > 2:
        return (ThreeScoresPlane if problem.model.classes == 3 else RivalPlane)(problem.data)
    return FeaturePlane(problem.data, *problem.data.first_axes)


def least_squares(problem: Problem) -> Floats:
    """The θ whose score is the least-squares fit of y less 0.5, so zero on that fit's boundary."""
    objective = problem.objective
    scaling, X = objective.standard
    pull = ((objective.y - 0.5) * objective.shares) @ X
    fit = np.linalg.lstsq(objective.standard_moments, pull, rcond=1e-12)[0]
    return scaling.unscale(np.asarray(fit, dtype=float))


def line_through(problem: Problem, point: Floats, w: Floats, score: float) -> Floats:
    """The θ of a straight boundary with the normal w and this score at this point, in own units."""
    own = np.concatenate([[score - w @ point], w]) if problem.spec.intercept else w
    return problem.scaling.rescale(own)
