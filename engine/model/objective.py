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
_DEAR = 5_000  # rows, above which a fit is worth remembering
_LONG = 50_000  # rows, above which a gradient is taken in chunks too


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
    is_standardised: bool = False  # known to be, so that it need not be measured again

    @property
    def shape(self) -> tuple[int, ...]:
        return self.model.shape(self.X.shape[1])

    @property
    def penalises(self) -> bool:
        return bool(self.l1 or self.l2)

    @property
    def is_wide(self) -> bool:
        """Has it so many parameters that the Hessian is best avoided?"""
        return self.penalised.size > 200

    @property
    def is_tall(self) -> bool:
        """Has it so many rows that a sample tells nearly all?"""
        return len(self.X) >= max(10_000, 300 * self.penalised.size)

    @cached_property
    def sample(self) -> "Objective":
        count = min(len(self.X) // 6, max(20_000, 200 * self.penalised.size))
        return self.of_rows(np.sort(np.random.default_rng(0).integers(len(self.X), size=count)))

    def with_penalty(self, l1: float, l2: float) -> "Objective":
        """It keeps what has been worked out about the rows."""
        other = replace(self, l1=l1, l2=l2)
        if self.is_tall and not self.is_wide:
            vars(other)["sample"] = self.sample.with_penalty(l1, l2)
        if l1 or "sample" not in vars(other):
            vars(other)["standard"] = self.standard
        return other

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
        X, y = np.ascontiguousarray(self.X.T[:, rows]).T, np.ascontiguousarray(self.y[..., rows])
        return replace(self, X=X, y=y, weights=weights_of(self.weights, rows))

    def fit(self, theta: Floats) -> Floats:
        """ℓ, or minus the mean of a rival loss: of one θ, or of each in a stack."""
        if len(self.X) <= _DEAR:
            return self._fit(theta)
        # A line search, the curves and the figures on show all ask about the same few θ.
        known, thetas = self._known_fits, theta.reshape(-1, *self.shape)
        fits = [known.get(each.tobytes()) or float(self._fit(each)) for each in thetas]
        if len(known) * theta.nbytes > 1e6:
            known.clear()
        known.update(zip(map(np.ndarray.tobytes, thetas), fits, strict=True))
        return np.reshape(fits, theta.shape[: theta.ndim - len(self.shape)])

    @cached_property
    def _known_fits(self) -> dict[bytes, float]:
        return {}

    @np.errstate(over="ignore")
    def _fit(self, theta: Floats) -> Floats:
        flat = theta.reshape(-1, theta.shape[-1])
        total = np.zeros(theta.shape[: theta.ndim - len(self.shape)])
        for rows in self._chunks_to_score(len(flat)):
            X = self.X[rows]
            z = scores(flat, X).reshape(*theta.shape[:-1], len(X))
            each = self.model.row_values(z, self.y[..., rows])
            total += each.sum(axis=-1) if self.weights is None else each @ self.weights[rows]
        return total / self.observations

    def penalty(self, theta: Floats) -> Floats:
        if not self.penalises:
            return np.zeros(theta.shape[: theta.ndim - len(self.shape)])
        w = theta * self.penalised
        each = self.l2 / 2 * w * w + self.l1 * np.abs(w)
        return np.asarray(each.sum(axis=tuple(range(-len(self.shape), 0))))

    def value(self, theta: Floats) -> Floats:
        return self.fit(theta) - self.penalty(theta)

    def gradient(self, theta: Floats, batch: Batch) -> Floats:
        """Of ℓ over one batch, and of the L2 penalty. L1 has a step of its own."""
        X, y, factors, penalty_factor = batch
        if X is self.X and len(X) > _LONG:
            g = self._gradient_in_chunks(theta, factors)
        else:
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

    def gradient_at(self, theta: Floats, z: Floats) -> Floats:
        """The mean gradient, where the scores are known already."""
        slopes = self.model.slopes(z, self.y) * self.shares
        return gradient(slopes, self.X) + self.l2_gradient(theta, 1.0)

    def steepest_ascent(self, theta: Floats) -> Floats:
        return self.less_l1(self.mean_gradient(theta), theta)

    def less_l1(self, g: Floats, theta: Floats) -> Floats:
        """A gradient with any L1 penalty, which at a zero cancels as much as λ₁ of it."""
        cost = self.l1 * self.penalised
        return g - np.where(theta == 0, g.clip(-cost, cost), cost * np.sign(theta))

    @cached_property
    def standard(self) -> tuple[Scaling, Floats]:
        """X standardised. Curvature is taken here, where no column's units swamp another's."""
        scaling = Scaling.none(self.X.shape[1])
        if not self.is_standardised:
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
                blocks[j, :, k] += self._gram(X, rows, each)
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

    def _gradient_in_chunks(self, theta: Floats, factors: Floats | float) -> Floats:
        g = np.zeros_like(theta)
        for rows in self._chunks_to_score(theta.size // theta.shape[-1] + 1):
            X = self.X[rows]
            slopes = self.model.loss.slope(scores(theta, X), self.y[..., rows])
            g += gradient(slopes * factors[rows] if np.ndim(factors) else slopes, X)  # type: ignore[index]
        return g if np.ndim(factors) else g * factors

    def _moments(self, X: Floats) -> Floats:
        weighted = X.T if self.weights is None else X.T * self.weights
        return np.asarray(weighted @ X / self.observations)

    def _gram(self, X: Floats, rows: slice, factors: Floats) -> Floats:
        """Σ factor · x xᵀ, for factors that all have one sign."""
        factors = factors if self.weights is None else factors * self.weights[rows]
        if X.shape[1] < 6:  # where separate dot products beat a matrix product
            return np.asarray(np.vecdot((X[rows].T * factors)[:, None], X[rows].T))
        weighted = X[rows].T * np.sqrt(np.abs(factors))  # times its own transpose: half the work
        return np.asarray(weighted @ weighted.T * np.sign(factors.sum()))

    def _chunks(self, numbers_per_row: int) -> list[slice]:
        size = max(_CHUNK // max(numbers_per_row, 1), 64)
        return [slice(start, start + size) for start in range(0, len(self.X), size)]

    def _chunks_to_score(self, scores_per_row: int) -> list[slice]:
        """NumPy copies a chunk of X to multiply it, which with many terms is not worth it."""
        is_dear = self.X.shape[1] > 8 + scores_per_row and scores_per_row * len(self.X) < 4e6
        return [slice(None)] if is_dear else self._chunks(scores_per_row)
