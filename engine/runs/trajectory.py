"""A trajectory: anything that gives θ step by step, with its curves and the way it ends.

Playback, races and exports need no more than this, so they serve a run of our own and a recording
of someone else's alike.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from time import perf_counter
from typing import Any, Literal, NamedTuple, Self

import numpy as np

from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.base.jobs import Job
from logitscope.engine.optim.history import History
from logitscope.engine.optim.training import Step
from logitscope.engine.runs.problem import Problem

Status = Literal["converged", "step_limit", "separable", "diverged"]

NEAR = 1e-4  # a gap to the optimum that no plot can show
HUGE = 1e100
_CONVERGED = 1e-6  # as Optimum.distance measures it
_SETTLED = 1e-9  # where a run that stops on convergence stops
_UNGUIDED = 5000  # steps; fewer than any limit that depends on the optimum
_BURST = 0.001  # seconds of work between chances to pause


class Epochs(NamedTuple):
    """How steps add up to passes over the data."""

    rows: int
    batch_size: int

    @property
    def steps(self) -> int:
        """In one epoch. Its last batch takes the rows that are left."""
        return -(-self.rows // self.batch_size)

    def at(self, steps: Floats | Indices | int) -> Floats:
        whole, rest = np.divmod(steps, self.steps)
        return np.asarray(whole + rest * self.batch_size / self.rows)

    def steps_in(self, epochs: float) -> int:
        """The most steps that fit in so many epochs."""
        whole, rest = divmod(epochs + 1e-9, 1)
        return int(whole) * self.steps + int(rest * self.rows / self.batch_size)


@dataclass(frozen=True, eq=False)
class Trace:
    """Full-data figures at every early step, and at steps ever further apart after that."""

    steps: Indices
    thetas: Floats
    fits: Floats  # ℓ, or minus a rival loss
    values: Floats  # the fit less the penalty
    test_fits: Floats

    def then(self, later: "Trace", count: int) -> "Trace":
        pairs = ((getattr(self, part.name), getattr(later, part.name)) for part in fields(self))
        return Trace(*(np.concatenate([old, new[:count]]) for old, new in pairs))


class Trajectory(ABC):
    """Step 0 is ready at once, and `computing` brings the rest. The optimum may come later."""

    full_batch = True  # every step sees all the rows
    stops_at_optimum = False
    wobbles = False  # it can pass near the optimum and leave again

    def __init__(
        self,
        problem: Problem,
        start: Floats,
        steps_after: Callable[[Step], Iterator[Step]],
        epochs: Epochs,
    ) -> None:
        self.problem, self.epochs = problem, epochs
        self.history = History(
            Step.at(start), steps_after, is_quick=epochs.batch_size * start.size < 5000
        )
        self.status: Status | None = None  # None until it has ended
        self._to_trace: tuple[int, set[int]] | None = None  # up to which limit, and the steps
        self._has_optimum = self._is_there = False  # of a run that stops at the optimum
        self._passed: list[Step] = []  # steps to trace that training has reached

    @property
    @abstractmethod
    def limit(self) -> int:
        """The most steps that it will take."""

    @cached_property
    def trace(self) -> Trace:
        return self._measure([self.history[0]])

    @cached_property
    def first_slope(self) -> float:
        return (
            float(np.linalg.norm(self.problem.objective.steepest_ascent(self.history[0].theta)))
            or 1.0
        )

    @property
    def length(self) -> int:
        """The last step that is ready to be shown."""
        return int(self.trace.steps[-1])

    @property
    def span(self) -> int:
        """The last step that there will be, as far as is known."""
        return self.length if self.status else self.limit

    @property
    def gaps(self) -> Floats:
        """How far below the best possible value each traced step is; ∞ while that is unknown."""
        optimum = self.problem.optimum
        return (optimum.value if optimum else np.inf) - self.trace.values

    def computing(self) -> Job[Self]:
        """Go to the end, in bursts short enough for a window to stay smooth."""
        burst, traced, ended = 1, perf_counter(), self.status is not None
        while not ended:
            began, furthest = perf_counter(), min(self.limit, self._unguided)
            self._advance(min(self.history.length + burst, furthest))
            burst = 2 * burst if perf_counter() - began < _BURST else max(burst * 3 // 4, 1)
            if perf_counter() - traced > 3 * _BURST or self.history.length == furthest:
                ended = (yield from self._extend_trace()) or self.length == self.limit
                traced = perf_counter()
            if not ended:
                yield None
        if self.status is None:
            yield from self.problem.searching()
            self.status = self._verdict()
        return self

    def steps_to_near(self) -> int | None:
        """The traced step from which it stays within NEAR of the best possible value."""
        far = np.flatnonzero(self.gaps >= NEAR)
        steps = self.trace.steps[far[-1] + 1 if len(far) else 0 :]
        unsure = self.wobbles and self.status != "converged"
        by_luck = unsure and len(steps) and steps[0] > 0.9 * self.length
        return int(steps[0]) if len(steps) and not by_luck else None

    def ends_worse(self) -> bool:
        """Than it began. Steps across a corner go up and down at any α, so they do not count."""
        values = self.trace.values
        return self.problem.model.loss.is_smooth and bool(values[-1] < values[0] - 1e-9)

    def _steps_to_trace(self) -> list[int]:
        """The gaps between them are odd, so that a zigzag cannot hide there."""
        cost = len(self.problem.X) * self.problem.objective.penalised.size
        detail = min(max(1_000_000 // max(cost, 1), 10), 250)
        steps, last, limit = list[int](), 0, self.limit
        while last < limit:
            # On small data they stay close enough for a flat-out cursor to move in every frame.
            gap = min(last // detail, 1000 + last // 5000) if detail == 250 else last // detail
            steps.append(last := min(last + (gap | 1), limit))
        return steps

    @property
    def _unguided(self) -> int:
        """How far it can go before it needs the optimum, on which its limit may depend."""
        return _UNGUIDED if self.stops_at_optimum and not self.problem.searched else 2**62

    def _advance(self, to: int) -> None:
        if self._to_trace is None or self._to_trace[0] != self.limit:
            self._to_trace = self.limit, {*self._steps_to_trace()}
        self._passed += self.history.extend(to, self._to_trace[1])

    def _measure(self, steps: list[Step]) -> Trace:
        problem = self.problem
        thetas = np.array([step.theta for step in steps])
        with np.errstate(all="ignore"):
            fits = problem.objective.fit(thetas)
            values = fits - problem.objective.penalty(thetas)
            tested = problem.test_objective.fit(thetas)
        return Trace(np.array([step.number for step in steps]), thetas, fits, values, tested)

    def _extend_trace(self) -> Job[bool]:
        """Trace the steps that training has passed. True if it ends early, at one of them."""
        steps, trace = self._passed, self.trace
        new = self._measure(steps) if steps else None
        if self.stops_at_optimum and not self._has_optimum:
            yield from self._waiting_if_level(new)
        if self._is_there or new is None:
            return self._is_there
        self._passed = []
        finite = np.abs(new.thetas).reshape(len(steps), -1).max(axis=1) < HUGE
        count = len(steps) if finite.all() else int(finite.argmin())
        if self._has_optimum and count:
            at_top = self.problem.is_at_top(new.thetas[:count], new.values[:count], _SETTLED)
            if at_top.any():
                self.trace, self._is_there = trace.then(new, int(at_top.argmax()) + 1), True
                return True
        self.trace = self.trace.then(new, count)
        if count < len(steps):
            self.status = "diverged"
        return count < len(steps)

    def _waiting_if_level(self, new: Trace | None) -> Job[None]:
        """No step is shown that the optimum could take back, so when it comes changes nothing."""
        trace = self.trace
        with np.errstate(invalid="ignore"):
            gains = np.diff(new.values, prepend=trace.values[-1]) if new else np.ones(1)
        if np.abs(gains).min() < 1e-9 or self.history.length == self._unguided:
            yield from self.problem.searching()
        self._has_optimum = self.problem.searched
        if self._has_optimum and self.length:
            self._is_there = self.problem.is_at_top(trace.thetas[-1:], trace.values[-1:], _SETTLED)[
                0
            ]

    def _verdict(self) -> Status:
        trace = self.trace
        if self.ends_worse():
            return "diverged"
        if self.problem.separation:
            return "separable"
        at_top = self.problem.is_at_top(trace.thetas[-1:], trace.values[-1:], _CONVERGED)[0]
        return "converged" if at_top else "step_limit"


class Recording(Trajectory):
    """θ as some other program worked it out, in the data's own units.

    Where only some steps are known, θ rests between them. `right` has the settings of a run that
    does what the program should have done.
    """

    def __init__(
        self,
        problem: Problem,
        thetas: Floats,
        steps: Indices | None = None,
        batch_size: int | None = None,
        right: dict[str, Any] | None = None,
    ) -> None:
        self._thetas, self.right = problem.scaling.rescale(thetas), right
        self.steps = np.arange(len(thetas)) if steps is None else steps
        self.full_batch, self.wobbles = batch_size is None, batch_size is not None
        rows = max(problem.data.trained, 1)
        super().__init__(
            problem, self._thetas[0], self._steps_after, Epochs(rows, batch_size or rows)
        )

    @property
    def limit(self) -> int:
        return int(self.steps[-1])

    def _known_at(self, steps: Indices | list[int]) -> Indices:
        return np.searchsorted(self.steps, steps, side="right") - 1

    def _steps_to_trace(self) -> list[int]:
        known = np.unique(self.steps[self._known_at(super()._steps_to_trace())])
        return [*known[known > 0].tolist()]

    def _steps_after(self, step: Step) -> Iterator[Step]:
        still = np.zeros_like(step.theta)
        for first in range(step.number + 1, self.limit + 1, 512):
            numbers = np.arange(first, min(first + 512, self.limit + 1))
            for number, theta in zip(
                numbers.tolist(), self._thetas[self._known_at(numbers)], strict=True
            ):
                yield Step(number, theta, still, still, 0.0, {})
