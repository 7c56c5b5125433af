"""Terms that exactly repeat others, such as a height in metres beside the same in centimetres."""

from dataclasses import replace
from itertools import count

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.dataset.encoding import Feature

MOST_TERMS = 300
_TOLERANCE = 1e-7  # R's, on what is left of a term once the earlier ones are taken out


def repeated_terms(values: Floats) -> list[int]:
    """Each that is a sum of multiples of the intercept and of earlier terms.

    With no more rows than terms, the later terms always are, so nothing is reported.
    """
    rows, terms = values.shape
    if not 1 < terms <= MOST_TERMS or rows <= terms + 1:
        return []
    sample = values[:: rows // (4 * terms + 200) + 1]  # which clears most tables at once
    return _dependent(values) if _dependent(sample) else []


def without_terms(features: tuple[Feature, ...], terms: list[int]) -> tuple[Feature, ...]:
    numbers, kept = count(), []
    for feature in features:
        own = tuple(at for at, _ in enumerate(feature.terms) if next(numbers) in terms)
        if not own or len(own) < len(feature.terms):
            kept.append(replace(feature, repeats=own))
    return tuple(kept)


def _dependent(values: Floats) -> list[int]:
    X = values - np.median(values[:1000], axis=0)
    X /= np.maximum(np.abs(X).max(axis=0), 1e-300)
    # R has the lengths and angles of X, in a few rows.
    R = np.asarray(np.linalg.qr(np.column_stack([np.ones(len(X)), X]), mode="r"))
    basis, dependent = R[:, :1] / R[0, 0], []
    for at, column in enumerate(R.T[1:]):
        rest = column - basis @ (column @ basis)
        rest -= basis @ (rest @ basis)
        if (size := np.linalg.norm(rest)) <= _TOLERANCE * np.linalg.norm(column):
            dependent.append(at)
        else:
            basis = np.column_stack([basis, rest / size])
    return dependent
