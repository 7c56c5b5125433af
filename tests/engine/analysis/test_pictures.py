"""What the plots are drawn from: the landscape, the regions and the planes."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial import ConvexHull

from logitscope.engine.analysis.decision_regions import DecisionRegions
from logitscope.engine.analysis.hill import hill_under
from logitscope.engine.analysis.landscape import Landscape, newton_rings
from logitscope.engine.analysis.projections import (
    FeaturePlane,
    OneScorePlane,
    least_squares,
    line_through,
)
from logitscope.engine.base.jobs import finish
from logitscope.engine.documents.scene import blank_scene
from tests.engine.making import PETALS, iris, noisy, shaped, solved, table_of, trained

CORNERS = np.array([[-4.0, -4.0], [4.0, 4.0]])


def contours_of(problem, held, pair):
    """Each ring, with the true gaps of those of its points that the box has not cut off."""
    box = problem.optimum.theta.ravel()[[*pair]] + np.array([[-20.0, -15.0], [10.0, 25.0]])
    for level, ring in finish(Landscape(problem).contours(held, pair, box, fine=True)).rings:
        thetas = np.tile(held.ravel(), (len(ring), 1))
        thetas[:, pair] = ring
        gaps = problem.optimum.value - problem.objective.value(thetas.reshape(-1, *held.shape))
        yield level, ring, gaps[((ring > box[0] + 1e-6) & (ring < box[1] - 1e-6)).all(axis=1)]


@pytest.mark.parametrize("pair", [(1, 2), (0, 1), (2, 0)])
@pytest.mark.parametrize("share", [1, 0.7])
@pytest.mark.parametrize("penalty", ["none", "l1"])
def test_rings_in_the_narrow_valley_of_unscaled_petals(pair, share, penalty):
    problem = solved(iris(), scale="none", penalty=penalty, **PETALS)
    rings = list(contours_of(problem, share * problem.optimum.theta, pair))
    assert len(rings) >= 7
    for level, _, gaps in rings:
        assert gaps == pytest.approx(np.full(len(gaps), level), rel=0.02)
    for (_, outer, _), (_, inner, _) in pairwise(rings):
        sides = ConvexHull(outer).equations
        assert (inner @ sides[:, :2].T + sides[:, 2]).max() < 1e-6


@pytest.mark.parametrize(("rows", "classes", "error"), [(100, 3, 0.02), (20_000, 2, 0.15)])
def test_rings_of_many_classes_and_from_a_sample_of_many_rows(rows, classes, error):
    problem = solved(table_of(*noisy(rows, classes=classes)))
    for level, _, gaps in contours_of(problem, problem.optimum.theta, (1, 2)):
        assert gaps == pytest.approx(np.full(len(gaps), level), rel=error)


@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("settings", [PETALS, PETALS | {"penalty": "l2"}, {"penalty": "l2"}])
def test_newton_s_rings_are_contours_of_the_quadratic_in_the_slice(settings, scale):
    run = trained(iris(), optimizer="newton", scale=scale, **settings)
    objective, theta = run.problem.objective, run.history[2].theta
    moves = np.eye(theta.size)[[1, 2]].reshape(2, *theta.shape)

    def slope(at):
        return objective.mean_gradient(at).ravel()[[1, 2]]

    hessian = np.array([slope(theta + 1e-5 * e) - slope(theta - 1e-5 * e) for e in moves]) / 2e-5
    rings = newton_rings(run.problem, theta, (1, 2))
    assert len(rings) == 3
    for ring in rings:
        away = ring - theta.ravel()[[1, 2]]
        heights = away @ slope(theta) + ((away @ hessian) * away).sum(axis=1) / 2
        assert np.ptp(heights) < 1e-6


def test_with_two_parameters_newton_s_outer_ring_passes_through_theta():
    problem = solved(shaped("blobs"), intercept=False)
    theta = np.array([0.2, 0.9])
    ring = newton_rings(problem, theta, (0, 1))[0]
    assert np.linalg.norm(ring - theta, axis=1).min() < 0.05 * np.ptp(ring, axis=0).max()


def borders(problem, theta, threshold=0.5, corners=CORNERS):
    regions = DecisionRegions(FeaturePlane(problem.data), corners, (81, 61))
    return regions.borders(problem, regions.scores(problem, np.array(theta, float)), threshold)


def test_the_boundary_stands_upright_when_theta_2_is_zero():
    problem = solved(shaped("blobs"), scale="none")
    for threshold, x in ((0.5, 1.5), (0.8, 1.5 + np.log(4) / 2)):
        (line,) = borders(problem, [-3, 2, 0], threshold)
        assert line[:, 0] == pytest.approx([x, x])
        assert sorted(line[:, 1]) == pytest.approx([-4, 4])


def test_there_is_no_boundary_when_theta_is_zero():
    assert borders(solved(shaped("blobs")), [0, 0, 0]) == []
    assert borders(solved(table_of(*noisy(60, 2, 3))), np.zeros((3, 3))) == []


def test_a_curved_boundary_lies_where_the_score_is_zero():
    (ring,) = borders(solved(shaped("circles"), degree=2, scale="none"), [4, 0, 0, -1, 0, -1])
    assert np.linalg.norm(ring, axis=1) == pytest.approx(np.full(len(ring), 2), abs=0.005)


@pytest.mark.parametrize("multiclass", ["softmax", "ovr"])
def test_regions_agree_with_the_predictions_even_where_h_rounds_to_one(multiclass):
    problem = solved(table_of(*noisy(60, 2, 3)), multiclass=multiclass)
    regions = DecisionRegions(FeaturePlane(problem.data), CORNERS, (9, 9))
    theta = np.array([[50.0, 0, 0], [60, 30, 1], [70, -30, 2]])
    places = np.stack(np.meshgrid(regions.xs, regions.ys), axis=-1).reshape(-1, 2)
    winners, _ = regions.leads(problem, regions.scores(problem, theta))
    assert (winners == (theta @ problem.design(places).T).argmax(axis=0)).all()


def test_in_the_score_plane_points_only_slide_sideways():
    problem = solved(table_of(*noisy(features=5)))
    plane, rows = OneScorePlane(problem), np.arange(60)
    for theta in (problem.optimum.theta, np.ones(6)):
        places = plane.places(problem, problem.X @ theta, rows)
        assert places[:, 0] == pytest.approx(problem.X @ theta)
        assert places[:, 1] == pytest.approx(plane.places(problem, np.zeros(60), rows)[:, 1])
        assert plane.new_places(problem, theta, problem.data.rows.values) == pytest.approx(places)


def test_least_squares_and_a_line_placed_by_hand():
    problem = solved(shaped("badly-scaled"))
    data = problem.data.rows
    fit = np.linalg.lstsq(np.insert(data.values, 0, 1, axis=1), data.labels - 0.5)[0]
    assert problem.scaling.unscale(least_squares(problem)) == pytest.approx(fit)
    assert not least_squares(solved(blank_scene().source.table)).any()
    point = np.array([5.0, 400.0])
    theta = line_through(problem, point, np.array([1.0, 0.01]), 0.7)
    assert problem.design(point[None]) @ theta == pytest.approx([0.7])


def test_a_sample_for_drawing_keeps_a_rare_class():
    data = solved(table_of(np.arange(10_000) % 7, np.arange(10_000) == 77)).data
    rows = data.sample(500)
    assert 400 < len(rows) < 600
    assert 77 in rows


@pytest.mark.parametrize("loss", ["logistic", "squared", "hinge", "perceptron"])
def test_a_hill_has_a_height_even_where_its_values_are_vast_and_the_run_ends_at_once(loss):
    start = {"start": "typed", "typed": [-7e94, -1e93, 2e94]}
    run = trained(shaped("moons"), loss=loss, penalty="l2", rate=1e9, **start)
    hill, _ = finish(hill_under(Landscape(run.problem), [run.trace], [run.trace]))
    assert hill.foot < hill.top and hill.spacing > 0


def test_rings_are_found_where_the_likelihood_is_one_but_for_rounding():
    landscape = Landscape(solved(shaped("moons")))

    def value_at(points):
        return -1e-316 * np.exp(points @ (9.0, 5.0))

    def choose(highest, lowest):
        return np.array([lowest])

    rings, highest, lowest = finish(landscape.rings(value_at, np.full(2, 0.5), choose, False))
    assert lowest < highest < 0 and np.isfinite(rings[0][1]).all()
