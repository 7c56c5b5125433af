"""A table with counts gives what the same table gives written out row by row."""

from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from logitscope.engine.analysis.evaluation import confusion, sweep
from logitscope.engine.analysis.inference import infer, likelihood_ratio_p, null_log_likelihood
from logitscope.engine.analysis.projections import least_squares
from tests.engine.making import ending, noisy, solved, table_of, trained


def both(classes=2, gaps=False):
    x, y = noisy(40, 2, classes)
    x[::9, 0] = np.nan if gaps else x[::9, 0]
    counts = np.random.default_rng(1).integers(0, 6, 40)
    counted = replace(table_of(x, y), weights=counts.astype(float))
    return counted, table_of(np.repeat(x, counts, axis=0), np.repeat(y, counts))


@pytest.mark.parametrize("optimizer", ["batch", "momentum", "adam", "newton"])
@pytest.mark.parametrize(
    ("classes", "settings"),
    [
        (2, {}),
        (2, {"penalty": "l2", "gradient": "sum", "scale": "none"}),
        (2, {"penalty": "l1", "degree": 2, "missing": "mean"}),
        (3, {}),
        (3, {"multiclass": "ovr", "penalty": "l2"}),
    ],
)
def test_every_step_and_figure_is_the_same(optimizer, classes, settings):
    length = {"stop": "steps", "limit": 4}
    counted, written = (
        ending(trained(table, optimizer=optimizer, **length, **settings))
        for table in both(classes, gaps="missing" in settings)
    )
    for figure in (
        lambda end: end.run.trace.thetas,
        lambda end: end.run.trace.values,
        lambda end: end.own_theta,
        lambda end: end.problem.optimum.value,
        lambda end: [end.accuracy, *end.problem.data.baselines, *end.problem.data.means],
        lambda end: null_log_likelihood(end.problem),
    ):
        assert figure(counted) == pytest.approx(figure(written), abs=1e-7)


def test_inference_and_metrics_are_the_same():
    def figures(table):
        end = ending(trained(table, optimizer="newton"))
        problem, rows = end.problem, end.problem.data.rows
        curves = sweep(end.scores, rows.labels, rows.weights)
        return [
            *infer(problem).standard_errors,
            likelihood_ratio_p(problem, null_log_likelihood(problem), 1),
            *confusion(rows.labels, end.predicted, 2, rows.weights).ravel(),
            *(curves.roc_area, curves.average_precision),
            *least_squares(problem),
        ]

    counted, written = both()
    assert figures(counted) == pytest.approx(figures(written))
    x, y = noisy(40, 2)
    fit = sm.GLM(y, sm.add_constant(x), sm.families.Binomial(), freq_weights=counted.weights).fit()
    assert figures(counted)[:3] == pytest.approx(fit.bse, rel=1e-5)


@pytest.mark.parametrize("optimizer", ["stochastic", "minibatch"])
def test_steps_on_some_rows_head_for_the_same_optimum(optimizer):
    counted, written = both()
    rate, length = 0.5 if optimizer == "stochastic" else 3, {"stop": "steps", "limit": 6000}
    end = ending(trained(counted, optimizer=optimizer, rate=rate, decay="epoch", **length))
    assert end.theta == pytest.approx(solved(written).optimum.theta, abs=0.03)
    assert end.theta != pytest.approx(solved(replace(counted, weights=None)).optimum.theta, abs=0.1)


def test_a_split_divides_the_observations_of_each_class():
    counted, written = both()
    data, plain = (solved(table, test_share=0.3).data for table in (counted, written))
    assert data.class_counts.tolist() == plain.class_counts.tolist()
    assert data.observations(data.test) == plain.tested
    assert (
        np.bincount(data.rows.numbers, data.rows.weights, 40).tolist() == counted.weights.tolist()
    )


def test_one_light_row_on_the_wrong_side_is_no_separation():
    table = replace(table_of([1, 2, 3, 4], [0, 1, 0, 1]), weights=np.array([1e3, 1.0, 1e3, 1e3]))
    assert solved(table).separation is None
