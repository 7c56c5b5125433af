"""What is climbed: the mean log-likelihood ℓ, less a penalty on every θ but the intercept."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logitscope.engine.base.arrays import Floats
from logitscope.engine.model.design import Scaling
from logitscope.engine.model.models import Model

_CHUNK = 32_768  # numbers worked on at a time, so that they stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Objective:
    """ℓ(θ) − (λ₂/2)‖w‖² − λ₁‖w‖₁, where w is θ without its intercept."""

    model: Model
    X: Floats
    y: Floats
    intercept: bool
    l1: float = 0.0
    l2: float = 0.0
    stacked: bool = False  # θ is a stack of runs, each with one row of X; see abreast.py

    @property
    def shape(self) -> tuple[int, ...]:
        return self.model.shape(self.X.shape[1])

    @property
    def penalises(self) -> bool:
        return bool(self.l1 or self.l2)

    @cached_property
    def penalised(self) -> Floats:
        """1 for each parameter that a penalty touches, 0 for an intercept."""
        mask = np.ones(self.shape)
        mask[..., 0] = not self.intercept
        return mask

    def log_likelihood(self, theta: Floats) -> Floats:
        """ℓ of one θ, or of each in a stack."""
        total = np.zeros(theta.shape[: theta.ndim - len(self.shape)])
        for rows in self._chunks(theta.size // theta.shape[-1]):
            z = theta @ self.X[rows].T
            total += self.model.log_likelihoods(z, self.y[..., rows]).sum(axis=-1)
        return total / max(len(self.X), 1)

    def penalty(self, theta: Floats) -> Floats:
        w = theta * self.penalised
        each = self.l2 / 2 * w * w + self.l1 * np.abs(w)
        return np.asarray(each.sum(axis=tuple(range(-len(self.shape), 0))))

    def value(self, theta: Floats) -> Floats:
        return self.log_likelihood(theta) - self.penalty(theta)

    def gradient(self, theta: Floats, X: Floats, y: Floats, weight: float) -> Floats:
        """Σ weight · (y − h)x over the rows given, and their share of the L2 penalty's pull."""
        z = np.vecdot(theta, X)[:, None] if self.stacked else theta.dot(X.T)
        errors = y - self.model.inverse_link(z)
        one_row = X.ndim == 1 or self.stacked  # and so nothing to add up
        gradient: Floats = X * errors if one_row else errors.dot(X) * weight
        if self.l2:
            gradient -= self.l2 * weight * (X.size // X.shape[-1]) * self.penalised * theta
        return gradient

    @np.errstate(over="ignore")
    def mean_gradient(self, theta: Floats) -> Floats:
        return self.gradient(theta, self.X, self.y, 1 / max(len(self.X), 1))

    def slope(self, theta: Floats) -> Floats:
        """The steepest way up. At a zero, an L1 penalty holds back as much as λ₁ of the pull."""
        gradient, cost = self.mean_gradient(theta), self.l1 * self.penalised
        return gradient - np.where(theta == 0, gradient.clip(-cost, cost), cost * np.sign(theta))

    @cached_property
    def standard(self) -> tuple[Scaling, Floats]:
        """X standardised. Curvature is taken here, where no column's units swamp another's."""
        scaling = Scaling.standard(self.X, self.intercept).despite_outliers(self.X, self.intercept)
        if np.abs(scaling.centre).max() < 1e-9 and np.abs(scaling.spread - 1).max() < 1e-9:
            return Scaling.none(self.X.shape[1]), self.X
        return scaling, scaling.apply(self.X)

    def curvature(self, theta: Floats) -> Floats:
        """Minus the Hessian, for θ flattened and rescaled to the standardised terms."""
        scaling, X = self.standard
        terms = X.shape[1]
        blocks = np.zeros((theta.size // terms, terms) * 2)
        for rows in self._chunks(min(terms, 16)):
            h = self.model.probability(theta @ self.X[rows].T)
            for j, k, weights in self.model.curvatures(h):
                # A matrix times its own transpose is half the work. Off the diagonal, weights ≤ 0.
                weighted = X[rows].T * np.sqrt(np.abs(weights))
                blocks[j, :, k] += (1 if j == k else -1) * (weighted @ weighted.T)
                blocks[k, :, j] = blocks[j, :, k]
        ridge = self.l2 * self.penalised / scaling.spread**2
        return blocks.reshape(theta.size, -1) / max(len(X), 1) + np.diag(ridge.ravel())

    @property
    def spreads(self) -> Floats:
        return self.standard[0].spread

    @cached_property
    def second_moments(self) -> Floats:
        return np.asarray(self.X.T @ self.X / max(len(self.X), 1))

    def without_rounding_error(self, theta: Floats) -> Floats:
        """For display: 0 in place of a θ that is only the rounding error of a sum that cancels."""
        effects = np.abs(theta) * np.hypot(self.standard[0].centre, self.spreads)
        # Small beside the rest is not enough: a huge column's effect can dwarf a real θ.
        is_dust = (effects < 1e-14 * effects.max()) & (np.abs(theta) < 1e-14)
        return np.where(is_dust, 0.0, theta)

    @cached_property
    def standard_moments(self) -> Floats:
        X = self.standard[1]
        return self.second_moments if X is self.X else np.asarray(X.T @ X / max(len(X), 1))

    @cached_property
    def smoothness(self) -> float:
        """L, the most that the gradient can turn in a unit step. No batch step of α ≤ 1/L falls."""
        widest = np.linalg.eigvalsh(self.second_moments)[-1]
        return float(self.model.max_curvature * widest + self.l2) or 1.0

    def _chunks(self, numbers_per_row: int) -> list[slice]:
        size = max(_CHUNK // max(numbers_per_row, 1), 64)
        return [slice(start, start + size) for start in range(0, len(self.X), size)]
