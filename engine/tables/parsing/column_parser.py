"""Parse the cells of one column, block by block, into numbers and words."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from logitscope.engine.base.arrays import Flags, Floats
from logitscope.engine.base.messages import Message
from logitscope.engine.tables.parsing.cells import (
    MISSING,
    OTHER_MARK,
    excerpt,
    number,
    plain_number,
    tidy,
)
from logitscope.engine.tables.table import label_key, number_label

MAX_WORDS = 10_000  # a column with more is free text, and not worth its memory
NO_WORD = -1


@dataclass(frozen=True, eq=False)
class RawColumn:
    """Each cell is a number, a word (a code, which is a position in `words`) or neither."""

    numbers: Floats
    codes: NDArray[np.int32]
    words: list[str]
    overflowed: bool  # there were too many words, so one example stands for most of them
    notes: tuple[Message, ...]

    @property
    def filled(self) -> Flags:
        has_number: Flags = ~np.isnan(self.numbers)
        return has_number | (self.codes != NO_WORD) if self.words else has_number

    def word(self, row: int) -> str:
        return "" if self.codes[row] == NO_WORD else self.words[self.codes[row]]

    def text(self, row: int) -> str:
        return self.word(row) if np.isnan(self.numbers[row]) else number_label(self.numbers[row])

    def without(self, gaps: Flags) -> "RawColumn":
        """With these cells missing."""
        codes = np.where(gaps, NO_WORD, self.codes).astype(np.int32)
        return replace(self, numbers=np.where(gaps, np.nan, self.numbers), codes=codes)

    def holding(self, texts: Iterable[str]) -> Flags:
        """The cells with one of these words, or with one of these numbers however it is written."""
        keys = {*map(label_key, texts)}
        codes = [code for code, word in enumerate(self.words) if label_key(word) in keys]
        numbers = [value for key in keys if (value := plain_number(key, ".")) is not None]
        return np.isin(self.codes, codes) | np.isin(self.numbers, numbers)

    def only(self, rows: Flags) -> "RawColumn":
        return replace(self, numbers=self.numbers[rows], codes=self.codes[rows])


class ColumnParser:
    def __init__(self, decimal: str, missing: Container[str] = MISSING) -> None:
        self._decimal, self._missing = decimal, missing
        self._numbers: list[Floats] = []
        self._codes: list[NDArray[np.int32]] = []
        self._words: dict[str, int] = {}
        self._overflowed = False
        self._notes: dict[str, Message] = {}  # one of each sort

    def add(self, cells: NDArray[Any]) -> None:
        import pandas as pd

        if cells.dtype.kind in "iuf":
            self._numbers.append(cells.astype(float, copy=False))
            self._codes.append(_no_words(len(cells)))
        elif self._overflowed:
            self._numbers.append(np.broadcast_to(np.nan, len(cells)))
            self._codes.append(np.where(pd.isna(cells), NO_WORD, 0).astype(np.int32))
        else:
            # Each distinct cell is read once. pandas gives a missing cell the position −1.
            positions, distinct = pd.factorize(cells)
            numbers, codes = self._read(distinct.tolist())
            self._numbers.append(np.append(numbers, np.nan)[positions])
            self._codes.append(np.append(codes, np.int32(NO_WORD))[positions])

    def finish(self) -> RawColumn:
        numbers = np.concatenate(self._numbers)
        codes = np.concatenate(self._codes) if self._words else _no_words(len(numbers))
        self._numbers, self._codes = [], []
        notes = tuple(self._notes.values())
        return RawColumn(numbers, codes, list(self._words), self._overflowed, notes)

    def _read(self, cells: list[object]) -> tuple[Floats, NDArray[np.int32]]:
        numbers = np.full(len(cells), np.nan)
        codes = np.full(len(cells), NO_WORD, dtype=np.int32)
        self._check_decimal_mark(cells[:100])
        for at, cell in enumerate(cells):
            if isinstance(cell, float):
                numbers[at] = cell
            elif cell in self._words:
                codes[at] = self._words[str(cell)]
            elif (value := plain_number(str(cell), self._decimal)) is not None:
                numbers[at] = value
            elif (text := tidy(str(cell))) in self._missing:
                continue
            elif (value := number(text, self._decimal)) is not None:
                numbers[at] = value
                self._note_reading("dressed", text, value)
            else:
                codes[at] = self._words.setdefault(text, len(self._words))
                if len(self._words) > MAX_WORDS:
                    self._overflowed = True
                    codes[at:] = 0
                    break
        return numbers, codes

    def _check_decimal_mark(self, cells: list[object]) -> None:
        """A column that was pasted in from elsewhere may have the other mark throughout."""
        other = OTHER_MARK[self._decimal]
        texts = [tidy(cell) for cell in cells if isinstance(cell, str)]
        foreign = [text for text in texts if _needs_mark(text, other)]
        if len(foreign) > 1 and not any(_needs_mark(text, self._decimal) for text in texts):
            self._decimal = other
            self._note_reading("mark", foreign[0], number(foreign[0], other) or 0)

    def _note_reading(self, sort: str, text: str, value: float) -> None:
        if sort not in self._notes:
            self._notes[sort] = Message(
                "Values like “{text}” are read as numbers: {number}.",
                text=excerpt(text),
                number=number_label(value),
            )


def _needs_mark(text: str, decimal: str) -> bool:
    return number(text, decimal) is not None and number(text, OTHER_MARK[decimal]) is None


def _no_words(count: int) -> NDArray[np.int32]:
    return np.broadcast_to(np.int32(NO_WORD), count)
