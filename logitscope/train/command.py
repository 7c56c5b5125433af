"""Train, write what was asked for, and print the result."""

import argparse
import json
import sys
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from logitscope.engine.analysis.cross_validation import cross_validated
from logitscope.engine.analysis.predictions import Predictions, new_rows
from logitscope.engine.base.jobs import finish
from logitscope.engine.base.messages import InputError, Message, Remedy, listed
from logitscope.engine.dataset.defaults import class_notes, target_notes
from logitscope.engine.documents.scene_file import SUFFIX, save_scene
from logitscope.engine.export.csv_files import write_predictions
from logitscope.engine.runs.problem import build_problem
from logitscope.engine.runs.run import Run, completed_run
from logitscope.engine.runs.snapshot import Snapshot, take_snapshot
from logitscope.engine.tables.table import Table
from logitscope.train.options import parser
from logitscope.train.report import in_words, report, summary
from logitscope.train.setup import scene_for


def run_command(arguments: list[str]) -> int:
    try:
        options = parser().parse_args(arguments)
        _check_outputs(options)
        scene, test = scene_for(options)
        if "cv" in (options.l1, options.l2):
            problem = finish(build_problem(scene.source, scene.spec))
            strength = finish(cross_validated(problem, every_strength=True)).best_strength
            scene = replace(scene, spec=scene.spec.but(strength=strength))
        run = completed_run(scene.source, scene.spec)
        snapshot = take_snapshot(run, run.length, scene.view.threshold)
        notes = _notes(run, options) + _predict(snapshot, test, options.predictions)
        if options.save:
            saved = replace(scene, step=run.length)
            save_scene(_scene_path(options.save), saved)
    except InputError as error:
        print("logitscope:", in_words(error.message), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    for note in notes:
        print("note:", in_words(note), file=sys.stderr)
    print(
        json.dumps(summary(run, snapshot), allow_nan=False)
        if options.json
        else report(run, snapshot)
    )
    return 0


def _check_outputs(options: argparse.Namespace) -> None:
    output: Path | None = options.predictions
    for path in filter(
        None, (Path(options.source), options.test, options.labels, options.test_labels)
    ):
        if output and output.exists() and path.exists() and output.samefile(path):
            raise InputError(
                "“{name}” is an input, and is never written. Choose another name.", name=output.name
            )


def _scene_path(path: Path) -> Path:
    """A scene always ends in its suffix, which also keeps it from replacing a data file."""
    return path if path.suffix.casefold() == SUFFIX else Path(f"{path}{SUFFIX}")


def _predict(snapshot: Snapshot, test: Table | None, path: Path | None) -> list[Message]:
    """A test file that cannot be scored has all its rows predicted."""
    data = snapshot.problem.data
    new = new_rows(snapshot.problem, test) if test and not data.tested else None
    predictions = Predictions.of(snapshot, new)
    if path:
        rows = np.arange(len(predictions.z))[data.test if data.tested else slice(None)]
        finish(write_predictions(path, predictions, rows))
    if new is None:
        return []
    counts = np.bincount(predictions.predicted, minlength=len(data.classes))
    note = Message(
        "The test file has no labels to score by, so its rows are only predicted: {counts}.",
        counts=listed(
            f"{count:,} as {name}" for name, count in zip(data.classes, counts, strict=True)
        ),
    )
    offer = Remedy(Message("Write them to a file"), "--predictions FILE")
    return [*new.notes, note if path else note.offering(offer)]


def _notes(run: Run, options: argparse.Namespace) -> list[Message]:
    """Whatever was left out or assumed."""
    spec, data = run.spec, run.problem.data
    table, notes = run.problem.source.table, run.problem.notes
    if Path(options.source).suffix.casefold() != SUFFIX:
        notes += target_notes(table, spec) * (options.target is None)
        notes += class_notes(table, spec) * (options.positive is options.negative is None)
    if options.features is None:
        used = {spec.target, *spec.features}
        unused = (column for column in table.columns if column.name not in used)
        notes += [note for column in unused for note in column.notes]
    if data.dropped > data.trained and spec.missing == "drop":
        notes.append(
            Message(
                "Most rows ({count:,}) are dropped for a missing value; --missing mean fills gaps.",
                count=data.dropped,
            )
        )
    return notes
