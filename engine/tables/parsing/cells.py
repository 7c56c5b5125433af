"""What the text of one cell means: nothing, a number, a date or a word."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import Literal

Kind = Literal["missing", "number", "date", "word"]

# Spelt out, not compared without case: Na is sodium, and None is an ordinary label.
MISSING = frozenset(
    {"", "?", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null", "\\N"}
)
# These stand for a missing number, but among labels they are labels, as in + and -.
PLACEHOLDERS = frozenset({"-", "--", "–", "—", ".", "..", "n.a.", "N.A."})
SPREADSHEET_ERRORS = frozenset({"#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!"})
OTHER_MARK = {".": ",", ",": "."}

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00\x1a\u200b\ufeff]")
_CURRENCY = re.compile(r"^([-+(]?)(?:US|R)?[$€£¥₹₩₽] ?| ?[$€£¥₹₩₽元](?=\)?$)")
_NEGATIVE = re.compile(r"\((.+)\)|(.+)-")
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+)"
        rf"(?:[{mark}]\d+)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, other in OTHER_MARK.items()
}
_UNIT = re.compile(r"(\S*\d) ?([^\W\d_]{1,12}(?:/[^\W\d_]{1,4})?|°[CF]?|℃)")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_ZONE = r"(?:z|utc|[a-z]{2,3}t)?(?:[-+]\d\d?(?::?\d\d)?)?"
_TIME = rf"\d{{1,2}}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?{_ZONE}"
_DAY = (
    r"(?:\d{4}|\d\d?)([-/.])\d\d?\1(?:\d{4}|\d\d?)|\d{4}-\d\d|\d{4}年\d\d?月(?:\d\d?日)?"
    rf"|\d\d?[-. ]+{_MONTH}(?:[-, ]+\d{{2,4}})?|{_MONTH}[- ](?:\d\d?,? )?\d{{2,4}}"
)
_DATE = re.compile(rf"(?:{_DAY})(?:[t ]{_TIME})?|{_TIME}", re.IGNORECASE)


def tidy(text: str) -> str:
    """The text without what cannot be seen, and without the single quotes that some tools add."""
    if not text.isprintable():
        text = _INVISIBLE.sub("", text)
    text = unicodedata.normalize("NFC", text).strip()
    return text[1:-1].strip() if len(text) > 1 and text[0] == text[-1] == "'" else text


def plain_number(text: str, decimal: str) -> float | None:
    """A number as a program writes it."""
    if OTHER_MARK[decimal] in text or "_" in text or text.endswith(","):
        return None
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return None if math.isnan(number) else number


def number(text: str, decimal: str) -> float | None:
    """A number as a person or a spreadsheet writes it: −1,234.5, ($12.00), 7 %."""
    if (plain := plain_number(text, decimal)) is not None:
        return plain
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    text = _CURRENCY.sub(r"\1", text)
    if negative := _NEGATIVE.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    digits = text.removesuffix("%").rstrip()
    if not _NUMBER[decimal].fullmatch(digits):
        return None
    value = float(re.sub(f"[{OTHER_MARK[decimal]} '’]", "", digits).replace(",", "."))
    return value / 100 if text.endswith("%") else value


def with_unit(text: str, decimal: str) -> tuple[float, str] | None:
    """Such as 5 kg or 41秒."""
    found = _UNIT.fullmatch(text)
    value = number(found[1], decimal) if found else None
    return (value, found[2]) if found and value is not None else None


def is_date(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


def is_comment(text: str) -> bool:
    """A spreadsheet's #REF!, a colour's #ff0000 and a rank's #1 are not."""
    return text.startswith(("# ", "##", "// ", "% ", "```"))


@lru_cache(maxsize=4096)
def kind(text: str) -> Kind:
    """The kind of a tidy cell, with either decimal mark."""
    if text in MISSING or text in PLACEHOLDERS or text in SPREADSHEET_ERRORS:
        return "missing"
    if any(number(text, mark) is not None for mark in OTHER_MARK):
        return "number"
    return "date" if is_date(text) else "word"


def excerpt(text: str, most: int = 40) -> str:
    """Enough of a text to find it by, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1] + "…"
