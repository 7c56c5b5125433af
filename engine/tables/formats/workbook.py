"""Spreadsheets: xlsx, xls and ods."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from logitscope.engine.base.messages import InputError
from logitscope.engine.tables.formats.sheets import sheet_names, sheet_rows, too_far
from logitscope.engine.tables.formats.table_file import (
    HEAD_ROWS,
    Cell,
    TableFile,
    read_apart,
    text_cells,
)
from logitscope.engine.tables.layout import Layout
from logitscope.engine.tables.parsing.cells import kind
from logitscope.engine.tables.parsing.guessing import guess_decimal, guess_start

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip archive, and the older Office container


class Workbook(TableFile):
    parts = ("sheet", "decimal", "skip", "header", "row_names")

    def __init__(self, name: str, data: bytes) -> None:
        super().__init__(name, data)
        refusal = InputError(
            "The workbook is damaged, or has a stray cell far from its data. Copy the table to a "
            "new workbook."
        )
        visible = read_apart(partial(sheet_names, data), data, refusal)
        self.sheets = tuple(visible)
        self._visible = [sheet for sheet in visible if visible[sheet]]
        self._loaded: dict[str, list[list[Cell]]] = {}

    def guess(self, **given: str) -> Layout:
        layout = Layout(sheet=given.get("sheet") or self._likeliest_sheet())
        layout = guess_start(self.head(layout), layout)
        # Only numbers that are stored as text have a decimal mark.
        cells = text_cells(islice(self.rows(layout), layout.skip + layout.header, HEAD_ROWS))
        return replace(layout, decimal=guess_decimal(cells, layout.separator))

    def rows(self, layout: Layout) -> Iterator[list[Cell]]:
        self.check_sheet(layout)
        if layout.sheet not in self._loaded:
            read = partial(sheet_rows, self.data, layout.sheet)
            self._loaded[layout.sheet] = read_apart(read, self.data, too_far(layout.sheet))
        return iter(self._loaded[layout.sheet])

    def _likeliest_sheet(self) -> str:
        """The first sheet that is plainly data, or else the fullest: notes often come first."""
        sizes = {}
        for sheet in self._visible:
            rows = [row for row in self.head(Layout(sheet=sheet)) if sum(map(bool, row)) > 1]
            if sum(any(kind(cell) == "number" for cell in row) for row in rows) >= 30:
                return sheet
            sizes[sheet] = sum(bool(cell) for row in rows for cell in row)
        return max(sizes, key=sizes.__getitem__, default="")
