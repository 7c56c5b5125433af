"""Turn a file, or text from the clipboard, into a table."""

from collections.abc import Generator
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path

import numpy as np

from logitscope.engine.base.jobs import finish
from logitscope.engine.base.messages import InputError, Message, translatable
from logitscope.engine.tables.assembly import Written, assembled, joined
from logitscope.engine.tables.counts import NOT_GROUPED, weighted, with_counts_guessed
from logitscope.engine.tables.formats import arff, binary, libsvm, workbook
from logitscope.engine.tables.formats.archives import too_large, unpacked
from logitscope.engine.tables.formats.delimited import Delimited
from logitscope.engine.tables.formats.frames import FrameFile
from logitscope.engine.tables.formats.table_file import TableFile, read_apart
from logitscope.engine.tables.formats.unreadable import refuse_binary_formats
from logitscope.engine.tables.layout import MAX_BYTES, FileOrText, Layout, Pasted, check_size
from logitscope.engine.tables.parsing.column_parser import ColumnParser, RawColumn
from logitscope.engine.tables.parsing.guessing import header_names, usual_width
from logitscope.engine.tables.parsing.non_data_rows import filled_rows, non_data_rows
from logitscope.engine.tables.table import COUNT_ROLES, Table, label_key
from logitscope.engine.tables.warnings import (
    check_row_lengths,
    layout_notes,
    non_data_notes,
    open_quote_notes,
)

BLOCK_ROWS = 100_000
BLOCK_CELLS = 2_000_000


def open_table_file(source: FileOrText, member: str = "") -> TableFile:
    """The format is told by the content, because a file's extension is often wrong."""
    if isinstance(source, Pasted):
        name, data = translatable("Pasted table"), source.text.encode("utf_8_sig", "replace")
    else:
        name, data = source.name, _read_bytes(source)
    data, members = unpacked(name, data, member)
    file = _by_format(name, data)
    file.members = members
    return file


def _by_format(name: str, data: bytes) -> TableFile:
    refuse_binary_formats(data)
    for kind, (signature, _) in binary.READERS.items():
        if signature.match(data):
            refusal = InputError(
                "The {kind} file is damaged, or too large once unpacked.", kind=kind
            )
            return FrameFile(name, read_apart(partial(binary.frames, kind, data), data, refusal))
    if data.startswith(workbook.SIGNATURES):
        return workbook.Workbook(name, data)
    if libsvm.OPENING.match(data):
        return FrameFile(name, libsvm.libsvm_frames(data))
    return (arff.Arff if arff.OPENING.match(data) else Delimited)(name, data)


def read_table(
    source: FileOrText | TableFile, layout: Layout | None = None, most_rows: int | None = None
) -> Table:
    return finish(reading(source, layout, most_rows))


def reading(
    source: FileOrText | TableFile, layout: Layout | None = None, most_rows: int | None = None
) -> Generator[float, None, Table]:
    """Yield the progress from 0 to 1, and return the table. To cancel, stop iterating."""
    table, question = yield from reading_as_written(source, layout, most_rows)
    if question:
        raise InputError("{reason}", reason=question).offering(NOT_GROUPED)
    return weighted(table)


def reading_like(
    table: Table, target: str, source: FileOrText | TableFile, layout: Layout | None = None
) -> Generator[float, None, Table]:
    """A file to test on or to classify: its target and any counts are those of `table`."""
    file = source if isinstance(source, TableFile) else open_table_file(source)
    layout, target = layout or file.guess(), table.column(target).name
    if any(len({*map(label_key, c.levels)}) < len(c.levels) for c in table.columns if c.levels):
        layout = replace(layout, keep_case=True)
    head = read_table(file, replace(layout, counts=False, missing_codes=(), labels_file=None), 1000)
    has_target = head.has_column(target) and len(head.columns) >= len(table.columns) * (
        not head.has_header
    )
    codes = (
        code
        for code in layout.missing_codes
        if "=" not in code or head.has_column(code.rpartition("=")[0])
    )
    counts = {
        c.name: c.role for c in table.columns if c.role in COUNT_ROLES and head.has_column(c.name)
    }
    layout = replace(
        layout,
        target=target if has_target else None,
        roles=counts if has_target else {},
        missing_codes=tuple(codes),
        blank_class=layout.blank_class and has_target,
        counts=has_target and (bool(counts) or bool(file.declared_roles(layout))),
    )
    other = yield from reading(file, layout)
    if not layout.labels_file:
        return other
    *columns, labels = other.columns
    kept = (column for column in columns if column.name.casefold() != target.casefold())
    return replace(other, columns=(*kept, replace(labels, name=target)), target=target)


def reading_as_written(
    source: FileOrText | TableFile, layout: Layout | None, most_rows: int | None
) -> Generator[float, None, tuple[Table, Message | None]]:
    """With any counts still as columns, and the question to ask if their meaning is unclear."""
    yield 0.0
    member = layout.member if layout else ""
    file = source if isinstance(source, TableFile) else open_table_file(source, member)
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

    first_cells = [*zip_longest(*file.head(layout)[layout.header :], fillvalue=""), *[()] * width]
    written = [*map(Written, headers or [""] * width, raws, first_cells)][layout.row_names :]
    table = assembled(file, layout, _without_margins(written, layout), file_rows)
    if layout.labels_file:
        table = with_labels(table, open_table_file(layout.labels_file), whole=most_rows is None)
    table, question = replace(table, notes=(*notes, *table.notes)), None
    if layout.counts and not layout.labels_file:
        table, question = with_counts_guessed(table, layout)
    yield 1.0
    return table, question


def _read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise too_large(path.name)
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
        parsers = parsers or [
            ColumnParser(layout.decimal, file.missing_marks(layout)) for _ in block
        ]
        for parser, cells in zip(parsers, block, strict=True):
            parser.add(cells)
        yield 0.9 * progress
        if most_rows:
            break
    if not rows:
        raise _no_rows(file)
    return [parser.finish() for parser in parsers]


def _without_margins(written: list[Written], layout: Layout) -> list[Written]:
    """Drop columns with neither name nor values. Without a header, position tells columns apart."""
    used = [at for at, each in enumerate(written) if each.header or each.raw.filled.any()]
    if not used:
        raise InputError("The table has no columns but its row names.")
    if layout.header:
        return [written[at] for at in used]
    is_one_row = len(written[0].raw.numbers) == 1  # whose first value may just be missing
    return written[0 if is_one_row else used[0] : used[-1] + 1]


def with_labels(table: Table, file: TableFile, whole: bool = True) -> Table:
    """With a target from a file of its own. Unless `whole`, the table is only its first rows."""
    layout = replace(file.guess(), counts=False)
    labels = read_table(file, layout)
    if len(labels.columns) == 1 and abs(len(labels) - len(table)) == 1:  # a label is like a name
        labels = read_table(file, replace(layout, header=len(labels) > len(table)))
    return joined(table, labels, whole)
