"""The calls to the workbook reader. They run in a child process, so this imports little."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from zipfile import BadZipFile, ZipFile

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from logitscope.engine.base.messages import InputError

_CELLS_PER_BYTE = 20  # far more than any file packs in, unless nearly all of them are empty
_FEW_CELLS = 1_000_000
_UNSAVED = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[ >][^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def sheet_names(data: bytes) -> dict[str, bool]:
    """Each worksheet, and whether it is visible."""
    with _opened(data) as book:
        sheets = (sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
        return {sheet.name: sheet.visible == SheetVisibleEnum.Visible for sheet in sheets}


def sheet_rows(data: bytes, name: str) -> list[list[str | float]]:
    with _opened(data) as book:
        try:
            sheet = book.get_sheet_by_name(name)
        except CalamineError as error:
            raise InputError(
                "The sheet “{name}” is damaged, or has a stray cell far from its data: {cause}",
                name=name,
                cause=str(error),
            ) from None
        last_row, last_column = sheet.end or (0, 0)
        if (last_row + 1) * (last_column + 1) > max(_FEW_CELLS, _CELLS_PER_BYTE * len(data)):
            raise too_far(name)
        try:
            rows = [list(map(_cell, row)) for row in sheet.to_python(skip_empty_area=False)]
        except (OverflowError, ValueError):
            raise InputError(
                "The sheet “{name}” has a number that is formatted as a date or a duration, and is "
                "too large to be one. Format it as a number.",
                name=name,
            ) from None
        with suppress(MergedCellsNotSupported):
            for (top, column), (bottom, _) in sheet.merged_cell_ranges:
                for row in rows[top + 1 : bottom + 1] if column < len(rows[0]) else ():
                    row[column] = rows[top][column]
    if any(sum(cell != "" for cell in column) == 1 for column in zip(*rows, strict=True)):
        _check_formulas(data)  # a column with a name and nothing under it
    return rows


def _check_formulas(data: bytes) -> None:
    """Programs that write workbooks often leave the formulas for a spreadsheet to work out."""
    with suppress(BadZipFile), ZipFile(io.BytesIO(data)) as archive:
        sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
        if any(_UNSAVED.search(archive.open(name).read(2_000_000)) for name in sheets):
            raise InputError(
                "The workbook has formulas whose values were never saved. Open it in a "
                "spreadsheet, and save it again."
            )


def too_far(name: str) -> InputError:
    return InputError(
        "The sheet “{name}” is far larger than its data, probably because of one stray cell. "
        "Press Ctrl+End in it to find that cell, or copy the table to a new workbook.",
        name=name,
    )


@contextmanager
def _opened(data: bytes) -> Iterator[CalamineWorkbook]:
    try:
        yield CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError as error:
        raise InputError(
            "The file is not a workbook, or it is damaged or locked with a password: {cause}",
            cause=str(error),
        ) from None


def _cell(value: object) -> str | float:
    """Dates and truth values become text. So do whole numbers, which may be a header's years."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 10_000 else value
    return str(value)
