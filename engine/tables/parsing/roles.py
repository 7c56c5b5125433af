"""Guess which column holds the classes, and which columns are no features."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.messages import Message
from logitscope.engine.tables.layout import Layout
from logitscope.engine.tables.parsing.cells import is_date
from logitscope.engine.tables.parsing.meanings import words_of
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
# Qualtrics, SurveyMonkey and 问卷星 add these to the answers. The first few give an export away.
_SURVEY_MARKS = _names("recordeddate durationinseconds collectorid 提交答卷时间 所用时间")
_BOOKKEEPING = _SURVEY_MARKS | _names(
    "startdate enddate status ipaddress progress finished locationlatitude locationlongitude "
    "distributionchannel userlanguage 来源 来源详情 来自ip"
)
_MEASURES = _names("x t dose hours hour age time day days week month year years level size score")


class Guess(NamedTuple):
    columns: list[Column]  # with those that are no features ignored
    target: str
    runner_up: str | None
    identifier: str | None


def guess_roles(columns: Sequence[Column], headers: Sequence[str], layout: Layout) -> Guess:
    is_survey = any("".join(words_of(header)) in _SURVEY_MARKS for header in headers)
    reasons = [
        _survey_note(column)
        if is_survey and _is_bookkeeping(header)
        else _why_useless(column, header, any(headers))
        for column, header in zip(columns, headers, strict=True)
    ]
    useful = [c for c, why in zip(columns, reasons, strict=True) if not why and c.role != "ignored"]
    ids = [
        c
        for c, header in zip(columns, headers, strict=True)
        if _is_named_id(c, header, any(headers))
    ]
    # A feature and a target must remain: 1, 2, 3… beside the classes alone is a dose.
    if useful[:1] == [columns[0]] and _numbers_the_rows(columns[0], headers[0], len(useful) - 2):
        ids.append(useful.pop(0))
        reasons[0] = _id_note(columns[0])
    # A column to which the user has given a role is meant as a feature, or as nothing.
    free = [column for column in columns if column.name not in layout.roles] or columns
    target, *others = [column.name for column in columns if column.name == layout.target] or (
        _likely_targets(free, [c for c in useful if c in free])
    )
    guessed = [
        replace(column, role="ignored", notes=(why,)) if why and column.name != target else column
        for column, why in zip(columns, reasons, strict=True)
    ]
    return Guess(guessed, target, others[0] if others else None, ids[0].name if ids else None)


def _is_bookkeeping(header: str) -> bool:
    return "".join(words_of(header)) in _BOOKKEEPING


def _survey_note(column: Column) -> Message:
    return Message("“{column}” is ignored: it is the survey tool’s own record.", column=column.name)


def _why_useless(column: Column, header: str, has_header: bool) -> Message | None:
    if column.role == "ignored":
        return None
    name, variety = column.name, _variety(column)
    if variety == 0:
        return Message("“{column}” is ignored: it is empty.", column=name)
    if variety == 1 and len(column.values) > 1:
        return Message("“{column}” is ignored: it has one value throughout.", column=name)
    if (empty := np.isnan(column.values).mean()) > 0.5:
        return Message(
            "“{column}” is ignored: {share:.0%} of it is empty.", column=name, share=empty
        )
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
    words = words_of(header)
    if not words:
        named = has_header and not header  # as pandas and R leave the name of the index blank
    elif words[0] in _IDS or words[-1] in _IDS:
        return _is_whole(column.values) and _variety(column) > min(20, len(column.values) / 2)
    else:
        named = words[0] == "unnamed" or words[-1] in _COUNTERS - {"index"} or words == ["index"]
        # In a short table, “no” or “number” may hold counts, which do not run 1, 2, 3.
        is_short = len(column.values) <= 50 and words[-1] in ("no", "num", "number", "case", "obs")
        jumps = np.diff(np.sort(column.values[:50])) > 1
        named = named and not (is_short and (jumps.sum() > 2 or jumps.all()))
    return named and len(column.values) > 2 and _is_whole(column.values) and _is_unique(column)


def _numbers_the_rows(first: Column, header: str, other_features: int) -> bool:
    """A first column that counts from 0, 1 or 101, or that holds long serial numbers."""
    values = first.values
    if other_features < 1 or len(values) < 5 or first.levels or not _is_whole(values):
        return False
    if _MEASURES.intersection(words_of(header)):
        return False
    if (np.diff(values) == 1).all():
        return bool(values[0] % 100 <= 1 and not 1800 <= values[0] <= 2100) or values[0] > 2100
    if header or other_features < 3 or not _is_unique(first):
        return False
    typical = np.nanmedian(values)
    is_timestamp = any(5e8 < typical / unit < 3e9 for unit in (1, 1e3))
    is_round = np.mean(values % 10 == 0) > 0.5
    return bool(typical > 3e5 and not is_timestamp and not is_round)


def _likely_targets(columns: Sequence[Column], useful: Sequence[Column]) -> list[str]:
    """The likeliest and, if no name settles it, any runner-up."""

    def promise(column: Column) -> tuple[bool, ...]:
        words, variety = words_of(column.name), _variety(column)
        name, two, last = " ".join(words), variety == 2, column is useful[-1]
        return (
            name in _TARGETS - {"class"},
            two and name in _TARGETS | _LIKELY_TARGETS,
            name in _TARGETS | _LIKELY_TARGETS,
            name not in _UNLIKELY_TARGETS,
            two and last,
            two and not (_TARGETS | _LIKELY_TARGETS).isdisjoint(words),
            last and column.levels is not None,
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
            return [column.name]
    # Labels may be missing from most rows, or very rare, if the name vouches for them.
    named = [
        c for c in columns if c not in useful and c.name.casefold() in _TARGETS and _variety(c) > 1
    ]
    candidates = [column for column in (*reversed(useful), *named) if could_be_classes(column)]
    if not candidates:
        return [(constant or useful or columns)[-1].name]
    first, *others = sorted(candidates, key=promise, reverse=True) if useful else candidates
    if not useful or any(promise(first)[:3]):
        return [first.name]
    close = [column for column in others if promise(column)[3] and any(promise(column)[4:-1])]
    return [column.name for column in (first, *close[:1])]


def has_target_name(column: Column) -> bool:
    return " ".join(words_of(column.name)) in _TARGETS | _LIKELY_TARGETS


def could_be_classes(column: Column) -> bool:
    variety = _variety(column)
    repeats = variety <= max(2, len(column.values) / 2)
    is_labels = column.levels is not None
    if variety > MAX_CLASSES or not (is_labels or (repeats and _is_whole(column.values))):
        return False
    return has_target_name(column) or not _is_nearly_constant(column)


def _is_nearly_constant(column: Column) -> bool:
    """As a pixel at an image's edge is. A rare class has a number next to the common one's."""
    values, counts = np.unique(column.values[~np.isnan(column.values)], return_counts=True)
    share = counts.max() / counts.sum()
    return bool(
        share > 0.995
        or (share > 0.8 and np.diff(values).max() > 2 and np.ptp(values) > 9 and values[0] == 0)
    )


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
