"""Guess, from the first rows of a file, where its table begins and how its numbers are written."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median_high

from logitscope.engine.tables.layout import SPACES, Layout
from logitscope.engine.tables.parsing.cells import OTHER_MARK, Kind, is_comment, kind, number

Row = list[str]  # tidy cells

_TWO_READINGS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest length of a row; in a tie, that of the later rows, as titles come first."""
    widths = Counter(len(row) for row in reversed(_without_comments(rows)))
    return widths.most_common(1)[0][0] if widths else 0


def separator_score(rows: Sequence[Row], separator: str) -> float:
    """The right separator cuts every row into as many cells, and leaves the numbers whole."""
    rows, width = _without_comments(rows), usual_width(rows)
    if width < 2:
        return 0
    regular = sum(len(row) == width for row in rows) / len(rows)
    cells = [cell for row in rows[-30:] for cell in row[:50]]
    whole = sum(len(cell) for cell in cells if kind(cell) != "word") / max(1, len("".join(cells)))
    header_widths = (width, max(2, width - 1))  # row names have no name of their own
    named = any(len(row) in header_widths and all(map(_is_clean_name, row)) for row in rows[:5])
    # Spaces also occur inside values, so they have to win clearly.
    return 2 * regular + whole + named / 2 - (0.25 if separator == SPACES else 0)


def decimal_votes(cells: Iterable[str]) -> Counter[str]:
    """For each mark, how many cells are a number only if it is the decimal mark."""
    votes: Counter[str] = Counter()
    for cell in cells:
        if "." in cell or "," in cell:
            marks = [mark for mark in OTHER_MARK if number(cell, mark) is not None]
            votes.update(marks if len(marks) == 1 else [])
    return votes


def guess_decimal(cells: Sequence[str], separator: str) -> str:
    if votes := decimal_votes(cells):
        return "," if votes[","] > votes["."] else "."
    # Semicolons are what spreadsheets save where the comma is the decimal mark.
    return "," if separator == ";" and "," in doubtful_number(cells) else "."


def doubtful_number(cells: Sequence[str]) -> str:
    """A cell like 1,234, unless some other cell shows which the decimal mark is."""
    doubtful = next(filter(_TWO_READINGS.fullmatch, cells), "")
    return "" if not doubtful or decimal_votes(cells) else doubtful


def header_names(row: Row, width: int) -> Row:
    """The names in a header, which NumPy and gnuplot write as a comment."""
    if row[:1] == ["#"] and len(row) > width:
        return row[1:]
    return [re.sub(r"^# (?!of )", "", cell) for cell in row[:1]] + row[1:]


def guess_start(rows: Sequence[Row], layout: Layout) -> Layout:
    """Fill in the rows to skip, and whether there are a header and row names."""
    if not _without_comments(rows):
        return layout
    body = _Body(rows)
    last = next((at for at, row in enumerate(rows) if body.is_typical(row)), len(rows) - 1)
    headers = [at for at in range(last + 1) if body.is_header(at)]
    if not headers:
        first = next((at for at in range(last) if body.could_hold(rows[at])), last)
        return replace(layout, skip=first, header=False, row_names=False)
    # Group names above the header and units below it are fewer, or repeat themselves.
    at = max(headers, key=lambda at: (len(set(rows[at]) - {""}), not _is_set_apart(rows, at)))
    return replace(layout, skip=at, header=True, row_names=body.has_row_names(at))


class _Body:
    """What the rows of the table proper look like, judged by the later of the rows given."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.width = usual_width(rows)
        regular = [row for row in _without_comments(rows) if len(row) == self.width]
        sample = regular[len(regular) // 3 or len(regular) // 2 :][:40]
        self.filled = median_high(map(_filled, sample))
        self.value_kinds: dict[int, Kind] = {}  # of the columns that hold numbers or dates
        for column, cells in enumerate(zip(*sample, strict=True)):
            kinds = Counter(map(kind, cells))
            value_kind: Kind = "date" if kinds["date"] > kinds["number"] else "number"
            if kinds[value_kind] >= max(1, kinds["word"]):
                self.value_kinds[column] = value_kind

    def is_typical(self, row: Row) -> bool:
        values, words = self._values_and_words(row)
        fits = values > words or not self.value_kinds
        return fits and _filled(row) >= self.filled and not _is_comment_row(row)

    def could_hold(self, row: Row) -> bool:
        """Whether a row with gaps is data all the same, and no title."""
        values, words = self._values_and_words(row)
        enough = _filled(row) > self.filled / 2 or values > words
        return enough and len(row) <= self.width and not _is_comment_row(row) and values >= words

    def is_header(self, at: int) -> bool:
        row = header_names(self.rows[at], self.width)
        named = max((column + 1 for column, cell in enumerate(row) if cell), default=0)
        if not named or named > max(map(len, self.rows[at + 1 :]), default=named):
            return False
        if _filled(row) + (row[0] == "") <= self.filled / 2:
            return False
        if _is_comment_row(self.rows[at]) and (len(row) != self.width or ":" in "".join(row)):
            return False
        if len(row) < self.width and _is_set_apart(self.rows, at):
            return False
        values, words = self._values_and_words(row)
        if values > words:
            return self._is_numbered_header(at)
        return words > 0 or self._new_labels(at) > _filled(row) / 2

    def has_row_names(self, at: int) -> bool:
        """R writes a name before each row, and no name for them in the header."""
        below = [row for row in self.rows[at + 1 :] if len(row) == self.width]
        names = {row[0] for row in below if not re.fullmatch(r"-?\d*[.,]\d+", row[0])}
        return (
            len(header_names(self.rows[at], self.width)) == self.width - 1
            and any(row[-1] for row in below)
            and len(names) == len(below)
        )

    def _values_and_words(self, row: Row) -> tuple[int, int]:
        """How many of the row's cells agree, and disagree, with a column of numbers or dates."""
        found = [(kind(row[at]), usual) for at, usual in self.value_kinds.items() if at < len(row)]
        values = sum(cell == usual for cell, usual in found)
        return values, sum(cell != "missing" for cell, _ in found) - values

    def _below(self, at: int, column: int) -> list[str]:
        return [row[column].casefold() for row in self.rows[at + 1 :] if column < len(row)]

    def _new_labels(self, at: int) -> int:
        """How many of the row's words never come again in their column."""
        return sum(
            kind(cell) == "word" and cell.casefold() not in self._below(at, column)
            for column, cell in enumerate(self.rows[at])
        )

    def _is_numbered_header(self, at: int) -> bool:
        """Names can be numbers: 0, 1, 2 from pandas, or years beside a few words."""
        row = self.rows[at]
        numbers = [value for cell in row if (value := number(cell, ".")) is not None]
        steps = {after - before for before, after in pairwise(numbers)}
        rising = len(numbers) > 5 and min(steps) > 0
        counting = steps == {1} and (len(numbers) > 2 or not 0 < numbers[0] < 1800)
        if not (counting or rising) or len(self.rows) < at + 5:
            return False
        strangers = sum(self._is_stranger(at, column) for column in range(len(row)))
        from_zero = counting and numbers[0] == 0
        named_stranger = any(
            kind(cell) == "word" and self._is_stranger(at, column)
            for column, cell in enumerate(row)
        )
        return named_stranger or (from_zero and (len(numbers) > 5 or strangers >= 2))

    def _is_stranger(self, at: int, column: int) -> bool:
        """Whether the cell is unlike all below it: a new label, or whole above fractions."""
        cell, below = self.rows[at][column].casefold(), self._below(at, column)
        if cell in below or not below:
            return False
        if kind(cell) == "word" and column in self.value_kinds:
            return True
        fractions = sum("." in other or "," in other for other in below)
        return len(set(below)) <= len(below) / 4 or (cell.isdecimal() and fractions == len(below))


def _is_clean_name(cell: str) -> bool:
    return kind(cell) == "word" and not re.search(r'[\t;,|"]', cell)


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _is_comment_row(row: Row) -> bool:
    return not any(row) or is_comment(row[0] + " ") or row[0].startswith("sep=")


def _without_comments(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if not _is_comment_row(row)]


def _is_set_apart(rows: Sequence[Row], at: int) -> bool:
    return at + 1 < len(rows) and not any(rows[at + 1])
