"""Every optimizer, penalty and kind of model reaches the optimum that scikit-learn finds."""

from functools import cache

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from logitscope.engine.dataset.spec import Edit
from logitscope.engine.optim.rules import OPTIMIZERS
from tests.engine.making import noisy, shaped, solved, table_of, trained

STRENGTH = 0.05
CLASSES = {"binary": 2, "softmax": 3, "ovr": 3}


@cache
def best_fit(model, penalty):
    x, y = noisy(classes=CLASSES[model])
    x = StandardScaler().fit_transform(x)

    def fit(labels):
        found = LogisticRegression(
            C=np.inf if penalty == "none" else 1 / (len(x) * STRENGTH),
            l1_ratio=float(penalty == "l1"),
            solver="saga" if penalty == "l1" else "newton-cg",
            tol=1e-11,
            max_iter=100_000,
            random_state=0,
        ).fit(x, labels)
        return np.column_stack([found.intercept_, found.coef_])

    return np.vstack([fit(y == k) for k in range(3)]) if model == "ovr" else fit(y).squeeze()


@pytest.mark.parametrize("model", CLASSES)
@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_it_reaches_the_optimum(optimizer, penalty, model):
    run = trained(
        table_of(*noisy(classes=CLASSES[model])),
        optimizer=optimizer,
        penalty=penalty,
        strength=STRENGTH,
        multiclass="ovr" if model == "ovr" else "softmax",
    )
    theta, expected = run.trace.thetas[-1].copy(), best_fit(model, penalty)
    objective = run.problem.objective
    assert run.problem.optimum.value == pytest.approx(objective.value(expected), abs=1e-10)
    if not run.full_batch:  # at a constant α, noise keeps it a little way off
        assert run.status == "step_limit"
        assert 0 < run.gaps[-1] < 0.1 * run.gaps[0]
        return
    assert run.status == "converged"
    if model == "softmax":  # adding the same to every class changes no probability
        free = slice(None) if penalty == "none" else 0
        theta[:, free] -= (theta - expected)[:, free].mean(axis=0)
    assert theta == pytest.approx(expected, abs=1e-6)
    assert ((theta == 0) == (expected == 0)).all()


@pytest.mark.parametrize("optimizer", ["stochastic", "minibatch"])
@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
def test_with_decay_the_noise_dies_down(optimizer, penalty):
    settings = {"optimizer": optimizer, "penalty": penalty, "strength": STRENGTH, "decay": "epoch"}
    run = trained(table_of(*noisy()), rate=0.3 if optimizer == "stochastic" else 3, **settings)
    assert run.trace.thetas[-1] == pytest.approx(best_fit("binary", penalty), abs=0.02)


@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
@pytest.mark.parametrize("optimizer", ["batch", "minibatch", "momentum"])
def test_a_summed_gradient_is_the_mean_at_a_larger_rate(optimizer, penalty):
    table, rows = table_of(*noisy()), 10 if optimizer == "minibatch" else 60
    settings = {"optimizer": optimizer, "penalty": penalty, "stop": "steps", "limit": 20}
    summed = trained(table, gradient="sum", rate=0.3 / rows, **settings)
    assert summed.trace.thetas == pytest.approx(trained(table, rate=0.3, **settings).trace.thetas)


@pytest.mark.parametrize("shape", ["blobs", "badly-scaled", "outlier", "separable"])
@pytest.mark.parametrize("optimizer", ["batch", "newton"])
def test_at_the_safe_rate_no_step_goes_downhill(optimizer, shape):
    settings = {"scale": "none", "start": "ones", "stop": "steps", "limit": 60}
    values = trained(shaped(shape), optimizer=optimizer, **settings).trace.values
    assert np.diff(values).min() > -1e-12
    assert values[-1] > values[0]


@pytest.mark.parametrize("start", [[0, 50, -80], [900, 900, 900], [1e6, -1e6, 3]])
@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
def test_newton_finds_its_way_from_where_the_landscape_is_flat(start, penalty):
    run = trained(shaped("blobs"), optimizer="newton", start="typed", typed=start, penalty=penalty)
    assert run.status == "converged"


def test_each_epoch_of_a_shuffle_visits_every_row_once():
    run = trained(shaped("blobs", size=23), optimizer="minibatch", stop="epochs", limit=2)
    batches = [run.schedule.rows(update) for update in range(run.length)]
    first, second = np.concatenate(batches).reshape(2, 23)
    assert [len(batch) for batch in batches] == [10, 10, 3] * 2
    assert sorted(first) == sorted(second) == list(range(23))
    assert list(first) != list(second)
    assert run.epochs.at(np.arange(4)) == pytest.approx([0, 10 / 23, 20 / 23, 1])


def test_each_online_point_is_one_update_from_the_theta_before():
    table, start = shaped("blobs"), np.array([0.1, 0.2, 0.3])
    points = [(1.0, 2.0, 1), (-3.0, 0.5, 1), (0.0, 1.0, 0)]
    edits = [
        Edit(200 + at, (("x₁", a), ("x₂", b), ("y", str(y))), online=True)
        for at, (a, b, y) in enumerate(points)
    ]
    settings = {"optimizer": "stochastic", "order": "online", "start": "typed", "rate": 0.5}
    settings |= {"typed": start.tolist()}
    run = trained(table, edits=edits, scale="none", **settings)
    for a, b, y in points:
        x = np.array([1, a, b])
        start = start + 0.5 * (y - 1 / (1 + np.exp(-start @ x))) * x
    assert run.length == 3
    assert run.trace.thetas[-1] == pytest.approx(start)
    # With scaling on, a later click still leaves the earlier updates as they were.
    fewer, more = (trained(table, edits=edits[:count], **settings) for count in (2, 3))
    assert (more.trace.thetas[:3] == fewer.trace.thetas).all()


def test_a_head_start_on_many_rows_ends_at_the_same_optimum():
    x, y = noisy(rows=50_000, features=2)
    problem = solved(table_of(x, y), scale="none")
    fit = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(x, y)
    assert problem.optimum.theta == pytest.approx([*fit.intercept_, *fit.coef_[0]], abs=1e-8)
