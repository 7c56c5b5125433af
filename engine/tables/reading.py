"""Turn a file, or text from the clipboard, into a table."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from logitscope.engine.base.arrays import Indices
from logitscope.engine.base.jobs import finish
from logitscope.engine.base.messages import InputError, translatable
from logitscope.engine.tables.formats import arff, workbook
from logitscope.engine.tables.formats.delimited import Delimited
from logitscope.engine.tables.formats.table_file import TableFile
from logitscope.engine.tables.layout import MAX_BYTES, Layout, check_size
from logitscope.engine.tables.parsing.column_parser import ColumnParser, RawColumn
from logitscope.engine.tables.parsing.columns import distinct_names, make_column
from logitscope.engine.tables.parsing.guessing import header_names, usual_width
from logitscope.engine.tables.parsing.non_data_rows import filled_rows, non_data_rows
from logitscope.engine.tables.parsing.roles import guess_roles
from logitscope.engine.tables.table import Table
from logitscope.engine.tables.warnings import (
    check_row_lengths,
    layout_notes,
    non_data_notes,
    open_quote_notes,
)

BLOCK_ROWS = 100_000
BLOCK_CELLS = 2_000_000


@dataclass(frozen=True)
class Pasted:
    text: str


FileOrText = Path | Pasted


def open_table_file(source: FileOrText) -> TableFile:
    """The format is told by the content, because a file's extension is often wrong."""
    if isinstance(source, Pasted):
        name, data = translatable("Pasted table"), source.text.encode("utf_8_sig", "replace")
    else:
        name, data = source.name, _read_bytes(source)
    if data.startswith(workbook.SIGNATURES):
        return workbook.Workbook(name, data)
    return (arff.Arff if arff.OPENING.match(data) else Delimited)(name, data)


def read_table(
    source: FileOrText | TableFile, layout: Layout | None = None, most_rows: int | None = None
) -> Table:
    return finish(reading(source, layout, most_rows))


def reading(
    source: FileOrText | TableFile, layout: Layout | None = None, most_rows: int | None = None
) -> Generator[float, None, Table]:
    """Yield the progress from 0 to 1, and return the table. To cancel, stop iterating."""
    yield 0.0
    file = source if isinstance(source, TableFile) else open_table_file(source)
    layout = layout or file.guess()
    headers, width = _headers(file, layout)
    raws = yield from _parsing(file, layout, width, most_rows)

    filled = filled_rows(raws)
    non_data = non_data_rows(raws, headers, filled)
    is_data = filled & ~non_data
    if not is_data.any():
        raise _no_rows(file)
    file_rows = np.arange(len(filled)) + layout.skip + layout.header + 1
    notes = layout_notes(file, layout, headers) + non_data_notes(raws, file_rows, non_data)
    if not is_data.all():
        raws, file_rows = [raw.only(is_data) for raw in raws], file_rows[is_data]
    notes += open_quote_notes(layout, raws, file_rows, width)
    notes += check_row_lengths(file, layout, raws, file_rows, width)

    named = list(zip(headers or [""] * width, raws, strict=False))[layout.row_names :]
    table = _assemble(file, layout, _without_margins(named, layout), file_rows)
    yield 1.0
    return replace(table, notes=tuple(notes))


def _read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(
                "“{name}” is larger than {most} MB, the limit.",
                name=path.name,
                most=MAX_BYTES // 1_000_000,
            )
        return path.read_bytes()
    except OSError as error:
        raise InputError(
            "“{name}” cannot be opened: {cause}.", name=path.name, cause=error.strerror
        ) from None


def _no_rows(file: TableFile) -> InputError:
    return InputError("“{name}” has no rows of data.", name=file.name)


def _headers(file: TableFile, layout: Layout) -> tuple[list[str], int]:
    """The header's cells, if there is one, and the table's width; both count any row names."""
    head = file.head(layout)
    if not any(map(any, head)):
        raise _no_rows(file)
    width = usual_width(head[layout.header :]) or len(head[0])
    if not layout.header:
        return [], width
    headers = header_names(head[0], width)
    if layout.row_names and len(headers) < width:
        headers = ["", *headers]
    return headers, len(headers) or width


def _parsing(
    file: TableFile, layout: Layout, width: int, most_rows: int | None
) -> Generator[float, None, list[RawColumn]]:
    check_size(0, width)
    parsers: list[ColumnParser] = []
    rows = 0
    size = most_rows or min(BLOCK_ROWS, BLOCK_CELLS // max(1, width))
    for progress, block in file.blocks(layout, width, size):
        rows += len(block[0])
        check_size(rows, width)
        parsers = parsers or [ColumnParser(layout.decimal) for _ in block]
        for parser, cells in zip(parsers, block, strict=True):
            parser.add(cells)
        yield 0.9 * progress
        if most_rows:
            break
    if not rows:
        raise _no_rows(file)
    return [parser.finish() for parser in parsers]


def _without_margins(
    named: list[tuple[str, RawColumn]], layout: Layout
) -> list[tuple[str, RawColumn]]:
    """Drop columns with neither name nor values. Without a header, position tells columns apart."""
    used = [at for at, (header, raw) in enumerate(named) if header or raw.filled.any()]
    if not used:
        raise InputError("The table has no columns but its row names.")
    if layout.header:
        return [named[at] for at in used]
    is_one_row = len(named[0][1].numbers) == 1  # whose first value may just be missing
    return named[0 if is_one_row else used[0] : used[-1] + 1]


def _assemble(
    file: TableFile, layout: Layout, named: list[tuple[str, RawColumn]], file_rows: Indices
) -> Table:
    headers = [header for header, _ in named]
    names = distinct_names(headers)
    declared, columns = file.declared_roles(layout), []
    for name, (_, raw) in zip(names, named, strict=True):
        role = layout.roles.get(name)
        if role == "category" and not raw.words:  # it stays numbers, so that this can be undone
            role = None
        columns.append(make_column(name, raw, file_rows, role or declared.get(name)))
    guessed, target = guess_roles(columns, headers, layout)
    chosen = (
        replace(column, role=layout.roles[column.name]) if column.name in layout.roles else guess
        for column, guess in zip(columns, guessed, strict=True)
    )
    return Table(file.name, tuple(chosen), target, has_header=layout.header)
