"""Marks for a missing value that are not the usual ones, and usual ones that may be labels."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from logitscope.engine.base.messages import Message, Remedy, for_shell, listed
from logitscope.engine.tables.layout import Layout
from logitscope.engine.tables.parsing.column_parser import RawColumn
from logitscope.engine.tables.table import Column, number_label, position_of

BLANK = "(blank)"
_CODE = re.compile(
    r"-(?:1|9+|9+[78]|88+|77+)|99+|99+[78]|888+|777+"
)  # as surveys write "no answer"


def without_codes(raws: list[RawColumn], names: list[str], codes: Iterable[str]) -> list[RawColumn]:
    """Each code is CODE, for every column, or COLUMN=CODE."""
    raws = list(raws)
    for each in codes:
        column, _, code = each.rpartition("=")
        for at in [position_of(column, names)] if column else range(len(raws)):
            raws[at] = raws[at].without(raws[at].holding([code]))
    return raws


def with_suspects_named(column: Column, layout: Layout) -> Column:
    """A code lies at an end of the range, with a gap before it that no measurement would leave."""
    if column.role != "number" or np.isnan(column.values).all():
        return column
    values = column.values
    ends = {float(np.nanmin(values)), float(np.nanmax(values))}
    if not any(_CODE.fullmatch(number_label(end)) for end in ends):
        return column
    distinct = np.unique(values[~np.isnan(values)]).tolist()
    rest = [value for value in distinct if not _CODE.fullmatch(number_label(value))]
    if len(rest) < 2:
        return column
    low, high = rest[0], rest[-1]
    codes = [
        number_label(value)
        for value in distinct
        if value > 2 * high - low + 2
        or value < 2 * low - high - 2
        or (value < 0 <= low and len(rest) > 5)
    ]
    if not codes:
        return column
    note = Message(
        "“{column}” holds {codes}, unlike its other values ({low} to {high}). It may stand for a "
        "missing value.",
        column=column.name,
        codes=listed(codes),
        low=f"{low:g}",
        high=f"{high:g}",
    )
    declared = tuple(f"{column.name}={code}" for code in codes)
    remedy = Remedy(
        Message("Take {codes} as missing", codes=listed(codes)),
        " ".join(f"--missing-code {for_shell(each)}" for each in declared),
        layout={"missing_codes": (*layout.missing_codes, *declared)},
    )
    return replace(column, notes=(*column.notes, note.offering(remedy)))


def target_without_codes(column: Column) -> Column:
    """Beside two or more small class numbers, −99 or 999 is no class. −1 may well be one."""
    labels = column.labels if len(np.unique(column.values[:1000])) < 30 else ()
    codes = [label for label in labels if label not in ("-1", "9") and _CODE.fullmatch(label)]
    rest = [label for label in labels if label not in codes]
    if (
        not codes
        or len(rest) < 2
        or any(label.lstrip("-").isdecimal() and abs(int(label)) > 30 for label in rest)
    ):
        return column
    gaps = np.isin(column.as_labels.values, [labels.index(code) for code in codes])
    note = Message(
        "“{column}”: {text} is taken as missing. Rows: {count:,}.",
        column=column.name,
        text=listed(codes),
        count=int(gaps.sum()),
    )
    remedy = Remedy(
        Message("Take {text} as a label", text=codes[0]),
        f"--not-missing={codes[0]}",
        layout={"not_missing": tuple(codes)},
    )
    column = replace(
        column,
        values=np.where(gaps, np.nan, column.values),
        notes=(*column.notes, note.offering(remedy)),
    )
    if column.levels is None:
        return column
    positions = np.array(
        [rest.index(label) if label in rest else np.nan for label in labels] + [np.nan]
    )
    return replace(
        column,
        values=positions[np.nan_to_num(column.values, nan=-1).astype(int)],
        levels=tuple(rest),
    )


def with_blank_class(column: Column) -> Column:
    """It comes first, and so is y = 0."""
    column = column.as_labels
    values = np.nan_to_num(column.values + 1, nan=0)
    return replace(column, values=values, levels=(BLANK, *column.labels), role="category")


def with_mark_named(
    column: Column, cells: Iterable[str], marks: frozenset[str], layout: Layout
) -> Column:
    """Among labels, NA may be North America. `cells` are the column's first, as written."""
    if column.role != "category" or column.levels is None:
        return column
    mark = next((cell for cell in cells if cell in marks and cell.isalpha()), None)
    gaps = int(np.isnan(column.values).sum())
    are_codes = all(len(label) <= 5 and label.isupper() for label in column.levels)
    if mark is None or not (are_codes or gaps > 0.1 * len(column.values)):
        return column
    note = Message(
        "“{column}”: {text} is taken as missing. Rows: {count:,}.",
        column=column.name,
        text=mark,
        count=gaps,
    )
    remedy = Remedy(
        Message("Take {text} as a label", text=mark),
        f"--not-missing {mark}",
        layout={"not_missing": (*layout.not_missing, mark)},
    )
    return replace(column, notes=(*column.notes, note.offering(remedy)))
