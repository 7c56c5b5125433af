"""From scores to probabilities: logistic regression and its two many-class forms.

With m rows, n terms and K classes:

              θ        z = θXᵀ, y and h
    two       (n,)     (m,)
    many      (K, n)   (K, m)

All three have the same gradient, (y − h)X, so the optimizers need not tell them apart.
Leading axes are allowed: a stack of θ gives a stack of results.
"""

from collections.abc import Iterator
from math import log

import numpy as np

from logitscope.engine.base.arrays import Floats, Indices


def sigmoid(z: Floats) -> Floats:
    """Accurate at both ends: where exp overflows to ∞, this gives the 0 that it should."""
    h: Floats = 1 / (1 + np.exp(-z))
    return h


def log_sigmoid(z: Floats) -> Floats:
    """log σ(z), finite even where σ(z) rounds to 0."""
    return np.asarray(np.minimum(z, 0) - np.log1p(np.exp(-np.abs(z))))


def logit(h: float) -> float:
    """The score whose probability is h."""
    return log(h / (1 - h))


class Binary:
    """h = σ(z) is the probability that y = 1."""

    max_curvature = 0.25  # of h(1 − h)
    inverse_link = staticmethod(sigmoid)

    def __init__(self, classes: int) -> None:
        self.classes = classes

    def shape(self, terms: int) -> tuple[int, ...]:
        return (terms,)

    def targets(self, labels: Indices) -> Floats:
        return labels.astype(float)

    def probability(self, z: Floats) -> Floats:
        """The link, without NumPy's warning about its harmless overflow."""
        with np.errstate(over="ignore"):
            return self.inverse_link(z)

    def log_likelihoods(self, z: Floats, y: Floats) -> Floats:
        """log h where y = 1 and log(1 − h) where y = 0, from z so that it stays finite."""
        return log_sigmoid((2 * y - 1) * z)

    def curvatures(self, h: Floats) -> Iterator[tuple[int, int, Floats]]:
        """Each row's ∂hⱼ/∂zₖ for j ≤ k, leaving out those that are zero."""
        for k, own in enumerate(np.atleast_2d(h)):
            yield k, k, own * (1 - own)

    def margins(self, z: Floats, y: Floats) -> Floats:
        """Linear in z, and all positive just where every row is on its own side."""
        return np.atleast_2d((2 * y - 1) * z)

    def votes(self, z: Floats, threshold: float = 0.5) -> Floats:
        """A score for each class; the highest wins."""
        return np.stack([np.full_like(z, logit(threshold)), z])

    def predict(self, z: Floats, threshold: float = 0.5) -> Indices:
        return np.asarray(z >= logit(threshold), dtype=np.intp)


class OneAgainstRest(Binary):
    """K separate two-class models side by side; ℓ is the sum of theirs."""

    def shape(self, terms: int) -> tuple[int, ...]:
        return (self.classes, terms)

    def targets(self, labels: Indices) -> Floats:
        return np.equal.outer(np.arange(self.classes), labels).astype(float)

    def log_likelihoods(self, z: Floats, y: Floats) -> Floats:
        return np.asarray(super().log_likelihoods(z, y).sum(axis=-2))

    def votes(self, z: Floats, threshold: float = 0.5) -> Floats:
        return z

    def predict(self, z: Floats, threshold: float = 0.5) -> Indices:
        return np.asarray(z.argmax(axis=0))


def log_softmax(z: Floats) -> Floats:
    below_top = z - z.max(axis=-2, keepdims=True)
    return np.asarray(below_top - np.log(np.exp(below_top).sum(axis=-2, keepdims=True)))


def softmax(z: Floats) -> Floats:
    odds = np.exp(z - z.max(axis=-2, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-2, keepdims=True))


class Softmax(OneAgainstRest):
    """hₖ = exp(zₖ) / Σⱼ exp(zⱼ): the classes share one unit of probability."""

    max_curvature = 0.5
    inverse_link = staticmethod(softmax)

    def log_likelihoods(self, z: Floats, y: Floats) -> Floats:
        return np.asarray((y * log_softmax(z)).sum(axis=-2))

    def curvatures(self, h: Floats) -> Iterator[tuple[int, int, Floats]]:
        for j in range(self.classes):
            for k in range(j, self.classes):
                yield j, k, h[j] * ((j == k) - h[k])

    def margins(self, z: Floats, y: Floats) -> Floats:
        """By how much each row's own class leads each of the others."""
        leads = (y * z).sum(axis=0) - z
        return np.asarray(leads.T[y.T == 0].reshape(-1, self.classes - 1).T)


Model = Binary


def model_for(classes: int, multiclass: str) -> Model:
    kind = Binary if classes == 2 else {"softmax": Softmax, "ovr": OneAgainstRest}[multiclass]
    return kind(classes)
