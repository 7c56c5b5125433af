"""Predictions for the rows of a table, or for rows that the model has not seen."""

from dataclasses import dataclass

import numpy as np

from logitscope.engine.base.arrays import Flags, Floats, Indices
from logitscope.engine.base.messages import InputError, Message
from logitscope.engine.dataset.encoding import encode, gaps_in, matched
from logitscope.engine.model.logistic import scores
from logitscope.engine.runs.problem import Problem
from logitscope.engine.runs.snapshot import Snapshot
from logitscope.engine.tables.table import Column, Table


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
    filled: Flags | None  # like `values`
    ids: Column | None = None  # of new rows, from their file

    @classmethod
    def of(cls, snapshot: Snapshot, new: "NewRows | None" = None) -> "Predictions":
        problem, rows = snapshot.problem, snapshot.problem.data.rows
        z = snapshot.scores if new is None else scores(snapshot.theta, problem.design(new.values))
        model, predicted = problem.model, problem.model.predict(z, snapshot.threshold)
        h = np.atleast_2d(model.probability(z)).max(axis=0) if model.has_probability else None
        z = np.atleast_2d(z).max(axis=0)
        if new is None:
            return cls(
                snapshot, rows.numbers, rows.values, z, h, predicted, rows.labels, rows.filled
            )
        return cls(snapshot, new.numbers, new.values, z, h, predicted, None, new.filled, new.ids)


@dataclass(frozen=True, eq=False)
class NewRows:
    numbers: Indices
    values: Floats
    notes: list[Message]
    filled: Flags | None = None
    ids: Column | None = None


def new_rows(problem: Problem, table: Table) -> NewRows:
    """Rows to classify, read just as the training rows were. Every one gets a prediction."""
    spec, data, own = problem.spec, problem.data, problem.source.table
    features = tuple(own.column(name).name for name in spec.features)
    table, rows = matched(table, own, own.column(spec.target).name, features), np.arange(len(table))
    values, notes = encode(data.features, table, rows)
    filled = gaps_in(data.features, table, rows)
    if filled.all():
        raise InputError("Every value to classify is missing, or an unknown category.")
    if count := int(filled.any(axis=1).sum()):
        how = "0" if spec.missing == "zero" else Message("the training mean")
        notes.append(
            Message(
                "Rows to classify in which a gap is filled with {how}: {count:,}.",
                how=how,
                count=count,
            )
        )
    has_ids = (
        table.identifier and table.has_column(table.identifier) and table.identifier not in features
    )
    ids = table.column(table.identifier or "") if has_ids else None
    return NewRows(rows, np.where(np.isnan(values), data.means, values), notes, filled, ids)
