"""What is climbed: the mean log-likelihood ℓ, less a penalty on every θ but the intercept."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from logitscope.engine.base.arrays import Floats, Indices, Weights, total_weight, weights_of
from logitscope.engine.model.design import Scaling
from logitscope.engine.model.logistic import gradient, scores
from logitscope.engine.model.models import Model

# The rows of one step: X, y, each row's factor in the gradient, and the penalty's factor.
Batch = tuple[Floats, Floats, Floats | float, float]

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
    weights: Weights = None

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

    @cached_property
    def observations(self) -> float:
        """What a mean over the rows divides by."""
        return total_weight(self.weights, len(self.X)) or 1

    @cached_property
    def shares(self) -> Floats | float:
        """Each row's part in a mean."""
        return (1 if self.weights is None else self.weights) / self.observations

    def of_rows(self, rows: Indices | slice) -> "Objective":
        X, y = np.asfortranarray(self.X[rows]), np.ascontiguousarray(self.y[..., rows])
        return replace(self, X=X, y=y, weights=weights_of(self.weights, rows))

    @np.errstate(over="ignore")
    def fit(self, theta: Floats) -> Floats:
        """ℓ, or minus the mean of a rival loss: of one θ, or of each in a stack."""
        flat = theta.reshape(-1, theta.shape[-1])
        total = np.zeros(theta.shape[: theta.ndim - len(self.shape)])
        for rows in self._chunks(len(flat)):
            X = self.X[rows]
            z = scores(flat, X).reshape(*theta.shape[:-1], len(X))
            each = self.model.row_values(z, self.y[..., rows])
            total += each.sum(axis=-1) if self.weights is None else each @ self.weights[rows]
        return total / self.observations

    def penalty(self, theta: Floats) -> Floats:
        w = theta * self.penalised
        each = self.l2 / 2 * w * w + self.l1 * np.abs(w)
        return np.asarray(each.sum(axis=tuple(range(-len(self.shape), 0))))

    def value(self, theta: Floats) -> Floats:
        return self.fit(theta) - self.penalty(theta)

    def gradient(self, theta: Floats, batch: Batch) -> Floats:
        """Of ℓ over one batch, and of the L2 penalty. L1 has a step of its own."""
        X, y, factors, penalty_factor = batch
        slopes = self.model.loss.slope(scores(theta, X), y)
        slopes *= factors
        g = gradient(slopes, X)
        if self.l2:
            g += self.l2_gradient(theta, penalty_factor)
        return g

    def l2_gradient(self, theta: Floats, factor: float) -> Floats:
        return -self.l2 * factor * self.penalised * theta

    @np.errstate(over="ignore")
    def mean_gradient(self, theta: Floats) -> Floats:
        return self.gradient(theta, (self.X, self.y, self.shares, 1.0))

    def steepest_ascent(self, theta: Floats) -> Floats:
        """The gradient with any L1 penalty, which at a zero cancels as much as λ₁ of it."""
        g, cost = self.mean_gradient(theta), self.l1 * self.penalised
        return g - np.where(theta == 0, g.clip(-cost, cost), cost * np.sign(theta))

    @cached_property
    def standard(self) -> tuple[Scaling, Floats]:
        """X standardised. Curvature is taken here, where no column's units swamp another's."""
        scaling = Scaling.standard(self.X, self.intercept, self.weights)
        scaling = scaling.despite_outliers(self.X, self.intercept)
        if np.abs(scaling.centre).max() < 1e-9 and np.abs(scaling.spread - 1).max() < 1e-9:
            return Scaling.none(self.X.shape[1]), self.X
        return scaling, scaling.apply(self.X)

    @np.errstate(over="ignore")
    def curvature(self, theta: Floats) -> Floats:
        """Minus the Hessian, for θ flattened and rescaled to the standardised terms."""
        scaling, X = self.standard
        terms = X.shape[1]
        blocks = np.zeros((theta.size // terms, terms) * 2)
        for rows in self._chunks(min(terms, 16)):
            z = scores(theta, self.X[rows])
            for j, k, each in self.model.loss.curvature(z, self.y[..., rows]):
                # Off the diagonal, no row's curvature is positive.
                blocks[j, :, k] += (1 if j == k else -1) * self._gram(X, rows, np.abs(each))
                blocks[k, :, j] = blocks[j, :, k]
        ridge = self.l2 * self.penalised / scaling.spread**2
        return blocks.reshape(theta.size, -1) / self.observations + np.diag(ridge.ravel())

    @property
    def spreads(self) -> Floats:
        return self.standard[0].spread

    @cached_property
    def second_moments(self) -> Floats:
        return self._moments(self.X)

    @cached_property
    def standard_moments(self) -> Floats:
        X = self.standard[1]
        return self.second_moments if X is self.X else self._moments(X)

    @cached_property
    def smoothness(self) -> float:
        """L, a bound on the curvature. No batch step with α ≤ 1/L goes downhill."""
        widest = np.linalg.eigvalsh(self.second_moments)[-1]
        return float(self.model.loss.max_curvature * widest + self.l2) or 1.0

    def _moments(self, X: Floats) -> Floats:
        weighted = X.T if self.weights is None else X.T * self.weights
        return np.asarray(weighted @ X / self.observations)

    def _gram(self, X: Floats, rows: slice, factors: Floats) -> Floats:
        """Σ factor · x xᵀ. A matrix times its own transpose is half the work."""
        factors = factors if self.weights is None else factors * self.weights[rows]
        weighted = X[rows].T * np.sqrt(factors)
        return np.asarray(weighted @ weighted.T)

    def _chunks(self, numbers_per_row: int) -> list[slice]:
        size = max(_CHUNK // max(numbers_per_row, 1), 64)
        return [slice(start, start + size) for start in range(0, len(self.X), size)]
