"""One update, written out with the rule's own numbers so that it can be checked by hand."""

from dataclasses import dataclass

import numpy as np

from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.base.formatting import number, parse, short
from logitscope.engine.model.logistic import scores
from logitscope.engine.model.objective import Objective
from logitscope.engine.optim.rule import Rule
from logitscope.engine.optim.training import Step, shrink
from logitscope.engine.runs.run import Run

Line = tuple[str, list[str]]  # a symbol, and its value for each parameter asked for
_RESULT = "θ ←"
_PULLS = {  # of one row, in ascent and in descent
    "logistic": (r"(y - h)\, x", r"(h - y)\, x"),
    "squared": (r"(y - h)\, h (1 - h)\, x", r"(h - y)\, h (1 - h)\, x"),
    "hinge": (r"[Sz < 1]\, S\, x", r"[Sz < 1]\, (-S)\, x"),
    "perceptron": (r"[Sz \leq 0]\, S\, x", r"[Sz \leq 0]\, (-S)\, x"),
}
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
    objective, summed, one_row = (
        run.problem.objective,
        run.schedule.summed,
        run.optimizer.rows == "one",
    )
    sign, opposite = ("-", "+") if descent else ("+", "-")
    count = "m" if run.full_batch else "b"
    total = r"\sum " if summed else rf"\frac{{1}}{{{count}}} \sum "
    gradient = "g = " + ("" if one_row else total)
    gradient += _PULLS[run.spec.loss][descent]
    times = count if summed and not one_row else ""
    if objective.l2:
        gradient += rf" {opposite} {times}\lambda w"
    update = rf"\theta {sign} \alpha\, {run.rule.symbol}"
    if _shrinks(run):
        update = rf"\mathrm{{shrink}}({update},\ c)"
    sides = [] if objective.model.has_probability else ["S = 2y - 1"]  # Adam has a small s
    return [
        *sides,
        gradient,
        *run.rule.tex(objective, descent, times),
        rf"\theta \leftarrow {update}",
    ]


def worked_step(
    run: Run, before: Step, after: Step, chosen: list[int], descent: bool
) -> list[Line]:
    """The step's own workings for some parameters, with enough digits for a calculator to agree."""
    sign, rule, objective = -1 if descent else 1, run.rule, run.problem.objective
    rows = {
        "θ": before.theta,
        "g": sign * after.gradient,
        **rule.workings(objective, before.memory, after.memory, sign),
        rule.symbol: sign * after.direction,
        move_symbol(rule, sign): after.rate * after.direction,
    }
    if _shrinks(run) and after.shrinkage is not None:
        rows["c"] = after.shrinkage
    rows[_RESULT] = after.theta
    exact = {symbol: np.broadcast_to(row, objective.shape) for symbol, row in rows.items()}
    tidy = {symbol: without_rounding_error(row, objective) for symbol, row in exact.items()}

    def column(at: int) -> list[str]:
        """Rounding error is shown as 0, unless the rule magnifies it into something."""
        for version in (tidy, exact):
            values = {symbol: float(row.flat[at]) for symbol, row in version.items()}
            if texts := _printed(values, run, before, after, sign):
                return texts
        return [number(value, 7) for value in values.values()]

    return list(zip(rows, map(list, zip(*map(column, chosen), strict=True)), strict=True))


def without_rounding_error(theta: Floats, objective: Objective) -> Floats:
    """For display: 0 in place of a number that is only the rounding error of a sum that cancels."""
    effects = np.abs(theta) * np.hypot(objective.standard[0].centre, objective.spreads)
    # Small beside the rest is not enough: a huge column's effect can dwarf a real θ.
    return np.where((effects < 1e-14 * effects.max()) & (np.abs(theta) < 1e-14), 0.0, theta)


def move_symbol(rule: Rule, sign: int) -> str:
    """Of the row that is added to θ."""
    return f"{'+' if sign > 0 else '−'} α{rule.symbol}"


def shown_rate(rate: float) -> str:
    return short(rate, 9)


def _shrinks(run: Run) -> bool:
    return bool(run.problem.objective.l1) and not run.rule.second_order


def _input(value: float, decimals: int) -> str:
    """One that hardly moves θ needs fewer digits, which leaves room for its exponent."""
    return number(value, decimals - 2 * (0 < abs(value) < 1e-6))


def _printed(
    values: dict[str, float], run: Run, before: Step, after: Step, sign: int
) -> list[str] | None:
    """The fewest digits with which a calculator's answer rounds to the printed result."""
    symbol, rate = run.rule.symbol, parse(shown_rate(float(after.rate)))
    move = move_symbol(run.rule, sign)
    for input_decimals, result_decimals in _PRECISIONS:
        texts = {name: _input(value, input_decimals) for name, value in values.items()}
        # The product is that of the printed factors, as in a textbook.
        texts[move] = _input(sign * rate * parse(texts[symbol]), input_decimals)
        answer = texts[_RESULT] = number(values[_RESULT], result_decimals)
        typed = {name: np.array(parse(text)) for name, text in texts.items()}
        # A student may start from g, from the direction or from the product.
        directions = run.rule.from_printed(typed, before.memory, run.direction), typed[symbol]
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
    theta: Floats
    z: Floats
    h: Floats
    y: Floats
    X: Floats
    slopes: Floats  # y − h
    factors: Floats  # of each row in the gradient: 1 / m for a mean
    penalty: Floats  # what the L2 penalty adds
    sums: Floats  # of each term's shares, with the penalty: the gradient

    def share(self, row: int, term: int) -> float:
        return float(self.factors[row] * self.slopes[row] * self.X[row, term])


def row_workings(run: Run, update: int) -> RowWorkings:
    """A step keeps only its gradient, so these come from the same batch and the same functions."""
    objective, theta = run.problem.objective, run.history[update].theta
    X, y, factors, penalty_factor = run.schedule.batch(update)
    z, model = scores(theta, X), objective.model
    return RowWorkings(
        rows=run.schedule.rows(update),
        theta=theta,
        z=z,
        h=model.probability(z),
        y=y,
        X=X,
        slopes=model.slopes(z, y),
        factors=np.broadcast_to(factors, len(X)),
        penalty=objective.l2_gradient(theta, penalty_factor),
        sums=without_rounding_error(run.history[update + 1].gradient, objective),
    )
