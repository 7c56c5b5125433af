"""A run: one spec trained on one problem, with its curves and the way it ends."""

from collections import deque
from dataclasses import dataclass, fields
from functools import partial
from time import perf_counter
from typing import Literal

import numpy as np

from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.base.jobs import Job, finish
from logitscope.engine.base.messages import InputError
from logitscope.engine.dataset.spec import Source, Spec
from logitscope.engine.optim.history import History
from logitscope.engine.optim.rules import optimizer_named
from logitscope.engine.optim.training import Step, train
from logitscope.engine.runs.problem import Problem, build_problem
from logitscope.engine.runs.schedule import Schedule

Status = Literal["converged", "step_limit", "separable", "diverged"]

NEAR = 1e-4  # a gap to the optimum that no plot can show
FAR = 0.1  # a loss of ℓ that noise alone does not explain
_CONVERGED = 1e-6  # as Optimum.distance measures it
_SETTLED = 1e-9  # where a run that stops on convergence stops
HUGE = 1e100
_BURST = 0.001  # seconds of work between chances to pause


@dataclass(frozen=True, eq=False)
class Trace:
    """Full-data figures at every early step, and at steps ever further apart after that."""

    steps: Indices
    thetas: Floats
    log_likelihoods: Floats
    values: Floats  # ℓ less the penalty
    test_log_likelihoods: Floats

    def then(self, later: "Trace", count: int) -> "Trace":
        pairs = ((getattr(self, part.name), getattr(later, part.name)) for part in fields(self))
        return Trace(*(np.concatenate([old, new[:count]]) for old, new in pairs))


class Run:
    def __init__(self, problem: Problem, spec: Spec) -> None:
        self.problem, self.spec = problem, spec
        self.optimizer = optimizer_named(spec.optimizer)(problem.objective, **dict(spec.knobs))
        self.schedule = Schedule(self.optimizer, spec, problem.data.online)
        first = Step.first(self._start())
        self.history = History(first, partial(train, self.optimizer, self.schedule))
        self.first_slope = float(np.linalg.norm(problem.objective.slope(first.theta))) or 1.0
        self.limit = self._limit()
        self.trace = self._measure([first])
        self.status: Status | None = None  # None until the run has ended
        self._marks = deque(self._plan_marks()[1:])  # the steps still to be traced
        self._passed: list[Step] = []  # those of them that training has reached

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
        """How far below the best possible value each traced step is."""
        return self.problem.optimum.value - self.trace.values

    @property
    def blind_value(self) -> float:
        """The objective at θ = 0, where every class is as likely as any other."""
        objective = self.problem.objective
        return float(objective.value(np.zeros(objective.shape)))

    def computing(self) -> Job["Run"]:
        """Train to the end, in bursts short enough for a window to stay smooth."""
        burst, followed = 1, perf_counter()
        while self.status is None:
            began = perf_counter()
            self._advance(min(self.history.length + burst, self.limit))
            burst = 2 * burst if perf_counter() - began < _BURST else max(burst * 3 // 4, 1)
            if perf_counter() - followed > 3 * _BURST or self.history.length == self.limit:
                self._follow()
                followed = perf_counter()
            yield None
        return self

    def steps_to_near(self) -> int | None:
        """The traced step from which the run stays within NEAR of the best possible value."""
        if not self.problem.optimum.found:
            return None
        far = np.flatnonzero(self.gaps >= NEAR)
        steps = self.trace.steps[far[-1] + 1 if len(far) else 0 :]
        wobbles = self.status != "converged" and (self.optimizer.carried or not self.schedule.whole)
        by_luck = wobbles and len(steps) and steps[0] > 0.9 * self.length
        return int(steps[0]) if len(steps) and not by_luck else None

    def _start(self) -> Floats:
        shape = self.problem.objective.shape
        match self.spec.start:
            case "zeros":
                return np.zeros(shape)
            case "ones":
                return np.ones(shape)
            case "random":
                return np.random.default_rng([self.spec.seed, 0]).normal(size=shape)
        if len(self.spec.typed) != np.prod(shape):
            raise InputError(
                "The start needs {needed} numbers, one for each θ, and has {given}.",
                needed=np.prod(shape),
                given=len(self.spec.typed),
            )
        theta = self.problem.scaling.rescale(np.reshape(self.spec.typed, shape))
        if not np.abs(theta).max() < HUGE:
            raise InputError("The start is too large to work with.")
        return theta

    def _limit(self) -> int:
        spec, schedule = self.spec, self.schedule
        if not self.problem.data.trained:
            return 0
        if schedule.online is not None:
            return len(schedule.online)
        if spec.stop != "convergence":
            return spec.limit * (schedule.per_epoch if spec.stop == "epochs" else 1)
        if self.optimizer.follows_curvature:
            return 200
        if not schedule.whole:  # noise never settles, so give it a fair number of looks at each row
            return min(100 * schedule.per_epoch, max(schedule.per_epoch, 1_000_000))
        work = schedule.size * self.problem.objective.penalised.size
        if work > 1_000_000:
            return 1_000
        return 10_000 if work > 100_000 or self.problem.optimum.separation else 100_000

    def _plan_marks(self) -> list[int]:
        """The steps to trace. The gaps are odd, so that a zigzag cannot hide between them."""
        cost = len(self.problem.X) * self.problem.objective.penalised.size
        detail = min(max(1_000_000 // max(cost, 1), 10), 250)
        marks = [0]
        while (last := marks[-1]) < self.limit:
            # On small data they stay close enough for a flat-out cursor to move in every frame.
            gap = min(last // detail, 1000 + last // 5000) if detail == 250 else last // detail
            marks.append(min(last + (gap | 1), self.limit))
        return marks

    def _advance(self, to: int) -> None:
        while self._marks and self._marks[0] <= to:
            self.history.extend(mark := self._marks.popleft())
            self._passed.append(self.history[mark])
        self.history.extend(to)

    def _measure(self, steps: list[Step]) -> Trace:
        problem = self.problem
        thetas = np.array([step.theta for step in steps])
        with np.errstate(all="ignore"):
            likelihoods = problem.objective.log_likelihood(thetas)
            values = likelihoods - problem.objective.penalty(thetas)
            tested = problem.test_objective.log_likelihood(thetas)
        return Trace(np.array([step.number for step in steps]), thetas, likelihoods, values, tested)

    def _follow(self) -> None:
        """Trace the marks that training has passed, and see whether it ends at one of them."""
        marks, self._passed = self._passed, []
        if marks:
            new = self._measure(marks)
            tame = np.abs(new.thetas).reshape(len(marks), -1).max(axis=1) < HUGE
            count = len(marks) if tame.all() else int(tame.argmin())
            if self.spec.stop == "convergence" and self.schedule.online is None and count:
                top = self.problem.optimum.reached(new.thetas[:count], new.values[:count], _SETTLED)
                if top.any():
                    self.trace = self.trace.then(new, int(top.argmax()) + 1)
                    self.status = self._verdict()
                    return
            self.trace = self.trace.then(new, count)
            if count < len(marks):
                self.status = "diverged"
                return
        if self.length == self.limit:
            self.status = self._verdict()

    def _ends_worse(self) -> bool:
        """Than it began, and through its α. Noise, or a rule's own overshoot, does not count."""
        values = self.trace.values
        if self.schedule.is_safe or self.schedule.online is not None:
            return False
        if self.schedule.whole:
            return bool(values[-1] < values[0] - 1e-9)
        lately = np.median(values[self.trace.steps >= 0.9 * self.length])
        return bool(max(values[-1], lately) < min(values[0], self.blind_value) - FAR)

    def _verdict(self) -> Status:
        trace, optimum = self.trace, self.problem.optimum
        if self._ends_worse():
            return "diverged"
        if optimum.separation:
            return "separable"
        at_top = optimum.reached(trace.thetas[-1:], trace.values[-1:], _CONVERGED)[0]
        return "converged" if at_top else "step_limit"


def completed_run(source: Source, spec: Spec) -> Run:
    """The whole run at once, for those who need not watch it."""
    return finish(Run(finish(build_problem(source, spec)), spec).computing())
