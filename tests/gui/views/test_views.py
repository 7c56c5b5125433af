"""What the plots and panels show, against calculations made here."""

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPushButton
from scipy.special import expit
from sklearn import metrics
from sklearn.datasets import load_iris

from logitscope.engine.base.formatting import parse
from tests.gui.user import cells, pause

IRIS = load_iris()
SEPALS, SETOSA = IRIS.data[:100, :2], (IRIS.target[:100] == 0) * 1.0
PETALS, VIRGINICA = IRIS.data[50:, 2:], (IRIS.target[50:] == 2) * 1.0


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def scores(user, x):
    theta = user.session.snapshot.own_theta
    return theta[0] + x @ theta[1:]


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


def test_hover_tells_of_a_point_and_marks_it_in_other_views(user):
    user.press("End")
    view = user.view("Data")
    table = user.tab("Predictions")
    user.point_at(view.plot, SEPALS[41])
    z = scores(user, SEPALS[41])
    told = view.points.describe(user.session.selection.hovered).replace("−", "-")
    assert (
        told
        == f"Row 42: setosa (y = 1)\nz = {z:.4f}    h = {sigmoid(z):.4f}\nPredicted: versicolor"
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
    view, z = petals.tab("Sigmoid"), scores(petals, PETALS).clip(-10, 10)
    assert view.points.places == pytest.approx(np.column_stack([z, sigmoid(z)]))
    petals.choose(view.kind, True)
    costs = -np.log(np.where(VIRGINICA, sigmoid(z), 1 - sigmoid(z)))
    assert view.points.places[:, 1] == pytest.approx(costs)
    assert petals.log_likelihood == pytest.approx(-costs.mean(), abs=5e-5)


def test_the_landscapes_rings_lie_at_their_levels(petals):
    view = petals.view("Landscape")
    petals.until(lambda: not view.contour_layer.resting and not petals.session.worker.lanes)
    landscape, held = view.contour_layer.contours, petals.session.snapshot.theta[0]
    best = sm.Logit(VIRGINICA, sm.add_constant(PETALS)).fit(disp=0).llf / 100
    x = (PETALS - PETALS.mean(axis=0)) / PETALS.std(axis=0)
    low, high = view.plot.corners
    for gap, ring in landscape.rings:
        for w in ring[((ring > low) & (ring < high)).all(axis=1)]:
            height = -metrics.log_loss(VIRGINICA, sigmoid(held + x @ w))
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
            theta = fit(VIRGINICA, sm.add_constant(PETALS)).fit(disp=0).params
            ((line,), _), level = view.overlays.strokes[0], 0.5 * (title == "Least")
            assert theta[0] + line @ theta[1:] == pytest.approx([level, level], abs=1e-6)
        petals.pick(view.overlay_menu, title)


def test_descent_turns_the_signs_and_leaves_theta(petals):
    step = petals.view("This step")
    theta, likelihood, gradient = petals.theta, petals.log_likelihood, cells(step.grid)[1][1:]
    petals.press("Ctrl+J")
    assert (petals.theta, petals.log_likelihood) == (theta, -likelihood)
    assert [parse(g) for g in cells(step.grid)[1][1:]] == [-parse(g) for g in gradient]
    assert petals.control("Optimizer").currentText() == "Batch gradient descent"
    assert "(h - y)" in step.formula.lines[0]
    assert petals.look_for("Cost") and not petals.look_for("Likelihood", QPushButton)


@pytest.mark.parametrize(
    "optimizer", ["batch", "stochastic", "minibatch", "momentum", "adam", "newton"]
)
def test_the_step_on_screen_adds_up(petals, optimizer):
    petals.choose("Optimizer", optimizer)
    petals.press("Home")
    for keys in ["Right"] * 3:
        petals.press(keys)
    panel = petals.view("This step")
    before, *_, direction, _, after = ([parse(c) for c in row[1:]] for row in cells(panel.grid))
    rate = parse(panel.which.text().partition("= ")[2].partition(",")[0])
    assert np.add(before, rate * np.array(direction)) == pytest.approx(after, abs=5e-5)
    assert after == pytest.approx(petals.session.snapshot.theta, abs=5e-5)


def test_the_walk_goes_from_scores_to_the_update(petals):
    petals.choose("Scaling", "none")
    petals.choose("Penalty", "l2")
    petals.type("Learning rate α", "0.05")
    step = petals.session.cursor.step
    petals.click(petals.view("This step").walk)
    walk = petals.view("Walk through")
    assert petals.session.cursor.step == step - 1
    z, before = scores(petals, PETALS), petals.session.snapshot.theta
    X = np.column_stack([np.ones(100), PETALS])
    for view, columns in (
        ("Sigmoid", [X * before, z]),
        ("Sigmoid", [z, sigmoid(z)]),
        ("Gradient", [z, sigmoid(z), VIRGINICA - sigmoid(z)]),
    ):
        table = np.array([[parse(cell) for cell in row] for row in cells(walk.grid)])
        assert table[:, 1:] == pytest.approx(np.column_stack([VIRGINICA, X, *columns]), abs=6e-5)
        petals.click(walk.next)
        assert view in petals.views
    *rows, penalty = cells(walk.grid)
    table = np.array([[parse(cell) for cell in row] for row in rows])
    sums = [parse(cell) for cell in cells(walk.totals)[0][6:]]
    assert table[:, 6:].sum(axis=0) + [parse(c) for c in penalty[6:]] == pytest.approx(
        sums, abs=2e-5
    )
    petals.click(walk.next)
    assert petals.session.snapshot.theta == pytest.approx(before + 0.05 * np.array(sums), abs=1e-7)
    petals.click(walk.done)
    assert "Likelihood" in petals.views and petals.session.cursor.step == step


def test_the_card_explains_separable_iris_and_its_remedy_works(user):
    card = user.find("Diagnosis")
    assert card.finding.code == "separable" and "grows for ever" in card.text.text()
    user.click(card.remedy)
    assert user.session.spec.penalty == "l2" and card.finding.code != "separable"
    assert "L2, λ = 0.01" in user.facts["α = 0.1"]


def test_the_threshold_moves_boundary_matrix_and_rates_together(petals):
    view, z = petals.tab("Evaluation"), scores(petals, PETALS)
    petals.slide(view.threshold, 0.8)
    threshold = petals.session.stage.threshold
    predicted = sigmoid(z) >= threshold
    assert 0.78 < threshold < 0.82 and "virginica" in view.caption.text()
    line = petals.view("Data").boundary.lines[0]
    assert sigmoid(scores(petals, line)) == pytest.approx([threshold] * 2)
    assert view.verdict.matrix.tolist() == metrics.confusion_matrix(VIRGINICA, predicted).tolist()
    expected = metrics.precision_recall_fscore_support(VIRGINICA, predicted, average="binary")[:3]
    areas = metrics.roc_auc_score(VIRGINICA, z), metrics.average_precision_score(VIRGINICA, z)
    specificity = metrics.recall_score(VIRGINICA, predicted, pos_label=0)
    assert [float(row[1]) for row in cells(view.rates)] == pytest.approx(
        [*expected[:2], specificity, expected[2], *areas], abs=6e-4
    )
    missed = view.cell(1, 0).center() + view.matrix.box.scenePos()
    petals.drag(view.matrix, view.matrix.place_at(missed))
    assert (
        petals.session.selection.points.tolist()
        == np.flatnonzero((VIRGINICA == 1) & ~predicted).tolist()
    )


def test_the_best_fit_table_agrees_with_statsmodels_where_it_is_valid(petals):
    view = petals.tab("Best fit")
    fit = sm.Logit(VIRGINICA, sm.add_constant(PETALS)).fit(disp=0)
    _, theta, errors, intervals, odds, p = zip(*cells(view.grid), strict=True)
    assert list(map(parse, theta + errors)) == pytest.approx([*fit.params, *fit.bse], abs=1e-6)
    ends = [[parse(end) for end in interval.split(" … ")] for interval in intervals]
    assert np.array(ends) == pytest.approx(fit.conf_int(), rel=1e-3)
    assert list(map(parse, odds[1:] + p)) == pytest.approx(
        [*np.exp(fit.params[1:]), *fit.pvalues], rel=5e-3
    )
    petals.choose("Penalty", "l2")
    assert len(cells(view.grid)[0]) == 2 and "penalty" in view.caption.text()
    petals.choose("Penalty", "none")
    petals.choose("y = 1", "setosa")
    assert not view.grid.isVisible() and "separable" in view.unavailable()


def test_newton_through_the_window_matches_r(user, samples, reference):
    user.open(samples / "binary.csv")
    user.pick(user.control("As categories"), "rank")
    user.choose("Scaling", "none")
    user.choose("Optimizer", "newton")
    user.press("End")
    expected = reference["mle"]["ucla"]
    assert user.session.snapshot.own_theta == pytest.approx(expected["coef"], abs=1e-6)
    errors = [parse(row[2]) for row in cells(user.tab("Best fit").grid)]
    assert errors == pytest.approx(expected["se"], abs=1e-6) and user.status == "converged"


def test_the_curved_boundary_of_the_course_exercise(user, samples):
    user.open(samples / "ex2data2.txt")
    user.choose("Degree", 6)
    user.choose("Scaling", "none")
    user.choose("Penalty", "l2")
    user.type("Strength λ", repr(1 / 118))
    user.press("End")
    assert user.session.snapshot.accuracy == pytest.approx(0.8305, abs=5e-5)
    (ring,) = user.view("Data").boundary.lines
    h = sigmoid(user.session.problem.design(ring) @ user.session.snapshot.theta)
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
    assert curve[:, 1] == pytest.approx(sigmoid(theta[0] + theta[1] * curve[:, 0]))
    assert view.points.places[:, 1].tolist() == VIRGINICA.tolist()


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
    h = sigmoid(scores(user, data.rows.values))
    assert user.log_likelihood == pytest.approx(-metrics.log_loss(data.rows.labels, h), abs=5e-5)


def test_a_paused_window_has_no_clock_running(user):
    user.press("Space")
    user.press("Space")
    pause(400)
    assert not [timer for timer in user.window.findChildren(QTimer) if timer.isActive()]


def test_in_descent_the_row_that_is_added_to_theta_has_the_sign_of_its_label(petals):
    petals.press("Ctrl+J")
    rows = {name: [*map(parse, row)] for name, *row in cells(petals.view("This step").grid)}
    assert rows["− αg"] == pytest.approx(-2 * np.array(rows["g"]), abs=2e-6)
    assert np.add(rows["before"], rows["− αg"]) == pytest.approx(rows["after"], abs=5e-5)


def test_the_race_table_says_which_rows_each_score_is_from(user):
    user.choose("Data set", "moons")
    user.choose("Test on", 0.3)
    user.press("Ctrl+K")
    user.choose("Optimizer", "newton")
    user.choose("Degree", 4)
    user.press("End")
    grid = user.view("Race").grid
    for snapshot, (_, rows, fit, correct, _) in zip(
        user.session.cursor.snapshots, cells(grid), strict=True
    ):
        y, h = snapshot.problem.data.rows.labels, expit(snapshot.scores)
        parts = slice(140), slice(140, None)
        assert rows.split() == ["train", "test"]
        assert [float(share[:-1]) / 100 for share in correct.split()] == pytest.approx(
            [metrics.accuracy_score(y[part], h[part] > 0.5) for part in parts], abs=6e-4
        )
        assert parse(fit.split()[0]) == pytest.approx(-metrics.log_loss(y[:140], h[:140]), abs=6e-5)


def test_repeats_give_the_standard_error_where_the_seed_changes_nothing(user, tmp_path):
    (tmp_path / "t.csv").write_text("x₁,x₂,y\n" + "2,2,1\n" * 30 + "-2,-2,1\n" * 10, "utf-8")
    user.choose("Data set", "blobs")
    with user.files(tmp_path / "t.csv"):
        user.choose("Test on", "open")
    view = user.tab("Repeats")
    user.click(view.start)
    assert view.caption.text() == (
        "All 10 seeds give 75.0%. With 40 test rows, the standard error is 6.8 points."
    )


def test_the_star_is_solid_only_where_it_is_the_top_of_the_slice(petals):
    view = petals.view("Landscape")
    x = (PETALS - PETALS.mean(axis=0)) / PETALS.std(axis=0)
    best, solid = sm.Logit(VIRGINICA, sm.add_constant(x)).fit(disp=0).params, []
    for error in (0, 0.02, 0.3, 0.8):
        petals.session.cursor.try_theta(best + np.array([error, 1, -1]))
        petals.settle()
        top = sm.Logit(VIRGINICA, x, offset=np.full(100, best[0] + error)).fit(disp=0).params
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


def test_a_lesson_whose_formula_cannot_be_typeset_opens_and_says_so(user, tmp_path):
    tex = r"\frac{1}{" * 22 + "x" + "}" * 22
    (tmp_path / "a.toml").write_text(f"format=1\ntitle='t'\n[[page]]\ntitle='a'\ntext='$${tex}$$'")
    user.open(tmp_path / "a.toml")
    assert user.context.tutor.lesson and "too deeply nested" in user.notice
