"""Spreadsheets: xlsx, xls and ods."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from logitscope.engine.messages import InputError, listed
from logitscope.engine.tables.cells import kind
from logitscope.engine.tables.document import HEAD_ROWS, Cell, Document, text_cells
from logitscope.engine.tables.guessing import guess_decimal, guess_start
from logitscope.engine.tables.layout import Layout
from logitscope.engine.tables.table import number_label

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip archive, and the older Office container


class Workbook(Document):
    parts = ("sheet", "decimal", "skip", "header", "row_names")

    def __init__(self, name: str, data: bytes) -> None:
        super().__init__(name, data)
        try:
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        except CalamineError as error:
            raise _unreadable(error) from None
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in sheets)
        self._visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
        self._loaded: dict[str, list[list[Cell]]] = {}

    def guess(self, **given: str) -> Layout:
        layout = Layout(sheet=given.get("sheet") or self._likeliest_sheet())
        layout = guess_start(self.head(layout), layout)
        # Only numbers that are stored as text have a decimal mark.
        cells = text_cells(islice(self.rows(layout), layout.skip + layout.header, HEAD_ROWS))
        return replace(layout, decimal=guess_decimal(cells, layout.separator))

    def rows(self, layout: Layout) -> Iterator[list[Cell]]:
        if layout.sheet not in self.sheets:
            raise InputError(
                "There is no sheet “{name}”. The sheets are: {names}.",
                name=layout.sheet,
                names=listed(self.sheets),
            )
        if layout.sheet not in self._loaded:
            try:
                sheet = self._book.get_sheet_by_name(layout.sheet, load_merged_cells=False)
                rows = sheet.to_python(skip_empty_area=False)
            except CalamineError as error:
                raise _unreadable(error) from None
            self._loaded[layout.sheet] = [list(map(_cell, row)) for row in rows]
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


def _cell(value: object) -> Cell:
    """Dates and truth values become text. So do whole numbers, which may be a header's years."""
    if isinstance(value, float):
        return number_label(value) if value.is_integer() and abs(value) < 10_000 else value
    return str(value)


def _unreadable(error: CalamineError) -> InputError:
    return InputError(
        "The file is not a workbook, or it is damaged or locked with a password: {cause}",
        cause=str(error),
    )
