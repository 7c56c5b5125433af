"""A calculator that sees only the printed strings gets the printed result."""

import math
import re
from decimal import Decimal

import numpy as np
import pytest

from logitscope.engine.analysis.explanation import (
    formulas,
    row_workings,
    shown_rate,
    without_rounding_error,
    worked_step,
)
from logitscope.engine.base.formatting import number, parse, percent, short
from logitscope.engine.optim.rules import OPTIMIZERS
from tests.engine.making import PETALS, iris, noisy, solved, table_of, trained

SETTINGS = [
    {},
    {"gradient": "sum", "decay": "mlia", "rate": 0.04, "scale": "none", "start": "ones"},
    {"penalty": "l2", "strength": 0.3, "decay": "root", "start": "random"},
    {"penalty": "l1", "strength": 0.05, "start": "random"},
    {"penalty": "l1", "gradient": "sum", "decay": "epoch", "intercept": False},
    {"rate": 777.7, "knobs": [("beta", 0.5), ("beta1", 0.8), ("beta2", 0.9)]},
    {"rate": 1e-7},
]


def read(text):
    return float(text.replace("−", "-"))


def rounds_to(value, text):
    last_place = Decimal(text.replace("−", "-")).as_tuple().exponent
    return abs(value - read(text)) <= 0.5 * 10.0**last_place


def direction_by_hand(optimizer, knobs, n, k):
    """The textbook's rule, from the gradient and what the last step left."""
    match optimizer:
        case "momentum":
            return knobs.get("beta", 0.9) * n["v′"] + n["g"]
        case "adam":
            beta1, beta2 = knobs.get("beta1", 0.9), knobs.get("beta2", 0.999)
            u = beta1 * n["u′"] + (1 - beta1) * n["g"]
            s = beta2 * n["s′"] + (1 - beta2) * n["g"] ** 2
            return u / (1 - beta1**k) / (math.sqrt(s / (1 - beta2**k)) + 1e-8)
        case "newton":
            return n["t"] * n.get("H⁻¹g", n.get("Δ"))
    return n["g"]


@pytest.mark.parametrize(("classes", "units"), [(2, 1), (3, 1), (2, (1e-3, 1e9))])
@pytest.mark.parametrize("settings", SETTINGS, ids=range(len(SETTINGS)))
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_calculator_gets_the_same_digits(optimizer, settings, classes, units):
    x, y = noisy(23, 2, classes)
    table = table_of(x * units, y)
    run = trained(table, optimizer=optimizer, stop="steps", limit=40, **settings)
    symbol = run.rule.symbol
    for k, descent in ((1, False), (2, True), (3, False), (17, True), (40, False)):
        before, after = run.history[k - 1], run.history[k]
        lines = worked_step(run, before, after, list(range(after.theta.size)), descent)
        alpha, sign = read(shown_rate(after.rate)), -1 if descent else 1
        for at, true in enumerate(after.theta.ravel()):
            printed = {name: texts[at] for name, texts in lines}
            n = {name: read(text) for name, text in printed.items()}
            assert rounds_to(true, printed["θ ←"])
            assert n["θ ←"] or abs(true) < 1e-14
            assert n["g"] == pytest.approx(sign * after.gradient.flat[at], rel=1e-4, abs=1e-6)
            added = n[f"− α{symbol}" if descent else f"+ α{symbol}"]
            assert added == pytest.approx(sign * alpha * n[symbol], rel=1e-4, abs=1e-6)
            by_hand = direction_by_hand(optimizer, dict(run.spec.knobs), n, k)
            for move in (sign * alpha * by_hand, sign * alpha * n[symbol], added):
                moved = n["θ"] + move
                result = math.copysign(max(abs(moved) - n.get("c", 0), 0), moved)
                assert rounds_to(result, printed["θ ←"]), printed


@pytest.mark.parametrize("gradient", ["mean", "sum"])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_rows_add_up_to_the_gradient(optimizer, gradient):
    settings = {"gradient": gradient, "penalty": "l2", "start": "ones", "stop": "steps", "limit": 3}
    work = row_workings(trained(table_of(*noisy(23)), optimizer=optimizer, **settings), 2)
    shares = [[work.share(row, term) for term in range(4)] for row in range(len(work.rows))]
    assert work.h == pytest.approx(1 / (1 + np.exp(-work.z)))
    assert np.sum(shares, axis=0) + work.penalty == pytest.approx(work.sums)


def test_only_rounding_error_is_shown_as_zero():
    run = trained(iris(), **PETALS)  # whose classes are even, so their pulls on θ₀ cancel
    lines = worked_step(run, run.history[0], run.history[1], [0], descent=False)
    assert {read(texts[0]) for _, texts in lines} == {0}
    problem = solved(table_of([1e20, 2e20, 3e20], [0, 1, 0]), scale="none")
    assert list(without_rounding_error(np.array([0.5, 1.0]), problem.objective)) == [0.5, 1]


def rule(descent=False, **settings):
    return formulas(trained(table_of(*noisy()), stop="steps", limit=0, **settings), descent)


def test_a_step_that_hardly_moves_theta_is_printed_in_three_digits():
    run = trained(table_of(*noisy()), scale="standard")
    lines = dict(worked_step(run, run.history[run.length - 1], run.history[run.length], [1], False))
    assert re.fullmatch(r"−?\d\.\d\de−\d+", lines["g"][0])
    assert parse(lines["g"][0]) == pytest.approx(run.history[run.length].gradient[1], 0.01, 0)


def test_the_formulas_follow_the_settings():
    assert rule() == [r"g = \frac{1}{m} \sum (y - h)\, x", r"\theta \leftarrow \theta + \alpha\, g"]
    assert rule(True, optimizer="stochastic", penalty="l2") == [
        r"g = (h - y)\, x + \lambda w",
        r"\theta \leftarrow \theta - \alpha\, g",
    ]
    summed = {"optimizer": "minibatch", "gradient": "sum"}
    assert rule(penalty="l2", **summed)[0] == r"g = \sum (y - h)\, x - b\lambda w"
    assert r"c = \alpha\, b\lambda" in rule(penalty="l1", **summed)
    assert r"c = \alpha\, \lambda / (1-\beta)" in rule(penalty="l1", optimizer="momentum")


def test_newton_s_formula_gives_the_sign_of_h_and_owns_up_to_l1():
    assert r"H = -\partial g / \partial \theta" in rule(optimizer="newton")
    assert r"H = \partial g / \partial \theta" in rule(True, optimizer="newton")
    assert "H^{-1}" not in "".join(rule(optimizer="newton", penalty="l1"))


def test_newton_s_direction_is_the_inverse_hessian_times_the_gradient():
    run = trained(table_of(*noisy()), optimizer="newton", scale="none")
    X, before, after = run.problem.X, run.history[1], run.history[2]
    h = 1 / (1 + np.exp(-X @ before.theta))
    expected = np.linalg.solve((X.T * h * (1 - h)) @ X / len(X), after.gradient)
    printed = dict(worked_step(run, before, after, [0, 1, 2, 3], descent=False))["H⁻¹g"]
    assert list(map(read, printed)) == pytest.approx(expected, abs=1e-6)


def test_numbers_are_printed_without_losing_what_matters():
    values = [0, -0.0, -0.09994, 1234.5678, 2e-7, -3e12, math.inf, math.nan]
    texts = ["0.0000", "0.0000", "−0.0999", "1234.57", "2.00e−7", "−3.00e12", "∞", "–"]
    assert list(map(number, values)) == texts
    assert [short(0.1), short(1e-5), parse("−1,5")] == ["0.1", "1e−5", -1.5]
    assert list(map(percent, [0, 0.5, 0.9999, 1])) == ["0%", "50.0%", "99.99%", "100%"]
