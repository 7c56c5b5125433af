"""The rows to test on, from a split or from a file of their own."""

import numpy as np

from logitscope.engine.base.arrays import Floats, Indices, weights_of
from logitscope.engine.base.messages import InputError, Message, Remedy, for_shell, listed
from logitscope.engine.dataset.encoding import Feature, encode, gaps_in, labels_in, matched, recoded
from logitscope.engine.dataset.rows import Rows
from logitscope.engine.dataset.spec import DataSpec
from logitscope.engine.tables.parsing.meanings import truth
from logitscope.engine.tables.table import Column, Table, label_finder


def has_labels(test: Table, table: Table, spec: DataSpec) -> bool:
    """Without them, a file can only be predicted."""
    target = table.column(spec.target).name
    test = matched(test, table, target, tuple(table.column(name).name for name in spec.features))
    return test.has_column(target) and not np.isnan(test.column(target).values).all()


def rows_of_file(
    test: Table,
    features: tuple[Feature, ...],
    target: Column,
    codes: dict[str, int],
    spec: DataSpec,
    notes: list[Message],
) -> Rows | None:
    """None if its labels are not those of the training rows."""
    try:
        column = test.column(target.name)
        meant = _meanings(column, target, spec)
        unknown = [label for label in labels_in(column) if label not in meant]
        if unknown and not {*codes.values()} <= {codes.get(label) for label in meant.values()}:
            notes.append(_mismatch(column, target, codes))
            return None
        if unknown:
            notes.append(
                Message(
                    "Test rows with an unknown label are left out: {values}.",
                    values=listed(unknown),
                )
            )
        labels, _ = recoded(
            column.as_labels, {old: codes[new] for old, new in meant.items() if new in codes}
        )
        notes += cell_notes([column, *(test.column(each.name) for each in features)])
        counted = True if test.weights is None else test.weights > 0
        rows = rows_to_test(
            test, np.flatnonzero(~np.isnan(labels) & counted), labels, features, notes
        )
        if unlabelled := np.isnan(column.values).sum() - len(test.withheld):
            notes.append(Message("Test rows with no label: {count:,}.", count=unlabelled))
        if not len(rows):
            raise InputError("It has no usable row.")
    except InputError as error:
        raise InputError(
            "Test file “{name}”: {reason}", name=test.name, reason=error.message
        ) from error
    return rows


def rows_to_test(
    table: Table, rows: Indices, labels: Floats, features: tuple[Feature, ...], notes: list[Message]
) -> Rows:
    values, unknown = encode(features, table, rows)
    whole = ~np.isnan(values).any(axis=1)
    notes += unknown
    if lost := np.count_nonzero(~whole):
        notes.append(Message("Test rows dropped for a missing value: {count:,}.", count=lost))
    rows = rows[whole]
    filled = gaps_in(features, table, rows) if features[0].fill is not None else None
    return Rows(
        values[whole], labels[rows].astype(np.intp), rows, weights_of(table.weights, rows), filled
    )


def cell_notes(columns: list[Column]) -> list[Message]:
    """An ignored column's note says that it is ignored, which is untrue once it is chosen."""
    return [note for column in columns if column.role != "ignored" for note in column.notes]


def _meanings(column: Column, target: Column, spec: DataSpec) -> dict[str, str]:
    """The training label that each of the test file's stands for. Y and 1 stand for Yes."""
    find, find_given = (
        label_finder(target.labels),
        label_finder(old for old, _ in spec.test_classes),
    )
    by_truth = {truth(label): label for label in target.labels}
    are_truths = by_truth.keys() == {False, True} and None not in map(truth, column.labels)
    meant = {}
    for label in column.labels:
        given = find_given(label)
        at = find(label if given is None else spec.test_classes[given][1])
        if at is not None or are_truths:
            meant[label] = by_truth[truth(label)] if at is None else target.labels[at]
    return meant


def _mismatch(column: Column, target: Column, codes: dict[str, int]) -> Message:
    theirs, ours = labels_in(column), [label for label in target.labels if label in codes]
    note = Message(
        "Nothing is tested: the test file’s labels are {theirs}, and the training labels {ours}.",
        theirs=listed(theirs),
        ours=listed(ours),
    )
    if len(theirs) != len(ours):
        return note
    pairs = tuple(zip(theirs, ours, strict=True))
    title = Message("Match them as {pairs}", pairs=listed(f"{old} → {new}" for old, new in pairs))
    option = " ".join(f"--test-class {for_shell(f'{old}={new}')}" for old, new in pairs)
    return note.offering(Remedy(title, option, spec={"test_classes": pairs}))
