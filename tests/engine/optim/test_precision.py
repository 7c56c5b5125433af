"""A feature's offset does not change the best fit, and an optimum is only claimed if it is one."""

import json

import numpy as np
import pytest
import statsmodels.api as sm

from logitscope.engine.analysis.diagnosis import diagnose
from logitscope.engine.analysis.inference import infer
from logitscope.engine.export.python_script import python_script
from logitscope.engine.runs.run import completed_run
from logitscope.engine.tables.reading import read_table
from logitscope.engine.tables.sources.bundled import bundled_table
from tests.engine.making import ending, noisy, solved, table_of, trained


def wavy(seed, features=1):
    random = np.random.default_rng(seed)
    x = random.uniform(-2, 2, (600, features))
    return x, random.random(600) < 1 / (1 + np.exp(-np.sin(2 * x).sum(axis=1)))


def best_by_statsmodels(x, y, degree):
    return sm.Logit(y * 1.0, np.vander((x - x.mean()) / x.std(), degree + 1)).fit(disp=0).llf / len(
        y
    )


@pytest.mark.parametrize("offset", [0, 3, 14, 50, 2005, -1e6, 1.7e9])
@pytest.mark.parametrize("degree", range(2, 7))
def test_an_offset_does_not_change_the_best_fit(degree, offset):
    x, y = wavy(degree)
    x = x + offset
    for scale in ("none", "standard"):
        run = trained(table_of(x, y), degree=degree, optimizer="newton", scale=scale)
        best = best_by_statsmodels(x[:, 0], y, degree)
        assert (run.status, ending(run).log_likelihood) == (
            "converged",
            pytest.approx(best, abs=1e-9),
        )


@pytest.mark.parametrize("seed", range(6))
def test_nor_do_offsets_of_two_features(seed):
    x, y = wavy(seed, features=2)
    offsets = 10 ** np.random.default_rng(seed).uniform(0, 4, 2)
    near, far = (solved(table_of(each, y), degree=6).optimum for each in (x, x + offsets))
    assert far.value == pytest.approx(near.value, abs=1e-9)


def test_flipper_length_at_degree_six():
    settings = {"target": "Sex", "positive": "male", "features": ["Flipper length"], "degree": 6}
    problem = solved(bundled_table("penguins"), **settings)
    rows = problem.data.rows
    best = best_by_statsmodels(rows.values[:, 0], rows.labels, 6)
    assert problem.optimum.value == pytest.approx(best, abs=1e-9)


def test_years_and_the_density_of_wine(cases, samples):
    end = ending(trained(read_table(cases / "limits" / "year.csv"), degree=4, optimizer="newton"))
    assert (end.log_likelihood, end.accuracy) == pytest.approx((-0.627300, 0.651), abs=5e-7)
    wine = read_table(samples / "winequality-red.csv")
    problem = solved(wine, positive="5", features=["density"], degree=4)
    best = best_by_statsmodels(problem.data.rows.values[:, 0], problem.data.rows.labels, 4)
    assert problem.optimum.value == pytest.approx(best, abs=1e-9)


def test_centring_is_said_and_theta_is_for_the_terms_as_named():
    x, y = wavy(0)
    run = trained(table_of(x + 2005, y, ["year"]), degree=3, optimizer="newton")
    assert run.problem.names == ["intercept", "year − 2005", "(year − 2005)²", "(year − 2005)³"]
    assert "year − 2005" in str(run.problem.notes[-1])
    end = ending(run)
    assert np.hstack([x**0, x, x**2, x**3]) @ end.own_theta == pytest.approx(end.scores)
    exec(python_script(run), script := {})
    assert script["theta"] == pytest.approx(end.own_theta)


def test_features_near_zero_are_left_as_they_are():
    assert not solved(table_of(*noisy(200, 2)), degree=6).origins.any()


def test_terms_that_cannot_be_centred_get_no_claim_and_a_remedy():
    x, y = wavy(0)
    run = trained(table_of(x + 2005, y), degree=5, optimizer="newton", intercept=False)
    (finding,) = diagnose(run)
    assert (run.status, finding.code) == ("step_limit", "no_optimum")
    assert completed_run(run.problem.source, run.spec.but(**finding.changes)).status == "converged"


def test_a_search_that_ran_out_of_steps_is_no_optimum(monkeypatch):
    monkeypatch.setattr("logitscope.engine.optim.optimum._MAX_ITERATIONS", 1)
    run = trained(table_of(*noisy()), optimizer="newton")
    assert run.status == "step_limit" and run.steps_to_near() is None
    assert "could not be found" in str(infer(run.problem))


def test_released_scenes_give_their_recorded_results(released, capsys):
    from logitscope.cli import main

    for name, recorded in json.loads((released / "results.json").read_text("utf-8")).items():
        assert main(["train", str(released / name), "--json"]) == 0
        result = json.loads(capsys.readouterr().out)
        assert np.array(result["theta"]) == pytest.approx(np.array(recorded.pop("theta")), rel=1e-9)
        assert result["log_likelihood"] == pytest.approx(recorded.pop("log_likelihood"), rel=1e-10)
        assert {key: result[key] for key in recorded} == recorded
