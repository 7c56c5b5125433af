"""Predictions and histories as CSV files."""

import csv
import re
from codecs import getwriter
from collections.abc import Iterable, Sequence
from itertools import chain, compress
from pathlib import Path

import numpy as np

from logitscope.engine.analysis.predictions import Predictions
from logitscope.engine.base.arrays import Indices
from logitscope.engine.base.files import replacing
from logitscope.engine.base.jobs import Job
from logitscope.engine.runs.trajectory import Recording, Trajectory

_ROWS_AT_A_TIME = 200
# With smaller blocks, NumPy drops and retakes the GIL so often that a window never gets it.
_CELLS_IN_A_BLOCK = 15_000
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def write_predictions(path: Path, predictions: Predictions, order: Indices) -> Job[None]:
    problem = predictions.snapshot.problem
    data, actual = problem.data, predictions.actual
    chance = f"P({data.classes[1]})" if problem.binary else "P(predicted)"
    figures = {"z": predictions.z}
    if predictions.probability is not None:
        figures[chance] = predictions.probability
    ids, filled = predictions.ids, predictions.filled
    filled = filled if filled is not None and filled.any() else None
    header = ["row", *([ids.name] if ids else []), *data.names, *figures, "predicted"]

    def block(rows: Indices) -> Iterable[Sequence[object]]:
        """Column by column, which is far quicker than cell by cell."""
        predicted = predictions.predicted[rows]
        columns: list[Iterable[object]] = [(predictions.numbers[rows] + 1).tolist()]
        columns += [[as_text(ids.text(at)) for at in rows]] if ids else []
        columns += predictions.values[rows].T.tolist()
        columns += [*(each[rows].tolist() for each in figures.values()), names[predicted]]
        if actual is not None:
            verdicts = np.where(predicted == actual[rows], "right", "wrong").tolist()
            sets = np.where(rows < data.trained, "train", "test").tolist()
            columns += [names[actual[rows]], verdicts, sets]
        if weights is not None:
            columns.append(weights[rows].astype(float).tolist())
        if filled is not None:
            columns.append(as_text("; ".join(compress(data.names, own))) for own in filled[rows])
        return zip(*columns, strict=True)

    names = np.array([as_text(name) for name in data.classes], dtype=object)
    header += [] if actual is None else ["actual", "result", "set"]
    weights = None if actual is None else data.rows.weights
    header += ["count"] * (weights is not None) + ["filled in"] * (filled is not None)
    blocks = map(block, np.array_split(order, len(order) * len(header) // _CELLS_IN_A_BLOCK + 1))
    yield from _write_csv(path, header, chain.from_iterable(blocks), len(order))


def write_history(path: Path, run: Trajectory) -> Job[None]:
    """Every step computed so far, with θ in the data's own units."""
    problem, length = run.problem, run.length
    classes = [""] if problem.binary else [f" [{name}]" for name in problem.data.classes]
    sign, fit = (-1, f"{problem.spec.loss}_loss") if problem.is_rival else (1, "log_likelihood")
    header = ["step", "epoch", "rate", fit, *[f"test_{fit}"] * bool(problem.data.tested)]
    header += [f"theta {name}{of}" for of in classes for name in problem.names]
    objectives = [problem.objective, problem.test_objective][: 1 + bool(problem.data.tested)]
    at_a_time = 1 + 50_000 // (1 + len(problem.X))  # each step's ℓ takes all the rows

    known = {*run.steps.tolist()} if isinstance(run, Recording) else None

    def lines() -> Iterable[list[object]]:
        for steps in run.history.in_blocks(length, min(4 * at_a_time, 256)):
            steps = [step for step in steps if known is None or step.number in known]
            if not steps:
                continue
            thetas = np.array([step.theta for step in steps])
            epochs = run.epochs.at(np.array([step.number for step in steps]))
            fits = [sign * objective.fit(thetas) for objective in objectives]
            own = problem.scaling.unscale(thetas).reshape(len(steps), -1)
            figures = np.column_stack([epochs, np.array([s.rate for s in steps]), *fits, own])
            yield from ([s.number, *row] for s, row in zip(steps, figures.tolist(), strict=True))

    yield from _write_csv(path, header, lines(), length + 1, every=at_a_time)


def as_text(text: str) -> str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text."""
    return f"'{text}" if re.match(r"\s*[=@+-]", text) and not _NUMBER.fullmatch(text) else text


def _write_csv(
    path: Path,
    header: list[str],
    lines: Iterable[Sequence[object]],
    count: int,
    every: int = _ROWS_AT_A_TIME,
) -> Job[None]:
    with replacing(path) as file:
        # The byte-order mark is what tells Excel that this is UTF-8.
        writer = csv.writer(getwriter("utf-8-sig")(file))
        writer.writerow(map(as_text, header))
        for done, line in enumerate(lines):
            writer.writerow(line)
            if done % every == 0:
                yield done / count
