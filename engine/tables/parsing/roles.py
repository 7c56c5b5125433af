"""Guess which column holds the classes, and which columns are no features."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.messages import Message
from logitscope.engine.tables.layout import Layout
from logitscope.engine.tables.parsing.cells import is_date
from logitscope.engine.tables.table import Column

MAX_CLASSES = 30
MAX_CATEGORIES = 100


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TARGETS = _names("target label labels class y outcome response 标签 类别 分类 结果")
_LIKELY_TARGETS = _names(
    "species variety diagnosis result survived died default admit admitted churn exited passed "
    "pass purchased approved accepted fraud spam disease attrition quality success 好瓜"
)
_UNLIKELY_TARGETS = _names("sex gender male female 性别")
_IDS = _names("id uid uuid guid 编号 序号 学号")
_COUNTERS = _names("index idx row rownames rowid obs case no nr num number key unnamed")
_MEASURES = _names("x t dose hours hour age time day days week month year years level size score")


def guess_roles(
    columns: Sequence[Column], headers: Sequence[str], layout: Layout
) -> tuple[list[Column], str]:
    """The columns, with those that are no features ignored, and the name of the target."""
    reasons = [
        _why_useless(column, header, any(headers))
        for column, header in zip(columns, headers, strict=True)
    ]
    useful = [c for c, why in zip(columns, reasons, strict=True) if not why and c.role != "ignored"]
    # A feature and a target must remain: 1, 2, 3… beside the classes alone is a dose.
    if useful[:1] == [columns[0]] and _numbers_the_rows(columns[0], headers[0], len(useful) - 2):
        reasons[0] = _id_note(useful.pop(0))
    # A column to which the user has given a role is meant as a feature, or as nothing.
    free = [column for column in columns if column.name not in layout.roles] or columns
    chosen = [column for column in columns if column.name == layout.target]
    target = (chosen[0] if chosen else _guess_target(free, [c for c in useful if c in free])).name
    return [
        replace(column, role="ignored", notes=(why,)) if why and column.name != target else column
        for column, why in zip(columns, reasons, strict=True)
    ], target


def _why_useless(column: Column, header: str, has_header: bool) -> Message | None:
    if column.role == "ignored":
        return None
    name, variety = column.name, _variety(column)
    if variety == 0:
        return Message("“{column}” is ignored: it is empty.", column=name)
    if variety == 1 and len(column.values) > 1:
        return Message("“{column}” is ignored: it has one value throughout.", column=name)
    if has_header and not header and np.isnan(column.values).mean() > 0.5:
        return Message("“{column}” is ignored: it has no name and is mostly empty.", column=name)
    if _is_named_id(column, header, has_header):
        return _id_note(column)
    if column.levels is None:
        return None
    some = column.levels[:: 1 + variety // 100]
    if sum(map(is_date, some)) >= 0.8 * len(some):
        return Message("“{column}” is ignored: it holds dates or times.", column=name)
    filled = np.count_nonzero(~np.isnan(column.values))
    if variety > MAX_CATEGORIES or variety > max(4, 0.8 * filled) or variety > max(20, filled / 2):
        return Message(
            "“{column}” is ignored: its {count:,} different texts look like names or free text.",
            column=name,
            count=variety,
        )
    return None


def _id_note(column: Column) -> Message:
    return Message(
        "“{column}” is ignored: it looks like an id or a row number.", column=column.name
    )


def _is_named_id(column: Column, header: str, has_header: bool) -> bool:
    """Whole, different numbers may be incomes or times, so it takes a name to make them ids."""
    words = _words(header)
    if not words:
        named = has_header and not header  # as pandas and R leave the name of the index blank
    elif words[0] in _IDS or words[-1] in _IDS:
        return _is_whole(column.values) and _variety(column) > min(20, len(column.values) / 2)
    else:
        named = words[0] == "unnamed" or words[-1] in _COUNTERS - {"index"} or words == ["index"]
    return named and len(column.values) > 2 and _is_whole(column.values) and _is_unique(column)


def _numbers_the_rows(first: Column, header: str, other_features: int) -> bool:
    """A first column that counts 1, 2, 3…, or that has no name and holds long serial numbers."""
    values = first.values
    if other_features < 1 or len(values) < 5 or first.levels or not _is_whole(values):
        return False
    if _MEASURES.intersection(_words(header)):
        return False
    if (np.diff(values) == 1).all():
        return not 1800 <= values[0] <= 2100  # years
    if header or other_features < 3 or not _is_unique(first):
        return False
    typical = np.nanmedian(values)
    is_timestamp = any(5e8 < typical / unit < 3e9 for unit in (1, 1e3))
    is_round = np.mean(values % 10 == 0) > 0.5
    return bool(typical > 3e5 and not is_timestamp and not is_round)


def _guess_target(columns: Sequence[Column], useful: Sequence[Column]) -> Column:
    def promise(column: Column) -> tuple[bool, ...]:
        words, variety = _words(column.name), _variety(column)
        name, two, last = " ".join(words), variety == 2, column is useful[-1]
        return (
            name in _TARGETS - {"class"},
            two and name in _TARGETS | _LIKELY_TARGETS,
            name in _TARGETS | _LIKELY_TARGETS,
            two and not (_TARGETS | _LIKELY_TARGETS).isdisjoint(words),
            name not in _UNLIKELY_TARGETS,
            last and (two or column.levels is not None),
            two and column is useful[0],
            last,
            column is useful[0],
            two,
        )

    # A target with one class is still the target, so that the complaint is about the right thing.
    constant = [column for column in columns if _variety(column) == 1]
    for column in constant:
        names = _TARGETS | _LIKELY_TARGETS if column is columns[-1] else _TARGETS - {"class"}
        if column.name.casefold() in names:
            return column
    candidates = [column for column in reversed(useful) if _could_be_classes(column)]
    return max(candidates, key=promise) if candidates else (constant or useful or columns)[-1]


def _could_be_classes(column: Column) -> bool:
    variety = _variety(column)
    repeats = variety <= max(2, len(column.values) / 2)
    is_labels = column.levels is not None
    return variety <= MAX_CLASSES and (is_labels or (repeats and _is_whole(column.values)))


def _words(name: str) -> list[str]:
    """PassengerId, passenger_id and “Passenger ID” have the same words."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def _variety(column: Column) -> int:
    """The number of different values; beyond MAX_CLASSES numbers, a lower bound."""
    if column.levels is not None:
        return len(column.levels)
    early = _distinct(column.values[:1000])
    return early if early > MAX_CLASSES else _distinct(column.values)


def _distinct(values: Floats) -> int:
    return int(np.count_nonzero(~np.isnan(np.unique(values))))


def _is_unique(column: Column) -> bool:
    sample = column.values[:10_000]
    return _distinct(sample) > 0.9 * len(sample)


def _is_whole(values: Floats) -> bool:
    return not (values[:10_000] % 1 > 0).any()
