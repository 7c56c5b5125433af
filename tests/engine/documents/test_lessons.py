"""What holds for every bundled lesson, and the claims of lessons 1 to 6, page by page.

A plain number in `says` is one that the engine has no say in: a definition or a wrong choice.
"""

import re
from collections import Counter
from math import log, log10
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from logitscope.engine.analysis.projections import least_squares
from logitscope.engine.base.typesetting import typeset
from logitscope.engine.documents.lesson import bundled_lessons, in_language, open_lesson
from logitscope.engine.model.logistic import sigmoid
from logitscope.engine.runs.trajectory import NEAR
from tests.engine.lesson_page import (  # noqa: F401
    FIELDS,
    LANGUAGES,
    agrees,
    formulas_in,
    page_named_by_the_test,
    slope_of,
    texts_of,
)

LESSONS = [open_lesson(path) for path in bundled_lessons()]
PAGES = {
    (at, number): page
    for at, lesson in enumerate(LESSONS, 1)
    for number, page in enumerate(lesson.pages, 1)
}
TEXTS = [lesson.title for lesson in LESSONS] + [
    text for page in PAGES.values() for field in FIELDS for text in texts_of(page, field)
]


def test_there_are_twelve_short_lessons_whose_pages_all_ask_and_explain():
    assert len(LESSONS) == 12
    assert all(2 <= len(lesson.pages) <= 4 for lesson in LESSONS)
    assert all(p.question and p.choices and p.task and p.reveal for p in PAGES.values())
    places = Counter(page.answer for page in PAGES.values())
    assert max(places.values()) < 0.4 * len(PAGES)


def test_every_page_has_a_test_of_its_claims():
    source = "".join(p.read_text("utf-8") for p in Path(__file__).parent.glob("test_lessons*.py"))
    tested = re.findall(r"^def test_(\d+)_(\d+)_\w+\(page\)", source, re.MULTILINE)
    assert {(int(lesson), int(number)) for lesson, number in tested} == PAGES.keys()


def test_every_text_is_in_both_languages():
    for text in TEXTS:
        if isinstance(text, str):
            float(text)  # only a bare number needs no translation
            continue
        assert tuple(text) == LANGUAGES
        assert [bool(re.search("[一-鿿]", words)) for words in text.values()] == [False, True]
        assert len({frozenset(re.findall("L[0-9]", words)) for words in text.values()}) == 1
        assert text["en"].count("**") == text["zh_CN"].count("**")
        assert text["en"].count("**") % 2 == text["en"].count("$$") % 2 == 0


def test_every_formula_typesets():
    formulas = {tex for text in TEXTS for tex in formulas_in(in_language(text, "en"))}
    assert formulas
    assert [tex for tex in formulas if b"<path" not in typeset([tex], "#000000")[0].svg] == []


@pytest.mark.parametrize(
    ("printed", "value", "verdict"),
    [
        ("−0.443", -0.44253, True),
        ("−0.442", -0.44253, False),
        ("0.443", -0.44253, False),
        ("94%", 0.943, True),
        ("94", 0.943, False),
        ("1,000", 1000, True),
        ("0", 0.1, False),
    ],
)
def test_a_printed_number_must_be_the_value_rounded(printed, value, verdict):
    assert agrees(printed, value) == verdict


def fitted_line(state):
    return state.problem.X @ least_squares(state.problem) + 0.5


def boundary_of(state):
    """Its unit normal, and its distance from the origin along that."""
    bias, *w = state.now.own_theta
    return np.array(w) / np.hypot(*w), -bias / np.hypot(*w)


def pulls_of(state):
    return (state.y - state.h)[:, None] * state.problem.X


def test_1_1_a_fitted_line_leaves_the_unit_interval(page):
    state = page.after
    x, line = state.x[:, 0], fitted_line(state)
    assert line == approx(np.polyval(np.polyfit(x, state.y, 1), x))
    assert state.problem.data.classes == ["versicolor", "virginica"]
    assert state.stage.zoom[1] < line.min() < 0 and 1.2 < line.max() < state.stage.zoom[3]
    page.says(
        "Well over",
        text=[1, 0],
        question=[x.max()],
        choices=[1, 1, 1],
        reveal=[line[x.argmax()], line[x.argmin()], 0, 1],
    )


def test_1_2_the_sigmoid_stays_inside(page):
    state = page.after
    bias, slope = state.now.own_theta
    assert state.h == approx(1 / (1 + np.exp(-bias - slope * state.x[:, 0])))
    assert 0.99 < state.h[state.x.argmax()] < 1 and slope > 0
    assert np.ptp(page.before.h) == 0
    page.says(
        "Just under",
        r"h = \sigma(z) = \dfrac{1}{1 + e^{-z}}",
        choices=[1, 0.75, 1],
        reveal=[0, 1, sigmoid(0.0), -bias / slope],
    )


def test_1_3_far_points_drag_least_squares_only(page):
    state = page.after
    far, line = state.x[:, 0] > 6, fitted_line(state)
    wrong = (line >= 0.5) != state.y
    assert state.y[far].all() and state.now.right[far].all() and (line[far] > 1).all()
    assert state.y[wrong].all()  # it has moved into the class of the far points
    assert -np.log(state.h[far]).max() < 1e-6
    page.says("Dragged towards", text=[far.sum()], reveal=[1, wrong.sum(), sum(~state.now.right)])


def test_2_1_the_intercept_slides_the_boundary(page):
    old, new = page.before, page.after
    assert old.now.scores == approx(old.now.theta[0] + old.x @ old.now.theta[1:])
    assert (old.now.predicted == (old.now.scores > 0)).all()
    (normal, distance), (new_normal, new_distance) = boundary_of(old), boundary_of(new)
    assert new_normal == approx(normal) and new_distance > distance
    assert new.now.predicted.sum() < old.now.predicted.sum()
    page.says(
        "into the blue",
        r"z = \theta_0 + \theta_1 x_1 + \theta_2 x_2",
        text=[0, 0],
        question=[old.now.theta[0], new.now.theta[0]],
        task=new.spec.typed,
        reveal=[np.mean(old.now.scores - new.now.scores)],
    )


def test_2_2_no_second_weight_makes_it_vertical(page):
    new = page.after
    assert boundary_of(new)[0] == approx([1, 0])
    assert (new.now.predicted == (new.x[:, 0] > 0)).all()
    page.says("Vertical", question=[new.now.theta[2]], task=new.spec.typed)


def test_2_3_a_larger_theta_is_surer_of_the_same(page):
    old, new = page.before, page.after
    times = new.now.theta[1] / old.now.theta[1]
    assert new.now.theta == approx(times * old.now.theta) and times > 1
    assert (new.now.predicted == old.now.predicted).all()
    page.says(
        "close in",
        text=[1, sigmoid(0.0)],
        question=[times],
        task=new.spec.typed,
        reveal=[1, sigmoid(1.0), times, sigmoid(times)],
    )


def test_3_1_the_likelihood_is_a_product(page):
    old, new = (np.where(state.y, state.h, 1 - state.h) for state in (page.before, page.after))
    assert (new > old).tolist() == [True, False, False, True]
    assert old.prod() < new.prod() == approx(np.exp(4 * page.after.now.log_likelihood))
    page.says(
        "Rise",
        text=[1, page.before.now.theta.max(), old[0], old.prod()],
        question=page.after.spec.typed,
        task=page.after.spec.typed,
        reveal=[*new, new.prod()],
    )


def test_3_2_the_product_underflows_and_its_log_does_not(page):
    old, new = page.before, page.after
    y, h, heights = new.y, new.h, new.run.trace.fits
    assert old.h.prod() == 0
    assert new.now.log_likelihood == approx(np.mean(y * np.log(h) + (1 - y) * np.log(1 - h)))
    assert (np.diff(heights) > 0).all() and new.problem.optimum.value < 0
    page.says(
        "never past",
        r"\ell = \frac{1}{m} \sum [y \log h + (1 - y) \log(1 - h)]",
        text=[len(y), int(-len(y) * log10(old.h[0])), old.h.prod()],
        question=[old.h[0], old.now.log_likelihood],
        choices=[0, 1, 0],
        reveal=[new.now.log_likelihood, 1, log(1)],
    )


def test_3_3_confident_mistakes_cost_most(page):
    old, new = (-np.log(np.where(s.y, s.h, 1 - s.h)) for s in (page.before, page.after))
    assert old == approx(old[::-1]) and new == approx(new[::-1])
    assert page.after.now.right.tolist() == [True, False, False, True] and new[0] < 0.01
    times = page.after.now.theta / page.before.now.theta
    assert times[0] == times[1] and new.mean() > old.mean()
    page.says(
        "Rise",
        text=old[:2],
        question=times[:1],
        task=page.after.spec.typed,
        reveal=[new[1], -page.before.now.log_likelihood, -page.after.now.log_likelihood],
    )


def test_4_1_the_gradient_is_the_mean_pull(page):
    state = page.after
    y, h, pulls, now = state.y, state.h, pulls_of(state), state.now
    assert (y / h - (1 - y) / (1 - h)) == approx((y - h) / (h * (1 - h)))
    assert pulls.mean(axis=0) == approx(slope_of(state.problem.objective.fit, now.theta))
    sizes, margins = np.linalg.norm(pulls[:, 1:], axis=1), (2 * y - 1) * now.scores
    assert (margins[np.argsort(sizes)[-3:]] < -2).all()
    assert sizes[margins.argmax()] < 0.05 * sizes.max()
    page.says("wrong side", r"\dfrac{y - h}{h(1 - h)} \cdot h(1 - h) \cdot x = (y - h)\,x")


def test_4_2_one_step_by_hand(page):
    old, new = page.before, page.after
    pulls, rate, theta = pulls_of(old)[:, 1], new.spec.rate, new.now.theta
    assert theta == approx(rate * pulls_of(old).mean(axis=0)) and theta[0] == 0
    assert old.spec.rate != rate  # or the panel on the right would give the answer away
    page.says(
        f"{theta[1]:g}",
        r"\theta \leftarrow \theta + \alpha \cdot \frac{1}{m} \sum (y - h)\,x",
        text=[*old.x[:, 0], old.now.theta.max(), *(old.y - old.h)],
        question=[rate],
        choices=[0, rate, theta[1], pulls.mean()],
        task=[rate],
        reveal=[
            *(*pulls, pulls.mean(), rate, pulls.mean(), theta[1], old.problem.X[:, 0].mean()),
            *(old.now.log_likelihood, new.now.log_likelihood),
        ],
    )


def test_4_3_the_pulls_cancel_at_the_top(page):
    state = page.after
    pulls, objective = pulls_of(state), state.problem.objective
    assert pulls.mean(axis=0) == approx(0, abs=1e-4) and np.abs(pulls).max() > 0.5
    assert all(np.linalg.eigvalsh(objective.curvature(t))[0] > 0 for t in state.run.trace.thetas)
    page.says("cancel")


def test_4_4_descent_on_the_cost_is_the_same_walk(page):
    state, theta = page.after, np.zeros(3)
    for _ in range(state.now.step.number):
        theta -= state.spec.rate * slope_of(lambda t: -state.problem.objective.value(t), theta)
    assert theta == approx(page.before.now.theta) and state.stage.descent
    page.says(
        "Exactly",
        r"\theta \leftarrow \theta - \alpha \nabla J",
        question=[page.before.now.step.number],
    )


def test_5_1_a_larger_rate_reaches_the_same_top(page):
    old, new = page.before, page.after
    assert new.run.gaps[-1] < NEAR and old.run.gaps[-1] > 0.05
    assert old.run_with(stop="convergence").trace.thetas[-1] == approx(new.now.theta, abs=0.03)
    page.says(
        "Almost on the star",
        text=[old.spec.rate, old.run.length, old.now.log_likelihood],
        question=[new.run.length, new.spec.rate],
        choices=[new.spec.rate / old.spec.rate],
        task=[new.spec.rate],
        reveal=[new.now.log_likelihood],
    )


def test_5_2_steps_shrink_at_a_constant_rate(page):
    state = page.after
    lengths = np.linalg.norm(np.diff(state.run.trace.thetas, axis=0), axis=1)
    assert (np.diff(lengths) < 0).all() and state.spec.decay == "none"
    page.says("shrinks", text=[state.spec.rate], reveal=[1, lengths[0], 10, lengths[9]])


def test_5_3_too_large_a_rate_overshoots(page):
    state = page.after
    heights = state.run.trace.values
    assert heights[1] < heights[0] and 0.3 < (np.diff(heights) < 0).mean() < 0.7
    assert np.linalg.norm(state.at(1).theta) > np.linalg.norm(state.problem.optimum.theta)
    safe = state.run_with(rate=None)
    assert (np.diff(safe.trace.values) >= 0).all()
    page.says(
        "jumps",
        text=[page.before.spec.rate],
        question=[state.spec.rate],
        task=[state.spec.rate],
        reveal=[heights[1], safe.schedule.rate],
    )


def test_6_1_one_rate_cannot_serve_two_scales(page):
    state = page.after
    best, now = state.problem.optimum.theta, state.now
    assert (np.abs(now.theta / best)[:2] < 0.001).all() and state.spec.rate is None
    assert abs(now.change) < 1e-6 and state.run.gaps[-1] > 0.3
    times = state.x[:, 1].mean() / state.x[:, 0].mean()
    assert times == approx(round(times, -2), rel=0.15)
    page.says(
        "a coin",
        text=[round(times, -2), state.run.schedule.rate],
        question=[np.mean((state.problem.X @ best >= 0) == state.y), state.run.length],
        reveal=[now.accuracy],
    )


def test_6_2_standardising_keeps_the_best_boundary(page):
    old, new = page.before, page.after
    assert new.problem.X[:, 1:] == approx((new.x - new.x.mean(axis=0)) / new.x.std(axis=0))
    assert new.now.own_theta == approx(old.problem.optimum.theta, rel=1e-3)
    page.says(
        "It stays",
        r"x' = \dfrac{x - \mu}{s}",
        reveal=[new.run.schedule.rate, new.run.length, new.now.accuracy],
    )


def test_6_3_centring_matters_as_well(page):
    old, new = page.before, page.after
    slices = (state.problem.objective.second_moments[:2, :2] for state in (old, new))
    ridge, hill = map(np.linalg.cond, slices)
    assert ridge > 100 * hill
    slow = old.run_with(limit=320_000).steps_to_near()
    page.says(
        "enormously",
        text=[old.run.length, old.now.log_likelihood, old.problem.optimum.value],
        reveal=[NEAR, round(new.run.steps_to_near(), -1), round(slow, -4)],
    )
