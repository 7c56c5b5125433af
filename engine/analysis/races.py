"""Ready-made races, and what sets the runs of a race apart."""

from typing import Any

import numpy as np

from logitscope.engine.base.messages import translatable
from logitscope.engine.dataset.spec import DataSpec, Spec
from logitscope.engine.optim.rules import OPTIMIZERS
from logitscope.engine.runs.problem import Problem
from logitscope.engine.runs.run import Run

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

    # The other races need even scales and an optimum, or they would show something else.
    plain = plain.but(scale="standard")
    if problem.separation:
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
    objective = problem.objective
    hessian_root = problem.optimum.hessian_root if problem.optimum else np.empty(0)
    steepest = (
        objective.model.loss.max_curvature * np.linalg.eigvalsh(objective.standard_moments)[-1]
    )
    safe = 1 / float(steepest + objective.l2 or 1.0)
    return safe, 2 / float(
        np.linalg.norm(hessian_root, 2)
    ) ** 2 if hessian_root.any() else 15 * safe


def _rounded(rate: float) -> float:
    return float(f"{rate:.2g}")


def differences(runs: list[Run]) -> list[dict[str, Any]]:
    """For each run, only those of its settings in force that the others do not all share."""
    settings = [_in_force(run) for run in runs]
    names = [
        name
        for name in Spec.__struct_fields__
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
        "knobs": not run.hyperparameters,
    }
    settings = spec.settings(name for name in spec.part(Spec) if name not in spec.part(DataSpec))
    settings["rate"] = run.schedule.rate
    return {name: value for name, value in settings.items() if not idle.get(name)}
