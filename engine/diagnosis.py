"""What is happening in a run, and what to do about it. Every finding rests on a computation."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from logitscope.engine.digits import percent, short
from logitscope.engine.messages import Message, listed
from logitscope.engine.run import NEAR, Run
from logitscope.engine.snapshot import Snapshot, take_snapshot


@dataclass(frozen=True)
class Finding:
    code: str
    title: Message
    text: Message
    remedy: Message | None = None
    changes: dict[str, Any] = field(default_factory=dict)  # to the spec


def diagnose(run: Run) -> list[Finding]:
    """All that holds, the most pressing first. An unfinished run is judged on its data alone."""
    if not run.problem.data.trained:
        return []
    if run.status is None or run.schedule.online is not None:
        return [*_separable(run), *_collinear(run)]
    end = take_snapshot(run, run.length)
    too_large = list(_rate_too_large(run))
    causes = [*_separable(run), *_badly_scaled(run), *_rate_too_small(run)]
    causes += [] if too_large else _noisy(run)
    fit = [*_collinear(run)]
    if run.status != "diverged":
        fit = [*_overfitting(end), *fit, *_no_better_than_majority(end)]
    return [*too_large, *causes, *fit, *([] if too_large or causes else _ending(run))]


def _add_penalty(run: Run) -> tuple[Message, dict[str, Any]]:
    if run.spec.penalty == "none" or not run.spec.strength:
        return Message("Add an L2 penalty"), {"penalty": "l2", "strength": 0.01}
    return Message("Make the penalty ten times stronger"), {"strength": run.spec.strength * 10}


def _separable(run: Run) -> Iterator[Finding]:
    separation = run.problem.optimum.separation
    if separation == "complete":
        yield Finding(
            "separable",
            Message("The classes separate perfectly."),
            Message(
                "So there is no best θ: a steeper version of a perfect boundary always fits a "
                "little better, and ‖θ‖ grows for ever."
            ),
            *_add_penalty(run),
        )
    elif separation == "quasi":
        yield Finding(
            "separable",
            Message("Some rows separate perfectly."),
            Message(
                "So there is no best θ: part of it can grow for ever, ever surer of those rows, "
                "at no cost to the others."
            ),
            *_add_penalty(run),
        )


def _rate_too_large(run: Run) -> Iterator[Finding]:
    gaps, safe = run.gaps, run.schedule.safe_rate
    if run.schedule.rate <= safe:
        return
    # Momentum and Adam overshoot on the way by design, so only their ending counts.
    watched = gaps[-max(len(gaps) // 10, 3) :] if run.optimizer.carried else gaps
    falls = run.schedule.whole and np.diff(watched).max(initial=0) > NEAR
    if run.status == "diverged" or (falls and gaps[-1] > NEAR):
        yield Finding(
            "rate_too_large",
            Message("α is too large."),
            Message("This run ends worse than it began: its steps overshoot.")
            if run.status == "diverged"
            else Message("Steps overshoot, so some of them make the fit worse."),
            Message("Use α = {rate}, which is safe here", rate=short(safe)),
            {"rate": None},
        )


def _rate_too_small(run: Run) -> Iterator[Finding]:
    safe = run.schedule.safe_rate
    if run.gaps[-1] > NEAR and run.schedule.rate < safe / 5:
        yield Finding(
            "rate_too_small",
            Message("α is too small."),
            Message(
                "The steps are short, but not because θ has arrived: the fit could still improve "
                "by {gap}.",
                gap=short(run.gaps[-1], 2),
            ),
            Message("Use α = {rate}, which is safe here", rate=short(safe)),
            {"rate": None},
        )


def _badly_scaled(run: Run) -> Iterator[Finding]:
    objective = run.problem.objective
    quick = run.gaps[run.trace.steps <= 10_000][-1] <= NEAR
    if run.spec.scale != "none" or run.optimizer.follows_curvature or quick:
        return
    raw = np.linalg.eigvalsh(objective.second_moments)
    standard = np.linalg.eigvalsh(objective.standard_moments)
    real = standard > 1e-12 * standard[-1]  # twin columns are another matter
    if not real.any():
        return
    narrowness = raw[-1] / max(raw[real][0], 1e-16 * raw[-1])
    if narrowness > 50 * standard[-1] / standard[real][0]:
        yield Finding(
            "badly_scaled",
            Message("The features are badly scaled."),
            Message(
                "Their sizes and offsets make the landscape long and narrow: an α that is safe "
                "across it crawls along it."
            ),
            Message("Standardise the features"),
            {"scale": "standard", "rate": None},
        )


def _noisy(run: Run) -> Iterator[Finding]:
    steps, gaps = run.trace.steps, run.gaps
    tail = gaps[steps > run.length / 2]
    if run.schedule.whole or run.spec.decay != "none" or len(tail) < 8:
        return
    earlier, later = np.array_split(tail, 2)
    progress = earlier.mean() - later.mean()
    if later.mean() > NEAR and progress < later.std() and (np.diff(later) > 0).mean() > 0.2:
        yield Finding(
            "noisy",
            Message("The noise never dies down."),
            Message(
                "Each step sees only some rows, so at a constant α, θ keeps wandering instead "
                "of settling."
            ),
            Message("Let α decay"),
            {"decay": "root"},
        )


def _collinear(run: Run) -> Iterator[Finding]:
    problem = run.problem
    if problem.objective.penalises:
        return
    sizes, axes = np.linalg.eigh(problem.objective.standard_moments)
    if sizes[0] < 0.005:  # for two features, a correlation above 0.995
        weights = np.abs(axes[:, 0])
        involved = [problem.names[j] for j in np.flatnonzero(weights > 0.3 * weights.max())]
        yield Finding(
            "collinear",
            Message("Some terms are collinear."),
            Message(
                "The data can hardly tell these apart, so their θ mean little one by one: {names}.",
                names=listed(involved, most=4),
            )
            if len(involved) > 1
            else Message("“{name}” is constant, so its θ means nothing.", name=involved[0]),
            *_add_penalty(run),
        )


def _overfitting(end: Snapshot) -> Iterator[Finding]:
    problem, data = end.problem, end.problem.data
    if data.tested < 5:
        return
    each = problem.model.log_likelihoods(end.scores[..., data.test], problem.test_objective.y)
    shortfall = end.log_likelihood - end.test_log_likelihood
    slipped = end.run.trace.test_log_likelihoods.max() - end.test_log_likelihood
    chance = each.std() / np.sqrt(len(each))
    if slipped > 0.05 and shortfall > max(chance, 0.1):
        yield Finding(
            "overfitting",
            Message("The model is overfitting."),
            Message(
                "It fitted the test rows better earlier in the run. Since then it has been "
                "learning the training rows’ noise."
            ),
            *_add_penalty(end.run),
        )


def _no_better_than_majority(end: Snapshot) -> Iterator[Finding]:
    data, spec = end.problem.data, end.run.spec
    accuracy = end.accuracy if end.test_accuracy is None else end.test_accuracy
    baseline = data.baselines[1 if data.tested else 0]
    rows = data.tested or data.trained
    # Within one standard error of the baseline, any lead could be luck.
    if baseline < 1 and accuracy <= baseline + np.sqrt(baseline * (1 - baseline) / rows):
        can_bend = spec.degree == 1 and 0 < sum(data.numeric) <= 10 and end.run.gaps[-1] <= NEAR
        yield Finding(
            "majority",
            Message("No better than guessing the commonest class."),
            Message(
                "The run ends {accuracy} correct; always guessing gets {baseline}.",
                accuracy=percent(accuracy),
                baseline=percent(baseline),
            ),
            Message("Let the boundary curve") if can_bend else None,
            {"degree": 2} if can_bend else {},
        )


def _ending(run: Run) -> Iterator[Finding]:
    gap = run.gaps[-1]
    if run.status == "converged":
        yield Finding(
            "converged",
            Message("This run converges."),
            Message(
                "By step {step:,} θ is at the optimum. There are no local optima, so no other "
                "start can do better.",
                step=run.length,
            ),
        )
        return
    remedy, changes = Message("Run until it converges"), dict[str, Any](stop="convergence")
    if run.spec.stop == "convergence":
        remedy = Message("Try Newton’s method")
        changes = {"optimizer": "newton", "rate": None, "decay": "none"}
    yield Finding(
        "unfinished",
        Message("This run stops short of the optimum.")
        if gap > NEAR
        else Message("This run ends close to the optimum."),
        Message(
            "After {steps:,} steps the fit could still improve by {gap}.",
            steps=run.length,
            gap=short(max(gap, 0.0), 2),
        ),
        remedy,
        changes,
    )
