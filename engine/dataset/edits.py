"""Points added, moved, relabelled and deleted, laid over a table that is never changed."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from logitscope.engine.base.messages import InputError
from logitscope.engine.dataset.spec import Edit
from logitscope.engine.tables.table import Column, Table, label_finder


def next_row(table: Table, edits: tuple[Edit, ...]) -> int:
    """The row that the next new point will take."""
    return max([len(table), *(edit.row + 1 for edit in edits)])


def merged(edits: tuple[Edit, ...], more: Iterable[Edit]) -> tuple[Edit, ...]:
    """One edit a row, so that dragging a point leaves one record and not hundreds."""
    by_row = {edit.row: edit for edit in edits}
    for edit in more:
        old = by_row.get(edit.row, edit)
        cells = dict(old.cells) | dict(edit.cells)
        by_row[edit.row] = Edit(edit.row, tuple(cells.items()), edit.deleted, old.online)
    return tuple(by_row.values())


def edited(table: Table, edits: tuple[Edit, ...]) -> Table:
    if not edits:
        return table
    length = next_row(table, edits)
    if length > len(table) + len(edits):
        raise InputError("An edited point belongs to no row of this table.")
    changes: dict[str, dict[int, float | str]] = {column.name: {} for column in table.columns}
    for edit in edits:
        for name, value in edit.cells:
            changes[table.column(name).name][edit.row] = value
    columns = (_edited_column(column, changes[column.name], length) for column in table.columns)
    weights = table.weights
    if weights is not None:  # a new point is one observation
        weights = np.append(weights, np.ones(length - len(table)))
    return replace(table, columns=tuple(columns), weights=weights)


def _edited_column(column: Column, cells: dict[int, float | str], length: int) -> Column:
    if not cells and length == len(column.values):
        return column
    values = np.full(length, np.nan)
    values[: len(column.values)] = column.values
    find = label_finder(column.levels or ())
    for row, value in cells.items():
        try:
            position = value if column.levels is None else find(str(value))
            values[row] = float("" if position is None else position)
        except ValueError:
            raise InputError(
                "“{value}” is not a value of the column “{name}”.", value=value, name=column.name
            ) from None
    return replace(column, values=values)
