"""How good the predictions are: the confusion matrix, and the curves over every threshold."""

from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist

import numpy as np

from logitscope.engine.base.arrays import Floats, Indices, Weights

Z_95 = NormalDist().inv_cdf(0.975)  # standard errors to either side in a 95% interval


def confusion(actual: Indices, predicted: Indices, classes: int, weights: Weights = None) -> Floats:
    """Counts, with a row for each actual class and a column for each predicted one."""
    counts = np.bincount(actual * classes + predicted, weights, classes**2)
    return counts.reshape(classes, classes).astype(float)


def standard_error(accuracy: float, rows: float) -> float:
    return sqrt(accuracy * (1 - accuracy) / rows)


def wilson_interval(accuracy: float, rows: float) -> tuple[float, float]:
    """A 95% interval that, unlike ± two standard errors, has a width at 100% too."""
    pull = Z_95**2 / rows
    reach = sqrt(pull * (accuracy * (1 - accuracy) + pull / 4))
    middle = accuracy + pull / 2
    return max((middle - reach) / (1 + pull), 0.0), min((middle + reach) / (1 + pull), 1.0)


@dataclass(frozen=True)
class Rates:
    """Of one class against the rest. A rate is None where it would be 0 / 0."""

    precision: float | None
    recall: float | None
    f1: float | None
    false_alarms: float | None

    @classmethod
    def of(cls, matrix: Floats, positive: int = 1) -> "Rates":
        hits = matrix[positive, positive]
        actual, predicted = matrix[positive].sum(), matrix[:, positive].sum()
        return cls(
            precision=_ratio(hits, predicted),
            recall=_ratio(hits, actual),
            f1=_ratio(2 * hits, actual + predicted),
            false_alarms=_ratio(predicted - hits, matrix.sum() - actual),
        )


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


@dataclass(frozen=True, eq=False)
class Sweep:
    """The rates as the threshold falls past each distinct score, starting above them all."""

    false_alarms: Floats
    recall: Floats
    precision: Floats

    @property
    def roc_area(self) -> float:
        return float(np.trapezoid(self.recall, self.false_alarms))

    @property
    def average_precision(self) -> float:
        return float(np.diff(self.recall) @ self.precision[1:])

    def thinned(self, most: int = 400) -> "Sweep":
        """Enough of the curves to draw them: every corner, or points evenly along the ROC curve."""
        if len(self.recall) <= most:
            return self
        kept = np.unique(np.searchsorted(self.recall + self.false_alarms, np.linspace(0, 2, most)))
        return Sweep(self.false_alarms[kept], self.recall[kept], self.precision[kept])


def sweep(scores: Floats, actual: Indices, weights: Weights = None) -> Sweep | None:
    """None unless both classes are there. Tied scores cross the threshold together."""
    if not 0 < actual.sum() < len(actual):
        return None
    order = np.argsort(-scores)
    ends = np.append(np.flatnonzero(np.diff(scores[order])), len(scores) - 1)
    counts = np.ones(len(order)) if weights is None else weights[order]
    hits, flagged = np.cumsum(actual[order] * counts)[ends], np.cumsum(counts)[ends]
    alarms = flagged - hits
    return Sweep(
        false_alarms=np.append(0.0, alarms / alarms[-1]),
        recall=np.append(0.0, hits / hits[-1]),
        precision=np.append(1.0, hits / flagged),
    )


def calibration(
    h: Floats, actual: Indices, weights: Weights = None
) -> tuple[Floats, Floats, Floats]:
    """For each tenth of h that has rows: their mean h, their share of y = 1, and their count."""
    weights = np.ones(len(h)) if weights is None else weights
    bins = np.minimum(10 * h, 9).astype(np.intp)
    counts = np.bincount(bins, weights).astype(float)
    used = counts > 0
    means, shares = (np.bincount(bins, weights * each)[used] / counts[used] for each in (h, actual))
    return means, shares, counts[used]
