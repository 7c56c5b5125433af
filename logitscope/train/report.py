"""What `logitscope train` prints."""

from textwrap import fill
from typing import Any

import numpy as np

from logitscope.engine.analysis.diagnosis import diagnose
from logitscope.engine.analysis.model_choice import aic, deviance
from logitscope.engine.base.messages import Message
from logitscope.engine.runs.run import Run
from logitscope.engine.runs.snapshot import Snapshot


def in_words(message: Message) -> str:
    """On one line, with the option that does what a click does in the window."""
    remedy = f" ({message.remedy.title}: {message.remedy.option})" if message.remedy else ""
    return " ".join(f"{message}{remedy}".splitlines())


def summary(run: Run, snapshot: Snapshot) -> dict[str, Any]:
    data = run.problem.data
    return {
        "rows": data.trained,
        "observations": _plain(data.observations(data.train)),
        "dropped": data.dropped,
        "target": run.spec.title(run.spec.target),
        "classes": data.classes,
        "terms": run.problem.names,
        "theta": snapshot.own_theta.tolist(),
        "loss": run.spec.loss,
        "mean_loss": 0.0 - snapshot.fit,
        "log_likelihood": snapshot.log_likelihood,
        "deviance": deviance(snapshot),
        "aic": aic(snapshot),
        "strength": None if run.spec.penalty == "none" else run.spec.strength,
        "accuracy": snapshot.accuracy,
        "baseline_accuracy": data.baselines[0],
        "test_accuracy": snapshot.test_accuracy,
        "steps": run.length,
        "status": run.status,
        "findings": [
            {"code": each.code, "title": str(each.title), "text": str(each.text)}
            for each in diagnose(run)
        ],
    }


def _plain(count: float) -> float:
    return int(count) if count % 1 == 0 else count


def report(run: Run, snapshot: Snapshot) -> str:
    spec, data = run.spec, run.problem.data
    binary = run.problem.binary
    many = "ovr" if run.problem.is_rival else spec.multiclass
    classes = "y = 1: {1}; y = 0: {0}".format(*data.classes) if binary else many
    penalty = "none" if spec.penalty == "none" else f"{spec.penalty.upper()}, λ = {spec.strength:g}"
    rate = f"{run.schedule.rate:g}" + ("" if spec.decay == "none" else f", decaying ({spec.decay})")
    facts = {
        "target": f"{spec.title(spec.target)} ({classes})",
        "rows": f"{data.trained:,} ({data.dropped:,} dropped, {data.filled:,} values filled)",
        **(
            {}
            if data.rows.weights is None
            else {"observations": f"{data.observations(data.train):,.12g}"}
        ),
        "settings": f"{spec.optimizer}, α = {rate}; scaling {spec.scale}; penalty {penalty}"
        + "; classes balanced" * spec.balance,
        "status": f"{run.status} after {run.length:,} steps",
    }
    if run.problem.is_rival:
        facts[f"{spec.loss} loss"] = f"{0.0 - snapshot.fit:.6f}"
    if (likelihood := snapshot.log_likelihood) is not None:
        facts["log-likelihood"] = f"{likelihood:.6f}"
    for name, value in {"deviance": deviance(snapshot), "AIC": aic(snapshot)}.items():
        facts |= {} if value is None else {name: f"{value:.2f}"}
    facts["accuracy"] = f"{snapshot.accuracy:.2%} (majority class {data.baselines[0]:.2%})"
    if snapshot.test_accuracy is not None:
        facts["test accuracy"] = (
            f"{snapshot.test_accuracy:.2%} of {data.tested:,} rows "
            f"(majority class {data.baselines[1]:.2%})"
        )
    width = max(len(name) for name in [*facts, *run.problem.names]) + 2
    lines = [f"{name:{width}}{fact}" for name, fact in facts.items()]
    lines += ["", "θ, in the data's own units"]
    if not binary:
        lines.append(" " * width + "".join(f" {name:>16}" for name in data.classes))
    for name, values in zip(run.problem.names, np.atleast_2d(snapshot.own_theta).T, strict=True):
        lines.append(f"{name:{width}}" + "".join(f" {value:16.9g}" for value in values))
    for finding in diagnose(run):
        lines += ["", fill(f"{finding.title} {finding.text}", 100)]
    return "\n".join(lines)
