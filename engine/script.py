"""A run as a short NumPy script that a student can read, run and change."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import fill, indent

import numpy as np

from logitscope.engine.arrays import Floats
from logitscope.engine.files import replacing
from logitscope.engine.models import Softmax
from logitscope.engine.run import Run

MAX_INLINE = 20_000  # numbers; more go in a file beside the script

_DECAYS = {
    "none": "rate",
    "root": "rate / np.sqrt(1 + epoch)",
    "epoch": "rate / (1 + epoch)",
    "mlia": "rate / (1 + epoch + i) + 0.0001",
}
_ORDERS = {
    "shuffle": "random.permuted(np.tile(np.arange(m), ({epochs}, 1)), axis=1)",
    "replace": "random.integers(m, size=({epochs}, m))",
}


def training_rows(run: Run) -> Floats:
    data = run.problem.data
    return np.column_stack([data.rows.values[data.train], data.rows.labels[data.train]])


def save_rows(path: Path, run: Run) -> None:
    with replacing(path) as file:
        np.save(file, training_rows(run))


def python_script(run: Run, rows_file: str | None = None) -> str:
    """Users' names enter only as `repr` writes them, so they stay text."""
    parts = (
        _data(run, rows_file),
        _terms(run),
        _model(run),
        _newton(run),
        _loop(run),
        _ending(run),
    )
    blocks = ("\n".join(lines) for lines in parts)
    return "\n\n".join(filter(None, ["import numpy as np", *blocks])) + "\n"


def _data(run: Run, rows_file: str | None) -> Iterator[str]:
    yield "# The training rows, with gaps filled and categories as 0 or 1. The class is last."
    yield f"classes = {run.problem.data.classes!r}"
    if rows_file:
        yield f"data = np.load({rows_file!r})"
    else:
        rows = (
            repr(row).replace(" ", "").replace(".0]", "]") for row in training_rows(run).tolist()
        )
        yield "data = np.array(["
        yield fill(
            ", ".join(rows),
            96,
            initial_indent="    ",
            subsequent_indent="    ",
            break_long_words=False,
            break_on_hyphens=False,
        )
        yield "])"
    yield "x, labels, m = data[:, :-1], data[:, -1], len(data)"


def _terms(run: Run) -> Iterator[str]:
    problem, spec = run.problem, run.spec
    yield f"names = {problem.names!r}"
    if spec.degree > 1:
        yield f"terms = {[list(term) for term in problem.terms]}  # the columns that each multiplies"
        yield "X = np.column_stack([x[:, term].prod(axis=1) for term in terms])"
    else:
        yield "X = np.column_stack([np.ones(m), x])" if spec.intercept else "X = x"
    if spec.scale == "standard":
        settled = "X"
        if len(problem.data.online):
            yield f"settled = np.delete(X, {problem.data.online.tolist()}, axis=0)  # not learnt online"
            settled = "settled" if len(problem.data.online) < problem.data.trained else "0 * X"
        yield f"spread = np.where(np.ptp({settled}, axis=0) > 0, np.std({settled}, axis=0), 1)"
        if spec.intercept:
            yield f"centre = np.append(0, np.mean({settled}, axis=0)[1:])"
        yield "X = (X - centre) / spread" if spec.intercept else "X = X / spread"
    yield (
        "y = labels" if problem.binary else "y = 1.0 * (labels == np.arange(len(classes))[:, None])"
    )
    if problem.objective.penalises:
        yield f"strength = {spec.strength!r}"
        if spec.intercept:
            yield "strength = strength * (np.arange(X.shape[1]) > 0)  # the intercept goes free"


def _model(run: Run) -> Iterator[str]:
    yield "\ndef probability(z):"
    if isinstance(run.problem.model, Softmax):
        yield "    odds = np.exp(z - z.max(axis=0))\n    return odds / odds.sum(axis=0)\n"
    else:
        yield "    return np.exp(-np.logaddexp(0, -z))  # the sigmoid, without overflow\n"


def _newton(run: Run) -> Iterator[str]:
    if not run.optimizer.follows_curvature:
        return
    objective, softmax = run.problem.objective, isinstance(run.problem.model, Softmax)
    each = (
        "(y * z).sum(axis=0) - np.logaddexp.reduce(z)"
        if softmax
        else "-np.logaddexp(0, (1 - 2 * y) * z)"
    )
    penalty = (
        " - (strength * abs(theta)).sum()"
        if objective.l1
        else " - (strength * theta**2).sum() / 2" * bool(objective.l2)
    )
    yield f"def objective(theta):\n    z = theta @ X.T\n    return ({each}).sum() / m{penalty}\n\n"
    yield "def curvature(theta):  # minus the Hessian\n    h = probability(theta @ X.T)"
    if run.problem.binary:
        yield "    H = (X.T * h * (1 - h)) @ X / m"
    else:
        weight = "h[j] * ((j == k) - h[k])" if softmax else "h[j] * (1 - h[j]) * (j == k)"
        yield "    every = range(len(classes))"
        yield f"    H = np.block([[(X.T * {weight}) @ X / m for k in every] for j in every])"
    yield (
        "    return H" + " + np.diag((strength + 0 * theta).ravel())" * bool(objective.l2) + "\n\n"
    )
    yield "def solve(H, g, theta):"
    if objective.l1:
        yield """\
    cost, top = np.resize(strength, len(g)), theta.copy()
    for _ in range(2000):  # the quadratic's top under the penalty, one θ at a time
        for j in np.flatnonzero(H.diagonal()):
            free = top[j] + (g[j] - H[j] @ (top - theta)) / H[j, j]
            top[j] = np.sign(free) * max(abs(free) - cost[j] / H[j, j], 0)
    return top - theta
"""
    else:
        yield "    return np.linalg.lstsq(H, g)[0]\n"


def _rows(run: Run) -> Iterator[str]:
    schedule, spec = run.schedule, run.spec
    if schedule.online is not None:
        yield f"batches = [[row] for row in {schedule.online.tolist()}]"
        return
    if spec.order in _ORDERS:
        draws = -(-run.length // (schedule.per_epoch * schedule.epochs_per_draw)) or 1
        yield f"randoms = (np.random.default_rng([{spec.seed}, 1, draw]) for draw in range({draws}))"
        order = _ORDERS[spec.order].format(epochs=schedule.epochs_per_draw)
        yield f"orders = (\n    order for random in randoms\n    for order in {order}\n)"
    else:
        yield f"orders = [np.arange(m)] * {run.length // schedule.per_epoch + 1}"
    size = schedule.size
    yield f"batches = (order[at : at + {size}] for order in orders for at in range(0, m, {size}))"


def _loop(run: Run) -> Iterator[str]:
    spec, schedule, objective = run.spec, run.schedule, run.problem.objective
    set_up, rule, gain = run.optimizer.script
    shape, start = objective.shape, run.history[0].theta
    yield (
        f"theta = np.{spec.start}({shape})"
        if spec.start in ("zeros", "ones")
        else f"theta = np.array({start.tolist()})"
    )
    yield f"rate = {schedule.rate!r}"
    yield from (f"{name} = {value!r}" for name, value in run.optimizer.settings.items())
    yield from filter(None, [set_up])
    if schedule.whole:
        yield f"for k in range({run.length}):"
        X, y, count = "X", "y", "m"
    else:
        yield from _rows(run)
        yield f"for k, rows in zip(range({run.length}), batches):"
        X, y, count = "X[rows]", "y[..., rows]", "len(rows)"
    if spec.decay != "none":
        yield f"    epoch, i = divmod(k, {schedule.per_epoch})"
    yield f"    alpha = {_DECAYS[spec.decay]}"
    yield f"    g = ({y} - probability(theta @ {X}.T)) @ {X}" + f" / {count}" * (
        not schedule.summed
    )
    times = f"{count} * " * schedule.summed
    if objective.l2:
        yield f"    g = g - {times}strength * theta"
    yield indent(rule, "    ")
    yield "    theta = theta + alpha * d"
    if objective.l1 and gain != "0":
        yield f"    shrink = alpha * {times}strength" + f" * {gain}" * (gain != "1")
        yield "    theta = np.sign(theta) * np.maximum(abs(theta) - shrink, 0)"


def _ending(run: Run) -> Iterator[str]:
    if run.spec.scale == "standard":
        yield "theta = theta / spread  # back to the data's own units"
        if run.spec.intercept:
            yield "theta[..., 0] -= theta @ centre"
    yield "for name, value in zip(names, theta.T):\n    print(name, value)"
