"""One update, written out with the rule's own numbers so that it can be checked by hand."""

from dataclasses import dataclass

import numpy as np

from logitscope.engine.arrays import Floats, Indices
from logitscope.engine.digits import number, parse, short
from logitscope.engine.run import Run
from logitscope.engine.training import Step

Line = tuple[str, list[str]]  # a symbol, and its value for each parameter asked for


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

    rows = {"θ": pick(before.theta), "g": sign * pick(after.gradient)}
    for symbol, signed in optimizer.shown.items():
        if symbol in optimizer.carried:
            rows[f"{symbol}′"] = pick(before.memory.get(symbol, 0.0)) * (sign if signed else 1)
        rows[symbol] = pick(after.memory[symbol]) * (sign if signed else 1)
    direction = rows[optimizer.direction_symbol] = sign * pick(after.direction)
    rows["α" + optimizer.direction_symbol] = after.rate * direction
    if _shrinks(run):
        seen = len(run.schedule.rows(before.number)) if run.schedule.summed else 1
        pull = run.problem.objective.l1 * run.problem.objective.penalised * seen
        rows["c"] = pick(after.rate * optimizer.gain(after.memory) * pull)

    results = [number(value) for value in pick(after.theta)]
    for decimals in range(6, 17):
        lines = {symbol: [number(v, decimals) for v in values] for symbol, values in rows.items()}
        if _calculator(lines, optimizer.direction_symbol, after.rate, sign) == [results] * 2:
            break
    return [*lines.items(), ("θ ←", results)]


def shown_rate(rate: float) -> str:
    return short(rate, 9)


def _shrinks(run: Run) -> bool:
    return bool(run.problem.objective.l1) and not run.optimizer.follows_curvature


def _calculator(
    lines: dict[str, list[str]], symbol: str, rate: float, sign: int
) -> list[list[str]]:
    """What a student gets from the printed digits: multiplying by α, and using the product given."""
    typed = {name: np.array([parse(text) for text in texts]) for name, texts in lines.items()}
    answers = []
    for move in (parse(shown_rate(rate)) * typed[symbol], typed["α" + symbol]):
        theta = typed["θ"] + sign * move
        theta = np.sign(theta) * np.maximum(np.abs(theta) - typed.get("c", 0.0), 0.0)
        answers.append([number(value) for value in theta])
    return answers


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

    def shares(self, term: int) -> Floats:
        """With `penalty`, these add up to the gradient."""
        return np.asarray(self.weight * (self.y - self.h) * self.X[:, term])


def row_workings(run: Run, before: Step) -> RowWorkings:
    objective = run.problem.objective
    rows = run.schedule.rows(before.number)
    X = objective.X if run.schedule.whole else objective.X[rows]
    z = before.theta @ X.T
    weight = 1.0 if run.schedule.summed else 1 / len(rows)
    penalty = -objective.l2 * weight * len(rows) * objective.penalised * before.theta
    h = objective.model.probability(z)
    return RowWorkings(rows, z, h, objective.y[..., rows], X, weight, penalty)
