"""Predictions for the rows of a table, or for rows that the model has not seen."""

from dataclasses import dataclass

import numpy as np

from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.base.messages import InputError, Message
from logitscope.engine.dataset.encoding import encode, matched
from logitscope.engine.model.logistic import scores
from logitscope.engine.runs.problem import Problem
from logitscope.engine.runs.snapshot import Snapshot
from logitscope.engine.tables.table import Table


@dataclass(frozen=True, eq=False)
class Predictions:
    """Of many classes, z and the probability are those of the predicted one."""

    snapshot: Snapshot
    numbers: Indices  # each row's place in its table, from 0
    values: Floats
    z: Floats
    probability: Floats | None  # None for a loss that gives none
    predicted: Indices
    actual: Indices | None

    @classmethod
    def of(cls, snapshot: Snapshot, new: "NewRows | None" = None) -> "Predictions":
        problem, rows = snapshot.problem, snapshot.problem.data.rows
        z = snapshot.scores if new is None else scores(snapshot.theta, problem.design(new.values))
        model, predicted = problem.model, problem.model.predict(z, snapshot.threshold)
        h = np.atleast_2d(model.probability(z)).max(axis=0) if model.has_probability else None
        z = np.atleast_2d(z).max(axis=0)
        if new is None:
            return cls(snapshot, rows.numbers, rows.values, z, h, predicted, rows.labels)
        return cls(snapshot, new.numbers, new.values, z, h, predicted, None)


@dataclass(frozen=True, eq=False)
class NewRows:
    numbers: Indices
    values: Floats
    notes: list[Message]


def new_rows(problem: Problem, table: Table) -> NewRows:
    """Rows to classify, read just as the training rows were."""
    spec = problem.spec
    table = matched(table, problem.source.table, spec.target, spec.features)
    values, notes = encode(problem.data.features, table, np.arange(len(table)))
    whole = np.flatnonzero(~np.isnan(values).any(axis=1))
    if not len(whole):
        raise InputError("Every row to classify has a missing value or an unknown category.")
    if lost := len(table) - len(whole):
        notes.append(Message("Rows skipped for a missing value: {count:,}.", count=lost))
    return NewRows(whole, values[whole], notes)
