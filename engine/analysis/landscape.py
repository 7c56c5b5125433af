"""Contours of the objective over two parameters.

ℓ is concave, so a ray from a high point crosses each lower level just once. Its contours
are found along such rays. They come out as nested rings however narrow the valley is, where a
square grid would break the ridge into islands that look like local optima.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from contourpy import FillType, contour_generator

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.jobs import Job
from logitscope.engine.model.logistic import scores
from logitscope.engine.model.objective import Objective
from logitscope.engine.optim.newton import FLAT
from logitscope.engine.optim.optimum import Optimum
from logitscope.engine.runs.problem import Problem

MAX_ROWS = 1000
_LEVELS = 11
_STENCIL = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)], dtype=float)

Pair = tuple[int, int]  # positions in the flattened θ
Values = Callable[[Floats], Floats]
Levels = Callable[[float, float], Floats]  # rising, from the highest and lowest values in sight
Rings = tuple[list[tuple[float, Floats]], float, float]


@dataclass(frozen=True, eq=False)
class Contours:
    held: Floats  # the θ that the slice passes through
    best: float  # the best possible value or, if that is unknown, the slice's highest
    widest_gap: float  # below it
    rings: list[tuple[float, Floats]]  # each gap with its outline, widest first


class Landscape:
    """One problem's objective. With many rows it is estimated from a sample of them."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.optimum = problem, problem.optimum

    def values(self, thetas: Floats) -> Floats:
        sample, correction = self._estimate
        return sample.value(thetas) + correction(thetas)

    @cached_property
    def _estimate(self) -> tuple[Objective, Values]:
        """A linear correction makes it right at the optimum, and keeps it concave."""
        objective = self.problem.objective
        if len(objective.X) <= MAX_ROWS:
            return objective, lambda at: np.zeros(len(at))
        rows = np.random.default_rng(0).choice(len(objective.X), MAX_ROWS, replace=False)
        sample = objective.of_rows(rows)
        top = self.optimum.theta if self.optimum else np.zeros(objective.shape)
        tilt = (objective.mean_gradient(top) - sample.mean_gradient(top)).ravel()
        lift = objective.value(top) - sample.value(top)
        return sample, lambda at: lift + (at - top).reshape(-1, top.size) @ tilt

    def _values_in_slice(self, held: Floats, pair: Pair) -> Values:
        """With many terms, the held θ's scores are worked out once, and stand in for them."""
        (sample, correction), (count, terms) = self._estimate, np.atleast_2d(held).shape
        if terms < 2 * count + 10:
            return self.values
        owners, columns = np.divmod(pair, terms)
        X = np.vstack([scores(held, sample.X), sample.X.T[columns]]).T
        few = replace(sample, X=X)

        def values(thetas: Floats) -> Floats:
            reduced = np.tile(np.eye(count, count + 2), (len(thetas), 1, 1))
            reduced[:, owners, [count, count + 1]] = (thetas - held).reshape(len(thetas), -1)[
                :, pair
            ]
            return (
                few.fit(reduced.reshape(-1, *few.shape))
                - sample.penalty(thetas)
                + correction(thetas)
            )

        return values

    def contours(self, held: Floats, pair: Pair, box: Floats, fine: bool) -> Job[Contours]:
        """Rings inside `box` (two corners), at gaps that halve from one to the next."""
        size, values = box[1] - box[0], self._values_in_slice(held, pair)

        def value_at(points: Floats) -> Floats:
            thetas = np.tile(held.ravel(), (len(points), 1))
            thetas[:, pair] = box[0] + points * size
            return values(thetas.reshape(-1, *held.shape))

        def halving(highest: float, lowest: float) -> Floats:
            best = self.optimum.value if self.optimum else highest
            least, widest = best - highest, max(best - lowest, 1e-12)
            gaps = 2.0 ** (np.floor(np.log2(widest)) - np.arange(_LEVELS))
            if np.count_nonzero(gaps > least) < 4:  # a slice that is all far from the top
                gaps = least + (widest - least) / 2.0 ** np.arange(1, 7)
            return np.asarray(best - gaps[gaps > least])

        guess = self.optimum.theta if self.optimum else held
        start = np.clip((guess.ravel()[[*pair]] - box[0]) / size, 0, 1)
        rings, highest, lowest = yield from self.rings(value_at, start, halving, fine)
        best = self.optimum.value if self.optimum else highest
        outlines = [(best - level, box[0] + ring * size) for level, ring in rings]
        return Contours(held, best, max(best - lowest, 1e-12), outlines)

    def rings(self, value_at: Values, start: Floats, choose: Levels, fine: bool) -> Job[Rings]:
        """In the unit square, lowest first. With them come the highest and lowest values there."""
        if self.problem.is_rival:
            return (yield from _rings_on_a_grid(value_at, choose, 64 if fine else 32))
        centre, curvature = yield from _high_point(value_at, start)
        rays = _rays(centre, curvature, 64 if fine else 32)

        def drops_at(shares: Floats) -> Job[Floats]:
            """Minus the values at these shares of each ray."""
            drops = np.empty_like(shares)
            for at, share in enumerate(shares.T):
                drops[:, at] = -value_at(centre + share[:, None] * rays)
                yield None
            return drops

        shares = np.tile(np.linspace(0, 1, 16 if fine else 12) ** 2.5, (len(rays), 1))
        drops = yield from drops_at(shares)
        highest, lowest = -float(drops[0, 0]), -float(drops.max())
        levels = np.minimum(choose(highest, lowest), highest)
        reach = _crossings(-levels, shares, drops)
        if fine:  # measure again just where the rings seem to be
            again = yield from drops_at(reach)
            reach = _crossings(-levels, np.hstack([shares, reach]), np.hstack([drops, again]))
        outlines = centre + reach.T[:, :, None] * rays
        return list(zip(levels.tolist(), outlines, strict=True)), highest, lowest


def _rings_on_a_grid(value_at: Values, choose: Levels, count: int) -> Job[Rings]:
    """Rays would hide a rival loss's plateaus and second tops. A level may have several rings."""
    ticks, rows = np.linspace(0, 1, count), []
    for y in ticks:
        rows.append(value_at(np.column_stack([ticks, np.full(count, y)])))
        yield None
    highest, lowest = float(np.max(rows)), float(np.min(rows))
    generator = contour_generator(ticks, ticks, rows, fill_type=FillType.OuterOffset)
    levels = choose(highest, lowest).tolist()
    filled = ((level, generator.filled(level, np.inf)[0]) for level in levels)
    return [(level, np.asarray(ring)) for level, rings in filled for ring in rings], highest, lowest


def most_moved(paths: list[Floats], usual: Pair) -> Pair:
    """The two columns that these paths travel furthest in. A close call goes to the usual two."""
    travelled = sum(np.abs(np.diff(path, axis=0)).sum(axis=0) for path in paths) + np.zeros(1)
    travelled[[*usual]] = 1.25 * travelled[[*usual]] + 1e-12
    first, second = sorted(np.argsort(-travelled, kind="stable")[:2].tolist())
    return usual if {first, second} == {*usual} else (first, second)


def _crossings(levels: Floats, shares: Floats, gaps: Floats) -> Floats:
    """How far along each ray each level lies. Every ray's first gap is that of the centre."""
    least, order = gaps[0, 0], shares.argsort(axis=1)
    shares, gaps = (np.take_along_axis(each, order, axis=1) for each in (shares, gaps))
    # Near a top the gap grows as a square, so its root is all but straight between samples.
    climbs = np.sqrt(np.maximum.accumulate(np.maximum(gaps - least, 0), axis=1))
    wanted = np.sqrt(levels - least)
    return np.array([np.interp(wanted, *ray) for ray in zip(climbs, shares, strict=True)])


def _high_point(value_at: Values, point: Floats) -> Job[tuple[Floats, Floats]]:
    """About the highest point in the box, and the curvature there."""
    nudge, curvature = 1e-4, np.eye(2)
    for _ in range(12):
        f = value_at(point + nudge * _STENCIL).reshape(3, 3)
        slope = np.array([f[2, 1] - f[0, 1], f[1, 2] - f[1, 0]]) / (2 * nudge)
        twist = (f[2, 2] - f[2, 0] - f[0, 2] + f[0, 0]) / 4
        curvature = (
            -np.array([[np.diff(f[:, 1], 2)[0], twist], [twist, np.diff(f[1], 2)[0]]]) / nudge**2
        )
        curvature[np.abs(curvature) < 1e-200] = 0  # or its inverse would overflow
        moves = np.vstack([np.linalg.pinv(curvature) @ slope, np.diag(np.sign(slope))])
        moves /= np.maximum(np.abs(moves).max(axis=1, keepdims=True), 1)
        tries = np.clip(point + np.multiply.outer(0.4 ** np.arange(8), moves), 0, 1).reshape(-1, 2)
        reached = value_at(tries)
        if reached.max() < f[1, 1] + 1e-7:
            break
        point = tries[reached.argmax()]
        yield None
    return point, curvature


def _rays(centre: Floats, curvature: Floats, count: int) -> Floats:
    """From the centre to the box's edge: evenly round it, and crowded along the valley."""
    circle = _circle(count)[:-1]
    curvatures, axes = np.linalg.eigh(curvature)
    stretch = 1 / np.sqrt(np.maximum(curvatures, max(curvatures[-1], 1e-30) * 1e-10))
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) - centre
    rays = np.vstack([circle, (circle * stretch) @ axes.T, corners[np.abs(corners).max(1) > 0]])
    rays = rays[np.argsort(np.arctan2(rays[:, 1], rays[:, 0]))]
    room = np.where(rays > 0, 1 - centre, centre)
    reach = np.divide(room, np.abs(rays), out=np.full_like(rays, np.inf), where=rays != 0)
    return np.asarray(rays * reach.min(axis=1, keepdims=True))


def _circle(count: int) -> Floats:
    angles = np.linspace(0, 2 * np.pi, count + 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def newton_rings(problem: Problem, theta: Floats, pair: Pair) -> list[Floats]:
    """Contours of the quadratic that matches the objective at θ, in the slice through θ."""
    curvatures, axes, to_top = _slice_quadratic(problem.objective, theta, pair)
    if not len(curvatures):
        return []
    # The outer ring passes through θ, unless that would be too small to see.
    reach = max(float(np.linalg.norm(to_top @ np.linalg.pinv(axes) * np.sqrt(curvatures))), 0.1)
    ring = (_circle(64) / np.sqrt(curvatures)) @ axes * reach
    return [theta.ravel()[[*pair]] + to_top + share * ring for share in (1, 2 / 3, 1 / 3)]


def _slice_quadratic(
    objective: Objective, theta: Floats, pair: Pair
) -> tuple[Floats, Floats, Floats]:
    """Its two curvatures, their axes as rows, and the way from θ to its top. Empty if flat."""
    scaling = objective.standard[0]
    moves = _unit_moves(theta, pair)
    standard = scaling.rescale(moves).reshape(2, -1)
    size = np.linalg.norm(standard, axis=1)
    unit = standard / size[:, None]
    curvatures, axes = np.linalg.eigh(unit @ objective.curvature(theta) @ unit.T)
    if curvatures[0] <= max(FLAT * curvatures[1], 1e-100):
        return np.empty(0), np.empty(0), np.empty(0)
    axes = axes.T / size
    slope = objective.mean_gradient(theta).ravel()[[*pair]]
    return curvatures, axes, (axes @ slope / curvatures) @ axes


def offset_from_slice(optimum: Optimum, theta: Floats, pair: Pair) -> tuple[float, Floats]:
    """How much lower the slice through θ is at the optimum's place, and the way from there to the
    slice's own top. Both by the quadratic at the optimum."""
    rescale = optimum.objective.standard[0].rescale
    away = theta - optimum.theta
    away.flat[[*pair]] = 0
    moves = _unit_moves(theta, pair)
    held = rescale(away).ravel() @ optimum.hessian_root
    shift = np.linalg.lstsq((rescale(moves).reshape(2, -1) @ optimum.hessian_root).T, -held)[0]
    return float(held @ held / 2), np.asarray(shift, dtype=float)


def _unit_moves(theta: Floats, pair: Pair) -> Floats:
    return np.equal.outer(pair, np.arange(theta.size)).reshape(2, *theta.shape).astype(float)
