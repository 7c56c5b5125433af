"""The objective and its derivatives, against scikit-learn and against finite differences."""

import numpy as np
import pytest
from sklearn.metrics import log_loss

from tests.engine.making import noisy, solved, table_of

MODELS = [(2, "softmax"), (3, "softmax"), (3, "ovr")]


def slopes(function, theta, nudge=1e-5):
    steps = nudge * np.eye(theta.size).reshape(-1, *theta.shape)
    return np.array([function(theta + s) - function(theta - s) for s in steps]) / (2 * nudge)


@pytest.fixture(params=MODELS, ids=str)
def problem_with(request):
    classes, multiclass = request.param
    table = table_of(*noisy(classes=classes))
    return lambda **settings: solved(table, multiclass=multiclass, strength=0.3, **settings)


def somewhere(objective):
    return np.random.default_rng(1).normal(size=objective.shape)


def test_the_log_likelihood_is_minus_the_log_loss(problem_with):
    problem = problem_with()
    objective, theta = problem.objective, somewhere(problem.objective)
    z, labels = theta @ problem.X.T, problem.data.rows.labels
    if problem.binary:
        loss = log_loss(labels, 1 / (1 + np.exp(-z)))
    elif problem.spec.multiclass == "softmax":
        loss = log_loss(labels, (np.exp(z) / np.exp(z).sum(axis=0)).T)
    else:
        loss = sum(log_loss(labels == k, 1 / (1 + np.exp(-own))) for k, own in enumerate(z))
    assert objective.fit(theta) == pytest.approx(-loss, rel=1e-12)
    assert objective.fit(np.stack([theta, theta])) == pytest.approx([-loss, -loss])


def test_the_log_likelihood_is_finite_wherever_theta_is(problem_with):
    objective = problem_with().objective
    theta = 1e90 * somewhere(objective)
    assert -np.inf < objective.value(theta) < -1e80
    assert np.isfinite(objective.mean_gradient(theta)).all()


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
def test_the_slope_is_the_derivative(problem_with, penalty, intercept):
    objective = problem_with(penalty=penalty, intercept=intercept, scale="none").objective
    theta = somewhere(objective)
    assert objective.steepest_ascent(theta).ravel() == pytest.approx(
        slopes(objective.value, theta), abs=1e-8
    )


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("penalty", ["none", "l2"])
def test_the_curvature_is_minus_the_hessian(problem_with, penalty, scale, intercept):
    objective = problem_with(penalty=penalty, scale=scale, intercept=intercept).objective
    theta, unscale = somewhere(objective), objective.standard[0].unscale
    hessian = slopes(lambda at: objective.mean_gradient(at).ravel(), theta)
    basis = unscale(np.eye(theta.size).reshape(-1, *theta.shape)).reshape(theta.size, -1)
    assert objective.curvature(theta) == pytest.approx(-basis @ hessian @ basis.T, abs=1e-7)


def test_the_intercept_is_never_penalised(problem_with):
    for penalty in ("l1", "l2"):
        objective = problem_with(penalty=penalty).objective
        theta = np.zeros(objective.shape)
        theta[..., 0] = 5
        assert objective.penalty(theta) == 0
