"""From parsed cells to a table: each column's kind, its role and its gaps."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from logitscope.engine.base.arrays import Indices
from logitscope.engine.base.messages import InputError, Message
from logitscope.engine.tables.formats.table_file import TableFile
from logitscope.engine.tables.layout import Layout
from logitscope.engine.tables.parsing import gaps
from logitscope.engine.tables.parsing.column_parser import RawColumn
from logitscope.engine.tables.parsing.columns import distinct_names, make_column
from logitscope.engine.tables.parsing.roles import guess_roles
from logitscope.engine.tables.table import COUNT_ROLES, Column, Role, Table, position_of


class Written(NamedTuple):
    """One column of a file."""

    header: str
    raw: RawColumn
    first_cells: Sequence[str]


def assembled(file: TableFile, layout: Layout, written: list[Written], file_rows: Indices) -> Table:
    headers = [each.header for each in written]
    names, declared = distinct_names(headers), file.declared_roles(layout)
    roles: dict[str, Role] = {
        name: role for name, role in declared.items() if role == "weight" and layout.counts
    }
    # A choice made under another layout may name a column that is gone.
    found = {wanted: _name_for(wanted, names) for wanted in (*layout.roles, layout.target or "")}
    roles |= {name: role for wanted, role in layout.roles.items() if (name := found[wanted])}
    roles = {name: role for name, role in roles.items() if layout.counts or role not in COUNT_ROLES}
    target = None if layout.labels_file else found[layout.target or ""]
    layout = replace(layout, roles=roles, target=target)

    raws = gaps.without_codes([each.raw for each in written], names, layout.missing_codes)
    columns = []
    for name, raw in zip(names, raws, strict=True):
        role = roles.get(name)
        if role == "ignored" or (role == "category" and not raw.words):  # so that it can be undone
            role = None
        columns.append(make_column(name, raw, file_rows, role or declared.get(name), layout))
    guess = guess_roles(columns, headers, layout)
    if {*roles.values()} & {"trials", "failures"} and target is None:
        guess = guess._replace(target=_successes(columns, roles), runner_up=None)

    def finished(own: Column, guessed: Column, cells: Sequence[str]) -> Column:
        column = replace(own, role=roles[own.name]) if own.name in roles else guessed
        if own.name != guess.target or layout.labels_file:
            column = gaps.with_suspects_named(column, layout)
        else:
            column = (
                own if {*layout.not_missing} & {*own.labels} else gaps.target_without_codes(own)
            )
            column = gaps.with_blank_class(column) if layout.blank_class else column
        return gaps.with_mark_named(column, cells, file.missing_marks(layout), layout)

    return Table(
        file.name,
        tuple(map(finished, columns, guess.columns, (each.first_cells for each in written))),
        guess.target,
        has_header=layout.header,
        runner_up=guess.runner_up,
        identifier=guess.identifier,
    )


def _name_for(wanted: str, names: list[str]) -> str | None:
    with suppress(InputError):
        return names[position_of(wanted, names)]
    return None


def _successes(columns: list[Column], roles: Mapping[str, Role]) -> str:
    """The last column of numbers that could be out of the trials, or beside the failures."""
    limit = next((c.values for c in columns if roles.get(c.name) == "trials"), np.inf)
    numbers = [c for c in columns if c.name not in roles and c.levels is None]
    fitting = [c for c in numbers if not ((c.values < 0) | (c.values > limit)).any()]
    return (fitting or numbers or columns)[-1].name


def joined(table: Table, labels: Table, whole: bool) -> Table:
    """Row by row or, if the labels come beside a column that the table has too, by that key."""
    *keys, column = labels.columns
    rows = np.arange(len(table))
    if len(keys) == 1 and labels.has_header and table.has_column(keys[0].name):
        own, places = (
            table.column(keys[0].name),
            {keys[0].text(at): at for at in range(len(labels))},
        )
        if len(places) < len(labels):
            raise InputError(
                "“{name}” gives some “{key}” more than one label.", name=labels.name, key=own.name
            )
        rows = np.array([places.get(own.text(at), -1) for at in range(len(table))])
    elif (keys and keys[0].name != labels.identifier) or len(keys) > 1:
        raise InputError(
            "“{name}” must have one column of labels, perhaps after an id.", name=labels.name
        )
    elif len(labels) < len(table) or (whole and len(labels) > len(table)):
        raise InputError(
            "“{name}” has {labels:,} labels, and the table has {rows:,} rows.",
            name=labels.name,
            labels=len(labels),
            rows=len(table),
        )
    name = distinct_names(
        [*(c.name for c in table.columns), column.name if labels.has_header else "label"]
    )[-1]
    role: Role = "number" if column.levels is None else "category"
    target = Column(name, np.append(column.values, np.nan)[rows], column.levels, role)
    note = Message("The labels are those of “{name}”.", name=labels.name)
    return replace(
        table,
        columns=(*table.columns, target),
        target=name,
        runner_up=None,
        notes=(*table.notes, note),
    )
