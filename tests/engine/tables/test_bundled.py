import subprocess
import sys

import numpy as np
import pytest
from sklearn import datasets
from sklearn.datasets import load_digits

from logitscope.engine.tables.sources.bundled import BUNDLED, bundled_table


@pytest.mark.parametrize(
    ("key", "load"),
    [
        ("iris", datasets.load_iris),
        ("wine", datasets.load_wine),
        ("breast-cancer", datasets.load_breast_cancer),
    ],
)
def test_values_equal_scikit_learns(key, load):
    *features, _ = bundled_table(key).columns
    assert np.array_equal(np.column_stack([column.values for column in features]), load().data)


@pytest.mark.parametrize("key", [key for key in BUNDLED if key != "digits"])
def test_suggested_classes_and_axes_exist(key):
    bundled, table = BUNDLED[key], bundled_table(key)
    assert {bundled.positive, bundled.negative} <= set(table.column(table.target).labels)
    assert [table.column(name).role for name in bundled.features] == ["number", "number"]


def test_the_digits_are_scikit_learns():
    *pixels, digit = bundled_table("digits").columns
    assert np.array_equal(np.column_stack([each.values for each in pixels]), load_digits().data)
    assert np.array_equal(digit.values, load_digits().target)


def test_penguins_keep_their_gaps():
    table = bundled_table("penguins")
    assert len(table) == 344
    assert np.isnan(table.column("Bill length").values).sum() == 2
    assert np.isnan(table.column("Sex").values).sum() == 11


def test_launch_does_not_pay_for_pandas_or_scipy():
    code = (
        "import sys, logitscope.engine.tables.reading;"
        "import logitscope.engine.tables.sources.bundled as b;"
        "b.bundled_table('iris'); print({'pandas', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
