"""The rows that a spec picks from a table: labelled, split, and with every loss counted."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from logitscope.engine.base.arrays import (
    Flags,
    Floats,
    Indices,
    Weights,
    share,
    total_weight,
    weights_of,
)
from logitscope.engine.base.messages import InputError, Message, listed
from logitscope.engine.dataset.classes import Members, class_members, misspellings
from logitscope.engine.dataset.edits import edited
from logitscope.engine.dataset.encoding import Feature, encode, matched, recoded
from logitscope.engine.dataset.spec import DataSpec, Source
from logitscope.engine.dataset.split import held_out
from logitscope.engine.tables.table import Column, Table, label_key


@dataclass(frozen=True, eq=False)
class Rows:
    values: Floats  # (rows, features), in the data's own units
    labels: Indices  # positions in Dataset.classes
    numbers: Indices  # where each row stands in its table, from 0
    weights: Weights = None

    def __len__(self) -> int:
        return len(self.labels)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Training rows come first in `rows`, then test rows; a position there names a point."""

    rows: Rows
    trained: int
    members: Members
    features: tuple[Feature, ...]
    dropped: int  # rows of the table lost to a missing value
    filled: int  # missing values filled in
    online: Indices  # the rows clicked in online learning, in order
    notes: tuple[Message, ...]

    @property
    def train(self) -> slice:
        return slice(0, self.trained)

    @property
    def test(self) -> slice:
        return slice(self.trained, len(self.rows))

    @property
    def tested(self) -> int:
        return len(self.rows) - self.trained

    @cached_property
    def classes(self) -> list[str]:
        return [listed(labels, most=3) for labels in self.members]

    @cached_property
    def names(self) -> list[str]:
        return [term for feature in self.features for term in feature.terms]

    @cached_property
    def numeric(self) -> list[bool]:
        return [feature.levels is None for feature in self.features for _ in feature.terms]

    @property
    def is_plane(self) -> bool:
        """Just two columns of numbers, so that a place on the plot is a whole point."""
        return len(self.features) == 2 and self.numeric == [True, True]

    @property
    def first_axes(self) -> tuple[int, int]:
        """Two features to plot. Of many, numbers come first, since indicators pile points up."""
        every = range(len(self.names))
        across, up, *_ = sorted(every, key=lambda j: len(every) > 2 and not self.numeric[j])
        return across, up

    @cached_property
    def means(self) -> Floats:
        if not self.trained:
            return np.zeros(len(self.names))
        values, weights = self.rows.values[self.train], self.weights(self.train)
        return np.asarray(np.average(values, axis=0, weights=weights))

    def weights(self, rows: slice) -> Weights:
        return weights_of(self.rows.weights, rows)

    def observations(self, rows: slice) -> float:
        return total_weight(self.weights(rows), len(self.rows.labels[rows]))

    def share(self, flags: Flags, rows: slice) -> float:
        """`flags` has one for every row, and `rows` is `train` or `test`."""
        return share(flags[rows], self.weights(rows))

    @cached_property
    def class_counts(self) -> Floats:
        """The training observations of each class."""
        labels, weights = self.rows.labels[self.train], self.weights(self.train)
        return np.bincount(labels, weights, len(self.members)).astype(float)

    @cached_property
    def baselines(self) -> tuple[float, float]:
        """Train and test accuracy of always guessing the commonest training class."""
        right = self.rows.labels == self.class_counts.argmax()
        return self.share(right, self.train), self.share(right, self.test)


def build_dataset(source: Source, spec: DataSpec) -> Dataset:
    table = edited(source.table, spec.edits)
    target = table.column(spec.target)
    columns = [table.column(name) for name in spec.features]
    _check_columns(target, columns)
    # The classes are those of the file, so that relabelling a class's last point loses none.
    members = class_members(source.table.column(spec.target), spec)
    codes = {label_key(label): k for k, labels in enumerate(members) for label in labels}
    labels, left_out = recoded(target, codes)
    notes = [*table.notes, *_cell_notes([target, *columns])]
    notes += [
        Message("“{rare}” may be a misspelling of “{common}”.", rare=rare, common=common)
        for rare, common in misspellings(target).items()
    ]
    if left_out:
        notes.append(Message("Left out: {values}.", values=listed(left_out)))
    if len(members[0]) > 1:
        notes.append(Message("y = 0 takes in {values}.", values=listed(members[0], most=12)))

    present = np.ones(len(table), dtype=bool)
    present[[*table.withheld, *(edit.row for edit in spec.edits if edit.deleted)]] = False
    if table.withheld:
        notes.append(
            Message("Rows that the scene leaves out: {count:,}.", count=len(table.withheld))
        )
    if table.weights is not None:
        present &= table.weights > 0
    chosen = present & ~np.isnan(labels)
    gaps = [np.isnan(column.values) & chosen for column in columns]
    usable = chosen & ~np.logical_or.reduce(gaps) if spec.missing == "drop" else chosen
    unlabelled = np.count_nonzero(present & np.isnan(target.values))
    if chosen.any() and not usable.any():
        raise InputError(
            "Every row has a missing value; “{name}” has the most. Leave it out or fill the gaps.",
            name=columns[int(np.argmax([gap.sum() for gap in gaps]))].name,
        )

    weights, tested = table.weights, None
    if source.test is None and spec.test_share:
        # Points added by hand are always trained on.
        tested = held_out(labels, usable[: len(source.table)], source.table.weights, spec)
        weights = None if weights is None else weights - tested
        train = np.flatnonzero(usable & (tested == 0 if weights is None else weights > 0))
    else:
        train = np.flatnonzero(usable)
    weights = weights_of(weights, train)
    if not spec.edits and len(source.table):  # painted data may lack a class for a while
        _check_classes(target, members, labels[train], labels[chosen])

    as_categories = {table.column(name).name for name in spec.categorical}
    features = tuple(
        Feature.learn(
            c, train, c.levels is not None or c.name in as_categories, spec.missing, weights
        )
        for c in columns
    )
    if not any(feature.terms for feature in features):
        raise InputError(
            "“{name}” has only one value, so nothing can be learnt from it.", name=columns[0].name
        )
    parts = [Rows(encode(features, table, train)[0], labels[train].astype(np.intp), train, weights)]
    if source.test is not None:
        other = matched(source.test, source.table, target.name, tuple(c.name for c in columns))
        parts.append(_test_file(other, features, target.name, codes, left_out, notes))
    elif tested is not None and tested.any():
        held = table if weights is None else replace(table, weights=tested)
        parts.append(_test_rows(held, np.flatnonzero(tested), labels, features, notes))

    return Dataset(
        rows=_joined(parts),
        trained=len(train),
        members=members,
        features=features,
        dropped=int(unlabelled + np.count_nonzero(chosen & ~usable)),
        filled=0 if spec.missing == "drop" else int(np.count_nonzero(gaps)),
        online=np.flatnonzero(np.isin(train, [edit.row for edit in spec.edits if edit.online])),
        notes=tuple(notes),
    )


def _check_columns(target: Column, columns: list[Column]) -> None:
    if not columns:
        raise InputError("No column can serve as a feature beside “{name}”.", name=target.name)
    if target in columns:
        raise InputError("“{name}” is the target, so it cannot be a feature.", name=target.name)
    for column in columns:
        if columns.count(column) > 1:
            raise InputError("“{name}” is chosen twice as a feature.", name=column.name)


def _cell_notes(columns: list[Column]) -> list[Message]:
    """An ignored column's note says that it is ignored, which is untrue once it is chosen."""
    return [note for column in columns if column.role != "ignored" for note in column.notes]


def _check_classes(target: Column, members: Members, usable: Floats, chosen: Floats) -> None:
    counts = np.bincount(usable.astype(np.intp), minlength=len(members))
    if np.count_nonzero(counts) > 1:
        return
    empty = int(counts.argmin())
    if empty in chosen:
        raise InputError(
            "Every row whose “{name}” is “{value}” has a missing value, which leaves only one "
            "class. Fill the gaps, or use fewer features.",
            name=target.name,
            value=listed(members[empty]),
        )
    raise InputError(
        "No usable row of “{name}” is “{value}”, which leaves only one class.",
        name=target.name,
        value=listed(members[empty]),
    )


def _test_file(
    table: Table,
    features: tuple[Feature, ...],
    target: str,
    codes: dict[str, int],
    left_out: list[str],
    notes: list[Message],
) -> Rows:
    try:
        labels, others = recoded(table.column(target), codes)
        unknown = [v for v in others if label_key(v) not in map(label_key, left_out)]
        if unknown:
            notes.append(
                Message(
                    "Test rows with an unknown label are left out: {values}.",
                    values=listed(unknown),
                )
            )
        notes += _cell_notes([table.column(name) for name in (target, *(f.name for f in features))])
        rows = _test_rows(table, np.flatnonzero(~np.isnan(labels)), labels, features, notes)
        if unlabelled := np.isnan(table.column(target).values).sum() - len(table.withheld):
            notes.append(Message("Test rows with no label: {count:,}.", count=unlabelled))
        if unknown and not len(rows):
            raise InputError("None of its labels is known: {values}.", values=listed(unknown))
        if not len(rows):
            raise InputError("It has no usable row.")
    except InputError as error:
        raise InputError(
            "Test file “{name}”: {reason}", name=table.name, reason=error.message
        ) from error
    return rows


def _test_rows(
    table: Table, rows: Indices, labels: Floats, features: tuple[Feature, ...], notes: list[Message]
) -> Rows:
    values, unknown = encode(features, table, rows)
    whole = ~np.isnan(values).any(axis=1)
    notes += unknown
    if lost := np.count_nonzero(~whole):
        notes.append(Message("Test rows dropped for a missing value: {count:,}.", count=lost))
    rows = rows[whole]
    return Rows(values[whole], labels[rows].astype(np.intp), rows, weights_of(table.weights, rows))


def _joined(parts: list[Rows]) -> Rows:
    if len(parts) == 1:
        return parts[0]
    weights = [np.ones(len(part)) if part.weights is None else part.weights for part in parts]
    return Rows(
        np.asfortranarray(np.concatenate([part.values for part in parts])),
        np.concatenate([part.labels for part in parts]),
        np.concatenate([part.numbers for part in parts]),
        None if all(part.weights is None for part in parts) else np.concatenate(weights),
    )
