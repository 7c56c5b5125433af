"""The views in three dimensions, by their geometry."""

import xml.etree.ElementTree as ET

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss

from logitscope.engine.analysis.solids import chords
from logitscope.engine.base.formatting import parse
from tests.gui.drawn import drawn
from tests.gui.petals import STANDARD, X, Y, h_at, unit


def lying_at(plot, places, heights):
    """The places on the floor under points on screen whose heights are known."""
    origin = plot.project(np.zeros(3))
    steps = plot.project(np.eye(3)) - origin
    return np.linalg.solve(steps[:2].T, (places - origin - np.outer(heights, steps[2])).T).T


def is_affine(inputs, outputs):
    """Is each output a rising straight line of its input?"""
    return np.corrcoef(inputs, outputs)[0, 1] == pytest.approx(1, abs=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_the_strips_cover_the_floor_along_lines_of_equal_score(seed):
    random = np.random.default_rng(seed)
    offset, slope = random.normal(), random.normal(size=2) * random.choice([0, 1, 30], size=2)
    ends = chords(offset, slope)
    assert np.ptp(ends @ slope, axis=1) == pytest.approx(0, abs=1e-9)
    assert np.abs(ends - 0.5).max(axis=2) == pytest.approx(0.5)
    x, y = np.vstack([ends[:, 0], ends[::-1, 1]]).T
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(1)


def test_each_stem_joins_a_point_at_its_label_to_the_surface(petals):
    view = petals.tab("3-D")
    stems = drawn(view.plot)["segments"][-1]
    assert lying_at(view.plot, stems.starts, Y) == pytest.approx(X)
    assert lying_at(view.plot, stems.ends, h_at(petals, X)) == pytest.approx(X)
    assert (np.sign(stems.starts[:, 1] - stems.ends[:, 1]) == 2 * Y - 1).all()
    assert h_at(petals, lying_at(view.plot, view.marks()["boundary"], [0.5])) == pytest.approx(0.5)


def test_from_above_it_is_the_flat_picture_in_the_classes_colours(petals):
    view = petals.tab("3-D")
    petals.click("From above")
    assert all(is_affine(X[:, j], view.points.places[:, j]) for j in (0, 1))
    (faces,) = drawn(view.plot)["faces"]
    h = h_at(petals, lying_at(view.plot, faces.corners.mean(axis=1), np.zeros(len(faces.corners))))
    blue, red = np.array(faces.colours) & 255, np.array(faces.colours) >> 16 & 255
    assert (blue > red)[h > 0.55].all() and (blue < red)[h < 0.45].all()


def test_side_on_it_is_the_s_curve_and_stays_so_while_theta_turns(petals):
    view = petals.tab("3-D")
    petals.click("Side on")
    for keys in ("Right", "End"):
        petals.press(keys)
        calls, z = drawn(view.plot), petals.session.snapshot.scores
        tips = calls["segments"][-1].ends
        assert is_affine(z, tips[:, 0]) and is_affine(expit(z), tips[:, 1])
        line = np.polyfit(tips[:, 0], z, 1)
        for tick in calls["write"][-3:]:
            assert np.polyval(line, tick.place[0]) == pytest.approx(parse(tick.text), abs=1e-6)


def test_the_camera_glides(petals):
    view = petals.tab("3-D")
    tilts, petals.patient = [], False
    view.plot.camera_moved.connect(lambda: tilts.append(view.plot.camera[1]))
    petals.click("Side on")
    petals.until(lambda: not view.plot.gliding)
    assert len(set(tilts)) > 2 and tilts == sorted(tilts, reverse=True) and tilts[-1] == 0


def test_the_mouse_and_the_keys_turn_it_and_the_stage_remembers(petals):
    view = petals.tab("3-D")
    turn, tilt = view.plot.camera
    petals.press("Ctrl+Left")
    petals.press("Ctrl+Up")
    assert petals.session.stage.cameras == {"surface": (turn + 10, tilt + 10)}
    petals.drag(view.plot, (0, 0), (0, 0) + view.plot.pixel * (50, -25))
    assert petals.session.stage.cameras["surface"] == pytest.approx((turn - 10, tilt + 20), abs=1)


def test_each_axis_has_its_own_title_and_true_ticks(petals):
    view = petals.tab("3-D")
    petals.click("From above")
    low, high = view.plot.project(view.plot.bounds)
    for tick in drawn(view.plot)["write"]:
        axis = int(np.isclose(tick.place[0], low[0]))
        assert np.isclose(tick.place[1 - axis], low[1 - axis]) and (tick.place <= high).all()
        assert lying_at(view.plot, tick.place, [0])[0, axis] == pytest.approx(parse(tick.text))
    titles = {each.text: each.degrees for each in drawn(view.plot)["slanted"]}
    assert abs(titles["Petal length"]) < 1 and abs(titles["Petal width"]) > 89


def test_a_curved_surface_is_drawn_from_the_back(user):
    user.choose("Data set", "circles")
    user.choose("Degree", 2)
    user.press("Right")
    view = user.tab("3-D")
    (faces,) = drawn(view.plot)["faces"]
    corners = view.plot.project(
        np.array([(x, y, 0) for x in view.plot.bounds[:, 0] for y in view.plot.bounds[:, 1]])
    )
    nearest, furthest = corners[corners[:, 1].argmin()], corners[corners[:, 1].argmax()]
    assert np.abs(faces.corners[-1, :, 0] - nearest[0]).min() < 1e-9
    assert np.abs(faces.corners[0, :, 0] - furthest[0]).min() < 1e-9


@pytest.mark.parametrize(
    ("data", "lift", "height"),
    [
        ("circles", "squares", lambda x: (x**2).sum(axis=1)),
        ("xor", "product", lambda x: x.prod(axis=1)),
    ],
)
def test_lifted_points_are_cut_by_a_plane_over_the_curve_on_the_floor(user, data, lift, height):
    user.choose("Data set", data)
    view = user.put("Flat cut")
    user.choose("Height", lift)
    user.press("End")
    x, theta = user.session.problem.data.rows.values, user.session.snapshot.own_theta
    assert user.session.snapshot.accuracy > 0.9
    assert lying_at(view.plot, view.points.places, height(x)) == pytest.approx(x)
    calls = drawn(view.plot)
    ((curves, _),) = calls["lines"][0].strokes
    floor = lying_at(view.plot, curves[0], np.full(len(curves[0]), view.plot.bounds[0, 2]))
    z = theta[0] + floor @ theta[1:3] + theta[3] * height(floor)
    assert np.abs(z).max() < 0.01 * np.abs(user.session.snapshot.scores).max()
    corners = view.lift.cut(view.plot.bounds, 0)
    assert theta[0] + corners @ theta[1:] == pytest.approx(0, abs=1e-9)
    assert calls["polygon"][-1].places == pytest.approx(view.plot.project(corners))


@pytest.mark.parametrize(
    "change", [{"degree": 3}, {"features": ["Sepal width", "Petal length", "Petal width"]}]
)
def test_the_plane_puts_each_point_on_the_side_that_the_model_does(petals, change):
    petals.session.documents.change(**change)
    petals.settle()
    view = petals.put("Flat cut")
    points = view.lift.points(petals.session.problem.data.rows.values)
    assert view.points.places == pytest.approx(view.plot.project(points))
    assert view.lift.offset + points @ view.lift.normal == pytest.approx(
        petals.session.snapshot.scores
    )
    assert view.plot.project_shares(0.5 + view.plot.eye) == pytest.approx(0)


def likelihood(theta):
    return -log_loss(Y, expit(theta[0] + STANDARD @ theta[1:]))


def test_the_hill_s_rings_lie_at_their_labels_and_the_path_climbs_to_the_star(petals):
    petals.press("End")
    view = petals.put("Hill")
    hill, calls = view.hill, drawn(view.plot)
    labels = calls["write"]
    assert len(labels) >= 2
    for each in labels:
        level = parse(each.text.rpartition(" ")[2])
        (place,) = lying_at(view.plot, each.place, [level])
        assert likelihood(hill.origin + place @ hill.edges) == pytest.approx(level, abs=0.003)
    (start,) = lying_at(view.plot, calls["line"][0].places[0], [np.log(0.5)])
    assert hill.origin + start @ hill.edges == pytest.approx(0, abs=1e-6)
    end, star = calls["line"][-1].places[-1], view.marks()["optimum"]
    assert unit(star - calls["line"][0].places[0])[1] > 0
    assert end[0] < star[0] + 1e-6 and hill.top == pytest.approx(
        petals.session.problem.optimum.value
    )


def test_every_run_of_a_race_is_on_the_hill(petals):
    petals.pick(petals.control("Race"), "All")
    petals.press("End")
    colours = {each.pen.color().name() for each in drawn(petals.put("Hill").plot)["line"]}
    assert len(colours) == 6


@pytest.mark.parametrize("name", ["3-D", "Flat cut", "Hill"])
def test_it_is_exported_as_vectors(petals, name, tmp_path):
    petals.put(name)
    with petals.files(tmp_path / "a.svg"):
        petals.menu("File", "Save as SVG", name)
    tags = [each.tag.rpartition("}")[2] for each in ET.parse(tmp_path / "a.svg").iter()]
    assert "image" not in tags and tags.count("path") > 20
