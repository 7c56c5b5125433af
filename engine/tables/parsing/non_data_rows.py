"""Find the rows that are no data: comments, units, totals, footers and repeated headers."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from logitscope.engine.base.arrays import Flags, Floats, Indices
from logitscope.engine.tables.parsing.cells import is_comment
from logitscope.engine.tables.parsing.column_parser import RawColumn

_SUMMARY = re.compile(
    r"((grand |sub)?totals?|sum|summe|gesamt|mean|average|avg|median|std|stdev|sd|min|max|count"
    r"|合计|总计|平均值?) ?[:：]?",
    re.IGNORECASE,
)
_RULE = re.compile(r":?[-=_+]{3,}:?")


def filled_rows(columns: Sequence[RawColumn]) -> Flags:
    filled = np.zeros(len(columns[0].numbers), dtype=bool)
    for column in columns:
        filled |= column.filled
        if filled.all():
            break
    return filled


def non_data_rows(columns: Sequence[RawColumn], names: Sequence[str], filled: Flags) -> Flags:
    non_data = _comments(columns) | _repeated_headers(columns, names)
    rows = np.flatnonzero(filled & ~non_data)
    edges = _Edges(columns)
    # Units stand just under the header, and totals and footers at the very end.
    for row in rows[:-1][:3] if names else ():
        if not edges.is_prose(row):
            break
        non_data[row] = True
    for at in range(len(rows) - 1, max(0, len(rows) - 50), -1):
        row = rows[at]
        if not (edges.is_prose(row) or edges.is_summary(row) or edges.is_sum(row, rows[:at])):
            break
        non_data[row] = True
    return non_data


def _comments(columns: Sequence[RawColumn]) -> Flags:
    """A row that starts with # and holds nothing else, or with “# ” whatever it holds."""
    first, *rest = columns
    marked = [code for code, word in enumerate(first.words) if word.startswith("#")]
    spaced = [code for code, word in enumerate(first.words) if is_comment(word + " ")]
    if not (marked or spaced) or not rest:
        return np.zeros(len(first.codes), dtype=bool)
    alone = np.isin(first.codes, marked) & ~filled_rows(rest)
    comments = np.isin(first.codes, spaced)
    # Where most rows start so, it is how the column is written.
    return alone | comments if comments.mean() < 0.5 else alone


def _repeated_headers(columns: Sequence[RawColumn], names: Sequence[str]) -> Flags:
    """Files that were joined end to end keep the header of each."""
    named = [
        (column, name)
        for column, name in zip(columns, names, strict=False)
        if name and not column.overflowed
    ]
    if len(named) < 2 or any(name not in column.words for column, name in named):
        return np.zeros(len(columns[0].codes), dtype=bool)
    repeats: Flags = np.all([c.codes == c.words.index(name) for c, name in named], axis=0)
    return repeats


class _Edges:
    """Tests for the few rows at the top and the bottom of a table."""

    def __init__(self, columns: Sequence[RawColumn]) -> None:
        self.columns = columns

    @cached_property
    def numeric(self) -> list[RawColumn]:
        return [
            column
            for column in self.columns
            if not column.words or np.isfinite(column.numbers).sum() > (column.codes >= 0).sum()
        ]

    def is_prose(self, row: int) -> bool:
        """Words where numbers belong, or one lone cell, and nothing that other rows have too."""
        words = [column for column in self.columns if column.word(row)]
        if words and all(_RULE.fullmatch(column.word(row)) for column in words):
            return True
        if not words or any(column.text(row) and column not in words for column in self.numeric):
            return False
        if any(column not in self.numeric and _recurs(column, row) for column in words):
            return False
        lone = len(words) == 1 and sum(column.filled.mean() > 0.5 for column in self.columns) > 2
        if lone or any(column in self.numeric for column in words) or self._is_footnote(row):
            return True
        # Such as a survey's questions: new words in several columns that otherwise repeat a few.
        return sum(1 < len(column.words) <= len(column.codes) / 5 for column in words) > 1

    def is_summary(self, row: int) -> bool:
        labels = [column for column in self.columns if _SUMMARY.fullmatch(column.word(row))]
        first = next(column for column in self.columns if column.text(row))
        return any(
            not _recurs(column, row) and (column is first or column in self.numeric)
            for column in labels
        )

    def is_sum(self, row: int, above: Indices) -> bool:
        """A total without a label: each of its numbers is the sum of those above."""
        summed = [column.numbers for column in self.columns if np.isfinite(column.numbers[row])]
        is_margin = self.columns[0].word(row).casefold() == "all"  # as pandas names it
        return (
            (is_margin or len(above) >= 8)
            and any(numbers[row] > 1 for numbers in summed)
            and all(_is_sum(numbers[row], numbers[above]) for numbers in summed)
        )

    def _is_footnote(self, row: int) -> bool:
        """In a narrow table a lone cell may be data, unless it reads like a sentence."""
        first, *rest = self.columns
        alone = not any(column.text(row) for column in rest)
        return alone and ":" in first.word(row) and any(column.filled.any() for column in rest)


def _recurs(column: RawColumn, row: int) -> bool:
    return not column.overflowed and int(np.sum(column.codes == column.codes[row])) > 1


def _is_sum(total: float, numbers: Floats) -> bool:
    with np.errstate(all="ignore"):
        return bool(np.count_nonzero(numbers) > 1 and np.isclose(total, np.nansum(numbers)))
