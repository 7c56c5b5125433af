"""Turn a file, or text from the clipboard, into a table."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from logitscope.engine.arrays import Indices
from logitscope.engine.jobs import finish
from logitscope.engine.messages import InputError, translatable
from logitscope.engine.tables import arff, workbook
from logitscope.engine.tables.columns import distinct_names, make_column
from logitscope.engine.tables.delimited import Delimited
from logitscope.engine.tables.document import Document
from logitscope.engine.tables.gathering import Gatherer, RawColumn
from logitscope.engine.tables.guessing import header_names, usual_width
from logitscope.engine.tables.layout import MAX_BYTES, Layout, check_size
from logitscope.engine.tables.notes import (
    check_row_lengths,
    layout_notes,
    open_quote_notes,
    remark_notes,
)
from logitscope.engine.tables.remarks import filled_rows, remark_rows
from logitscope.engine.tables.roles import guess_roles
from logitscope.engine.tables.table import Table

BLOCK_ROWS = 100_000
BLOCK_CELLS = 2_000_000


@dataclass(frozen=True)
class Pasted:
    text: str


Source = Path | Pasted


def open_document(source: Source) -> Document:
    """The format is told by the content, because a file's extension is often wrong."""
    if isinstance(source, Pasted):
        name, data = translatable("Pasted table"), source.text.encode("utf_8_sig", "replace")
    else:
        name, data = source.name, _read_bytes(source)
    if data.startswith(workbook.SIGNATURES):
        return workbook.Workbook(name, data)
    return (arff.Arff if arff.OPENING.match(data) else Delimited)(name, data)


def read_table(
    source: Source | Document, layout: Layout | None = None, most_rows: int | None = None
) -> Table:
    return finish(reading(source, layout, most_rows))


def reading(
    source: Source | Document, layout: Layout | None = None, most_rows: int | None = None
) -> Generator[float, None, Table]:
    """Yield the progress from 0 to 1, and return the table. To cancel, stop iterating."""
    yield 0.0
    document = source if isinstance(source, Document) else open_document(source)
    layout = layout or document.guess()
    headers, width = _headers(document, layout)
    raws = yield from _gathering(document, layout, width, most_rows)

    filled = filled_rows(raws)
    remarks = remark_rows(raws, headers, filled)
    is_data = filled & ~remarks
    if not is_data.any():
        raise _no_rows(document)
    file_rows = np.arange(len(filled)) + layout.skip + layout.header + 1
    notes = layout_notes(document, layout, headers) + remark_notes(raws, file_rows, remarks)
    if not is_data.all():
        raws, file_rows = [raw.only(is_data) for raw in raws], file_rows[is_data]
    notes += open_quote_notes(layout, raws, file_rows, width)
    notes += check_row_lengths(document, layout, raws, file_rows, width)

    named = list(zip(headers or [""] * width, raws, strict=False))[layout.row_names :]
    table = _assemble(document, layout, _without_margins(named, layout), file_rows)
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


def _no_rows(document: Document) -> InputError:
    return InputError("“{name}” has no rows of data.", name=document.name)


def _headers(document: Document, layout: Layout) -> tuple[list[str], int]:
    """The header's cells, if there is one, and the table's width; both count any row names."""
    head = document.head(layout)
    if not any(map(any, head)):
        raise _no_rows(document)
    width = usual_width(head[layout.header :]) or len(head[0])
    if not layout.header:
        return [], width
    headers = header_names(head[0], width)
    if layout.row_names and len(headers) < width:
        headers = ["", *headers]
    return headers, len(headers) or width


def _gathering(
    document: Document, layout: Layout, width: int, most_rows: int | None
) -> Generator[float, None, list[RawColumn]]:
    check_size(0, width)
    gatherers: list[Gatherer] = []
    rows = 0
    size = most_rows or min(BLOCK_ROWS, BLOCK_CELLS // max(1, width))
    for progress, block in document.blocks(layout, width, size):
        rows += len(block[0])
        check_size(rows, width)
        gatherers = gatherers or [Gatherer(layout.decimal) for _ in block]
        for gatherer, cells in zip(gatherers, block, strict=True):
            gatherer.add(cells)
        yield 0.9 * progress
        if most_rows:
            break
    if not rows:
        raise _no_rows(document)
    return [gatherer.finish() for gatherer in gatherers]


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
    document: Document, layout: Layout, named: list[tuple[str, RawColumn]], file_rows: Indices
) -> Table:
    headers = [header for header, _ in named]
    names = distinct_names(headers)
    declared, columns = document.declared_roles(layout), []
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
    return Table(document.name, tuple(chosen), target, has_header=layout.header)
