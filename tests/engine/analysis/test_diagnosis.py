"""Each finding on data where it holds and where it does not, and its remedy tried."""

import numpy as np
import pytest
import statsmodels.api as sm

from logitscope.engine.analysis.diagnosis import diagnose
from logitscope.engine.analysis.inference import likelihood_ratio_p, null_log_likelihood
from logitscope.engine.dataset.spec import PRESETS, Edit
from logitscope.engine.optim.rules import OPTIMIZERS
from logitscope.engine.runs.run import completed_run
from logitscope.engine.tables.reading import read_table
from tests.engine.making import PETALS, ending, iris, noisy, shaped, table_of, trained

X, Y = noisy(200)
BLOBS = shaped("blobs")
SHORT = {"stop": "steps", "limit": 300}
SEPALS = {"positive": "setosa", "negative": "versicolor", "features": ["1", "2"]}

CASES = [
    ("separable", shaped("separable"), SHORT),
    ("separable", iris(), SEPALS | PRESETS["lab-batch"]),
    ("separable", table_of([1, 2, 2, 3], [0, 0, 1, 1]), SHORT),
    ("separable", iris(), SHORT),
    ("rate_too_large", BLOBS, SHORT | {"rate": 100}),
    ("rate_too_large", BLOBS, SHORT | {"rate": 40}),
    ("rate_too_large", BLOBS, SHORT | {"rate": 1e4, "optimizer": "stochastic"}),
    ("rate_too_large", BLOBS, SHORT | {"rate": 300, "optimizer": "momentum"}),
    ("rate_too_large", table_of(X * 1e4, Y), SHORT | {"scale": "none", "decay": "mlia"}),
    *(("rate_too_small", BLOBS, SHORT | {"rate": 1e-5, "optimizer": o}) for o in OPTIMIZERS),
    ("badly_scaled", shaped("badly-scaled"), SHORT | {"scale": "none"}),
    ("badly_scaled", iris(), SHORT | PETALS | {"scale": "none"}),
    ("noisy", BLOBS, {"optimizer": "stochastic", "rate": 0.5, "stop": "epochs", "limit": 30}),
    ("noisy", BLOBS, {"optimizer": "minibatch", "rate": 2, "stop": "epochs", "limit": 50}),
    ("collinear", table_of(np.column_stack([X, 2 * X[:, 0] + 1]), Y), {}),
    ("collinear", table_of(np.column_stack([X, X[:, 0] + X[::-1, 1] / 1000]), Y), SHORT),
    ("majority", shaped("circles"), {}),
    ("majority", table_of(X, np.abs(X[:, 0] - 0.5) < 0.4), {"test_share": 0.3}),
    ("unfinished", BLOBS, {"stop": "steps", "limit": 5}),
    ("unfinished", BLOBS, SHORT | {"decay": "epoch"}),
    ("unfinished", BLOBS, SHORT | {"optimizer": "stochastic", "decay": "root"}),
]


def found(run):
    return {finding.code: finding for finding in diagnose(run)}


def assert_found_and_cured(code, run):
    finding = found(run)[code]
    assert all(str(text) for text in (finding.title, finding.text, finding.remedy))
    spec = run.spec.but(**finding.changes)
    assert code not in found(completed_run(run.problem.source, spec))


@pytest.mark.parametrize(("code", "table", "settings"), CASES, ids=[case[0] for case in CASES])
def test_it_is_found_and_its_remedy_removes_it(code, table, settings):
    assert_found_and_cured(code, trained(table, **settings))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_degree_six_overfits_a_small_noisy_set(optimizer, seed):
    table = shaped("moons", size=60, noise=0.9, seed=seed)
    steps = 40 if optimizer == "newton" else 600
    run = trained(table, degree=6, test_share=0.4, optimizer=optimizer, stop="steps", limit=steps)
    assert diagnose(run)[0].code == "overfitting"
    assert_found_and_cured("overfitting", run)


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("optimizer", ["batch", "momentum", "adam", "newton"])
def test_a_healthy_run_only_converges(optimizer, scale):
    run = trained(shaped("blobs", size=400), optimizer=optimizer, scale=scale, test_share=0.3)
    assert list(found(run)) == ["converged"]


def test_a_line_through_plenty_of_rows_is_not_overfitting():
    for seed in range(20):
        table = shaped("blobs", noise=0.6, seed=seed)
        assert "overfitting" not in found(trained(table, test_share=0.3, optimizer="newton"))


def test_steady_progress_is_not_noise():
    assert "noisy" not in found(trained(BLOBS, optimizer="stochastic", rate=0.002, **SHORT))


def test_a_bold_rate_that_works_is_not_too_large():
    assert list(found(trained(BLOBS, rate=15))) == ["converged"]


def test_a_curve_is_not_offered_where_it_would_not_help():
    random = np.random.default_rng(0)
    run = trained(table_of(random.normal(size=(300, 2)), random.random(300) < 0.2))
    assert found(run)["majority"].remedy is None


def test_a_constant_is_named_unless_it_serves_as_the_intercept():
    table = table_of(np.column_stack([X, np.full(200, 0.01)]), Y)
    assert "“x4” is constant" in str(found(trained(table))["collinear"].text)
    assert list(found(trained(table, intercept=False))) == ["converged"]


@pytest.mark.parametrize("penalty", ["none", "l2"])
def test_a_class_without_rows_is_named_and_not_called_separation(penalty):
    edits = [Edit(2, (("y", "0"),))]
    run = trained(table_of([1, 2, 3], [0, 0, 1]), edits=edits, penalty=penalty, **SHORT)
    (finding,) = diagnose(run)
    assert (finding.code, finding.remedy) == ("empty_class", None)
    assert "“1”" in str(finding.text)


@pytest.mark.parametrize("seed", range(4))
def test_a_run_that_fits_nothing_is_badly_scaled_and_not_overfitting(seed):
    x, y = noisy(150, features=8)
    wild = PRESETS["mlia-colic"] | {"limit": 60, "seed": seed, "test_share": 0.3}
    run = trained(table_of(x * np.logspace(0, 2.5, 8) + 40, y), **wild)
    findings = diagnose(run)
    assert run.trace.fits[-1] < -1
    assert findings[0].code == "badly_scaled" and run.problem.names[-1] in str(findings[0].text)
    assert "is overfitting" not in " ".join(str(finding.title) for finding in findings)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("rate", [None, 0.15])
def test_noise_round_a_poor_fit_is_not_divergence(rate, seed):
    run = trained(shaped("circles", size=118), optimizer="stochastic", rate=rate, seed=seed)
    assert run.status == "step_limit" and "rate_too_large" not in found(run)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_header_and_the_card_agree_on_divergence(optimizer):
    at_the_top = ending(trained(BLOBS)).own_theta.tolist()
    for rate in (None, 0.3, 3, 30, 3000):
        for start in ({}, {"start": "typed", "typed": at_the_top}):
            run = trained(BLOBS, optimizer=optimizer, rate=rate, stop="steps", limit=20, **start)
            said = "rate_too_large" in found(run) and "worse than it began" in str(
                found(run)["rate_too_large"].text
            )
            assert said == (run.status == "diverged") and not (said and rate is None)


def test_a_run_that_thrashes_is_told_that_its_rate_is_too_large():
    x, y = noisy(150, features=8)
    run = trained(table_of(x * 30 + 40, y), **PRESETS["mlia-colic"] | {"limit": 60})
    assert run.trace.values[-1] > run.trace.values[0] and np.median(run.trace.values) < -10
    assert_found_and_cured("rate_too_large", run)


def test_a_real_effect_that_accuracy_cannot_see_is_better_than_guessing():
    student = np.repeat([0, 0, 1, 1], [6850, 206, 2817, 127])
    defaulted = np.repeat([0, 1, 0, 1], [6850, 206, 2817, 127])
    run = trained(table_of(student, defaulted))
    finding = found(run)["hidden_by_accuracy"]
    fit = sm.Logit(defaulted, sm.add_constant(student)).fit(disp=0)
    null = null_log_likelihood(run.problem)
    assert null == pytest.approx(fit.llnull / 10_000)
    assert likelihood_ratio_p(run.problem, null, 1) == pytest.approx(fit.llr_pvalue, rel=1e-4)
    assert "majority" not in found(run) and "96.7% correct" in str(finding.text)


def test_graduate_admissions_are_not_told_to_curve(samples):
    findings = found(trained(read_table(samples / "binary.csv")))
    assert "majority" not in findings and not [f for f in findings.values() if f.remedy]
