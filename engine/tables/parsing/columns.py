"""Decide whether a column holds numbers or labels, and name the cells that do not fit."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from logitscope.engine.base.arrays import Flags, Indices
from logitscope.engine.base.messages import InputError, Message
from logitscope.engine.tables.parsing.cells import PLACEHOLDERS, excerpt, plain_number
from logitscope.engine.tables.parsing.column_parser import MAX_WORDS, RawColumn
from logitscope.engine.tables.table import Column, Role, label_key, number_label

NAMED_CELLS = 3  # of a column's unreadable cells; the rest are counted


def distinct_names(headers: Sequence[str]) -> list[str]:
    """Blank names become “Column 3”, and a second “age” becomes “age (2)”."""
    names: dict[str, str] = {}
    for position, header in enumerate(headers, 1):
        name = wanted = " ".join(header.split()) or f"Column {position}"
        copy = 1
        while name.casefold() in names:
            copy += 1
            name = f"{wanted} ({copy})"
        names[name.casefold()] = name
    return list(names.values())


def make_column(name: str, raw: RawColumn, file_rows: Indices, wanted: Role | None) -> Column:
    """`file_rows` numbers each row as the user's editor does."""
    if raw.overflowed:
        if wanted in ("number", "category"):
            raise InputError(
                "“{column}” has more than {most:,} different texts, so it can only be ignored.",
                column=name,
                most=MAX_WORDS,
            )
        note = Message(
            "“{column}” is ignored: it has over {most:,} different texts, such as “{text}”.",
            column=name,
            most=MAX_WORDS,
            text=excerpt(raw.words[1]),
        )
        return Column(name, np.broadcast_to(np.nan, len(file_rows)), (), "ignored", (note,))
    if wanted == "number" or (wanted != "category" and (not raw.words or _is_numeric(raw))):
        return _number_column(name, raw, file_rows)
    return _label_column(name, raw)


def _stray_words(raw: RawColumn) -> Flags:
    """The cells that hold a word, other than a dash for a missing number."""
    if not raw.words:
        return np.zeros(len(raw.codes), dtype=bool)
    return np.array([word not in PLACEHOLDERS for word in raw.words] + [False])[raw.codes]


def _is_numeric(raw: RawColumn) -> bool:
    """Measurements with a few words among them, as opposed to labels such as 1, 2 and 3+."""
    numbers = raw.numbers[~np.isnan(raw.numbers)]
    if not len(numbers):
        return not raw.filled.any()
    strays = raw.codes[_stray_words(raw)]
    if len(strays) < len(numbers) and len(strays) <= max(1, 0.02 * len(numbers)):
        return True
    variety, word_variety = len(np.unique(numbers[:10_000])), len(np.unique(strays))
    if variety > 10:
        return word_variety <= 5 or len(strays) <= 0.1 * len(numbers)
    return variety > max(2 * word_variety, len(numbers) / 2)


def _number_column(name: str, raw: RawColumn, file_rows: Indices) -> Column:
    unreadable = np.flatnonzero(_stray_words(raw) | np.isinf(raw.numbers))
    notes = [
        Message(
            "Row {row} of “{column}” holds “{text}”, which is no finite number: it is missing.",
            row=int(file_rows[row]),
            column=name,
            text=excerpt(raw.text(row)),
        )
        for row in unreadable[:NAMED_CELLS]
    ]
    if len(unreadable) > NAMED_CELLS:
        notes.append(
            Message(
                "In all, {count:,} cells of “{column}” are no finite number and count as missing.",
                count=len(unreadable),
                column=name,
            )
        )
    notes += [Message("“{column}”: {note}", column=name, note=note) for note in raw.notes]
    values = np.where(np.isinf(raw.numbers), np.nan, raw.numbers) if notes else raw.numbers
    return Column(name, values, notes=tuple(notes))


def _label_column(name: str, raw: RawColumn) -> Column:
    # Numbers among the words are labels too, with codes after those of the words.
    is_number = ~np.isnan(raw.numbers)
    numbers, positions = np.unique(raw.numbers[is_number], return_inverse=True)
    labels = raw.words + [number_label(number) for number in numbers]
    codes = raw.codes.astype(np.intp)
    codes[is_number] = len(raw.words) + positions

    keys = [label_key(label) for label in labels]
    counts = np.bincount(codes + 1, minlength=len(labels) + 1)[1:]
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, label, count in zip(keys, labels, counts.tolist(), strict=True):
        if count:
            spellings[key][" ".join(label.split())] += count
    order = {key: position for position, key in enumerate(sorted(spellings, key=_numbers_first))}
    # A label is shown in its commonest spelling.
    levels = tuple(max(sorted(spellings[key]), key=spellings[key].__getitem__) for key in order)
    values = np.array([order.get(key, np.nan) for key in keys] + [np.nan])[codes]
    return Column(name, values, levels, role="category")


def _numbers_first(key: str) -> tuple[float, str]:
    """So that 2 comes before 10, as it does in a column of numbers."""
    value = plain_number(key, ".")
    return (np.inf if value is None else value, key)
