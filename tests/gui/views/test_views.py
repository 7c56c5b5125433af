"""What the plots show, against calculations made here."""

import time

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QScrollArea
from scipy.special import expit
from sklearn import metrics

from logitscope.engine.base.formatting import short
from tests.gui.petals import SEPALS, SETOSA, X, Y, scores
from tests.gui.user import cells, pause


def colour_at(plot, place):
    return np.array(plot.grab().toImage().pixelColor(plot.position_of(place).toPoint()).getRgb())


def test_points_shading_and_boundary_are_really_painted(user):
    user.press("End")
    view = user.view("Data")
    assert colour_at(view.plot, SEPALS[15])[:3].tolist() == [0x00, 0x72, 0xB2]
    assert colour_at(view.plot, SEPALS[50])[:3].tolist() == [0xE0, 0x82, 0x00]
    blue_side, orange_side = colour_at(view.plot, (4.4, 4.2)), colour_at(view.plot, (6.9, 2.1))
    assert blue_side[2] > blue_side[0] + 20 and orange_side[0] > orange_side[2] + 20
    (line,) = view.boundary.lines
    assert scores(user, line) == pytest.approx([0, 0], abs=1e-9)
    assert colour_at(view.plot, line[0] + 0.9 * (line[1] - line[0]))[:3].max() < 150


def test_the_boundary_is_upright_when_theta_2_is_zero_and_absent_at_zero(user):
    view = user.view("Data")
    assert view.boundary.lines == []
    user.choose("Start", "typed")
    user.type("θ =", "11 -2 0")
    assert view.boundary.lines[0][:, 0] == pytest.approx([5.5, 5.5])


def test_the_boundary_glides_while_the_numbers_jump(user):
    user.slide("Timeline", 0.02)
    view, user.patient = user.view("Data"), False
    user.press("Right")
    assert view.boundary.gliding
    assert user.theta == pytest.approx(user.session.snapshot.theta, abs=5e-5)
    user.until(lambda: not view.boundary.gliding)
    assert scores(user, view.boundary.lines[0]) == pytest.approx([0, 0], abs=1e-9)


def test_axes_hold_still_during_a_run(petals):
    plots = [view.plot for view in petals.views.values()]
    before = [plot.corners for plot in plots]
    for keys in ("Home", "Right", "End"):
        petals.press(keys)
        assert all(np.allclose(plot.corners, old) for plot, old in zip(plots, before, strict=True))


def test_the_landscapes_legend_takes_the_same_lines_at_every_step_however_wide_it_is(petals):
    legend = petals.view("Landscape").legend

    def heights():
        for width in range(60, 260):
            legend.resize(width, legend.height())
            yield legend.sizeHint().height()

    early, said = list(heights()), legend.accessibleName()
    petals.press("End")
    assert legend.accessibleName() != said and list(heights()) == early and len(set(early)) > 1


def test_hover_tells_of_a_point_and_marks_it_in_other_views(user):
    user.press("End")
    view = user.view("Data")
    table = user.tab("Predictions")
    user.point_at(view.plot, SEPALS[41])
    z = scores(user, SEPALS[41])
    told = view.points.describe(user.session.selection.hovered).replace("−", "-")
    assert (
        told == f"Row 42: setosa (y = 1)\nz = {z:.4f}    h = {expit(z):.4f}\nPredicted: versicolor"
    )
    assert table.grid.is_marked(41) and not table.grid.is_marked(40)
    assert np.flatnonzero(~user.session.snapshot.right).tolist() == [41]


def test_a_stochastic_step_lights_up_the_row_that_it_used(user):
    user.choose("Preset", "lab-stochastic")
    user.press("Right")
    (row,) = user.session.cursor.rows_used
    assert user.theta == pytest.approx(0.1 * (SETOSA[row] - 0.5) * np.append(1, SEPALS[row]))


def test_zoom_pan_and_reset(user):
    view = user.view("Data")
    home = view.plot.corners
    user.scroll(view.plot, (5.5, 3), 3)
    zoomed = view.plot.corners
    assert np.all(np.ptp(zoomed, axis=0) < 0.8 * np.ptp(home, axis=0))
    user.drag(view.plot, (5.6, 3.5), (5.7, 3.5), (5.9, 3.5))
    assert view.plot.corners[0, 0] < zoomed[0, 0] - 0.1
    user.click(view.reset)
    assert view.plot.corners == pytest.approx(home) and not view.reset.isVisible()


@pytest.mark.parametrize("tab", ["Likelihood", "θ over time"])
def test_clicking_a_curve_seeks_there(user, tab):
    view = user.tab(tab)
    user.drag(view.plot, (400, view.plot.corners[:, 1].mean()))
    assert user.session.cursor.step == pytest.approx(400, abs=4)


def test_the_sigmoid_view_puts_each_point_on_its_curve(petals):
    view, z = petals.tab("Sigmoid"), scores(petals, X).clip(-10, 10)
    assert view.points.places == pytest.approx(np.column_stack([z, expit(z)]))
    petals.choose(view.kind, True)
    costs = -np.log(np.where(Y, expit(z), 1 - expit(z)))
    assert view.points.places[:, 1] == pytest.approx(costs)
    assert petals.log_likelihood == pytest.approx(-costs.mean(), abs=5e-5)


def test_the_landscapes_rings_lie_at_their_levels(petals):
    view = petals.view("Landscape")
    petals.until(lambda: not view.contour_layer.resting and not petals.session.worker.lanes)
    landscape, held = view.contour_layer.contours, petals.session.snapshot.theta[0]
    best = sm.Logit(Y, sm.add_constant(X)).fit(disp=0).llf / 100
    x = (X - X.mean(axis=0)) / X.std(axis=0)
    low, high = view.plot.corners
    for gap, ring in landscape.rings:
        for w in ring[((ring > low) & (ring < high)).all(axis=1)]:
            height = -metrics.log_loss(Y, expit(held + x @ w))
            assert best - height == pytest.approx(gap, rel=0.03)
    assert len(landscape.rings) > 5 and view.caption.text() == f"Slice at θ₀ = {held:.2f}."


def test_overlays_are_off_until_asked_for_and_then_right(petals):
    view = petals.view("Data")
    assert view.overlays.shown == []
    plain = view.plot.grab().toImage()
    for title in ("Best", "Plausible", "Probability", "Normal", "Each", "Least"):
        petals.pick(view.overlay_menu, title)
        assert view.plot.grab().toImage() != plain
        if title == "Normal":
            assert view.plot.pixel[0] == pytest.approx(view.plot.pixel[1])
        if title in ("Best", "Least"):
            fit = sm.Logit if title == "Best" else sm.OLS
            theta = fit(Y, sm.add_constant(X)).fit(disp=0).params
            ((line,), _), level = view.overlays.strokes[0], 0.5 * (title == "Least")
            assert theta[0] + line @ theta[1:] == pytest.approx([level, level], abs=1e-6)
        petals.pick(view.overlay_menu, title)


def test_the_curved_boundary_of_the_course_exercise(user, samples):
    user.open(samples / "ex2data2.txt")
    user.choose("Degree", 6)
    user.choose("Scaling", "none")
    user.choose("Penalty", "l2")
    user.type("Strength λ", repr(1 / 118))
    user.press("End")
    assert user.session.snapshot.accuracy == pytest.approx(0.8305, abs=5e-5)
    (ring,) = user.view("Data").boundary.lines
    h = expit(user.session.problem.design(ring) @ user.session.snapshot.theta)
    assert np.abs(h - 0.5).max() < 0.002 and len(ring) > 50


def test_l1_shows_exact_zeros_and_the_path_sets_lambda(user):
    user.choose("Data set", "breast-cancer")
    user.click(user.control("All"))
    user.choose("Penalty", "l1")
    user.choose("Optimizer", "newton")
    view = user.tab("λ path")
    user.drag(view.plots[0], (-1, 0))
    assert user.session.spec.strength == pytest.approx(0.1, rel=0.1)
    user.type("Strength λ", "0.1")
    user.press("End")
    assert np.flatnonzero(user.theta[1:]).tolist() == [7, 20, 21, 27]
    on_path = view.path.thetas[np.abs(view.path.strengths - 0.1).argmin()]
    assert on_path == pytest.approx(user.session.snapshot.theta, abs=1e-7)
    user.sort_by(user.table("Parameters θ"), 1)
    assert cells(user.table("Parameters θ"))[0][0] == "θ₂₈ Worst concave points"


def test_the_best_strength_is_offered_only_while_it_is_not_in_use(user):
    user.choose("Penalty", "l2")
    best = user.tab("λ path").scores.best_strength
    user.type("Strength λ", "7")
    user.click(offer := user.button(f"Use this λ: {short(best)}"))
    assert user.session.spec.strength == best and not offer.isEnabled()
    user.press("Ctrl+Z")
    assert offer.isEnabled()


def test_many_features_are_drawn_exactly_or_as_a_labelled_slice(user):
    user.choose("Data set", "wine")
    user.click(user.control("All"))
    user.press("Right")
    view = user.view("Data")
    across, up = view.points.places.T
    assert np.array_equal(across >= 0, user.session.snapshot.predicted == 1)
    assert view.boundary.lines[0][:, 0] == pytest.approx([0, 0], abs=1e-9)
    user.press("End")
    assert np.array_equal(view.points.places[:, 1], up)
    user.choose(view.axes[0], 4)
    assert "slice" in view.caption.text()
    assert np.array_equal(view.points.places, user.session.problem.data.rows.values[:, [4, 1]])


def test_one_feature_gives_the_s_curve(petals):
    petals.choose("Up", None)
    view, theta = petals.view("Data"), petals.session.snapshot.own_theta
    (curve,) = view.boundary.model_lines(petals.session.problem, petals.session.snapshot.theta, 0.5)
    assert curve[:, 1] == pytest.approx(expit(theta[0] + theta[1] * curve[:, 0]))
    assert view.points.places[:, 1].tolist() == Y.tolist()


@pytest.mark.parametrize("model", ["softmax", "ovr"])
def test_with_many_classes_every_view_works_or_says_why_not(user, model):
    user.choose("y = 1", None)
    user.choose("Model", model)
    user.choose("Penalty", "l2")
    user.press("End")
    theta = user.session.snapshot.own_theta
    for line in user.view("Data").boundary.lines:
        z = np.sort(theta[:, 0] + line @ theta[:, 1:].T)
        assert np.median(z[:, -1] - z[:, -2]) < 1e-6
    user.choose("Class", 2)
    assert user.theta == pytest.approx(theta[2], abs=5e-5)
    for name in ("θ over time", "λ path", "Predictions", "Evaluation", "Landscape", "Best fit"):
        assert user.tab(name).body.isVisible()
    for name in ("Gradient", "Hill", "Product of rows"):
        assert user.put(name).body.isVisible()
    assert not {"Sigmoid", "3-D", "Neuron", "Odds"} & {*user.tab_names(), *user.offered()}


def test_a_sample_is_said_to_be_one_and_the_numbers_use_every_row(user):
    user.choose("Data set", "blobs")
    user.type("Points", "70000")
    user.press("Right")
    view, data = user.view("Data"), user.session.problem.data
    assert len(view.points.rows) < 5000 and "of the 70,000 rows" in view.caption.text()
    h = expit(scores(user, data.rows.values))
    assert user.log_likelihood == pytest.approx(-metrics.log_loss(data.rows.labels, h), abs=5e-5)


def test_a_paused_window_has_no_clock_running(user):
    user.press("Space")
    user.press("Space")
    pause(400)
    assert not [timer for timer in user.window.findChildren(QTimer) if timer.isActive()]


def test_the_star_is_solid_only_where_it_is_the_top_of_the_slice(petals):
    view = petals.view("Landscape")
    x = (X - X.mean(axis=0)) / X.std(axis=0)
    best, solid = sm.Logit(Y, sm.add_constant(x)).fit(disp=0).params, []
    for error in (0, 0.02, 0.3, 0.8):
        petals.session.cursor.try_theta(best + np.array([error, 1, -1]))
        petals.settle()
        top = sm.Logit(Y, x, offset=np.full(100, best[0] + error)).fit(disp=0).params
        solid.append("optimum" in view.legend.accessibleName())
        assert not solid[-1] or np.linalg.norm((top - best[1:]) / view.plot.pixel) < 4
    assert solid == [True, True, False, False]


def test_a_typed_point_goes_with_its_data_or_when_it_is_removed(user):
    user.choose("Data set", "blobs")
    view = user.tab("Predictions")
    for remove in (
        lambda: user.choose("Data set", "moons"),
        lambda: user.click(view.buttons["clear"]),
    ):
        user.click(view.buttons["new"])
        assert "new" in user.view("Data").legend.accessibleName()
        remove()
        assert user.session.selection.new_rows is None
        assert "new" not in user.view("Data").legend.accessibleName()


@pytest.mark.parametrize(("name", "way"), [("λ path", "start"), ("Gradient", "keep_up")])
def test_work_that_ends_after_the_data_has_changed_is_not_mixed_with_the_new(
    user, monkeypatch, caplog, name, way
):
    user.choose("Data set", "blobs")
    user.choose("Penalty", "l2")
    usual, late = getattr(user.session.worker, way), []

    def held(lane, job, done, *rest, **more):
        def keep(result):
            late.append((done, result))

        usual(lane, job, keep if lane.startswith("view:") else done, *rest, **more)

    with monkeypatch.context() as patch:
        patch.setattr(user.session.worker, way, held)
        user.put(name)
    user.put("Data")
    user.choose("Data set", "blank")
    done, result = late[0]
    done(result)
    user.settle()
    assert not caplog.records


def test_the_legend_has_the_colour_of_a_boundary_set_by_hand(petals):
    def ink():
        return next(key.colour for key in petals.view("Data").legend.keys if key.text == "h = 0.5")

    assert ink() == "text"
    petals.drag(petals.view("Landscape").plot, (1.0, 1.0))
    assert ink() == "accent"


@pytest.mark.parametrize("name", ["Data", "Likelihood", "Landscape", "Gradient"])
def test_a_new_table_does_not_inherit_the_axes_of_the_last(user, tmp_path, name):
    random = np.random.default_rng(0)
    x = random.normal(size=(200, 3))
    for file, weight in (("weak", 0.3), ("strong", 1.1)):
        y = random.random(200) < expit(weight * x[:, 0])
        rows = np.column_stack([x, y])
        np.savetxt(tmp_path / f"{file}.csv", rows, "%g", ",", header="a,b,c,y", comments="")
    corners = []
    for file in ("weak", "strong", "weak"):
        user.open(tmp_path / f"{file}.csv")
        view = user.put(name)
        user.press("End")
        corners.append(view.plot.corners)
    assert corners[2] == pytest.approx(corners[0]) and corners[1] != pytest.approx(corners[0])


def test_a_hidden_view_gives_up_work_on_a_problem_that_has_gone(user, monkeypatch):
    def endless(*_, **__):
        while True:
            yield time.sleep(0.001)

    user.choose("Penalty", "l2")
    worker, user.patient = user.session.worker, False
    with monkeypatch.context() as patch:
        patch.setattr("logitscope.gui.views.path.cross_validated", endless)
        folds = user.put("λ path").lane("folds")
        user.until(lambda: worker.busy(folds))
    user.put("Data")
    user.press("Right")
    assert worker.busy(folds)
    user.type("Strength λ", "0.3")
    user.until(lambda: not worker.busy(folds))
    user.patient = True
    assert user.put("λ path").scores is not None


def test_a_long_limit_is_shown_whole(user):
    user.choose("Stop", "steps")
    user.patient = False
    user.type("Length", "10000000")
    user.until(lambda: not user.session.runs.pending)
    entry = user.control("Length")
    assert entry.fontMetrics().horizontalAdvance(entry.text()) + 22 <= entry.width()
    column = user.visible(QScrollArea, user.find("Settings"))[0]
    assert column.widget().width() <= column.viewport().width()
