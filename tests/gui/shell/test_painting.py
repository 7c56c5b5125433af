"""Whatever changes is painted, once, and little else is."""

import time
from collections import Counter
from itertools import count
from typing import get_args

import pytest
from PySide6.QtCore import QEvent, QObject

from logitscope.engine.documents.stage import ViewName
from logitscope.gui.widgets.plot import Layer, Plot
from logitscope.gui.widgets.table_view import TableView
from tests.gui.drawn import out_of_date
from tests.gui.user import pause

DATA = "Data and decision boundary"


def endless(*_):
    while True:
        yield time.sleep(0.001)


class Paints(QObject):
    def __init__(self, user):
        super().__init__(user.window)
        self.counts = Counter()
        for part in user.visible((Plot, TableView)):
            part.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            self.counts[watched.parent().accessibleName()] += 1
        return False


@pytest.fixture
def rested(petals):
    pause(250)
    petals.settle()
    return petals


def test_the_screen_keeps_up_with_every_view(petals):
    display = petals.session.display
    petals.session.documents.change(penalty="l2", test_share=0.3)
    for at, name in enumerate(get_args(ViewName)):
        display.show(petals.session.stage.showing(name, "main"))
        petals.slide("Timeline", 0.01 * at)
        assert not out_of_date(petals), name
        display.change(descent=at % 2 == 0, threshold=0.3 + 0.01 * at)
        assert not out_of_date(petals), name


def test_the_screen_keeps_up_with_zooming_hovering_and_veils(rested):
    for name in ("Data", "Landscape"):
        plot = rested.view(name).plot
        rested.scroll(plot, plot.corners.mean(axis=0), 2)
        assert not out_of_date(rested)
    rested.tab("Predictions")
    data = rested.view("Data")
    for place in (data.points.places[70], data.plot.corners[0]):
        rested.point_at(data.plot, place)
        assert not out_of_date(rested)
    for veil in ("theta", "best", "accuracy", "theta"):
        rested.session.display.toggle("veiled", veil)
        assert not out_of_date(rested)


def test_a_plot_that_is_not_painted_again_would_be_noticed(rested, monkeypatch):
    monkeypatch.setattr(Layer, "draw", lambda layer, drawing: setattr(layer, "_drawing", drawing))
    rested.slide("Timeline", 0.5)
    assert DATA in out_of_date(rested)


def test_a_new_layout_is_painted_once(rested):
    paints = Paints(rested)
    rested.session.display.change(folded=["numbers"])
    rested.settle()
    assert paints.counts[DATA] == 1


class Scalings(QObject):
    """At each painting of the control: what it says, and what the run on show has."""

    def __init__(self, user):
        super().__init__(user.window)
        self.session, self.painted = user.session, set()
        user.control("Scaling").installEventFilter(self)

    def eventFilter(self, choice, event):
        if event.type() == QEvent.Type.Paint:
            self.painted.add((choice.values[choice.currentIndex()], self.session.run.spec.scale))
        return False


def test_a_change_whose_run_is_quick_is_painted_with_that_run(rested):
    rested.session._moment.setInterval(30_000)  # quick on any machine
    scalings = Scalings(rested)
    rested.session.documents.change(scale="none", stop="steps", limit=20)
    rested.window.update()
    rested.settle()
    assert scalings.painted == {("none", "none")}


def test_a_change_whose_run_is_slow_is_painted_without_it(rested, monkeypatch):
    monkeypatch.setattr("logitscope.gui.state.run_controller.runs_for", endless)
    scalings = Scalings(rested)
    rested.session.documents.change(scale="none")
    rested.window.update()
    rested.until(lambda: scalings.painted)
    assert scalings.painted == {("none", "standard")}


def test_tables_whose_numbers_stay_are_not_painted(rested):
    paints = Paints(rested)
    rested.session.display.change(overlays=["best"])
    rested.settle()
    assert paints.counts[DATA] and not paints.counts["Parameters θ"]
    rested.slide("Timeline", 0.5)
    assert paints.counts["Parameters θ"]


def test_a_short_plot_that_grows_leaves_none_of_its_old_axis_on_screen(rested):
    rested.put("Product of rows", card=2)
    for height in (720, 700, 740, 770, 730):
        rested.window.resize(1280, height)
        rested.settle()
        assert not out_of_date(rested)


def test_a_drag_that_outpaces_its_runs_says_so(rested, monkeypatch):
    monkeypatch.setattr("logitscope.gui.state.run_controller.runs_for", endless)
    rates = count(1)

    def drag_on():
        rested.session.documents.change("drag", rate=next(rates) / 1000)
        return rested.status == "recomputing…"

    rested.until(drag_on, 10)
    assert rested.session.run.spec.rate != rested.session.spec.rate


def test_the_table_of_theta_follows_the_height_of_the_window(user):
    user.choose("Data set", "breast-cancer")
    user.click(user.control("All"))

    def rows_in_sight(height):
        user.window.resize(1280, height)
        user.settle()
        grid = user.table("Parameters θ")
        return grid.viewport().height() // grid.rowHeight(0)

    assert [rows_in_sight(720), rows_in_sight(880)] == [5, 9]
    user.context.preferences.set_look("theme", "dark")
    pause(20)
    assert rows_in_sight(880) == 9
