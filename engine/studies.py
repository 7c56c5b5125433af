"""Many fits side by side: along the penalty's strength, over seeds, and in ready-made races."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from logitscope.engine.abreast import can_go_abreast, last_thetas
from logitscope.engine.arrays import Floats
from logitscope.engine.jobs import Job
from logitscope.engine.messages import translatable
from logitscope.engine.optimizers import OPTIMIZERS
from logitscope.engine.optimum import find_optimum
from logitscope.engine.problem import Problem, pose
from logitscope.engine.run import HUGE, Run
from logitscope.engine.snapshot import take_snapshot
from logitscope.engine.spec import MODEL_SETTINGS, TRAINING_SETTINGS, Spec

MAX_PINS = 6
_ABREAST = 10
STRENGTHS = np.logspace(1, -5, 49)


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    strengths: Floats
    thetas: Floats
    log_likelihoods: Floats
    test_log_likelihoods: Floats


def penalty_path(problem: Problem, penalty: str) -> Job[PenaltyPath]:
    """The best fit at each λ, strongest first, each started from the one before.

    It ends early at a λ whose optimum cannot be found.
    """
    thetas = [np.zeros(problem.objective.shape)]
    for strength in STRENGTHS.tolist():
        l1, l2 = (strength, 0.0) if penalty == "l1" else (0.0, strength)
        optimum = yield from find_optimum(replace(problem.objective, l1=l1, l2=l2), thetas[-1])
        if not optimum.found:
            break
        thetas.append(optimum.theta)
    stack = np.array(thetas)[1:]
    tested = problem.test_objective.log_likelihood(stack)
    return PenaltyPath(
        STRENGTHS[: len(stack)], stack, problem.objective.log_likelihood(stack), tested
    )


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
    together = _ABREAST if problem.X.size < 1_000_000 else 1  # each may hold its own copy of X
    for first in range(0, count, together):
        runs = []
        for seed in range(first, min(first + together, count)):
            seeded = spec.but(seed=seed, split_seed=seed if splits else spec.split_seed)
            runs.append(Run((yield from pose(problem.source, seeded, (problem,))), seeded))
        ends = (yield from last_thetas(runs)) if can_go_abreast(runs) else [None] * len(runs)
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


RACES = {
    "rates": translatable("Three learning rates"),
    "noise": translatable("Batch, stochastic and decaying"),
    "scaling": translatable("Raw against standardised"),
    "optimizers": translatable("All optimizers"),
}


def race(name: str, problem: Problem, spec: Spec) -> list[Spec]:
    """The entrants of a ready-made race on this problem. The first takes the controls."""
    plain = spec.but(
        optimizer="batch", rate=None, decay="none", gradient="mean", order="shuffle", knobs=()
    )
    if name == "scaling":
        work = problem.data.trained * problem.objective.penalised.size
        crawl = min(max(200_000_000 // (work or 1), 500), 400_000)  # a few seconds' worth
        return [
            plain.but(scale="standard", stop="convergence"),
            plain.but(scale="none", stop="steps", limit=crawl),
            plain.but(scale="none", stop="convergence", optimizer="newton"),
        ]

    # The other races need a fair course: even scales, and an optimum to run to.
    plain = plain.but(scale="standard")
    if problem.optimum.separation:
        plain = plain.but(penalty="l2", strength=0.01)
    epochs = max(300_000 // max(problem.data.trained, 1), 3)
    entrants: list[dict[str, Any]]
    match name:
        case "rates":
            plain = plain.but(stop="steps", limit=300)
            safe, unstable = _bounds_on_rate(problem)
            entrants = [{}, {"rate": _rounded(safe / 10)}, {"rate": _rounded(3 * unstable)}]
        case "noise":
            plain = plain.but(stop="epochs", limit=min(epochs, 30))
            bold = _rounded(_bounds_on_rate(problem)[1] / 40)  # noisy, yet quick when it decays
            stochastic = {"optimizer": "stochastic", "rate": bold}
            entrants = [{}, stochastic, stochastic | {"decay": "epoch"}]
        case _:
            plain = plain.but(stop="epochs", limit=min(epochs, 100))
            entrants = [{"optimizer": optimizer} for optimizer in OPTIMIZERS]
    return [plain.but(**changes) for changes in entrants]


def _bounds_on_rate(problem: Problem) -> tuple[float, float]:
    """On standardised terms: a safe α, and about the α above which θ cannot rest at the top."""
    objective, ruler = problem.objective, problem.optimum.ruler
    steepest = objective.model.max_curvature * np.linalg.eigvalsh(objective.standard_moments)[-1]
    safe = 1 / float(steepest + objective.l2 or 1.0)
    return safe, 2 / float(np.linalg.norm(ruler, 2)) ** 2 if ruler.any() else 15 * safe


def _rounded(rate: float) -> float:
    return float(f"{rate:.2g}")


def differences(runs: list[Run]) -> list[dict[str, Any]]:
    """For each run, only those of its settings in force that the others do not all share."""
    settings = [_in_force(run) for run in runs]
    names = [
        name
        for name in MODEL_SETTINGS + TRAINING_SETTINGS
        if len({each[name] for each in settings if name in each}) > 1
    ]
    # A safe α follows from the rest, and a run's length shows in the plots.
    minor = {"stop", "limit"} | ({"rate"} if all(r.spec.rate is None for r in runs) else set())
    names = [name for name in names if name not in minor] or names
    return [{name: each[name] for name in names if name in each} for each in settings]


def _in_force(run: Run) -> dict[str, Any]:
    spec, rows = run.spec, run.optimizer.rows
    idle = {
        "strength": spec.penalty == "none",
        "multiclass": run.problem.binary,
        "order": rows == "all",
        "batch_size": rows != "some",
        "typed": spec.start != "typed",
        "seed": rows == "all" and spec.start != "random",
        "limit": spec.stop == "convergence",
        "knobs": not run.optimizer.knobs,
    }
    settings = spec.settings(MODEL_SETTINGS + TRAINING_SETTINGS)
    settings["rate"] = run.schedule.rate
    return {name: value for name, value in settings.items() if not idle.get(name)}
