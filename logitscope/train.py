"""`logitscope train`: the window's engine on the command line, for answer keys and checks."""

import argparse
import csv
import json
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from logitscope.engine.base.messages import InputError, Message
from logitscope.engine.dataset.classes import find_label
from logitscope.engine.dataset.defaults import default_spec
from logitscope.engine.dataset.spec import MAX_DEGREE, MAX_LIMIT, PRESETS, Source, Spec
from logitscope.engine.documents.scene import Scene
from logitscope.engine.documents.scene_file import SUFFIX, open_scene, save_scene
from logitscope.engine.optim.rules import OPTIMIZERS
from logitscope.engine.runs.run import Run, completed_run
from logitscope.engine.runs.snapshot import Snapshot, take_snapshot
from logitscope.engine.tables.reading import read_table
from logitscope.engine.tables.sources.bundled import BUNDLED, bundled_table
from logitscope.engine.tables.table import Table


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError("{reason}", reason=message)


def _within(kind: Callable[[str], float], least: float, most: float) -> Callable[[str], float]:
    """A number in a range. Checked here, the complaint names the option as it was typed."""

    def number(text: str) -> float:
        if not least <= (value := kind(text)) <= most:
            raise argparse.ArgumentTypeError(f"{text} is not between {least:g} and {most:g}")
        return value

    return number


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="logitscope train",
        description="Train without the window.",
        epilog="COL is a column's name, in any letter case, or its number from 1.",
    )
    add = parser.add_argument
    add("source", metavar="SOURCE", help=f"a table, a scene, or one of: {', '.join(BUNDLED)}")
    add("--target", metavar="COL", help="the column that holds the classes")
    add("--positive", metavar="VALUE", help="the class that is y = 1")
    add("--negative", metavar="VALUE", help="the class that is y = 0 (default: all the rest)")
    add("--features", metavar="COL,COL", help="default: every usable column")
    add("--categorical", metavar="COL,COL", help="columns of numbers that stand for categories")
    add("--missing", choices=["drop", "mean", "zero"], help="default: drop the row")
    tests = parser.add_mutually_exclusive_group().add_argument
    tests("--test", metavar="FILE", type=Path, help="a table to test on")
    tests(
        "--split",
        metavar="SHARE",
        type=_within(float, 0, 0.9),
        help="hold out this share of rows to test on",
    )
    add("--preset", choices=PRESETS, help="other options override it")
    add("--scale", choices=["none", "standard"])
    add("--no-intercept", action="store_true", help="fit without θ₀")
    add(
        "--degree",
        metavar="N",
        type=_within(int, 1, MAX_DEGREE),
        help="polynomial terms up to this degree",
    )
    penalties = parser.add_mutually_exclusive_group().add_argument
    penalties(
        "--l1", metavar="λ", type=_within(float, 0, 1e12), help="the strength of an L1 penalty"
    )
    penalties(
        "--l2", metavar="λ", type=_within(float, 0, 1e12), help="the strength of an L2 penalty"
    )
    add("--loss", choices=["logistic", "squared", "hinge", "perceptron"], help="default: logistic")
    add("--optimizer", choices=OPTIMIZERS)
    add("--multiclass", choices=["softmax", "ovr"])
    add(
        "--rate",
        metavar="α",
        type=_within(float, 1e-300, 1e100),
        help="default: a rate that is safe for the data",
    )
    add("--steps", metavar="N", type=_within(int, 0, MAX_LIMIT), help="default: until it converges")
    add("--seed", metavar="N", type=_within(int, 0, 2**31 - 1), help="for row orders and the split")
    add("--save", metavar="SCENE", type=Path, help="save a scene that the window can open")
    add("--json", action="store_true", help="print one JSON object")
    return parser


def train(arguments: list[str]) -> int:
    try:
        options = _parser().parse_args(arguments)
        scene = _open(options)
        spec = _overridden(scene.spec, scene.source.table, options)
        run = completed_run(scene.source, spec)
        if options.save:
            _save(options, Scene(scene.source, spec, scene.pins, run.length, scene.view))
    except InputError as error:
        print("logitscope:", *str(error).splitlines(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    snapshot = take_snapshot(run, run.length, scene.view.threshold)
    for note in _notes(run, options):
        print("note:", note, file=sys.stderr)
    summary = json.dumps(_summary(run, snapshot), allow_nan=False)
    print(summary if options.json else _report(run, snapshot))
    return 0


def _notes(run: Run, options: argparse.Namespace) -> list[Message]:
    """Whatever was left out or assumed."""
    spec, data = run.spec, run.problem.data
    notes = run.problem.notes
    if options.features is None:
        used = {spec.target, *spec.features}
        unused = (column for column in run.problem.source.table.columns if column.name not in used)
        notes += [note for column in unused for note in column.notes]
    if data.dropped > data.trained and spec.missing == "drop":
        notes.append(
            Message(
                "Most rows ({count:,}) are dropped for a missing value; --missing mean fills gaps.",
                count=data.dropped,
            )
        )
    return notes


def _open(options: argparse.Namespace) -> Scene:
    path = Path(options.source)
    test = read_table(options.test) if options.test else None
    if path.suffix.casefold() == SUFFIX:
        scene = open_scene(path)
        table, spec = scene.source.table, scene.spec
        if options.target and table.column(options.target).name != spec.target:
            spec = spec.on_data_of(_default(table, options))
        if test is None and options.split is None:
            test = scene.source.test
        return Scene(Source(table, test), spec, scene.pins, scene.step, scene.view)
    bundled = options.source.casefold() in BUNDLED and not path.is_file()
    table = bundled_table(options.source.casefold()) if bundled else read_table(path)
    return Scene(Source(table, test), _default(table, options))


def _default(table: Table, options: argparse.Namespace) -> Spec:
    """The table's first spec, with any guess at the classes giving way to the user's choice."""
    spec = default_spec(table, options.target, options.negative)
    if options.positive is None:
        return spec
    is_swapped = find_label(table.column(spec.target), options.positive) == spec.negative
    return spec.but(negative=spec.positive) if is_swapped and options.negative is None else spec


def _save(options: argparse.Namespace, scene: Scene) -> None:
    """A scene always ends in its suffix, which also keeps it from replacing a data file."""
    path: Path = options.save
    save_scene(path if path.suffix.casefold() == SUFFIX else Path(f"{path}{SUFFIX}"), scene)


def _overridden(spec: Spec, table: Table, options: argparse.Namespace) -> Spec:
    changes: dict[str, Any] = dict(PRESETS.get(options.preset, {}))
    plain = "positive negative missing scale degree loss optimizer multiclass rate seed"
    changes |= {name: value for name in plain.split() if (value := vars(options)[name]) is not None}
    if options.features is not None:
        changes["features"] = _columns(table, options.features)
    if options.categorical is not None:
        changes["categorical"] = _columns(table, options.categorical)
        if options.features is None:  # naming a column that was set aside brings it in
            wanted = {*spec.features, *changes["categorical"]}
            changes["features"] = [c.name for c in table.columns if c.name in wanted]
    if options.split is not None:
        changes |= {"test_share": options.split, "split_seed": changes.get("seed", spec.seed)}
    if options.no_intercept:
        changes["intercept"] = False
    if options.steps is not None:
        changes |= {"stop": "steps", "limit": options.steps}
    for penalty in ("l1", "l2"):
        if (strength := vars(options)[penalty]) is not None:
            changes |= {"penalty": penalty, "strength": strength}
    spec = spec.but(**changes)
    if spec.positive is None and options.negative is not None:
        raise InputError("With more than two classes, --negative needs --positive too.")
    return spec


def _columns(table: Table, text: str) -> list[str]:
    """A name with a comma in it goes in double quotes, as in a CSV file."""
    names = next(csv.reader([" ".join(text.split())], skipinitialspace=True), [])
    known = {column.name.casefold() for column in table.columns}
    # A Chinese keyboard's commas separate too, unless they are part of a name.
    parts = ([name] if name.casefold() in known else re.split("[，、]", name) for name in names)
    return [table.column(name).name for part in parts for name in part]


def _summary(run: Run, snapshot: Snapshot) -> dict[str, Any]:
    data = run.problem.data
    return {
        "rows": data.trained,
        "dropped": data.dropped,
        "target": run.spec.target,
        "classes": data.classes,
        "terms": run.problem.names,
        "theta": snapshot.own_theta.tolist(),
        "loss": run.spec.loss,
        "mean_loss": 0.0 - snapshot.fit,
        "log_likelihood": snapshot.log_likelihood,
        "accuracy": snapshot.accuracy,
        "baseline_accuracy": data.baselines[0],
        "test_accuracy": snapshot.test_accuracy,
        "steps": run.length,
        "status": run.status,
    }


def _report(run: Run, snapshot: Snapshot) -> str:
    spec, data = run.spec, run.problem.data
    binary = run.problem.binary
    many = "ovr" if run.problem.is_rival else spec.multiclass
    classes = "y = 1: {1}; y = 0: {0}".format(*data.classes) if binary else many
    penalty = "none" if spec.penalty == "none" else f"{spec.penalty.upper()}, λ = {spec.strength:g}"
    rate = f"{run.schedule.rate:g}" + ("" if spec.decay == "none" else f", decaying ({spec.decay})")
    facts = {
        "target": f"{spec.target} ({classes})",
        "rows": f"{data.trained:,} ({data.dropped:,} dropped, {data.filled:,} values filled)",
        "settings": f"{spec.optimizer}, α = {rate}; scaling {spec.scale}; penalty {penalty}",
        "status": f"{run.status} after {run.length:,} steps",
    }
    if run.problem.is_rival:
        facts[f"{spec.loss} loss"] = f"{0.0 - snapshot.fit:.6f}"
    if (likelihood := snapshot.log_likelihood) is not None:
        facts["log-likelihood"] = f"{likelihood:.6f}"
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
    return "\n".join(lines)
