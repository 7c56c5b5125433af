"""Every action in a seeded random order, also while the worker is busy.

LOGITSCOPE_ACTIONS and LOGITSCOPE_SEED make a longer or a different run of it.
"""

import gc
import os
import random
import re
from collections import deque

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QDialog,
    QLabel,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QPushButton,
)
from shiboken6 import isValid

from logitscope.engine.base.formatting import number
from logitscope.engine.base.jobs import finish
from logitscope.engine.documents.scene_file import open_scene, saving_scene
from logitscope.engine.runs.problem import build_problem
from logitscope.engine.runs.run import Run
from logitscope.gui.base.language import tr
from logitscope.gui.dialogs.check import CheckDialog
from logitscope.gui.widgets.parts import Choice, Entry, Slider
from logitscope.gui.widgets.plot import Plot
from logitscope.gui.widgets.table_view import TableView
from tests.gui.user import LEFT, RIGHT, pause

ACTIONS = int(os.environ.get("LOGITSCOPE_ACTIONS", "400"))
SEED = int(os.environ.get("LOGITSCOPE_SEED", "0"))
KEYS = [
    "Space",
    "Right",
    "Left",
    "End",
    "Home",
    "Shift+Right",
    "Ctrl+Z",
    "Ctrl+Z",
    "Ctrl+Y",
    "Ctrl+K",
    "Ctrl+J",
    "Ctrl+Return",
    *("PgDown", "PgDown", "PgUp", "Ctrl+D", "Ctrl+L", "Ctrl+Shift+L", "F2"),
    *(
        "F",
        "Esc",
        "Esc",
        "G",
        "T",
        "V",
        "Shift+V",
        "Ctrl+1",
        "Ctrl+2",
        "Ctrl+3",
        "Ctrl+Left",
        "Ctrl+Up",
    ),
]
TYPED = ["0", "1", "3", "40", "300", "0.5", "1e6", "1e-9", "-1", "x", "", "1 -2 3", "1e300"]
FILES = {
    "gaps.csv": "a;b;kind;y\n" + "".join(
        f"{i * 7 % 13},5;{'?' if i % 9 == 0 else i * i % 17};{'uvw'[i % 3]};{'ab'[i * i % 7 > 1]}\n"
        for i in range(40)
    ),
    "scales.csv": "tiny,stamp,<b>y\n" + "".join(
        f"{i * 7 % 13}e-9,{1_700_000_000 + i * i % 17},=c{i % 3}\n" for i in range(30)
    ),
    "two.csv": "x,y\n1.5,0\n2.5,1\n",
    "broken.csv": "x,y\n1,1\n",
}  # fmt: skip


class Monkey:
    def __init__(self, launch, folder, monkeypatch, stall):
        self.launch, self.folder, self.random = launch, folder, random.Random(SEED)
        self.log, self.stall = deque(maxlen=25), stall
        self.owed = {}  # by identity: the edits and kept runs that nobody has saved or given up
        self.saved = []
        self.watch(launch())
        self._fresh = None, None
        for name, text in FILES.items():
            (folder / name).write_text(text)
        monkeypatch.setattr(QDialog, "exec", lambda dialog: 1)
        monkeypatch.setattr(QMessageBox, "exec", lambda box: QMessageBox.StandardButton.Discard)

        def recording(path, scene, extras):
            yield from saving_scene(path, scene, extras)
            self.saved += [(each.spec.edits, each.pins) for each in (scene, open_scene(path))]

        monkeypatch.setattr("logitscope.gui.services.saving.saving_scene", recording)

    def watch(self, user):
        def note():
            document = user.session.documents.current
            if not user.session.documents.history.in_lesson:
                self.owed[document.identity] = document.manual_changes

        self.user = user
        for part in (user.session.documents, user.session.runs):
            part.changed.connect(note)

    def unsaved(self):
        saved = [*self.saved, *((edits, ()) for edits, _ in self.saved)]
        return {key: each for key, each in self.owed.items() if each and each not in saved}

    def one_of(self, kind, where=lambda widget: True):
        found = self.user.window.findChildren(kind)
        usable = [w for w in found if w.isVisible() and w.isEnabled() and where(w)]
        return self.random.choice(usable) if usable else None

    def did(self, *what):
        self.log.append(" ".join(map(str, what)))

    def act(self):
        weights = {
            self.choose: 26, self.click: 24, self.key: 14, self.stroke: 14, self.type: 6,
            self.slide: 5, self.table: 3, self.open: 2, self.save: 1, self.export: 1,
            self.lesson: 0.7, self.look: 0.6, self.relaunch: 0.15, self.cancel: 1,
            self.crash: 0.4, self.paint: 2, self.put: 6, self.point: 1, self.check_code: 0.7,
            self.write: 2,
        }  # fmt: skip
        (action,) = self.random.choices(list(weights), list(weights.values()))
        self.user.patient = False
        with self.user.files(self.folder / self.random.choice(list(FILES))):
            action()
        if self.random.random() < 0.1:
            for dialog in self.user.window.findChildren(QDialog):
                dialog.reject()
        pause(self.random.choice([0, 0, 5]))
        if self.random.random() < 0.6:
            session = self.user.session  # whose pictures trail the cursor while large data plays
            self.user.until(
                lambda: (
                    session.cursor.up_to_date
                    or (session.playback.playing and not session.runs.pending)
                )
            )

    def choose(self):
        if choice := self.one_of(Choice, lambda choice: choice.values):
            value = self.random.choice([v for v in choice.values if v != "colic"])
            self.did("choose", choice.accessibleName(), value)
            self.user.choose(choice, value)

    def click(self):
        button = self.one_of(QAbstractButton)
        self.did("click", button.text())
        if button is self.user.look_for("Discard"):
            self.owed.pop(self.user.session.documents.current.identity, None)
        if isinstance(button, QPushButton) and button.menu():
            button.menu().aboutToShow.emit()
            if actions := button.menu().actions():
                self.random.choice(actions).trigger()
        else:
            with self.user.files(
                self.folder / "gaps.csv" if "…" not in button.text() else self.folder / "any"
            ):
                self.user.click(button)

    def put(self):
        if more := self.one_of(QPushButton, lambda each: each.accessibleName() == tr("More views")):
            self.did("put", name := self.random.choice(self.user.offered()))
            more.menu().aboutToShow.emit()
            next(each for each in more.menu().actions() if each.iconText() == name).trigger()

    def point(self):
        workspace = self.user.window.centralWidget()
        at = QPoint(*(self.random.randrange(size) for size in workspace.size().toTuple()))
        self.did("point", at)
        workspace.pointing.start()
        QTest.mouseClick(workspace.pointing, LEFT, pos=at)

    def key(self):
        self.did("press", keys := self.random.choice(KEYS))
        self.user.window.centralWidget().setFocus()
        self.user.press(keys)

    def stroke(self):
        if plot := self.one_of(Plot):
            low, high = plot.corners
            shares = [
                (self.random.random(), self.random.random())
                for _ in range(self.random.choice([1, 1, 2]))
            ]
            places = low + np.array(shares) * (high - low)
            data = self.user.views.get(tr("Data"))
            if (
                data
                and plot is data.plot
                and len(data.points.places)
                and self.random.random() < 0.5
            ):
                places[0] = self.random.choice(data.points.places)
            self.did("stroke", plot.accessibleName(), shares)
            if self.random.random() < 0.1:
                self.user.scroll(plot, places[0], self.random.choice([-3, 3]))
            elif np.all((places >= low) & (places <= high)):
                self.user.point_at(plot, places[0])
                if not isValid(plot) or not plot.isVisible():  # a late result has changed the view
                    return
                self.user.drag(plot, *places, button=self.random.choice([LEFT, LEFT, RIGHT]))

    def type(self):
        if entry := self.one_of(Entry):
            lengthy = entry in (
                self.user.look_for("Length"),
                self.user.look_for("Points"),
            )
            text = self.random.choice([t for t in TYPED if not (lengthy and t == "1e6")])
            self.did("type", entry.accessibleName(), text)
            self.user.type(entry, text)

    def slide(self):
        if slider := self.one_of(Slider):
            self.did("slide", slider.accessibleName())
            self.user.slide(slider, self.random.random(), self.random.random())

    def write(self):
        """An answer, a cell of the practice, or the words of a lecture."""
        if field := self.one_of(QLineEdit, lambda each: type(each) is QLineEdit):
            self.did(
                "write", field.accessibleName(), text := self.random.choice([*TYPED, "$\\frac{$"])
            )
            self.user.type(field, text)

    def check_code(self):
        history = self.user.session.run.trace.thetas[:8] * self.random.choice([1, -1])
        self.did("check code")
        self.user.context.checker.ask()
        for dialog in self.user.visible(CheckDialog):
            dialog.findChild(QPlainTextEdit).setPlainText(str(history))
            pause(150)
            self.user.button("Check", dialog).click()

    def table(self):
        if grid := self.one_of(TableView, lambda grid: grid.rows):
            self.did("table", grid.accessibleName())
            self.user.click_cell(grid, self.random.randrange(min(grid.rows, 4)), 0)
            if grid.fields:
                self.user.sort_by(grid, self.random.randrange(len(grid.fields)))

    def open(self):
        self.did("open", name := self.random.choice([*FILES, "a.logitscope", "a.logitscope"]))
        self.user.context.opener.open(self.folder / name)

    def save(self):
        self.did("save")
        with self.user.files(self.folder / "a.logitscope"):
            self.user.window.menus.commands["save"].trigger()

    def export(self):
        exporter, workspace = self.user.context.exporter, self.user.window.centralWidget()
        views = [view for _, view in workspace.plots.titled_views()]
        if not views:
            return
        view = self.random.choice(views)
        exports = [lambda: exporter.png([view]), lambda: exporter.svg([view]), exporter.copy_python]
        exports += [lambda: exporter.figure(views), exporter.web_page]
        exports += [lambda: exporter.gif([view])] + [exporter.history] * (
            self.user.session.cursor.span < 5000
        )
        self.did("export", at := self.random.randrange(len(exports)), type(view).__name__)
        with self.user.files(self.folder / "export"):
            exports[at]()

    def lesson(self):
        self.did("lesson", lesson := self.random.randint(1, 15))
        self.user.menu(self.user.window.menuBar().actions()[4].iconText(), f"{lesson}.")

    def look(self):
        preferences = self.user.context.preferences
        name, values = self.random.choice(
            [("language", ["en", "zh_CN"]), ("theme", ["light", "dark"]), ("zoom", [1.0, 1.15])]
        )
        self.did("look", name)
        preferences.set_look(name, self.random.choice(values))
        preferences.present(self.random.random() < 0.15)
        pause(1)

    def relaunch(self):
        self.did("relaunch")
        self.user.until(self.user.window.close)
        self.owed.clear()  # each was asked about, and given up
        self.watch(self.launch(start=True))

    def crash(self):
        self.did("crash")
        user = self.user
        user.until(lambda: not user.session.runs.pending and user.context.saver.backed_up)
        user.crash()
        owed, self.owed = self.unsaved().values(), {}
        file = self.random.choice([None, self.folder / "gaps.csv"])
        self.watch(self.launch(start=True, file=file))
        back = {
            document.identity: document.manual_changes
            for document in self.user.session.documents.unsaved
        }
        for edits, pins in owed:
            assert [each for each in back.values() if each[0] == edits and pins in ((), each[1])]
        self.owed |= back

    def paint(self):
        self.did("paint")
        self.user.context.opener.choose("blank")
        self.user.until(lambda: self.user.session.cursor.up_to_date)
        if data := self.user.views.get(tr("Data")):
            self.user.drag(data.plot, (self.random.uniform(-2, 2), self.random.uniform(-1, 1)))

    def cancel(self):
        """Some other data is slow to come, more happens meanwhile, and then it is cancelled."""
        self.did("cancel")
        user, notices = self.user, self.user.context.notices
        self.stall.add("Wine")
        user.context.opener.choose("wine")
        for _ in range(self.random.randrange(3)):
            self.random.choice([self.lesson, self.key, user.context.tutor.leave])()
            pause(self.random.choice([0, 60]))
        user.until(lambda: not user.session.runs.pending or notices.bar.isVisible())
        if notices.bar.isVisible():
            user.click(notices.closer)
        self.stall.clear()

    def check(self):
        """The numbers on screen are those of a fresh run of the spec, at the cursor."""
        user, session = self.user, self.user.session
        for label in user.window.findChildren(QLabel):
            assert not (label.isVisible() and re.search(r"\b(nan|inf)\b", label.text()))
        for grid in user.window.findChildren(TableView):
            texts = (f.text(row) for f in grid.fields for row in range(min(grid.rows, 6)))
            assert not grid.isVisible() or not re.search(r"\b(nan|inf)\b", " ".join(texts))
        listed = user.look_for("Data set")
        for identity, manual_changes in self.unsaved().items():
            assert session.documents.unsaved.get(identity).manual_changes == manual_changes
            assert not listed or session.expects_runs or identity in listed.values
        if not session.cursor.up_to_date:
            return
        key, run = self._fresh
        if key != (session.documents.current.source, session.spec):
            run = Run(
                finish(build_problem(session.documents.current.source, session.spec)), session.spec
            )
            self._fresh = (session.documents.current.source, session.spec), run
        step = session.snapshot.step.number
        assert step == min(session.cursor.step, session.run.length) or session.worker.busy("runs")
        run.history.extend(step)
        theta = (
            run.history[step].theta if session.cursor.by_hand is None else session.cursor.by_hand
        )
        assert session.snapshot.theta.tobytes() == theta.tobytes()
        if not user.look_for("Numbers"):
            return
        if run.problem.data.trained:
            likelihood = float(run.problem.objective.fit(theta))
            assert user.find("Fit at this step").text() == number(
                -likelihood if session.stage.descent else likelihood
            )
        own = run.problem.scaling.unscale(theta).ravel()[list(session.selection.parameters)]
        assert np.allclose(
            np.sort(user.theta), np.sort(own), rtol=6e-3, atol=6e-5 + 1e-13 * np.abs(own).max()
        )


def test_clicking_in_any_order(launch, tmp_path, monkeypatch, caplog, qtbot, stall):
    monkey = Monkey(launch, tmp_path, monkeypatch, stall)
    for done in range(ACTIONS):
        try:
            with qtbot.captureExceptions() as raised:
                monkey.act()
            assert not raised and not caplog.records
            monkey.check()
        except BaseException:
            print(
                f"Action {done} of seed {SEED}, after:",
                *monkey.log,
                monkey.user.session.spec,
                sep="\n",
            )
            raise
        if done % 200 == 0:
            gc.collect()
    assert len(monkey.log) == min(ACTIONS, monkey.log.maxlen)
