import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.linear_model import LogisticRegression, RidgeClassifier

from logitscope.engine.base.messages import InputError
from logitscope.engine.tables.sources.generated import SHAPES, Recipe, blank_table, generated_table


def points(recipe):
    x1, x2, y = (column.values for column in generated_table(recipe).columns)
    return np.column_stack([x1, x2]), y


def is_separable(x, y):
    signed = (2 * y - 1)[:, None] * np.column_stack([np.ones(len(y)), x])
    return linprog(np.zeros(3), -signed, -np.ones(len(y)), bounds=(None, None)).success


@pytest.mark.parametrize("shape", SHAPES)
def test_the_seed_decides_the_points(shape):
    x, y = points(Recipe(shape, size=4))
    assert set(y) == {0, 1}
    assert np.array_equal(x, points(Recipe(shape, size=4))[0])
    assert not np.array_equal(x, points(Recipe(shape, size=4, seed=1))[0])


@pytest.mark.parametrize("seed", range(5))
def test_each_set_shows_what_its_name_says(seed):
    assert is_separable(*points(Recipe("separable", size=1000, noise=1, seed=seed)))
    assert not is_separable(*points(Recipe("blobs", seed=seed)))
    x, y = points(Recipe("outlier", seed=seed))
    least_squares = RidgeClassifier(alpha=1e-9).fit(x, y).score(x, y)
    assert LogisticRegression().fit(x, y).score(x, y) > least_squares + 0.1


def test_the_blank_table_has_the_same_columns():
    assert len(blank_table()) == 0
    assert [column.name for column in blank_table().columns] == ["x₁", "x₂", "y"]


def test_an_unknown_shape_is_named():
    with pytest.raises(InputError, match="spiral"):
        generated_table(Recipe("spiral"))
