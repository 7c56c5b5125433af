"""One update, written out with the rule's own numbers so that it can be checked by hand."""

from dataclasses import dataclass

import numpy as np

from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.base.formatting import number, parse, short
from logitscope.engine.optim.rules import Optimizer
from logitscope.engine.optim.training import Step, shrink
from logitscope.engine.runs.run import Run

Line = tuple[str, list[str]]  # a symbol, and its value for each parameter asked for
_RESULT = "θ ←"
_PRECISIONS = (
    (6, 4),
    (6, 5),
    (6, 6),
    (7, 4),
    (7, 5),
    (8, 4),
    (9, 4),
    (10, 4),
    (12, 4),
    (15, 4),
    (18, 4),
)


def formulas(run: Run, descent: bool) -> list[str]:
    """The update rule in TeX. In descent g is the cost's gradient, so it turns sign."""
    objective, schedule, optimizer = run.problem.objective, run.schedule, run.optimizer
    sign, opposite = ("-", "+") if descent else ("+", "-")
    count = "m" if schedule.whole else "b"
    total = r"\sum " if schedule.summed else rf"\frac{{1}}{{{count}}} \sum "
    gradient = "g = " + ("" if optimizer.rows == "one" else total)
    gradient += "(h - y)\\, x" if descent else "(y - h)\\, x"
    times = count if schedule.summed and optimizer.rows != "one" else ""
    if objective.l2:
        gradient += rf" {opposite} {times}\lambda w"
    update = rf"\theta {sign} \alpha\, {optimizer.direction_symbol}"
    lines = [gradient, *optimizer.formulas(descent)]
    if _shrinks(run):
        lines.append(rf"c = \alpha\, {times}\lambda{optimizer.gain_formula}")
        update = rf"\mathrm{{shrink}}({update},\ c)"
    return [*lines, rf"\theta \leftarrow {update}"]


def worked_step(
    run: Run, before: Step, after: Step, chosen: list[int], descent: bool
) -> list[Line]:
    """The workings for some parameters, with enough digits for a calculator to agree."""
    sign = -1 if descent else 1
    optimizer = run.optimizer

    rows = {
        "θ": before.theta,
        "g": sign * after.gradient,
        **optimizer.workings(before.memory, after.memory, sign),
        optimizer.direction_symbol: sign * after.direction,
        move_symbol(optimizer, sign): after.rate * after.direction,
    }
    objective = run.problem.objective
    if _shrinks(run):
        seen = len(run.schedule.rows(before.number)) if run.schedule.summed else 1
        pull = objective.l1 * objective.penalised * seen
        rows["c"] = after.rate * optimizer.gain(after.memory) * pull
    rows[_RESULT] = after.theta
    exact = {symbol: np.broadcast_to(row, objective.shape) for symbol, row in rows.items()}
    tidy = {symbol: objective.without_rounding_error(row) for symbol, row in exact.items()}

    def column(at: int) -> list[str]:
        """Rounding error is shown as 0, unless the rule magnifies it into something."""
        for version in (tidy, exact):
            values = {symbol: float(row.flat[at]) for symbol, row in version.items()}
            if texts := _printed(values, optimizer, before, after, sign):
                return texts
        return [number(value, 7) for value in values.values()]

    return list(zip(rows, map(list, zip(*map(column, chosen), strict=True)), strict=True))


def move_symbol(optimizer: Optimizer, sign: int) -> str:
    """Of the row that is added to θ."""
    return f"{'+' if sign > 0 else '−'} α{optimizer.direction_symbol}"


def shown_rate(rate: float) -> str:
    return short(rate, 9)


def _shrinks(run: Run) -> bool:
    return bool(run.problem.objective.l1) and not run.optimizer.follows_curvature


def _printed(
    values: dict[str, float], optimizer: Optimizer, before: Step, after: Step, sign: int
) -> list[str] | None:
    """The fewest digits with which a calculator's answer rounds to the printed result."""
    symbol, rate = optimizer.direction_symbol, parse(shown_rate(after.rate))
    move = move_symbol(optimizer, sign)
    for input_decimals, result_decimals in _PRECISIONS:
        texts = {name: number(value, input_decimals) for name, value in values.items()}
        # The product is that of the printed factors, as in a textbook.
        texts[move] = number(sign * rate * parse(texts[symbol]), input_decimals)
        answer = texts[_RESULT] = number(values[_RESULT], result_decimals)
        typed = {name: np.array(parse(text)) for name, text in texts.items()}
        # A student may start from g, from the direction or from the product.
        directions = optimizer.redo(typed, before.memory), typed[symbol]
        moves = np.append(sign * rate * np.array(directions), typed[move])
        reached = shrink(typed["θ"] + moves, typed.get("c", np.array(0.0)))
        # A last digit of exactly 5 could be rounded either way, so it must be printed.
        nudged = np.outer(reached, [1 - 1e-12, 1 + 1e-12]).ravel().tolist()
        if all(number(value, result_decimals) == answer for value in nudged):
            return list(texts.values())
    return None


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
