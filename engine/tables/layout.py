"""How the cells of a file make a table, and how large that table may be."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from logitscope.engine.base.messages import InputError
from logitscope.engine.tables.table import Role

MAX_BYTES = 500_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 250_000_000

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
# Those that are guessed among. Any other can be chosen.
ENCODINGS = {each: each.upper() for each in UNICODE} | {
    "gb18030": "GBK",
    "big5hkscs": "Big5",
    "cp932": "Shift JIS",
    "cp949": "EUC-KR",
    "cp1250": "Windows-1250",
    "cp1251": "Windows-1251",
    "cp1252": "Windows-1252",
}
SPACES = " "  # as a separator: any run of spaces and tabs
SEPARATORS = ("\t", ";", ",", "|", SPACES)  # the first wins a tie


@dataclass(frozen=True)
class Pasted:
    text: str


FileOrText = Path | Pasted


@dataclass(frozen=True)
class Layout:
    """Everything about a reading that is guessed, and that the user may overrule."""

    encoding: str = "utf-8"
    separator: str = ","
    decimal: str = "."
    skip: int = 0  # rows above the table
    header: bool = True
    row_names: bool = False  # each row starts with a name, which is no column
    quoted_rows: bool = False  # whole rows stand between quotation marks
    sheet: str = ""
    member: str = ""  # of an archive
    labels_file: Path | None = None  # which holds the target
    missing_codes: tuple[str, ...] = ()  # more marks for a gap, each as CODE or COLUMN=CODE
    not_missing: tuple[str, ...] = ()  # usual marks for a gap that are labels here
    blank_class: bool = False  # a gap in the target is a class
    keep_case: bool = False  # labels that differ only in letter case stay apart
    counts: bool = True  # a table that looks grouped is read so
    target: str | None = None  # None leaves the target to be guessed
    roles: Mapping[str, Role] = field(
        default_factory=dict
    )  # by name or number; the rest are guessed


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS:
        raise InputError("The table has more than {most:,} rows, the limit.", most=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise InputError("The table has more than {most:,} columns, the limit.", most=MAX_COLUMNS)
    if rows * columns > MAX_CELLS:
        raise InputError("The table has more than {most:,} cells, the limit.", most=MAX_CELLS)
