"""Several one-row-a-step runs trained as one, on a stack of θ.

A step on one row is nearly all overhead, so ten together cost little more than one. They go
through the same `train`, and each ends on the very θ that it would reach alone.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.jobs import Job
from logitscope.engine.optim.training import RowBatch, Step, train
from logitscope.engine.runs.run import Run

_AHEAD = 256  # steps prepared, and taken, at a time
_WORTH_IT = 20_000  # steps


def can_be_vectorized(runs: list[Run]) -> bool:
    first = runs[0]
    plain = first.problem.binary and not first.problem.objective.penalises
    by_rows = (
        first.schedule.size == 1 and first.optimizer.rows != "all" and first.schedule.online is None
    )
    alike = len({(run.limit, run.problem.objective.shape) for run in runs}) == 1
    return (
        plain
        and by_rows
        and alike
        and first.spec.stop != "convergence"
        and first.limit >= _WORTH_IT
    )


class _Schedules:
    def __init__(self, runs: list[Run]) -> None:
        self._schedules = [run.schedule for run in runs]

    def batches(self, start: int) -> Iterator[RowBatch]:
        for first in count(start, _AHEAD):
            picks = [(each.objective, each.next_rows(first, _AHEAD)) for each in self._schedules]
            X = np.stack([objective.X[rows] for objective, rows in picks], axis=1)
            y = np.stack([objective.y[rows, None] for objective, rows in picks], axis=1)
            yield from zip(np.ascontiguousarray(X), y, [1.0] * _AHEAD, strict=True)

    def rates(self, start: int) -> Iterator[Floats]:
        for first in count(start, _AHEAD):
            updates = np.arange(first, first + _AHEAD)
            yield from np.stack([each.rates_of(updates) for each in self._schedules], axis=1)[
                ..., None
            ]


def last_thetas(runs: list[Run]) -> Job[Floats]:
    """Yields its progress from 0 to 1."""
    first = runs[0]
    optimizer = type(first.optimizer)(replace(first.problem.objective, stacked=True))
    step = Step.first(np.array([run.history[0].theta for run in runs]))
    steps = islice(train(optimizer, _Schedules(runs), step), first.limit)
    while step.number < first.limit:
        with np.errstate(all="ignore"):
            *_, step = islice(steps, _AHEAD)
        yield step.number / first.limit
    return step.theta
