"""The same run under other seeds."""

from dataclasses import dataclass

import numpy as np

from logitscope.engine.base.jobs import Job
from logitscope.engine.dataset.spec import Spec
from logitscope.engine.runs.problem import Problem, build_problem
from logitscope.engine.runs.run import Run
from logitscope.engine.runs.snapshot import take_snapshot
from logitscope.engine.runs.trajectory import HUGE
from logitscope.engine.runs.vectorized import can_be_vectorized, last_thetas

_TOGETHER = 10  # runs in one stack


@dataclass(frozen=True)
class Repeat:
    spec: Spec
    steps: int
    accuracy: float  # on the test rows


def repeats(problem: Problem, spec: Spec, count: int) -> Job[list[Repeat]]:
    """The run again with seeds 0, 1, 2, …, which also redraw a split.

    Yields the list so far, and between whiles its progress from 0 to 1.
    """
    results: list[Repeat] = []
    splits = problem.source.test is None
    together = _TOGETHER if problem.X.size < 1_000_000 else 1  # each may hold its own copy of X
    for first in range(0, count, together):
        runs = []
        for seed in range(first, min(first + together, count)):
            seeded = spec.but(seed=seed, split_seed=seed if splits else spec.split_seed)
            runs.append(Run((yield from build_problem(problem.source, seeded, (problem,))), seeded))
        ends = (yield from last_thetas(runs)) if can_be_vectorized(runs) else [None] * len(runs)
        for end in ends:
            run = runs.pop(0)
            steps, theta = run.limit, end
            if theta is None or not np.abs(theta).max() < HUGE:  # a run that blows up ends early
                yield from run.computing()
                steps, theta = run.length, run.history[run.length].theta
            accuracy = take_snapshot(run, 0, by_hand=theta).test_accuracy
            results = [*results, Repeat(run.spec, steps, accuracy or 0.0)]
            yield results
    return results
