"""The rival losses train as their textbooks say, and claim nothing that they lack."""

import csv
import json

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.linear_model import Perceptron
from sklearn.metrics import hinge_loss, log_loss
from sklearn.svm import SVC

from logitscope.cli import main
from logitscope.engine.analysis.diagnosis import diagnose
from logitscope.engine.analysis.predictions import Predictions
from logitscope.engine.base.jobs import finish
from logitscope.engine.base.messages import InputError
from logitscope.engine.export.csv_files import write_history, write_predictions
from logitscope.engine.export.python_script import python_script
from tests.engine.making import ending, iris, noisy, shaped, table_of, trained

X, Y = noisy(80, 2)
TABLE, ONES, SIGNS = table_of(X, Y), np.column_stack([np.ones(80), X]), 2 * Y - 1
PULLS = {
    "squared": lambda z: (Y - expit(z)) * expit(z) * (1 - expit(z)),
    "hinge": lambda z: np.where(SIGNS * z < 1, SIGNS, 0),
    "perceptron": lambda z: np.where(SIGNS * z <= 0, SIGNS, 0),
}


@pytest.mark.parametrize("loss", PULLS)
def test_batch_steps_are_the_mean_of_the_rows_pulls(loss):
    theta = np.zeros(3)
    for _ in range(25):
        theta += 0.3 * PULLS[loss](ONES @ theta) @ ONES / 80
    run = trained(TABLE, loss=loss, scale="none", rate=0.3, stop="steps", limit=25)
    assert ending(run).theta == pytest.approx(theta, abs=1e-12)
    assert run.status == "step_limit" and run.problem.optimum is None
    assert [finding.code for finding in diagnose(run)] == ["rival"]


def test_the_perceptron_is_scikit_learn_s():
    settings = {"optimizer": "stochastic", "order": "file", "stop": "epochs", "limit": 7}
    run = trained(TABLE, loss="perceptron", scale="none", rate=1.0, **settings)
    theirs = Perceptron(shuffle=False, max_iter=7, tol=None).fit(X, Y)
    assert ending(run).theta == pytest.approx([*theirs.intercept_, *theirs.coef_[0]])


def test_the_penalised_hinge_approaches_the_support_vector_machine():
    settings = {"penalty": "l2", "strength": 0.1, "decay": "root", "stop": "steps", "limit": 20_000}
    end = ending(trained(TABLE, loss="hinge", scale="none", **settings))
    theirs = SVC(kernel="linear", C=1 / (80 * 0.1), tol=1e-8).fit(X, Y)
    assert end.theta == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], abs=0.02)
    assert -end.fit == pytest.approx(hinge_loss(Y, end.scores))


def test_squared_error_converges_where_its_pulls_cancel_and_not_on_a_plateau():
    run = trained(TABLE, loss="squared")
    best = minimize(lambda theta: ((Y - expit(ONES @ theta)) ** 2).sum(), np.zeros(3), tol=1e-12)
    assert run.status == "converged" and ending(run).own_theta == pytest.approx(best.x, abs=1e-5)
    assert ending(run).log_likelihood == pytest.approx(-log_loss(Y, expit(ONES @ best.x)), abs=1e-6)
    stuck = trained(TABLE, loss="squared", start="typed", typed=[800, 0, 0])
    assert stuck.status == "step_limit" and ending(stuck).theta[0] == 800


def test_the_perceptron_stops_once_every_row_is_right():
    run = trained(shaped("separable"), loss="perceptron")
    assert run.status == "converged" and run.length < 50 and ending(run).accuracy == 1


@pytest.mark.parametrize("loss", PULLS)
def test_newton_s_method_is_refused(loss):
    with pytest.raises(InputError, match="another optimizer"):
        trained(TABLE, loss=loss, optimizer="newton")


@pytest.mark.parametrize("loss", PULLS)
@pytest.mark.parametrize("table", [TABLE, iris()], ids=["two classes", "three"])
def test_the_script_reproduces_theta(loss, table, capsys):
    run = trained(table, loss=loss, optimizer="minibatch", penalty="l2", stop="steps", limit=40)
    exec(python_script(run), script := {})
    assert script["theta"] == pytest.approx(ending(run).own_theta, abs=1e-9)
    assert float(capsys.readouterr().out.split()[2]) == pytest.approx(-ending(run).fit)


@pytest.mark.parametrize("loss", ["hinge", "perceptron"])
def test_no_output_has_a_probability_or_a_likelihood(loss, tmp_path, capsys):
    run = trained(TABLE, loss=loss)
    finish(write_predictions(tmp_path / "p.csv", Predictions.of(ending(run)), np.arange(80)))
    finish(write_history(tmp_path / "h.csv", run))
    headers = [
        next(csv.reader(each.read_text("utf-8-sig").splitlines())) for each in tmp_path.iterdir()
    ]
    assert not [name for header in headers for name in header if "P(" in name or "likel" in name]
    assert main(["train", "wine", "--loss", loss, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["loss"], result["log_likelihood"]) == (loss, None)
    assert main(["train", "wine", "--loss", loss]) == 0
    assert "likelihood" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("lift", "height"), [("squares", (X**2).sum(axis=1)), ("product", X.prod(axis=1))]
)
def test_a_lift_is_a_third_feature(lift, height):
    run = trained(TABLE, lift=lift, optimizer="newton")
    plain = trained(table_of(np.column_stack([X, height]), Y), optimizer="newton")
    assert ending(run).own_theta == pytest.approx(ending(plain).own_theta)
    exec(python_script(run), script := {})
    assert script["theta"] == pytest.approx(ending(run).own_theta)
