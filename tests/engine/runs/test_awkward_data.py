"""Every optimizer, and all that is shown of a run, on data at the edge of what makes sense."""

import numpy as np
import pytest

from logitscope.engine.analysis.diagnosis import diagnose
from logitscope.engine.analysis.explanation import worked_step
from logitscope.engine.analysis.inference import infer
from logitscope.engine.analysis.landscape import Landscape, newton_rings
from logitscope.engine.analysis.predictions import Predictions
from logitscope.engine.base.jobs import finish
from logitscope.engine.dataset.spec import Edit
from logitscope.engine.documents.scene import blank_scene
from logitscope.engine.export.csv_files import write_history, write_predictions
from logitscope.engine.optim.rules import OPTIMIZERS
from tests.engine.making import ending, noisy, solved, table_of, trained

X, Y = noisy(80)
X3, Y3 = noisy(80, classes=3)
ONE_POINT = [Edit(0, (("x₁", 1.0), ("x₂", 2.0), ("y", "1")))]

AWKWARD = {
    "tiny and huge": (table_of(X * [1e-9, 1, 1e12], Y), {}),
    "vanishing": (table_of(X * [1e-200, 1e-120, 1e90], Y), {}),
    "timestamps": (table_of(X * [3600, 1, 1] + [1.7e9, 0, 0], Y), {}),
    "more terms than rows": (table_of(*noisy(6, features=20)), {}),
    "two rows": (table_of([1, 2], [0, 1]), {}),
    "two rows in one place": (table_of([1, 1], [0, 1]), {}),
    "all zero": (table_of(np.zeros((4, 2)), [0, 1, 0, 0]), {"intercept": False}),
    "constant": (table_of(X * [1, 1, 0] + 0.1, Y), {}),
    "twins": (table_of(X3[:, [0, 1, 0]], Y3), {}),
    "blank canvas": (blank_scene().source.table, {}),
    "one point": (blank_scene().source.table, {"edits": ONE_POINT}),
    "one class left": (table_of([1, 2, 3], [0, 1, 1]), {"edits": [Edit(0, deleted=True)]}),
}


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("name", AWKWARD)
def test_everything_shown_is_finite(name, scale, tmp_path):
    table, settings = AWKWARD[name]
    for at, optimizer in enumerate(OPTIMIZERS):
        penalty = ["none", "l1", "l2"][(at + (scale == "none")) % 3]
        length = {"stop": "steps", "limit": 8}
        run = trained(
            table, optimizer=optimizer, scale=scale, penalty=penalty, **length, **settings
        )
        end, problem = ending(run), run.problem
        shown = [end.own_theta, end.value, end.gradient, end.accuracy, run.gaps]
        assert all(np.isfinite(each).all() for each in shown)
        assert run.gaps.min() > -1e-9
        assert all(str(finding.text) for finding in diagnose(run))
        if run.length:
            assert worked_step(run, end.before, end.step, [0], descent=False)
    box = np.array([[-3.0, -3.0], [3.0, 3.0]])
    rings = finish(Landscape(problem).contours(end.theta, (0, 1), box, fine=False)).rings
    rings = [ring for _, ring in rings] + newton_rings(problem, end.theta, (0, 1))
    assert all(np.isfinite(ring).all() for ring in rings)
    assert infer(problem)
    finish(write_history(tmp_path / "history.csv", run))
    rows = np.arange(len(problem.X))
    finish(write_predictions(tmp_path / "rows.csv", Predictions.of(end), rows))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize(("units", "origin"), [([1e-9, 1, 1e12], 0), ([3600, 1, 1], [1.7e9, 0, 0])])
def test_units_and_origins_do_not_change_the_fit(units, origin, scale, classes):
    x, y = noisy(80, classes=classes)
    plain = ending(trained(table_of(x, y), optimizer="newton"))
    moved = ending(trained(table_of(x * units + origin, y), optimizer="newton", scale=scale))
    assert moved.run.status == "converged"
    assert moved.run.length <= plain.run.length + 1
    assert moved.scores == pytest.approx(plain.scores, abs=1e-6)
    assert moved.own_theta[..., 1:] * units == pytest.approx(plain.own_theta[..., 1:], abs=1e-6)


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("value", [1e-9, 1.0, 1e12])
def test_a_constant_column_can_stand_in_for_the_intercept(value, scale):
    table = table_of(np.column_stack([X, np.full(80, value)]), Y)
    end = ending(trained(table, optimizer="newton", intercept=False, scale=scale))
    assert end.log_likelihood == pytest.approx(solved(table_of(X, Y)).optimum.value, abs=1e-12)


@pytest.mark.parametrize("optimizer", ["batch", "newton"])
def test_twin_columns_share_their_theta(optimizer):
    single = ending(trained(table_of(X, Y))).own_theta
    end = ending(trained(table_of(X[:, [0, 1, 2, 2]], Y), optimizer=optimizer))
    assert end.run.status == "converged"
    assert end.own_theta == pytest.approx([*single[:3], single[3] / 2, single[3] / 2], abs=1e-6)


def test_one_positive_in_ten_thousand():
    x = noisy(10_000, features=2)[0]
    y = np.arange(10_000) == np.abs(x - 1).sum(axis=1).argmin()
    run = trained(table_of(x, y), optimizer="newton", test_share=0.3)
    assert run.status == "converged"
    assert run.problem.objective.y.sum() == 1
    assert np.abs(ending(run).gradient).max() < 1e-10
