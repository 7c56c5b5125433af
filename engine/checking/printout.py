"""Finding θ, step by step, in whatever a program printed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from logitscope.engine.base.arrays import Flags, Floats, Indices
from logitscope.engine.base.messages import InputError
from logitscope.engine.checking.numbers import (
    Numbers,
    is_counter,
    is_other,
    names_theta,
    numbers_in,
)

MAX_BYTES = 100_000_000
MAX_STEP = 10_000_000
_HUGE = 1e99
_MOST_EXTRA = 12  # numbers printed with each θ that are not part of it


@dataclass(frozen=True, eq=False)
class Printout:
    """A row for each θ that was printed."""

    thetas: Floats
    errors: Floats  # the most that rounding can have changed each number
    labels: Indices | None = None  # step numbers, as the program counted them
    overflows: bool = False  # it went on with NaN or infinities

    def __len__(self) -> int:
        return len(self.thetas)


def text_of(path: Path) -> str:
    try:
        _check_length(path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise InputError(
            "“{name}” cannot be opened: {cause}.", name=path.name, cause=error.strerror
        ) from None
    return decoded(data)


def decoded(data: bytes) -> str:
    from logitscope.engine.tables.formats.table_file import guess_encoding  # slow to import

    return data.decode(guess_encoding(data[:100_000]), errors="replace")


def printout_of(thetas: Floats) -> Printout:
    """Numbers that were never printed may still have been rounded, as their digits show."""
    numbers = numbers_in(" ".join(map(repr, thetas.ravel().tolist())))
    return _tidied(thetas, numbers.errors.reshape(thetas.shape), None)


@np.errstate(all="ignore")
def readings(text: str, terms: int) -> list[Printout]:
    """The ways to take it for a θ of so many terms, or one fewer, the likeliest first."""
    _check_length(len(text))
    if re.search(r"[\d.],? +\.\.\.,? +-?\d", text[:100_000]):
        raise InputError("Some numbers were left out as “...”. Print theta.tolist() instead.")
    numbers = numbers_in(text)
    if not len(numbers.values):
        raise InputError("There are no numbers here. Print θ after each update, and paste that.")
    numbers = _usual_lines(numbers.only(~numbers.is_other), terms)
    if not len(numbers.values):
        raise InputError("There are costs here, but no θ. Print θ after each update too.")
    tables = _tables(numbers, terms)
    choices = ([*_choices(numbers, table, terms)] for table in tables)
    found = [*chain(*islice(filter(None, choices), 1 if len(numbers.values) > 50_000 else 2))]
    if not found:
        sizes = np.diff(np.flatnonzero(np.append(numbers.opens_line, True)))
        raise width_error(terms, int(np.bincount(sizes, minlength=1).argmax()))
    first = found[0]
    if first.labels is not None and np.diff(first.labels).max(initial=1) > 1:
        found.append(replace(first, labels=None))  # they may count rows, not steps
    return found[:4]


def width_error(terms: int, width: int) -> InputError:
    return InputError(
        "This model’s θ has {terms} numbers, or {fewer} without an intercept, but each step here "
        "has {width}. Choose the features that your program uses.",
        terms=terms,
        fewer=terms - 1,
        width=width,
    )


def _check_length(length: int) -> None:
    if length > MAX_BYTES:
        raise InputError("A history may be up to 100 MB long. Print fewer steps.")


def _usual_lines(numbers: Numbers, terms: int) -> Numbers:
    """Without greetings, warnings and summaries: lines of a kind that is too rare to hold θ."""
    if not len(numbers.values):
        return numbers
    starts = np.flatnonzero(numbers.opens_line)
    sizes = np.diff(starts, append=len(numbers.values))
    looks = np.add.reduceat(numbers.words, starts) + sizes
    _, kinds, counts = np.unique(looks, return_inverse=True, return_counts=True)
    masses = np.bincount(kinds, sizes)
    if counts.max() == 1:  # a lone θ, perhaps after some words about the data
        fits = np.flatnonzero((sizes == terms) | (sizes == terms + 1))
        usual = np.arange(len(sizes)) == fits[-1] if len(fits) else sizes > 0
    else:
        least = min(masses.max() / (2 * terms + 6), counts[masses.argmax()])
        usual = counts[kinds] >= max(least, min(counts[masses.argmax()], 2))
    return numbers.only(np.repeat(usual, sizes))


def _tables(numbers: Numbers, terms: int) -> list[Indices]:
    """The numbers' places, with a row for each step. The rows repeat one pattern of words."""
    count, pattern = len(numbers.values), 2 * numbers.words + numbers.opens_line
    places, tables = np.arange(count), []
    for width in range(max(terms - 1, 1), min(terms + _MOST_EXTRA, count) + 1):
        head = pattern[1 : 50 * width]
        if (head[width:] == head[: len(head[width:])]).all() and _repeats(pattern, width):
            tables.append(places[: count - count % width].reshape(-1, width))
    lines = int(numbers.opens_line.sum())
    if terms - 1 <= lines <= terms + 2 and count % lines == 0 and count > 2 * lines:
        across = places.reshape(lines, -1)  # a line for each parameter
        tables += [across.T] * bool(numbers.opens_line[across[:, 0]].all())

    def roughness(table: Indices) -> tuple[bool, bool, float]:
        """Cut in the wrong places, a column would leap from one parameter to another."""
        values = np.nan_to_num(numbers.values[table[:200]]).clip(-_HUGE, _HUGE)
        sizes = np.abs(values[1:]) + np.abs(values[:-1]) + 1e-300
        leaps = np.abs(np.diff(values, axis=0)) / sizes
        is_lone = len(table) == 1
        is_double = any(
            1 < t.shape[1] < table.shape[1] and table.shape[1] % t.shape[1] == 0 for t in tables
        )
        return (
            is_double and table.shape[1] != terms,
            table.size != count,
            float(table.size != terms) if is_lone else leaps.mean(),
        )

    return sorted(tables, key=roughness)


def _repeats(pattern: Indices, width: int) -> bool:
    return bool((pattern[1 + width :] == pattern[1:-width]).all())


def _choices(numbers: Numbers, table: Indices, terms: int) -> Iterator[Printout]:
    """Which of a table's columns are θ."""
    values, titles = numbers.values[table], numbers.titles(table.shape[1])
    is_whole = (values == values.round()).all(axis=0) & (np.abs(values) < 1e15).all(axis=0)
    is_named = numbers.is_counter[table[0]] | [is_counter(title) for title in titles]
    is_start = np.isin(values, (0, 1)).all(axis=0) & (values == values[0]).all(axis=0)
    counts = is_named | (is_whole & ~is_start & (len(table) > 1) & ~is_whole.all())
    counts &= ~numbers.in_brackets[table[0]] | numbers.in_brackets[table[0]].all()
    columns = np.flatnonzero(~counts & ~np.array([is_other(title) for title in titles]))
    rows, labels = _last_run(values, np.flatnonzero(counts & is_whole), columns)
    bracketed = numbers.in_brackets[table[0]]
    has_spare = len(columns) > terms
    could_be_cost = (values > 0).all(axis=0) | (values < 0).all(axis=0) | (is_start & has_spare)
    could_be_cost &= ~bracketed | (bracketed.all() & has_spare)
    could_be_cost |= ~np.isfinite(values[:3]).all(axis=0)
    if not has_spare:  # then it may well be an intercept, and that must not go unchecked
        could_be_cost &= ~numbers.is_theta[table[0]] & ~np.array([*map(names_theta, titles)])
        could_be_cost &= np.abs(values[0]) > 0.2
    for width in (terms, terms - 1) if len(columns) <= terms + 3 else ():
        for first in range(len(columns) - width + 1) if width else ():
            chosen = columns[first : first + width]
            if could_be_cost[np.setdiff1d(columns, chosen)].all():
                places = table[rows][:, chosen]
                yield _tidied(numbers.values[places], numbers.errors[places], labels)


def _last_run(values: Floats, counters: Indices, columns: Indices) -> tuple[Flags, Indices | None]:
    """The rows to keep and their step numbers. A file may hold earlier runs, or a line twice."""
    rows = np.ones(len(values), dtype=bool)
    for column in counters:
        labels = values[:, column].astype(np.intp)
        again = np.flatnonzero((labels == labels[0])[1:] & (np.diff(labels) < 0)) + 1
        if len(again) and (values[again[-1], columns] == values[0, columns]).all():
            rows[: again[-1]] = False
        labels = labels[rows]
        if len(labels) > 2 and labels[0] == labels[1]:  # the start, and then the first update
            labels[1:] += 1
        if len(labels) > 2 and labels[-1] == labels[-2]:
            rows[-1], labels = False, labels[:-1]
        if (np.diff(labels) > 0).all() and 0 <= labels[0] <= labels[-1] <= MAX_STEP:
            return rows, labels
        rows[:] = True
    return rows, None


def _tidied(thetas: Floats, errors: Floats, labels: Indices | None) -> Printout:
    """Up to the first overflow. A number that happens to be short is as exact as the others are."""
    sound = np.asarray((np.abs(thetas) < _HUGE).all(axis=1))
    count = len(sound) if sound.all() else int(sound.argmin())
    if not count:
        raise InputError("The first θ is already NaN or infinite. Look for gaps in your data.")
    thetas, errors = thetas[:count], errors[:count]
    is_bare = np.isin(thetas, (0, 1, -1))
    others, sizes = errors[~is_bare][:1000], np.abs(thetas[~is_bare][:1000])
    if len(others):
        usual = np.maximum(np.median(others), 10 * np.median(others / sizes) * np.abs(thetas))
        errors = np.where(is_bare | (errors > 300 * usual), np.minimum(errors, usual), errors)
    return Printout(thetas, errors, None if labels is None else labels[:count], count < len(sound))
