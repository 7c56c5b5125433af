"""A rule is one function and its description. All the rest follows, or is refused."""

import numpy as np
import pytest

from logitscope.engine.analysis.explanation import formulas, worked_step
from logitscope.engine.base.formatting import parse
from logitscope.engine.export.python_script import python_script
from logitscope.engine.optim.rule import GradientRule
from logitscope.engine.optim.rules import MOMENTUM, OPTIMIZERS, Optimizer, rate_for_unit_steps
from tests.engine.making import ending, noisy, table_of, trained

TABLE, SHORT = table_of(*noisy()), {"stop": "steps", "limit": 30}


def adagrad(g, s=0):
    s = s + g**2
    gain = 1 / np.sqrt(s + 1e-12)
    return g * gain, gain, {"s": s}


ADAGRAD = GradientRule(
    function=adagrad,
    symbol="d",
    formulas=("s = s' + g^2", r"d = g / \sqrt{s}"),
    gain_formula=r" / \sqrt{s}",
    rate=rate_for_unit_steps,
)


def test_a_rule_without_its_formulas_is_refused():
    with pytest.raises(TypeError, match="formulas"):
        GradientRule(function=adagrad, symbol="d", rate=rate_for_unit_steps)


@pytest.mark.parametrize("penalty", ["none", "l1"])
@pytest.mark.parametrize("rows", ["all", "some", "one"])
@pytest.mark.parametrize("rule", [ADAGRAD, MOMENTUM], ids=["new", "momentum"])
def test_any_rule_on_any_rows_gets_its_own_script(rule, rows, penalty, monkeypatch):
    monkeypatch.setitem(OPTIMIZERS, "mine", Optimizer(rule, rows, "Mine", ""))
    run = trained(TABLE, optimizer="mine", penalty=penalty, **SHORT)
    exec(python_script(run), script := {})
    assert script["theta"] == pytest.approx(ending(run).own_theta, abs=1e-10)
    assert set(rule.formulas) < set(formulas(run, descent=False))


def test_a_new_rule_s_square_keeps_its_sign_in_descent(monkeypatch):
    monkeypatch.setitem(OPTIMIZERS, "mine", Optimizer(ADAGRAD, "all", "Mine", ""))
    run = trained(TABLE, optimizer="mine", **SHORT)
    lines = worked_step(run, run.history[2], run.history[3], [1], descent=True)
    n = {symbol: parse(text) for symbol, (text,) in lines}
    assert list(n) == ["θ", "g", "s′", "s", "d", "− αd", "θ ←"]
    assert n["s"] == pytest.approx(n["s′"] + n["g"] ** 2, abs=2e-6)
    assert n["d"] == pytest.approx(n["g"] / np.sqrt(n["s"]), abs=1e-4)
