"""Drives the real window with mouse and key events, and reads what it shows."""

import time
from unittest import mock

import numpy as np
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer, QVariantAnimation
from PySide6.QtGui import QInputMethodEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QPushButton,
    QSlider,
    QWidget,
)
from shiboken6 import isValid

from logitscope.engine.base.formatting import number, parse
from logitscope.gui.base.language import tr
from logitscope.gui.panels.race import RacePanel
from logitscope.gui.panels.step import StepPanel
from logitscope.gui.shell.tab_card import TabCard
from logitscope.gui.views.view import View
from logitscope.gui.widgets.parts import Choice
from logitscope.gui.widgets.table_view import TableView

LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


def pause(milliseconds):
    """Unlike QTest.qWait, this lets the worker threads run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def cells(grid):
    model = grid.model()
    rows, columns = range(model.rowCount()), range(model.columnCount())
    return [[model.index(row, column).data() for column in columns] for row in rows]


def names_of(widget):
    if isinstance(widget, QLabel):
        return {widget.accessibleDescription()}
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    return {widget.accessibleName(), text, text.strip("▶▸▾‹›» ")}


class User:
    def __init__(self, window):
        self.window, self.session, self.context = window, window.session, window.context
        self.patient = True  # wait for the window after each action

    def visible(self, kind=QWidget, within=None):
        every = (within or self.window).findChildren(QWidget)
        return [each for each in every if isinstance(each, kind) and each.isVisible()]

    def look_for(self, name, kind=QWidget, within=None):
        """What is on screen under this name, as a user or a screen reader knows it; or None."""
        wanted = {name, tr(name)}
        return next((each for each in self.visible(kind, within) if names_of(each) & wanted), None)

    def find(self, name, kind=QWidget, within=None):
        found = self.look_for(name, kind, within)
        assert found, f"nothing on screen is called {name!r}"
        return found

    def button(self, name, within=None):
        return self.find(name, QAbstractButton, within)

    def table(self, name):
        return self.find(name, TableView)

    def view(self, name):
        return self.find(name, (View, StepPanel, RacePanel))

    @property
    def views(self):
        return {view.accessibleName(): view for view in self.visible(View)}

    def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"still waiting, with {self.session.worker.lanes}"
            pause(2)

    def settle(self):
        pause(0)
        if self.patient:
            for _ in range(2):
                self.until(lambda: not self.session.worker.lanes and not self.session.runs.pending)
                pause(1)
            for animation in self.window.findChildren(QVariantAnimation):
                if animation.state() == animation.State.Running and animation.duration() > 500:
                    animation.setCurrentTime(
                        animation.duration()
                    )  # a camera need not be waited for

    # Controls.

    def click(self, widget):
        widget = self.button(widget) if isinstance(widget, str) else widget
        assert widget.isVisible() and widget.isEnabled()
        QTest.mouseClick(widget, LEFT)
        self.settle()

    def press(self, keys):
        if not self.window.isActiveWindow():
            self.window.activateWindow()
            self.until(self.window.isActiveWindow)
        QTest.keySequence(self.window.focusWidget() or self.window, QKeySequence(keys))
        self.settle()

    def control(self, name, kind=QWidget):
        """One of the settings, unfolding each section in turn to look for it; or any other."""
        if settings := self.look_for("Settings"):
            folds = [b for b in self.visible(QPushButton, settings) if b.text().startswith("▸")]
            for fold in (None, *folds):
                if fold:
                    self.click(fold)
                if found := self.look_for(name, kind, settings):
                    return found
                if not fold and (found := self.look_for(name, kind, self.look_for("Playback"))):
                    return found
        return self.find(name, kind)

    def ticks(self):
        """The list of columns, opened."""
        menu = self.control("Choose columns").menu()
        menu.popup(QPoint(50, 50))
        return self.find("Features", within=menu)

    def choose(self, choice, value):
        choice = self.control(choice, Choice) if isinstance(choice, str) else choice
        assert choice.isVisible()
        choice.showPopup()
        listing = choice.view()
        listing.setCurrentIndex(choice.model().index(choice.values.index(value), 0))
        QTest.keyClick(listing, Qt.Key.Key_Enter)
        self.settle()

    def type(self, entry, text):
        entry = self.control(entry, QLineEdit) if isinstance(entry, str) else entry
        assert entry.isVisible()
        entry.setFocus()
        entry.selectAll()
        if text.isascii():
            QTest.keyClicks(entry, text)
        else:  # as an input method enters it
            event = QInputMethodEvent()
            event.setCommitString(text)
            QApplication.sendEvent(entry, event)
        QTest.keyClick(entry, Qt.Key.Key_Return)
        self.settle()

    def slide(self, slider, *shares):
        slider = self.control(slider, QSlider) if isinstance(slider, str) else slider
        at = [QPoint(round(8 + s * (slider.width() - 16)), slider.height() // 2) for s in shares]
        self._stroke(slider, at, LEFT)

    def pick(self, menu, *titles):
        """Follow a menu, or a button's menu, by the beginnings of its titles."""
        menu = menu.findChild(QMenu) if isinstance(menu, QPushButton) else menu
        for title in titles:
            if isinstance(menu, QMenu):
                menu.aboutToShow.emit()
            action = next(a for a in menu.actions() if a.iconText().startswith(title))
            menu = next((m for m in menu.findChildren(QMenu) if m.title() == action.text()), None)
        action.trigger()
        self.settle()

    def menu(self, *titles):
        self.pick(self.window.menuBar(), *titles)

    def tab(self, name):
        """Bring a view to the front, by its tab or, where there is no room for tabs, their list."""
        tabs = [each for each in self.visible(QPushButton) if each.property("role") == "tab"]
        if tab := next((each for each in tabs if each.text() == tr(name)), None):
            self.click(tab)
        else:
            choice = next(c for c in self.visible(Choice) if c.findText(tr(name)) >= 0)
            self.choose(choice, choice.values[choice.findText(tr(name))])
        return self.view(name)

    def more(self, card=0):
        """The button whose menu puts any view in a card, counted from the large one."""
        cards = [each for each in self.visible(TabCard) if self.look_for("More views", within=each)]
        cards.sort(key=lambda each: each.mapTo(self.window, QPoint()).toTuple()[::-1])
        return self.button("More views", cards[card])

    def put(self, name, card=0):
        self.pick(self.more(card), tr(name))
        return self.view(name)

    def offered(self):
        menu = self.more().findChild(QMenu)
        menu.aboutToShow.emit()
        return [action.iconText() for action in menu.actions()]

    def tab_names(self):
        tabs = [each.text() for each in self.visible(QPushButton) if each.property("role") == "tab"]
        lists = [each for each in self.visible(Choice) if each.accessibleName() == tr("View")]
        return tabs + [each.itemText(at) for each in lists for at in range(each.count())]

    def files(self, *paths):
        """What the next file dialogs answer."""
        return mock.patch.multiple(
            QFileDialog,
            getOpenFileName=lambda *_: (str(paths[0]), ""),
            getOpenFileNames=lambda *_: ([str(path) for path in paths], ""),
            getSaveFileName=lambda *_: (str(paths[0]), ""),
        )

    def open(self, path):
        with self.files(path):
            self.press("Ctrl+O")

    def crash(self):
        """End as a killed process does: nothing is asked, and the backup stays, with no lock."""
        saver = self.context.saver
        with (
            mock.patch.object(self.context, "may_close", return_value=True),
            mock.patch.object(saver._backup, "release", lambda ended: saver._backup._lock.unlock()),
        ):
            assert self.window.close()

    def answer(self, act):
        """Do this to the next modal dialog."""

        def look():
            dialog = QApplication.activeModalWidget()
            act(dialog) if dialog else QTimer.singleShot(2, self.window, look)

        QTimer.singleShot(0, self.window, look)

    # Plots.

    def point_at(self, plot, place):
        QTest.mouseMove(plot.viewport(), self._pixel(plot, place) + QPoint(1, 0))
        QTest.mouseMove(plot.viewport(), self._pixel(plot, place))
        self.settle()

    def drag(self, plot, *places, button=LEFT):
        """One place makes it a click."""
        self._stroke(plot.viewport(), [self._pixel(plot, place) for place in places], button)

    def scroll(self, plot, place, notches):
        at = QPointF(self._pixel(plot, place))
        event = QWheelEvent(
            at,
            plot.viewport().mapToGlobal(at),
            QPoint(),
            QPoint(0, 120 * notches),
            Qt.MouseButton.NoButton,
            Qt.KeyboardModifier.NoModifier,
            Qt.ScrollPhase.NoScrollPhase,
            False,
        )
        QApplication.sendEvent(plot.viewport(), event)
        self.settle()

    def click_cell(self, grid, row, column, twice=False):
        at = grid.visualRect(grid.model().index(row, column)).center()
        QTest.mouseClick(grid.viewport(), LEFT, pos=at)
        if twice:
            QTest.mouseDClick(grid.viewport(), LEFT, pos=at)
        self.settle()

    def sort_by(self, grid, column):
        header = grid.horizontalHeader()
        at = QPoint(header.sectionViewportPosition(column) + 12, header.height() // 2)
        QTest.mouseClick(header.viewport(), LEFT, pos=at)
        self.settle()

    def _pixel(self, plot, place):
        return plot.position_of(np.asarray(place, dtype=float)).toPoint()

    def _stroke(self, widget, points, button):
        assert widget.isVisible()
        QTest.mousePress(widget, button, pos=points[0])
        for point in points[1:]:
            pause(12)  # pyqtgraph ignores moves that come faster than 100 a second
            if not isValid(widget):  # a page has turned meanwhile
                QTest.mouseRelease(self.window, button)
                return
            QTest.mouseMove(widget, point)
        QTest.mouseRelease(widget, button, pos=points[-1])
        self.settle()

    # What the window shows.

    @property
    def theta(self):
        """In the data's own units, to the usual four decimals."""
        return [parse(number(parse(row[-1]))) for row in cells(self.table("Parameters θ"))]

    @property
    def log_likelihood(self):
        return parse(self.find("Fit at this step").text())

    @property
    def facts(self):
        return dict(cells(self.table("Figures at this step")))

    @property
    def status(self):
        return self.find("Status").text()

    @property
    def notice(self):
        notice = self.look_for("Notice")
        return notice.findChild(QLabel).text() if notice else ""

    def cancel(self):
        self.until(lambda: self.look_for("Cancel", QAbstractButton, self.context.notices))
        self.click(self.button("Cancel", self.find("Notice")))

    def everything_shown(self):
        data = self.view("Data")
        return {
            "runs": [
                [s.step.number, s.theta.tobytes().hex()] for s in self.session.cursor.snapshots
            ],
            "tables": [
                cells(grid) for grid in self.window.findChildren(TableView) if grid.isVisible()
            ],
            "views": list(self.views),
            "points": data.points.places.tolist(),
            "corners": data.plot.corners.tolist(),
        }

    @property
    def unsaved(self):
        """The entries of the data list that are unsaved work: each one's name and value."""
        choice = self.control("Data set")
        entries = ((choice.itemText(at), value) for at, value in enumerate(choice.values))
        return {name: value for name, value in entries if name.startswith("Unsaved")}

    @property
    def rows_note(self):
        return self.find("Rows in use").text()
