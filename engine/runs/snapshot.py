"""Everything that is shown about one θ, worked out on all the rows."""

from dataclasses import dataclass, replace

import numpy as np

from logitscope.engine.base.arrays import Flags, Floats, Indices
from logitscope.engine.model.logistic import scores
from logitscope.engine.model.losses import LOGISTIC
from logitscope.engine.optim.training import Step
from logitscope.engine.runs.problem import Problem
from logitscope.engine.runs.trajectory import Trajectory


@dataclass(frozen=True, eq=False)
class Snapshot:
    run: Trajectory
    step: Step
    before: Step | None  # the step before, unless this is the start or a θ set by hand
    theta: Floats
    threshold: float
    scores: Floats  # z for training rows, then test rows
    predicted: Indices
    right: Flags
    fit: float  # ℓ, or minus the mean of a rival loss
    gradient: Floats  # of the objective here, over all the rows
    change: float | None  # in the fit since the step before; for a θ set by hand, since this step
    following: Step | None = None  # the step that a run would take from a θ set by hand

    @property
    def problem(self) -> Problem:
        return self.run.problem

    @property
    def by_hand(self) -> bool:
        return self.theta is not self.step.theta

    @property
    def own_theta(self) -> Floats:
        """θ in the data's own units."""
        return self.problem.scaling.unscale(self.theta)

    @property
    def value(self) -> float:
        """The fit less the penalty."""
        return self.fit - float(self.problem.objective.penalty(self.theta))

    @property
    def log_likelihood(self) -> float | None:
        """ℓ of the model's probabilities, whatever loss trained it. None if it gives none."""
        objective = self.problem.objective
        if objective.model.loss.is_likelihood:
            return self.fit
        if not objective.model.has_probability:
            return None
        return float(
            replace(objective, model=replace(objective.model, loss=LOGISTIC)).fit(self.theta)
        )

    @property
    def test_fit(self) -> float:
        return float(self.problem.test_objective.fit(self.theta))

    @property
    def accuracy(self) -> float:
        return self.problem.data.share(self.right, self.problem.data.train)

    @property
    def test_accuracy(self) -> float | None:
        data = self.problem.data
        return data.share(self.right, data.test) if data.tested else None

    def score_range(self, rows: Indices) -> tuple[float, float]:
        """Room for these rows' scores both now and at the run's end, so an axis can hold still."""
        last = scores(self.run.trace.thetas[-1], self.problem.X[rows])
        both = np.concatenate([self.scores[rows], last * (self.run.status != "diverged"), [-4, 4]])
        return float(both.min()), float(both.max())


def take_snapshot(
    run: Trajectory, number: int, threshold: float = 0.5, by_hand: Floats | None = None
) -> Snapshot:
    problem, step = run.problem, run.history[number]
    before = run.history[number - 1] if number and by_hand is None else None
    theta = step.theta if by_hand is None else by_hand
    z = scores(theta, problem.X)
    predicted = problem.model.predict(z, threshold)
    fit = float(problem.objective.fit(theta))
    compared = step if by_hand is not None else before
    return Snapshot(
        run=run,
        step=step,
        before=before,
        theta=theta,
        threshold=threshold,
        scores=z,
        predicted=predicted,
        right=predicted == problem.data.rows.labels,
        fit=fit,
        gradient=problem.objective.steepest_ascent(theta),
        change=fit - float(problem.objective.fit(compared.theta)) if compared else None,
    )
