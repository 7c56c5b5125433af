"""The views that explain a real table, checked by what they draw."""

from unittest import mock

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from logitscope.engine.base.formatting import parse
from logitscope.gui.dialogs.new_point import NewPointDialog
from logitscope.gui.services.pictures import uncached
from logitscope.gui.widgets.canvas import Canvas
from tests.gui.drawn import drawn
from tests.gui.petals import X, Y, h_at
from tests.gui.user import LEFT, cells

FIT = sm.Logit(Y, sm.add_constant(X)).fit(disp=0)


@pytest.fixture
def fitted(petals):
    petals.choose("Optimizer", "newton")
    petals.press("End")
    return petals


def test_the_bars_of_a_row_lead_from_the_average_score_to_its_own(fitted):
    fitted.put("Why this row", 0)
    fitted.type("Row", "71")
    start, end = (each.places[0][0] for each in drawn(fitted.view("Why this row").plot)["markers"])
    assert (start, end) == pytest.approx((FIT.fittedvalues.mean(), FIT.fittedvalues[20]), abs=1e-4)


def test_the_whiskers_are_the_intervals_for_the_chosen_unit(fitted):
    fitted.put("Coefficients", 0)
    fitted.choose("Unit", "one")
    view = fitted.view("Coefficients")
    (whiskers,) = drawn(view.plot)["segments"]
    ends = np.column_stack([whiskers.starts[:, 0], whiskers.ends[:, 0]])
    assert ends == pytest.approx(FIT.conf_int()[view.terms], abs=1e-4)


def test_a_stroke_on_the_pad_is_read_as_a_one_and_outlasts_a_change_of_look(user):
    user.choose("Data set", "digits")
    user.press("End")
    user.put("Images", 0)
    _, _, pad, chances = user.view("Images").plots
    user.drag(pad, (0.5, 0.9), (0.5, 0.1))
    assert drawn(chances)["write"][0].text.startswith("1 ")
    user.press("F11")
    _, _, pad, chances = user.view("Images").plots
    assert drawn(chances)["write"][0].text.startswith("1 ")
    user.click("Clear the pad")
    assert drawn(pad)["write"][0].text == "Draw here"


def test_a_label_is_written_also_straight_after_a_bar(fitted):
    fitted.put("Why this row", 0)
    plot, boxes, write = fitted.view("Why this row").plot, [], Canvas.write
    recording = mock.patch.object(Canvas, "write", lambda *a, **k: boxes.append(write(*a, **k)))
    with recording, uncached([plot]):
        plot.grab()
    assert len(boxes) == 4 and all(box.height() > 5 for box in boxes)


def test_models_are_judged_by_their_best_fits_even_at_step_0(petals):
    petals.press("Home")
    petals.press("Ctrl+K")
    petals.choose("Up", None)
    petals.put("Compare models", 0)
    petals.settle()
    lines = {name: values for name, *values in cells(petals.view("Compare models").grid)}
    smaller = sm.Logit(Y, sm.add_constant(X[:, 0])).fit(disp=0)
    assert lines["AIC"] == [f"{each.aic:.2f}" for each in (smaller, FIT)]
    best, now = (
        row[1:] for row in cells(petals.view("Compare models").grid) if row[0] == "θ  Petal length"
    )
    assert [*map(parse, best)] == pytest.approx([smaller.params[1], FIT.params[1]], abs=1e-4)
    assert now == ["0.0000"] * 2


def test_a_preset_keeps_its_name_beside_a_penalised_model_and_both_are_tested(petals):
    petals.choose("Test on", 0.3)
    petals.choose("Preset", "mlia-one-pass")
    petals.press("Ctrl+K")
    petals.choose("Preset", "")
    petals.choose("Penalty", "l2")
    petals.press("End")
    assert "Still training" not in petals.put("Coefficients", 0).facts
    grid = petals.put("Compare models", 0).grid
    first, second = (field.title for field in grid.fields[1:])
    assert first.startswith("L2") and second == "mlia-one-pass"
    snapshot = petals.session.snapshot
    data = snapshot.problem.data
    h, y = h_at(petals, data.rows.values[data.test]), data.rows.labels[data.test]
    each = np.log(np.where(y, h, 1 - h))
    shown = next(row[1] for row in cells(grid) if row[0] == "Test ℓ").split(" ± ")
    assert [*map(parse, shown)] == pytest.approx(
        [each.mean(), each.std() / len(y) ** 0.5], abs=1e-4
    )
    petals.press("Home")
    assert "Still training" in petals.put("Coefficients", 0).facts


def test_the_effect_curve_holds_the_other_feature_at_its_mean(fitted):
    fitted.put("Effect", 0)
    (curve,) = drawn(fitted.view("Effect").plot)["line"]
    x, h = curve.places.T
    assert h == pytest.approx(FIT.predict([(1, each, X[:, 1].mean()) for each in x]), abs=1e-4)


def test_the_effect_band_is_the_interval_of_the_best_fit(fitted):
    (band,) = drawn(fitted.put("Effect", 0).plot)["polygon"]
    x, h = band.places.T
    rows = [(1, each, X[:, 1].mean()) for each in x[:100]]
    low, high = FIT.get_prediction(rows, which="mean").conf_int().T
    assert h == pytest.approx(np.append(high, low[::-1]), abs=1e-4)


def test_tied_rows_make_discs_whose_areas_and_slices_are_their_counts(user, tmp_path):
    counts = {(0, 0): (90, 10), (0, 1): (10, 15), (1, 0): (30, 20), (1, 1): (4, 12)}
    rows = [f"{a},{b},{y}" for (a, b), own in counts.items() for y in (0, 1) for _ in range(own[y])]
    (file := tmp_path / "ties.csv").write_text("\n".join(["a,b,y", *rows]))
    user.open(file)
    discs = {tuple(d.place): d for d in drawn(user.view("Data").plot)["sectors"] if not d.rim}
    assert discs.keys() == counts.keys()
    for place, (no, yes) in counts.items():
        area = (discs[place].diameter / discs[0, 0].diameter) ** 2
        assert area == pytest.approx((no + yes) / 100, rel=0.06)
        assert discs[place].shares == pytest.approx(np.array([yes, no]) / (no + yes))


def test_each_of_three_classes_lies_in_its_own_region_of_the_score_plane(user):
    user.choose("Data set", "wine")
    user.choose("y = 1", None)
    user.click(user.control("All"))
    user.press("End")
    view, labels = user.view("Data"), user.session.problem.data.rows.labels
    x, y = view.points.places.T
    turn = np.degrees(np.arctan2(y, x))
    assert user.session.snapshot.accuracy == 1
    assert ((turn - 30) % 360 // 120 == labels[view.points.rows]).all()


def test_of_ten_classes_just_the_rows_that_are_right_lie_above_the_diagonal(user):
    user.choose("Data set", "digits")
    user.slide("Timeline", 0.02)
    view, snapshot = user.put("Data", 0), user.session.snapshot
    rival, own = view.points.places.T
    assert 0.5 < snapshot.accuracy < 1
    assert ((own > rival) == snapshot.right[view.points.rows]).all()


def test_ticks_hold_still_and_a_kept_run_is_named_by_what_the_other_lacks(user):
    user.click(user.control("All"))
    user.press("Ctrl+K")
    ticks = user.ticks()
    where = ticks.mapToGlobal(QPoint())
    for row in (3, 2):
        box = ticks.visualItemRect(ticks.item(row))
        QTest.mouseClick(ticks.viewport(), LEFT, pos=QPoint(10, box.center().y()))
        user.settle()
        assert ticks.isVisible() and ticks.mapToGlobal(QPoint()) == where
    ticks.parent().close()
    assert [row[0] for row in cells(user.table("Runs"))] == [
        "without Petal length, Petal width",
        "with Petal length, Petal width",
    ]


def test_the_s_curve_reaches_a_new_point_beyond_the_data(petals):
    petals.choose("Up", None)
    petals.click(petals.tab("Predictions").buttons["new"])
    petals.type(petals.window.findChild(NewPointDialog).findChild(QLineEdit), "20")
    assert petals.view("Data").plot.corners[1, 0] > 20
