"""From scores to probabilities: logistic regression and its two many-class forms.

With m rows, n terms and K classes:

              θ        z = θXᵀ, y and h
    two       (n,)     (m,)
    many      (K, n)   (K, m)

All three have the same gradient, (y − h)X, so the optimizers need not tell them apart.
Leading axes are allowed: a stack of θ gives a stack of results.
"""

from collections.abc import Iterator
from typing import Protocol, cast

import numpy as np
from scipy.special import expit as sigmoid
from scipy.special import log_expit as log_sigmoid
from scipy.special import logit

from logitscope.engine.arrays import Floats, Indices


class Link(Protocol):
    def __call__(self, z: Floats, /) -> Floats: ...


class Binary:
    """h = σ(z) is the probability that y = 1."""

    max_curvature = 0.25  # of h(1 − h)
    probability = cast(Link, sigmoid)

    def __init__(self, classes: int) -> None:
        self.classes = classes

    def shape(self, terms: int) -> tuple[int, ...]:
        return (terms,)

    def targets(self, labels: Indices) -> Floats:
        return labels.astype(float)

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
    probability = cast(Link, staticmethod(softmax))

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


__all__ = ["Binary", "Model", "OneAgainstRest", "Softmax", "logit", "model_for", "sigmoid"]
