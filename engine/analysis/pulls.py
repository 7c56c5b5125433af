"""The gradient as a sum: each row's pull on two parameters, laid head to tail."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from logitscope.engine.analysis.landscape import Pair
from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.runs.problem import Problem
from logitscope.engine.runs.run import Run
from logitscope.engine.runs.snapshot import Snapshot

MOST_ARROWS = 200


@dataclass(frozen=True, eq=False)
class Chain:
    joints: Floats  # from the origin, through the head of each arrow
    rows: Indices  # in the order of the chain
    each: int  # rows to an arrow
    gradient: Floats  # the last joint, plus any penalty's pull


def chain_of_pulls(snapshot: Snapshot, pair: Pair, update: int | None = None) -> Chain:
    """Of all the rows or, given an update that starts at this θ, of those that it sees."""
    run, problem, objective = snapshot.run, snapshot.problem, snapshot.problem.objective
    rows, x, label = _by_direction(problem, pair)
    slopes = problem.model.slopes(snapshot.scores[..., problem.data.train], objective.y)
    factors: Floats
    times = objective.observations if isinstance(run, Run) and run.schedule.summed else 1
    factors, gradient = np.asarray(objective.shares * times), snapshot.gradient * times
    if isinstance(run, Run) and update is not None:
        seen, each_factor = run.schedule.rows(update), run.schedule.batch(update)[2]
        factors = np.bincount(seen, np.broadcast_to(each_factor, len(seen)), len(rows)).astype(
            float
        )
        rows, x = rows[factors[rows] > 0], x[:, factors[rows] > 0]
        gradient = run.history[update + 1].gradient
    pulls = x * (np.atleast_2d(slopes)[label] * factors)[rows]
    each = -(-len(rows) // MOST_ARROWS)
    arrows = np.add.reduceat(pulls, np.arange(0, len(rows), each), axis=1).T
    joints = np.vstack([np.zeros(2), arrows.cumsum(axis=0)])
    return Chain(joints, rows, each, gradient.ravel()[[*pair]])


@lru_cache(maxsize=1)
def _by_direction(problem: Problem, pair: Pair) -> tuple[Indices, Floats, int]:
    """A row always pulls along x if y = 1 and against it if y = 0; only the strength changes.

    So one order serves every θ, and sorted by direction the chain never crosses itself.
    """
    label, terms = np.divmod(pair, len(problem.terms))
    x = problem.objective.X[:, terms].T
    ways = x * (2 * np.atleast_2d(problem.objective.y)[label[0]] - 1)
    mean = ways.sum(axis=1)
    turns = np.arctan2(mean[0] * ways[1] - mean[1] * ways[0], mean @ ways)
    rows = np.argsort(turns if mean.any() else np.arctan2(ways[1], ways[0]), kind="stable")
    return rows, x[:, rows], int(label[0])
