"""How the cells of a file make a table, and how large that table may be."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from logitscope.engine.base.messages import InputError
from logitscope.engine.tables.table import Role

MAX_BYTES = 500_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 250_000_000

ENCODINGS = ("utf_8", "utf_16", "gb18030", "cp1252")
SPACES = " "  # as a separator: any run of spaces and tabs
SEPARATORS = ("\t", ";", ",", "|", SPACES)  # the first wins a tie


@dataclass(frozen=True)
class Layout:
    """Everything about a reading that is guessed, and that the user may overrule."""

    encoding: str = "utf_8"
    separator: str = ","
    decimal: str = "."
    skip: int = 0  # rows above the table
    header: bool = True
    row_names: bool = False  # each row starts with a name, which is no column
    sheet: str = ""
    target: str | None = None  # None leaves the target to be guessed
    roles: Mapping[str, Role] = field(default_factory=dict)  # by column name; the rest are guessed


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError("The table has more than {most:,} rows, the limit.", most=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise InputError("The table has more than {most:,} columns, the limit.", most=MAX_COLUMNS)
    if rows * columns > MAX_CELLS:
        raise InputError("The table has more than {most:,} cells, the limit.", most=MAX_CELLS)
