"""Standard errors against statsmodels, and the metrics against scikit-learn."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn import metrics

from logitscope.engine.analysis.evaluation import Rates, confusion, sweep
from logitscope.engine.analysis.inference import infer
from logitscope.engine.runs.snapshot import take_snapshot
from tests.engine.making import noisy, shaped, solved, table_of, trained

X, Y = noisy(150)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("units", [(1, 1, 1), (1e-9, 1, 1e12)])
def test_intervals_and_p_values(units, scale, intercept):
    fit = sm.Logit(Y, sm.add_constant(X) if intercept else X).fit(disp=0, tol=1e-13)
    inference = infer(solved(table_of(X * units, Y), scale=scale, intercept=intercept))
    units = np.array([1] * intercept + [*units])
    assert inference.theta * units == pytest.approx(fit.params, rel=1e-8)
    assert inference.standard_errors * units == pytest.approx(fit.bse, rel=1e-8)
    assert inference.p_values == pytest.approx(fit.pvalues, rel=1e-6)
    assert inference.intervals * units == pytest.approx(fit.conf_int().T, rel=1e-7)
    covariance = np.cov((inference.plausible(20_000) * units).T)
    assert covariance == pytest.approx(fit.cov_params(), abs=0.003)


@pytest.mark.parametrize(
    ("table", "settings", "reason"),
    [
        (table_of(X, Y), {"penalty": "l2"}, "penalty"),
        (shaped("separable"), {}, "separable"),
        (table_of(*noisy(classes=3)), {}, "two classes"),
        (table_of(X[:, [0, 1, 0]], Y), {}, "not unique"),
    ],
)
def test_none_is_given_where_it_would_not_hold(table, settings, reason):
    assert reason in str(infer(solved(table, **settings)))


@pytest.mark.parametrize("decimals", [-2, 0, 1, 9])
def test_the_curves_with_ties(decimals):
    scores = X[:, 0].round(decimals)
    curves = sweep(scores, Y)
    alarms, recall, _ = metrics.roc_curve(Y, scores, drop_intermediate=False)
    assert curves.false_alarms == pytest.approx(alarms)
    assert curves.recall == pytest.approx(recall)
    assert curves.precision[::-1] == pytest.approx(metrics.precision_recall_curve(Y, scores)[0])
    assert curves.roc_area == pytest.approx(metrics.roc_auc_score(Y, scores))
    assert curves.average_precision == pytest.approx(metrics.average_precision_score(Y, scores))
    assert curves.thinned(30).roc_area == pytest.approx(curves.roc_area, abs=0.01)


@pytest.mark.parametrize(("classes", "threshold"), [(2, 0.3), (2, 0.5), (2, 0.8), (3, 0.5)])
def test_the_confusion_matrix_and_its_rates(classes, threshold):
    x, y = noisy(150, classes=classes)
    run = trained(table_of(x, y), optimizer="newton")
    snapshot = take_snapshot(run, run.length, threshold)
    z = snapshot.own_theta @ sm.add_constant(x).T
    predicted = 1 / (1 + np.exp(-z)) >= threshold if classes == 2 else z.argmax(axis=0)
    matrix = confusion(y, snapshot.predicted, classes)
    assert (matrix == metrics.confusion_matrix(y, predicted)).all()
    expected = np.array(metrics.precision_recall_fscore_support(y, predicted, average=None)[:3]).T
    for k, each in enumerate(expected):
        rates = Rates.of(matrix, k)
        assert [rates.precision, rates.recall, rates.f1] == pytest.approx(each)


def test_zero_over_zero_is_no_number():
    assert Rates.of(np.array([[5, 0], [0, 0]])) == Rates(None, None, None, 0.0)
    assert sweep(np.arange(3.0), np.zeros(3, dtype=int)) is None
