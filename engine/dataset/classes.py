"""Which of the target's labels make up each class, and which look like misspellings."""

import re
from difflib import SequenceMatcher

import numpy as np

from logitscope.engine.base.messages import InputError, Message, Remedy, listed
from logitscope.engine.dataset.spec import DataSpec
from logitscope.engine.tables.parsing.meanings import affirmative
from logitscope.engine.tables.table import Column, label_finder, label_key

MAX_CLASSES = 20

Members = tuple[tuple[str, ...], ...]  # the labels in each class; of two, y = 0 comes first


def class_members(target: Column, spec: DataSpec) -> Members:
    labels = target.labels
    if len(labels) == 1 and (blanks := int(np.isnan(target.values).sum())):
        remedy = Remedy(
            Message("Take the blanks as the other class"),
            "--blank-class",
            layout={"blank_class": True},
        )
        raise InputError(
            "The target “{name}” has only one class ({value}), and {count:,} blanks.",
            name=target.name,
            value=labels[0],
            count=blanks,
        ).offering(remedy)
    if len(labels) < 2:
        raise InputError(
            "The target “{name}” has only one class ({values}); two are needed.",
            name=target.name,
            values=listed(labels),
        )
    if spec.positive is None and spec.negative is not None:
        negative = find_label(target, spec.negative)
        return (negative,), tuple(label for label in labels if label != negative)
    if spec.positive is None:
        if len(labels) > MAX_CLASSES:
            raise InputError(
                "The target “{name}” has {count:,} different values; the limit is {limit} classes. "
                "Choose another target, or one positive class.",
                name=target.name,
                count=len(labels),
                limit=MAX_CLASSES,
            )
        return tuple((label,) for label in labels)
    positive = find_label(target, spec.positive)
    if spec.negative is None:
        return tuple(label for label in labels if label != positive), (positive,)
    negative = find_label(target, spec.negative)
    if negative == positive:
        raise InputError("“{value}” cannot be both classes.", value=positive)
    return (negative,), (positive,)


def find_label(target: Column, wanted: str) -> str:
    if (at := label_finder(target.labels)(wanted)) is not None:
        return target.labels[at]
    raise InputError(
        "“{name}” has no value “{value}”. Its values are: {values}.",
        name=target.name,
        value=wanted,
        values=listed(target.labels, most=12),
    )


def misspellings(target: Column) -> dict[str, str]:
    """Each rare label that is spelt much like a common one, with that one."""
    if target.levels is None or not 2 < len(target.levels) <= MAX_CLASSES:
        return {}
    known = target.values[~np.isnan(target.values)].astype(np.intp)
    counts = dict(zip(target.levels, np.bincount(known, minlength=MAX_CLASSES), strict=False))
    return {
        rare: common
        for rare in counts
        for common in counts
        if 0 < counts[rare] <= max(counts[common] / 50, min(counts[common] / 3, 2))
        and _alike(label_key(rare), label_key(common))
    }


def _alike(one: str, other: str) -> bool:
    # “grade A” and “grade B”, “type 1” and “type 2”, or “paid” and “unpaid” differ on purpose.
    stems = {re.sub(r"\d+|\b\w$", "", label[:100]) for label in (one, other)}
    is_negation = one.endswith(other) and len(other) > 3 and affirmative(one, other)
    if len(stems) == 1 or is_negation:
        return False
    return (
        sorted(one) == sorted(other) or SequenceMatcher(a=one[:100], b=other[:100]).ratio() > 0.79
    )
