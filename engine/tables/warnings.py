"""What a reading assumed or left out, so that nothing is misread in silence."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from logitscope.engine.base.arrays import Flags, Indices
from logitscope.engine.base.messages import Message, Remedy
from logitscope.engine.tables.formats.delimited import too_many_cells
from logitscope.engine.tables.formats.table_file import HEAD_ROWS, TableFile, text_cells
from logitscope.engine.tables.layout import ENCODINGS, UNICODE, Layout
from logitscope.engine.tables.parsing.cells import OTHER_MARK, excerpt, number
from logitscope.engine.tables.parsing.column_parser import RawColumn
from logitscope.engine.tables.parsing.guessing import doubtful_number
from logitscope.engine.tables.parsing.non_data_rows import filled_rows
from logitscope.engine.tables.table import number_label

CHECKED_ROWS = 20_000  # how far short rows are looked for; longer files are not typed by hand


def layout_notes(file: TableFile, layout: Layout, headers: Sequence[str]) -> list[Message]:
    """What was assumed about the file as a whole, where it could have been otherwise."""
    notes = []
    if len(file.sheets) > 1:
        notes.append(Message("Of its sheets, “{name}” is read (--sheet).", name=layout.sheet))
    if len(file.members) > 1:
        notes.append(Message("Of its files, “{name}” is read (--member).", name=file.members[0]))
    if "encoding" in file.parts and layout.encoding not in UNICODE and layout.encoding in ENCODINGS:
        notes.append(
            Message(
                "The text is read as {encoding}. If it looks garbled, choose another encoding "
                "(--encoding).",
                encoding=ENCODINGS[layout.encoding],
            )
        )
    if layout.quoted_rows:
        notes.append(Message("The quotation marks round whole rows are taken off."))
    rows = file.rows(layout)
    if title := " ".join(str(cell) for row in islice(rows, layout.skip) for cell in row).strip():
        notes.append(
            Message(
                "The table starts at row {row}. What is above it is left out: “{text}”",
                row=layout.skip + 1,
                text=excerpt(title),
            )
        )
    if any(number(header, ".") is not None for header in headers):
        notes.append(
            Message("Row {row} is taken as the header, though it has numbers.", row=layout.skip + 1)
        )
    if layout.row_names:
        notes.append(Message("The first value of each row is taken as its name, and left out."))
    doubtful = doubtful_number(text_cells(islice(rows, layout.header, HEAD_ROWS // 3)))
    if "," in doubtful or (doubtful and layout.separator == ";"):
        other = OTHER_MARK[layout.decimal]
        now, otherwise = (
            number_label(number(doubtful, mark) or 0) for mark in (layout.decimal, other)
        )
        offer = Message("Read it as {number}", number=otherwise)
        note = Message("“{text}” is read as {number}.", text=doubtful, number=now)
        notes.append(note.offering(Remedy(offer, f"--decimal {other}", layout={"decimal": other})))
    return notes


def non_data_notes(raws: Sequence[RawColumn], file_rows: Indices, non_data: Flags) -> list[Message]:
    rows = np.flatnonzero(non_data)
    notes = [
        Message(
            "Row {row} is no data, and is left out: “{text}”",
            row=int(file_rows[row]),
            text=excerpt(" ".join(raw.text(row) for raw in raws)),
        )
        for row in rows[:3]
    ]
    if len(rows) > len(notes):
        notes.append(Message("In all, {count:,} such rows are left out.", count=len(rows)))
    return notes


def check_row_lengths(
    file: TableFile, layout: Layout, raws: Sequence[RawColumn], file_rows: Indices, width: int
) -> list[Message]:
    """In a row that is too long or too short, values may stand in the wrong column."""
    if len(raws) > width and (long := filled_rows(raws[width:])).any():
        raise too_many_cells(int(file_rows[long][0]), width)
    last = max(at for at in range(width) if raws[at].filled.any())
    suspects = set(file_rows[~raws[last].filled & (file_rows <= CHECKED_ROWS)].tolist())
    rows = enumerate(islice(file.rows(layout), max(suspects, default=0)), 1)
    short = [at for at, row in rows if at in suspects and len(row) <= last]
    if not short:
        return []
    return [
        Message(
            "Rows with too few values: {count:,}, first row {row}. Their last cells are missing.",
            count=len(short),
            row=short[0],
        )
    ]


def open_quote_notes(
    layout: Layout, raws: Sequence[RawColumn], file_rows: Indices, width: int
) -> list[Message]:
    """Two stray quotation marks make one cell of all the rows between them."""
    for raw in raws:
        for code, word in enumerate(raw.words):
            breaks = word.count("\n")
            if breaks and word.count(layout.separator) >= breaks * (width - 1):
                return [
                    Message(
                        "A quoted cell in row {row} holds what look like more rows: “{text}”",
                        row=int(file_rows[np.argmax(raw.codes == code)]),
                        text=excerpt(word),
                    )
                ]
    return []
