"""Small data sets and runs for the engine's tests."""

import numpy as np

from logitscope.engine.base.jobs import finish
from logitscope.engine.dataset.defaults import default_spec
from logitscope.engine.dataset.spec import Source
from logitscope.engine.runs.problem import build_problem
from logitscope.engine.runs.run import completed_run
from logitscope.engine.runs.snapshot import take_snapshot
from logitscope.engine.tables.layout import Pasted
from logitscope.engine.tables.reading import read_table
from logitscope.engine.tables.sources.bundled import bundled_table
from logitscope.engine.tables.sources.generated import Recipe, generated_table
from logitscope.engine.tables.table import Column, Table

PETALS = {
    "positive": "virginica",
    "negative": "versicolor",
    "features": ["Petal length", "Petal width"],
}

# The file and the settings of each `mle` entry in reference.json.
FITS = {
    "testSet": ("testSet.txt", {}),
    "horse_with_intercept": ("horseColicTraining.txt", {}),
    "horse_no_intercept": ("horseColicTraining.txt", {"intercept": False}),
    "ucla": ("binary.csv", {"categorical": ["rank"]}),
    "default_islr_4_1": ("Default.csv", {"features": ["balance"]}),
    "default_islr_4_3": ("Default.xlsx", {"features": ["balance", "income", "student"]}),
    "default_raw_income": ("Default.csv", {"features": ["balance", "income", "student"]}),
    "challenger": ("challenger_data.csv", {}),
    "ex2data1": ("ex2data1.txt", {}),
    "watermelon3.0a": ("watermelon3.0a_gbk.csv", {}),
}


def table_of(x, y, names=None):
    columns = np.array(x, float).reshape(len(y), -1).T
    names = names or [f"x{j + 1}" for j in range(len(columns))]
    features = [Column(name, values) for name, values in zip(names, columns, strict=True)]
    return Table("made", (*features, Column("y", np.array(y, float))), "y")


def noisy(rows=60, features=3, classes=2, seed=0):
    """x, and labels drawn from a softmax of it that is too soft to separate."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, features))
    z = x @ random.normal(scale=0.7, size=(features, classes))
    y = (z + random.gumbel(size=z.shape)).argmax(axis=1)
    return x * np.linspace(1, 2, features) + 0.5, y


def shaped(shape, **recipe):
    return generated_table(Recipe(shape, **recipe))


def typed(text):
    return read_table(Pasted(text))


def iris():
    return bundled_table("iris")


def spec_for(table, **settings):
    return default_spec(table).but(**{"drop_repeats": False} | settings)


def solved(table, test=None, **settings):
    problem = finish(build_problem(Source(table, test), spec_for(table, **settings)))
    finish(problem.searching())
    return problem


def trained(table, test=None, **settings):
    return completed_run(Source(table, test), spec_for(table, **settings))


def ending(run):
    return take_snapshot(run, run.length)
