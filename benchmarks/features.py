"""Every feature at one size of data: how long it takes, and the longest it holds the GUI thread."""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
from PySide6.QtCore import Qt, QTimer

from benchmarks.window import Bench, run
from logitscope.engine.checking.printout import printout_of
from logitscope.engine.dataset.spec import Edit, Source
from logitscope.engine.documents.lesson import bundled_lessons
from logitscope.engine.documents.scene import Scene
from logitscope.engine.documents.scene_file import saving_scene
from logitscope.engine.documents.stage import Stage
from logitscope.engine.tables.sources.generated import Recipe, generated_table
from logitscope.engine.tables.table import Column, Table
from logitscope.gui.state.commands import start_race


def timed(
    bench: Bench, act: Callable[[], object], is_done: Callable[[], bool] | None = None
) -> tuple[float, float]:
    """Until all its work has ended, unless `is_done` says sooner."""

    def is_idle() -> bool:
        return not bench.session.worker.lanes and not bench.window.context.exporter.recorder.busy

    beats, pulse = [perf_counter()], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(lambda: beats.append(perf_counter()))
    pulse.start()
    act()
    for _ in range(2):
        bench.wait(0.004)
        bench.until(is_done or is_idle)
    pulse.stop()
    if not is_done:  # or the end of a glide, or finer contours, would count towards the next
        bench.wait(0.2)
        bench.rest()
    return beats[-1] - beats[0], float(np.diff(beats).max())


def features(rows: int, folder: Path, bench: Bench) -> dict[str, float]:
    session, context, workspace = bench.session, bench.window.context, bench.window.workspace
    moons = generated_table(Recipe("moons", rows, noise=0.5, seed=3))
    x1, x2, y = moons.columns
    three = Column("kind", (y.values + (x1.values + x2.values > 1)), ("a", "b", "c"), "category")
    extra = Column("x₃", np.sin(37 * x1.values))
    table = Table("moons", (x1, x2, extra, three, y), "y")
    spec = bench.scene(4).spec.but(features=("x₁", "x₂"), stop="steps", limit=100, test_share=0.3)
    context.prompts.file_to_save = lambda title, name: folder / name

    def view(name: str) -> object:
        return workspace.plots.views[name]

    def load(**settings: object) -> None:
        opened = Scene(Source(table), spec.but(**settings), step=50)
        session.documents.open(opened, session.documents.current.origin)

    look, change, scene = session.display.change, session.documents.change, folder / "a.logitscope"
    actions: dict[str, Callable[[], object]] = {
        "load": load,
        "step": session.playback.step,
        "hover": lambda: view("data").plot.pointed.emit(view("data").points.places[0]),
        "zoom": lambda: look(zoom=(-2, -1, 2, 1)),
        "overlays": lambda: look(overlays=("best", "fan", "contours", "pulls", "least-squares")),
        "sigmoid": lambda: look(main="sigmoid", overlays=()),
        "coefficients": lambda: look(main="coefficients"),
        "θ curves": lambda: look(main="data", left="thetas"),
        "evaluation": lambda: look(right="evaluation"),
        "threshold": lambda: look(threshold=0.3),
        "predictions": lambda: look(left="predictions", right="landscape"),
        "sort predictions": lambda: (
            view("predictions").grid.horizontalHeader().sectionClicked.emit(1)
        ),
        "export predictions": lambda: view("predictions").buttons["export"].click(),
        "walk": lambda: session.cursor.walk(10, 3),
        "landscape": lambda: (look(left="likelihood"), session.cursor.seek(60)),
        "edit a point": lambda: change(edits=[Edit(0, (("x₁", 0.5),))]),
        "undo": session.documents.undo,
        "save scene": lambda: session.worker.start("save", saving_scene(scene, session.scene), id),
        "open scene": lambda: context.opener.open(scene),
        "PNG": lambda: context.exporter.png(workspace),
        "GIF": lambda: context.exporter.gif([*workspace.plots.views.values()]),
        "history CSV": context.exporter.history,
        "race": lambda: start_race(session, "rates"),
        "polynomial": partial(load, degree=6, penalty="l2"),
        "λ path": lambda: look(left="path"),
        "cross-validate it": lambda: None,
        "three features": lambda: (
            look(left="likelihood"),
            change(degree=1, features=("x₁", "x₂", "x₃")),
        ),
        "softmax": lambda: change(target="kind", positive=None, features=("x₁", "x₂")),
        "theme": lambda: context.preferences.set_look("theme", "dark"),
        "load again": load,
        **{
            name: partial(look, main=name)
            for name in ("surface", "hill", "gradient", "effect", "ratios", "why", "models", "data")
        },
        "check my code": lambda: context.checker.check(printout_of(session.run.trace.thetas[:11])),
        "close the check": lambda: (session.documents.undo(), session.display.show(Stage())),
        "web page": context.exporter.web_page,
        "a lesson's page": lambda: context.tutor.start(bundled_lessons()[4]),
        "leave the lesson": context.tutor.leave,
    }
    early = {"λ path": lambda: view("path").path is not None}  # its folds go on after it shows
    figures = {}
    for name, act in actions.items():
        figures[f"{name} takes"], figures[f"{name} holds"] = timed(bench, act, early.get(name))
    return figures


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        run(partial(features, int(sys.argv[1]), Path(scratch)))
