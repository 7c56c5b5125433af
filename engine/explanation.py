"""One update, written out with the rule's own numbers so that it can be checked by hand."""

from dataclasses import dataclass

import numpy as np

from logitscope.engine.arrays import Floats, Indices
from logitscope.engine.digits import number, parse, short
from logitscope.engine.run import Run
from logitscope.engine.training import Step, shrink

Line = tuple[str, list[str]]  # a symbol, and its value for each parameter asked for
_PRECISIONS = ((6, 4), (6, 5), (6, 6), (7, 4), (7, 5), (8, 4), (9, 4), (10, 4), (12, 4))


def formulas(run: Run, descent: bool) -> list[str]:
    """The update rule in TeX. In descent g is the cost's gradient, so it turns sign."""
    objective, schedule, optimizer = run.problem.objective, run.schedule, run.optimizer
    sign, opposite = ("-", "+") if descent else ("+", "-")
    count = "m" if schedule.whole else "b"
    total = r"\sum " if schedule.summed else rf"\frac{{1}}{{{count}}} \sum "
    gradient = "g = " + ("" if optimizer.rows == "one" else total)
    gradient += "(h - y)\\, x" if descent else "(y - h)\\, x"
    if objective.l2:
        times = count if schedule.summed and optimizer.rows != "one" else ""
        gradient += rf" {opposite} {times}\lambda w"
    update = rf"\theta {sign} \alpha\, {optimizer.direction_symbol}"
    if _shrinks(run):
        update = rf"\mathrm{{shrink}}({update},\ c)"
    return [gradient, *optimizer.formulas, rf"\theta \leftarrow {update}"]


def worked_step(
    run: Run, before: Step, after: Step, chosen: list[int], descent: bool
) -> list[Line]:
    """The workings for some parameters, with enough digits for a calculator to agree."""
    sign = -1 if descent else 1
    optimizer = run.optimizer

    def pick(values: Floats | float) -> Floats:
        return np.broadcast_to(values, after.theta.shape).ravel()[chosen]

    tidy = run.problem.objective.without_dust
    # Where the rows' pulls cancel exactly, all that is left of the gradient is rounding error.
    cancels = np.abs(after.gradient) < 1e-14 * np.abs(after.gradient).max()
    dust = cancels & (tidy(after.direction) == 0)

    def of_gradient(values: Floats) -> Floats:
        return sign * pick(np.where(dust, 0.0, values))

    rows = {"θ": pick(tidy(before.theta)), "g": of_gradient(after.gradient)}
    for symbol, signed in optimizer.shown.items():
        show = of_gradient if signed else pick
        if symbol in optimizer.carried:
            rows[f"{symbol}′"] = show(before.memory.get(symbol, 0.0))
        rows[symbol] = show(after.memory[symbol])
    direction = rows[optimizer.direction_symbol] = of_gradient(after.direction)
    rows["α" + optimizer.direction_symbol] = after.rate * direction
    if _shrinks(run):
        seen = len(run.schedule.rows(before.number)) if run.schedule.summed else 1
        pull = run.problem.objective.l1 * run.problem.objective.penalised * seen
        rows["c"] = pick(after.rate * optimizer.gain(after.memory) * pull)

    columns = (
        _printed(
            {symbol: row[at] for symbol, row in rows.items()},
            result,
            optimizer.direction_symbol,
            after.rate,
            sign,
        )
        for at, result in enumerate(pick(tidy(after.theta)))
    )
    return list(zip([*rows, "θ ←"], map(list, zip(*columns, strict=True)), strict=True))


def shown_rate(rate: float) -> str:
    return short(rate, 9)


def _shrinks(run: Run) -> bool:
    return bool(run.problem.objective.l1) and not run.optimizer.follows_curvature


def _printed(
    inputs: dict[str, float], result: float, symbol: str, rate: float, sign: int
) -> list[str]:
    """The fewest digits with which a calculator's answer rounds to the printed result."""
    for input_decimals, result_decimals in _PRECISIONS:
        texts = {name: number(value, input_decimals) for name, value in inputs.items()}
        answer = number(result, result_decimals)
        typed = {name: parse(text) for name, text in texts.items()}
        # A student may multiply by α, or take the product as printed.
        moves = np.array([parse(shown_rate(rate)) * typed[symbol], typed["α" + symbol]])
        reached = shrink(typed["θ"] + sign * moves, np.array(typed.get("c", 0.0)))
        # A last digit of exactly 5 could be rounded either way, so it must be printed.
        nudged = np.outer(reached, [1 - 1e-12, 1 + 1e-12]).ravel().tolist()
        if all(number(value, result_decimals) == answer for value in nudged):
            break
    else:
        texts, answer = {name: number(value, 7) for name, value in inputs.items()}, number(result)
    return [*texts.values(), answer]


@dataclass(frozen=True, eq=False)
class RowWorkings:
    """What each row adds to the gradient of one update."""

    rows: Indices
    z: Floats
    h: Floats
    y: Floats
    X: Floats
    weight: float
    penalty: Floats  # what the L2 penalty adds
    sums: Floats  # of each term's shares, with the penalty: the gradient

    def share(self, row: int, term: int) -> float:
        return float(self.weight * (self.y[row] - self.h[row]) * self.X[row, term])


def row_workings(run: Run, update: int) -> RowWorkings:
    objective, theta = run.problem.objective, run.history[update].theta
    rows = run.schedule.rows(update)
    X, y = objective.X if run.schedule.whole else objective.X[rows], objective.y[rows]
    z = X @ theta
    weight = 1.0 if run.schedule.summed else 1 / len(rows)
    penalty = -objective.l2 * weight * len(rows) * objective.penalised * theta
    h = objective.model.probability(z)
    return RowWorkings(rows, z, h, y, X, weight, penalty, run.history[update + 1].gradient)
