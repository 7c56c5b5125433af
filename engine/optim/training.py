"""Training itself: a generator that climbs one step each time it is asked."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.optim.rules import Memory, Optimizer

RowBatch = tuple[Floats, Floats, float]  # X, y and the weight of each row in the gradient


class UpdateSource(Protocol):
    """The rows and the α of each update, from a given one on."""

    def batches(self, start: int) -> Iterator[RowBatch]: ...
    def rates(self, start: int) -> Iterator[Any]: ...


@dataclass(slots=True)
class Step:
    """θ after `number` updates, with the workings of the last one."""

    number: int
    theta: Floats
    gradient: Floats
    direction: Floats
    rate: float
    memory: Memory

    @classmethod
    def first(cls, theta: Floats) -> "Step":
        return cls(0, theta, np.zeros_like(theta), np.zeros_like(theta), 0.0, {})


def train(optimizer: Optimizer, schedule: UpdateSource, step: Step) -> Iterator[Step]:
    """Every step after `step`. Given the same step again, it gives the same steps, bit for bit."""
    objective = optimizer.objective
    number, theta, memory = step.number, step.theta, step.memory
    for (X, y, weight), rate in zip(schedule.batches(number), schedule.rates(number)):  # noqa: B905
        gradient = objective.gradient(theta, X, y, weight)
        direction, memory = optimizer.direction(gradient, memory, theta, rate)
        theta = theta + direction * rate
        if objective.l1:
            rows = X.size // X.shape[-1]
            pull = objective.l1 * objective.penalised * weight * rows
            theta = shrink(theta, rate * optimizer.gain(memory) * pull)
        number += 1
        yield Step(number, theta, gradient, direction, rate, memory)


def shrink(theta: Floats, by: Floats) -> Floats:
    """Move towards zero and stop there: the step that gives an L1 penalty its exact zeros."""
    return theta - np.minimum(np.maximum(theta, -by), by)
