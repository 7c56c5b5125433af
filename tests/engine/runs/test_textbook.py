"""Published values that need only the bundled data, or a table small enough to write here."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from logitscope.engine.analysis.inference import infer
from logitscope.engine.dataset.spec import PRESETS
from logitscope.engine.tables.sources.bundled import bundled_table
from tests.engine.making import PETALS, ending, iris, table_of, trained


def test_the_iris_lab():
    sepals = {"positive": "setosa", "negative": "versicolor", "features": ["1", "2"]}
    end = ending(trained(iris(), **sepals, **PRESETS["lab-batch"]))
    assert end.theta == pytest.approx([0.69338939, -3.04271251, 5.09949597], abs=5e-9)
    assert list(end.problem.data.rows.numbers[~end.right] + 1) == [42]


def test_virginica_against_versicolor_as_r_s_glm_gives_it():
    run = trained(iris(), optimizer="newton", **PETALS)
    assert ending(run).own_theta == pytest.approx([-45.272, 5.755, 10.447], abs=5e-4)
    assert infer(run.problem).standard_errors == pytest.approx([13.61, 2.306, 3.755], abs=3e-3)
    assert -200 * ending(run).log_likelihood == pytest.approx(20.564, abs=5e-4)


def test_a_two_by_two_table_gives_its_log_odds_ratio_and_woolf_s_standard_error():
    counts = [30, 10, 15, 45]
    run = trained(table_of(np.repeat([0, 0, 1, 1], counts), np.repeat([0, 1, 0, 1], counts)))
    assert ending(run).own_theta == pytest.approx(np.log([1 / 3, 9]))
    assert infer(run.problem).standard_errors[1] == pytest.approx(
        np.sqrt(np.sum(1 / np.array(counts)))
    )


def test_the_lasso_keeps_four_features_of_breast_cancer():
    run = trained(bundled_table("breast-cancer"), optimizer="newton", penalty="l1", strength=0.1)
    assert np.flatnonzero(ending(run).theta[1:]).tolist() == [7, 20, 21, 27]


def test_softmax_on_iris_is_scikit_learn_s_default_fit():
    end = ending(trained(iris(), optimizer="newton", scale="none", penalty="l2", strength=1 / 150))
    rows = end.problem.data.rows
    fit = LogisticRegression(solver="newton-cg", tol=1e-12).fit(rows.values, rows.labels)
    assert end.theta == pytest.approx(np.column_stack([fit.intercept_, fit.coef_]), abs=1e-6)
