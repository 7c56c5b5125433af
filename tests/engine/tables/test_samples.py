"""Public files as teachers have them. They are not ours to commit, so they may be absent."""

from pathlib import Path

import numpy as np
import pytest

from logitscope.engine.tables.reading import read_table
from logitscope.engine.tables.sources.colic import colic_from_files

SAMPLES = Path(__file__).parents[4] / "shared" / "samples"
pytestmark = pytest.mark.skipif(not SAMPLES.is_dir(), reason="../shared/samples is absent")


@pytest.mark.parametrize(
    ("name", "shape", "target", "ignored"),
    [
        ("testSet.txt", (100, 3), "Column 3", []),
        ("horseColicTraining.txt", (299, 22), "Column 22", []),
        ("horseColicTest.txt", (67, 22), "Column 22", []),
        ("horse-colic.data", (300, 28), "Column 28", []),
        ("horse-colic.test", (68, 28), "Column 28", ["Column 27"]),
        ("iris_R_write_table.txt", (150, 5), "Species", []),
        ("iris.data", (150, 5), "Column 5", []),
        ("ex2data1.txt", (100, 3), "Column 3", []),
        ("ex2data2.txt", (118, 3), "Column 3", []),
        ("binary.csv", (400, 4), "admit", []),
        ("Default.csv", (10_000, 4), "default", []),
        ("Default.xlsx", (10_000, 5), "default", ["Column 1"]),
        ("challenger_data.csv", (23, 3), "Incident", ["Date"]),
        ("penguins.csv", (344, 8), "species", []),
        ("wdbc.data", (569, 32), "Column 2", ["Column 1"]),
        ("titanic.csv", (891, 12), "Survived", ["PassengerId", "Name", "Ticket", "Cabin"]),
        ("winequality-red.csv", (1599, 12), "quality", []),
        ("adult-test.csv", (16_281, 15), "Column 15", []),
        ("watermelon3.0a_gbk.csv", (17, 4), "好瓜", ["编号"]),
        ("vote.arff", (435, 17), "Class", []),
        ("weather.numeric.arff", (14, 5), "play", []),
    ],
)
def test_samples(name, shape, target, ignored):
    table = read_table(SAMPLES / name)
    assert ((len(table), len(table.columns)), table.target) == (shape, target)
    mostly_empty = [c.name for c in table.columns if 0.5 < np.isnan(c.values).mean() < 1]
    assert {c.name for c in table.columns if c.role == "ignored"} == {*ignored, *mostly_empty}


def test_the_uci_pair_converts_to_the_books():
    uci = colic_from_files([SAMPLES / "horse-colic.test", SAMPLES / "horse-colic.data"])
    book = colic_from_files([SAMPLES / "horseColicTraining.txt", SAMPLES / "horseColicTest.txt"])
    for converted, printed in zip(uci, book, strict=True):
        for ours, theirs in zip(converted.columns, printed.columns, strict=True):
            assert np.array_equal(ours.values, theirs.values)
