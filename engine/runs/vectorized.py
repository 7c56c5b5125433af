"""Several one-row-a-step runs trained as one, on a stack of θ.

A step on one row is nearly all overhead, so ten together cost little more than one. They go
through the same `train`, and each ends on the very θ that it would reach alone.
"""

from collections.abc import Iterator
from itertools import count, islice, repeat

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.jobs import Job
from logitscope.engine.model.objective import Batch, Objective
from logitscope.engine.optim.training import Step, train
from logitscope.engine.runs.run import Run

_AHEAD = 256  # steps prepared, and taken, at a time
_WORTH_IT = 20_000  # steps


def can_be_vectorized(runs: list[Run]) -> bool:
    first = runs[0]
    objective = first.problem.objective
    plain = first.problem.binary and not objective.penalises and objective.weights is None
    by_rows = first.schedule.size == 1 and not first.full_batch and first.schedule.online is None
    alike = len({(run.limit, run.problem.objective.shape) for run in runs}) == 1
    return plain and by_rows and alike and not first.stops_at_optimum and first.limit >= _WORTH_IT


class _StackedObjective(Objective):
    """Each θ of a stack has one row of its own."""

    def gradient(self, theta: Floats, batch: Batch) -> Floats:
        X, y, _, _ = batch
        return X * self.model.loss.slope(np.vecdot(theta, X)[:, None], y)


class _StackedSchedules:
    def __init__(self, runs: list[Run]) -> None:
        self._schedules = [run.schedule for run in runs]

    def batches(self, start: int) -> Iterator[Batch]:
        for first in count(start, _AHEAD):
            picks = [(each.objective, each.next_rows(first, _AHEAD)) for each in self._schedules]
            X = np.stack([objective.X[rows] for objective, rows in picks], axis=1)
            y = np.stack([objective.y[rows, None] for objective, rows in picks], axis=1)
            yield from zip(np.ascontiguousarray(X), y, repeat(1.0), repeat(1.0), strict=False)

    def rates(self, start: int) -> Iterator[Floats]:
        for first in count(start, _AHEAD):
            updates = np.arange(first, first + _AHEAD)
            rates = np.stack([each.rates_of(updates) for each in self._schedules], axis=1)
            yield from rates[..., None]


def last_thetas(runs: list[Run]) -> Job[Floats]:
    """Yields its progress from 0 to 1."""
    first, limit = runs[0], runs[0].limit
    one = first.problem.objective
    objective = _StackedObjective(one.model, one.X, one.y, one.intercept)
    step = Step.at(np.array([run.history[0].theta for run in runs]))
    steps = islice(train(objective, first.direction, _StackedSchedules(runs), step), limit)
    while step.number < limit:
        with np.errstate(all="ignore"):
            *_, step = islice(steps, _AHEAD)
        yield step.number / limit
    return step.theta
