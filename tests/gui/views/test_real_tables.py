"""The views that explain a real table, checked by what they draw."""

from unittest import mock

import numpy as np
import pytest
import statsmodels.api as sm

from logitscope.gui.services.pictures import uncached
from logitscope.gui.widgets.canvas import Canvas
from tests.gui.drawn import drawn
from tests.gui.petals import X, Y
from tests.gui.user import cells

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


def test_a_stroke_on_the_pad_is_read_as_a_one(user):
    user.choose("Data set", "digits")
    user.press("End")
    user.put("Images", 0)
    _, _, pad, chances = user.view("Images").plots
    user.drag(pad, (0.5, 0.9), (0.5, 0.1))
    assert drawn(chances)["write"][0].text.startswith("1 ")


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
    assert lines["Its AIC"] == [f"{each.aic:.2f}" for each in (smaller, FIT)]


def test_the_effect_curve_holds_the_other_feature_at_its_mean(fitted):
    fitted.put("Effect", 0)
    (curve,) = drawn(fitted.view("Effect").plot)["line"]
    x, h = curve.places.T
    assert h == pytest.approx(FIT.predict([(1, each, X[:, 1].mean()) for each in x]), abs=1e-4)
