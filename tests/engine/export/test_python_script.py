"""“Copy as Python” gives a script that runs and reproduces θ."""

import numpy as np
import pytest

from logitscope.engine.dataset.spec import Edit
from logitscope.engine.export.python_script import python_script, save_rows
from logitscope.engine.optim.rules import OPTIMIZERS
from logitscope.engine.tables.sources.bundled import bundled_table
from tests.engine.making import ending, noisy, shaped, table_of, trained

AWKWARD = ['it\'s """ {x}\\', "年龄\n# import os"]
SETTINGS = [
    {},
    {"penalty": "l2", "order": "replace", "decay": "root", "start": "random", "seed": 5},
    {"penalty": "l1", "order": "file", "decay": "mlia", "start": "ones", "strength": 0.05},
    {"penalty": "l2", "gradient": "sum", "scale": "none", "degree": 3, "decay": "epoch"},
    {"penalty": "l2", "scale": "none", "start": "ones"},
    {"penalty": "l1", "gradient": "sum", "intercept": False, "knobs": [("beta", 0.5)]},
    {"scale": "none", "intercept": False, "degree": 2, "test_share": 0.2, "order": "online"},
]


def assert_reproduced(run, **keywords):
    names = {}
    exec(python_script(run, **keywords), names)
    assert names["names"] == run.problem.names
    assert names["theta"] == pytest.approx(ending(run).own_theta, rel=1e-6, abs=1e-8)


@pytest.mark.parametrize("multiclass", [None, "softmax", "ovr"])
@pytest.mark.parametrize("settings", SETTINGS, ids=range(len(SETTINGS)))
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_it_reproduces_theta(optimizer, settings, multiclass, capsys):
    table = table_of(*noisy(43, 2, 3 if multiclass else 2), AWKWARD)
    if optimizer == "stochastic" and settings.get("order") == "online":
        settings = settings | {"order": "shuffle"}
    length = {"stop": "steps", "limit": 3 if optimizer == "newton" else 100}
    run = trained(table, optimizer=optimizer, multiclass=multiclass or "ovr", **length, **settings)
    assert_reproduced(run)
    first_line = capsys.readouterr().out.splitlines()[0]
    assert float(first_line.split(":")[1]) == pytest.approx(ending(run).log_likelihood)


@pytest.mark.parametrize("order", ["shuffle", "replace"])
def test_a_long_run_follows_the_same_rows(order):
    settings = {"optimizer": "stochastic", "order": order, "stop": "steps", "limit": 4500}
    assert_reproduced(trained(shaped("blobs"), **settings))


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_newton_on_columns_of_very_different_sizes(scale):
    x, y = noisy()
    assert_reproduced(trained(table_of(x * [1e-4, 1, 1e7], y), optimizer="newton", scale=scale))


@pytest.mark.parametrize("others", [0, 4])
def test_online_learning(others):
    edits = [Edit(row, deleted=True) for row in range(others, 4)]
    edits += [
        Edit(4 + k, (("x₁", k + 0.5), ("x₂", 1.0), ("y", str(k))), online=True) for k in (0, 1)
    ]
    settings = {"optimizer": "stochastic", "order": "online", "start": "typed", "typed": [1, 2, 3]}
    assert_reproduced(trained(shaped("blobs", size=4), edits=edits, **settings))


def test_a_constant_column_and_rows_kept_in_a_file(tmp_path):
    x, y = noisy()
    run = trained(table_of(np.column_stack([x, np.full(60, 0.1)]), y))
    save_rows(tmp_path / "rows.npy", run)
    assert_reproduced(run, rows_file=str(tmp_path / "rows.npy"))


@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
@pytest.mark.parametrize("start", ["zeros", "ones", "random"])
def test_newton_from_where_every_h_is_0_or_1(start, penalty):
    x, y = noisy(100, 2)
    settings = {"optimizer": "newton", "scale": "none", "start": start, "penalty": penalty}
    assert_reproduced(trained(table_of(20 * x + 65, y), **settings))
    if penalty != "none":
        assert_reproduced(trained(bundled_table("breast-cancer"), **settings))
