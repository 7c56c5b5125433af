"""The textbook runs, and the fits of R and statsmodels, as reference.json records them."""

import numpy as np
import pytest

from logitscope.engine.analysis.inference import infer
from logitscope.engine.analysis.repeats import repeats
from logitscope.engine.base.jobs import finish
from logitscope.engine.dataset.spec import PRESETS, preset_of
from logitscope.engine.tables.reading import read_table
from tests.engine.making import FITS, ending, iris, solved, spec_for, trained

SEPALS = {"positive": "setosa", "negative": "versicolor"}


def assert_same_path(run, expected):
    for step, theta in {**expected["theta_at"], run.length: expected["theta"]}.items():
        assert run.history[int(step)].theta == pytest.approx(theta, abs=1e-11)
    for step, likelihood in expected["mean_ll_at"].items():
        theta = run.history[int(step)].theta
        assert run.problem.objective.fit(theta) == pytest.approx(likelihood, abs=1e-11)
    assert ending(run).accuracy == expected["accuracy"]


def test_lab_batch(reference):
    features = ["Sepal length", "Sepal width"]
    run = trained(iris(), features=features, **SEPALS, **PRESETS["lab-batch"])
    assert_same_path(run, reference["lab-batch"])
    assert list(run.problem.data.rows.numbers[~ending(run).right] + 1) == [42]
    assert run.status == "separable"


def test_lab_batch_on_the_uci_file(reference, samples):
    classes = {key: f"Iris-{name}" for key, name in SEPALS.items()}
    table = read_table(samples / "iris.data")
    run = trained(table, features=["1", "2"], **classes, **PRESETS["lab-batch"])
    assert_same_path(run, reference["lab-batch on iris.data"])


def test_mlia_batch_and_one_pass(reference, samples):
    table = read_table(samples / "testSet.txt")
    assert_same_path(trained(table, **PRESETS["mlia-batch"]), reference["mlia-batch"])
    end, expected = ending(trained(table, **PRESETS["mlia-one-pass"])), reference["mlia-one-pass"]
    assert end.theta == pytest.approx(expected["theta"], abs=1e-12)
    assert end.log_likelihood == pytest.approx(expected["mean_ll"], abs=1e-12)


def assert_drawn_from(values, distribution):
    """The mean lies within three standard errors, and the spread within a factor of two."""
    mean, sd = np.array(distribution["mean"]), np.array(distribution["sd"])
    assert (abs(np.mean(values, axis=0) - mean) < 3 * sd / np.sqrt(len(values))).all()
    assert (abs(np.log2(np.std(values, axis=0, ddof=1) / sd)) < 1).all()


def test_mlia_decay(reference, samples):
    table = read_table(samples / "testSet.txt")
    ends = [ending(trained(table, seed=seed, **PRESETS["mlia-decay"])) for seed in range(10)]
    assert_drawn_from([end.theta for end in ends], reference["mlia-decay"]["theta"])
    assert min(end.accuracy for end in ends) >= 0.94


def test_thirty_repeats_of_horse_colic(reference, samples):
    table, test = (read_table(samples / f"horseColic{part}.txt") for part in ("Training", "Test"))
    problem = solved(table, test, **PRESETS["mlia-colic"])
    results = finish(repeats(problem, problem.spec, 30))
    expected = reference["mlia-colic"]
    assert {result.steps for result in results} == {299_000}
    assert_drawn_from([result.accuracy for result in results], expected["test_accuracy"])
    assert problem.data.baselines[1] == expected["majority_class_test_accuracy"]


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_recognised_by_its_values(name):
    spec = spec_for(iris(), **PRESETS[name])
    assert preset_of(spec) == name
    assert preset_of(spec.but(rate=0.123)) is None


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("name", FITS)
def test_newton_agrees_with_r(name, scale, reference, samples):
    file, settings = FITS[name]
    run = trained(read_table(samples / file), optimizer="newton", scale=scale, **settings)
    expected, end, inference = reference["mle"][name], ending(run), infer(run.problem)
    units = [1, 1, 1000, 1] if name == "default_islr_4_3" else 1  # its income is in thousands
    assert run.status == "converged"
    assert end.own_theta * units == pytest.approx(expected["coef"], rel=1e-7)
    assert inference.theta * units == pytest.approx(expected["coef"], rel=1e-7)
    assert inference.standard_errors * units == pytest.approx(expected["se"], rel=1e-7)
    assert end.log_likelihood * expected["n"] == pytest.approx(expected["loglik"], rel=1e-10)
    assert end.accuracy == expected["accuracy"]


def test_every_recorded_fit_is_checked(reference):
    assert set(FITS) == set(reference["mle"])


def penalised(reference, name, table, **settings):
    fits = [fit for fit in reference["penalised"][name].values() if isinstance(fit, dict)]
    assert len(fits) >= 3
    for fit in fits:
        strength = fit.get("lam") or 1 / (len(table) * fit["C"])
        end = ending(trained(table, optimizer="newton", strength=strength, **settings))
        assert end.run.status == "converged"
        assert -end.value == pytest.approx(fit["cost"], abs=1e-10)
        assert end.accuracy == fit["accuracy"]
        yield end, fit


def test_degree_six_with_an_l2_penalty(reference, samples):
    table, settings = read_table(samples / "ex2data2.txt"), {"degree": 6, "scale": "none"}
    for end, fit in penalised(reference, "ex2data2_degree6", table, penalty="l2", **settings):
        assert end.theta == pytest.approx(fit["theta"], abs=1e-7)


def test_an_l1_penalty_gives_the_same_zeros(reference, samples):
    table = read_table(samples / "wdbc.data")
    for end, fit in penalised(reference, "wdbc_l1", table, penalty="l1"):
        assert list(np.flatnonzero(end.theta[1:])) == fit["nonzero"]
        assert end.theta == pytest.approx(fit["theta"], abs=1e-7)


def test_softmax_on_iris(reference):
    for end, fit in penalised(reference, "iris_softmax_l2", iris(), penalty="l2", scale="none"):
        expected = np.column_stack([fit["intercept"], fit["coef"]])
        assert end.theta == pytest.approx(expected, abs=1e-7)
