"""`logitscope train`: the window's engine on the command line, for answer keys and checks."""

import argparse
import csv
import io
import json
import sys
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from logitscope.engine.defaults import default_spec
from logitscope.engine.messages import InputError
from logitscope.engine.optimizers import OPTIMIZERS
from logitscope.engine.run import Run, completed_run
from logitscope.engine.scene import SUFFIX, Scene, open_scene, save_scene
from logitscope.engine.snapshot import Snapshot, take_snapshot
from logitscope.engine.spec import DATA_SETTINGS, PRESETS, Source, Spec
from logitscope.engine.tables.bundled import BUNDLED, bundled_table
from logitscope.engine.tables.reading import read_table
from logitscope.engine.tables.table import Table


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError("{reason}", reason=message)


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
    tests("--split", metavar="SHARE", type=float, help="hold out this share of rows to test on")
    add("--preset", choices=PRESETS, help="other options override it")
    add("--scale", choices=["none", "standard"])
    add("--degree", metavar="N", type=int, help="polynomial terms up to this degree")
    penalties = parser.add_mutually_exclusive_group().add_argument
    penalties("--l1", metavar="λ", type=float)
    penalties("--l2", metavar="λ", type=float)
    add("--optimizer", choices=OPTIMIZERS)
    add("--multiclass", choices=["softmax", "ovr"])
    add("--rate", metavar="α", type=float, help="default: a rate that is safe for the data")
    add("--steps", metavar="N", type=int, help="default: until it converges")
    add("--seed", metavar="N", type=int)
    add("--save", metavar="SCENE", type=Path, help="save a scene that the window can open")
    add("--json", action="store_true", help="print one JSON object")
    return parser


def train(arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # θ must not crash a legacy console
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
    snapshot = take_snapshot(run, run.length, scene.view.threshold)
    for note in run.problem.data.notes:
        print("note:", note, file=sys.stderr)
    print(json.dumps(_summary(run, snapshot)) if options.json else _report(run, snapshot))
    return 0


def _open(options: argparse.Namespace) -> Scene:
    path = Path(options.source)
    test = read_table(options.test) if options.test else None
    if path.suffix.casefold() == SUFFIX:
        scene = open_scene(path)
        table, spec = scene.source.table, scene.spec
        if options.target and table.column(options.target).name != spec.target:
            data = default_spec(table, options.target, options.negative).settings(DATA_SETTINGS)
            spec = spec.but(**data)
        if test is None and options.split is None:
            test = scene.source.test
        return Scene(Source(table, test), spec, scene.pins, scene.step, scene.view)
    bundled = options.source.casefold() in BUNDLED and not path.is_file()
    table = bundled_table(options.source.casefold()) if bundled else read_table(path)
    return Scene(Source(table, test), default_spec(table, options.target, options.negative))


def _save(options: argparse.Namespace, scene: Scene) -> None:
    """A scene always ends in its suffix, which also keeps it from replacing a data file."""
    path: Path = options.save
    save_scene(path if path.suffix.casefold() == SUFFIX else Path(f"{path}{SUFFIX}"), scene)


def _overridden(spec: Spec, table: Table, options: argparse.Namespace) -> Spec:
    changes: dict[str, Any] = dict(PRESETS.get(options.preset, {}))
    plain = "positive negative missing scale degree optimizer multiclass rate seed"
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
    if options.steps is not None:
        changes |= {"stop": "steps", "limit": options.steps}
    for penalty in ("l1", "l2"):
        if (strength := vars(options)[penalty]) is not None:
            changes |= {"penalty": penalty, "strength": strength}
    return spec.but(**changes)


def _columns(table: Table, text: str) -> list[str]:
    """A name with a comma in it goes in double quotes, as in a CSV file."""
    return [table.column(name).name for name in next(csv.reader([text], skipinitialspace=True), [])]


def _summary(run: Run, snapshot: Snapshot) -> dict[str, Any]:
    data = run.problem.data
    return {
        "rows": data.trained,
        "dropped": data.dropped,
        "target": run.spec.target,
        "classes": data.classes,
        "terms": run.problem.names,
        "theta": snapshot.own_theta.tolist(),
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
    classes = "y = 1: {1}; y = 0: {0}".format(*data.classes) if binary else spec.multiclass
    penalty = "none" if spec.penalty == "none" else f"{spec.penalty.upper()}, λ = {spec.strength:g}"
    facts = {
        "target": f"{spec.target} ({classes})",
        "rows": f"{data.trained:,} ({data.dropped:,} dropped, {data.filled:,} values filled)",
        "settings": f"{spec.optimizer}, α = {run.schedule.rate:g}; scaling {spec.scale}; "
        f"penalty {penalty}",
        "status": f"{run.status} after {run.length:,} steps",
        "log-likelihood": f"{snapshot.log_likelihood:.6f}",
        "accuracy": f"{snapshot.accuracy:.2%} (majority class {data.baselines[0]:.2%})",
    }
    if snapshot.test_accuracy is not None:
        facts["test accuracy"] = (
            f"{snapshot.test_accuracy:.2%} of {data.tested:,} rows "
            f"(majority class {data.baselines[1]:.2%})"
        )
    width = max(len(name) for name in [*facts, *run.problem.names]) + 2
    lines = [f"{name:{width}}{fact}" for name, fact in facts.items()]
    lines += ["", "θ, in the data's own units"]
    if not binary:
        lines.append(" " * width + "".join(f"{name:>16}" for name in data.classes))
    for name, values in zip(run.problem.names, np.atleast_2d(snapshot.own_theta).T, strict=True):
        lines.append(f"{name:{width}}" + "".join(f"{value:16.9g}" for value in values))
    return "\n".join(lines)
