"""An opened file: a grid of cells, whatever its format."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import charset_normalizer
import numpy as np
from numpy.typing import NDArray

from logitscope.engine.base.messages import InputError
from logitscope.engine.tables.layout import ENCODINGS, Layout
from logitscope.engine.tables.parsing.cells import tidy
from logitscope.engine.tables.parsing.guessing import Row
from logitscope.engine.tables.table import Role

Cell = str | float
Block = list[NDArray[Any]]  # some rows, as one array a column, of numbers or of cells

HEAD_ROWS = 300
HEAD_CELLS = 20_000


class TableFile(ABC):
    parts: tuple[str, ...] = ()  # the fields of a Layout that mean something in this format
    sheets: tuple[str, ...] = ()

    def __init__(self, name: str, data: bytes) -> None:
        self.name = name
        self.data = data

    @abstractmethod
    def guess(self, **given: str) -> Layout:
        """The likeliest layout; an encoding, a separator or a sheet may be given."""

    @abstractmethod
    def rows(self, layout: Layout) -> Iterator[Sequence[Cell]]:
        """Every row of the file, empty ones too, so that messages can count as the user does."""

    def declared_roles(self, layout: Layout) -> Mapping[str, Role]:
        return {}

    def head(self, layout: Layout) -> list[Row]:
        """The first rows from the table's start, as text."""
        head: list[Row] = []
        cells = 0
        for row in islice(self.rows(layout), layout.skip, layout.skip + HEAD_ROWS):
            head.append([tidy(str(cell)) for cell in row])
            cells += len(row)
            if cells > HEAD_CELLS and len(head) >= 10:
                break
        return head

    def blocks(self, layout: Layout, width: int, size: int) -> Iterator[tuple[float, Block]]:
        """The data in blocks of `size` rows and at least `width` columns, each with progress."""
        rows = list(islice(self.rows(layout), layout.skip + layout.header, None))
        width = max(width, max(map(len, rows), default=0))
        for start in range(0, len(rows), size):
            padded = [[*row, *[""] * (width - len(row))] for row in rows[start : start + size]]
            yield (start + len(padded)) / len(rows), list(np.array(padded, dtype=object).T)


def guess_encoding(data: bytes) -> str:
    sample = data[:1000] if data.isascii() else data  # more of the same would only cost time
    # To the library a table of numbers looks a mess, so it may rank by mess but not refuse.
    matches = charset_normalizer.from_bytes(sample, threshold=100, cp_isolation=list(ENCODINGS))
    if not matches:
        raise InputError("The file is neither a workbook nor text in a known encoding.")
    # Text is hardly ever valid UTF-8 by chance, whereas accents in UTF-8 often pass for Chinese.
    return min(matches, key=lambda match: match.encoding != "utf_8").encoding


def text_cells(rows: Iterable[Sequence[Cell]]) -> list[str]:
    return [cell.strip() for row in rows for cell in row if isinstance(cell, str)]
