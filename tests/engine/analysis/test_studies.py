"""Each ready-made race shows its point; the λ path and the repeats are true fits."""

import numpy as np
import pytest

from logitscope.engine.analysis.penalty_path import penalty_path
from logitscope.engine.analysis.races import RACES, differences, has_even_scales, race
from logitscope.engine.analysis.repeats import repeats
from logitscope.engine.base.jobs import finish
from logitscope.engine.dataset.defaults import first_launch_spec
from logitscope.engine.dataset.spec import PRESETS
from logitscope.engine.documents.scene import blank_scene
from logitscope.engine.runs.run import completed_run
from tests.engine.making import PETALS, ending, iris, noisy, shaped, solved, table_of, trained

FIRST_LAUNCH = first_launch_spec().settings(("positive", "negative", "features"))
COURSES = {
    "blobs": (shaped("blobs"), {}),
    "imbalanced": (shaped("imbalanced"), {}),
    "petals": (iris(), PETALS),
    "first launch": (iris(), FIRST_LAUNCH | PRESETS["lab-batch"]),
    "three classes": (iris(), {}),
}


@pytest.fixture(params=COURSES)
def problem(request):
    table, settings = COURSES[request.param]
    return solved(table, **settings)


def raced(name, problem):
    return [
        completed_run(problem.source, spec) for spec in finish(race(name, problem, problem.spec))
    ]


def late_gap(run):
    return run.gaps[run.trace.steps > 0.8 * run.length].mean()


def test_one_rate_arrives_one_crawls_and_one_never_settles(problem):
    right, small, large = runs = raced("rates", problem)
    assert 10 * late_gap(right) < min(late_gap(small), late_gap(large))
    assert np.diff(small.gaps).max() < 0 < 0.01 < np.diff(large.gaps).max()
    assert [list(each) for each in differences(runs)] == [["rate"]] * 3


def test_noise_starts_quickly_and_only_decay_lets_it_settle(problem):
    batch, constant, decaying = raced("noise", problem)
    assert constant.gaps[constant.trace.steps <= constant.epochs.steps].min() < batch.gaps[1]
    assert 20 * late_gap(decaying) < late_gap(constant)


def test_all_optimizers_improve_and_newton_wins(problem):
    runs = raced("optimizers", problem)
    assert all(run.gaps[-1] < 0.2 * run.gaps[0] for run in runs)
    assert runs[-1].status == "converged"
    assert runs[-1].steps_to_near() < 10


def test_momentum_is_ahead_of_plain_ascent(problem):
    runs = {run.spec.optimizer: run for run in raced("optimizers", problem)}
    plain, momentum = runs["batch"], runs["momentum"]
    assert (momentum.gaps[15:] <= plain.gaps[15:] + 1e-12).all()
    assert momentum.gaps[-1] < plain.gaps[-1] / 2


def test_on_separable_data_raw_and_standardised_get_the_same_steps():
    standard, raw, _ = raced("scaling", solved(iris(), **FIRST_LAUNCH))
    assert standard.length == raw.length and 10 * standard.gaps[-1] < raw.gaps[-1]


def test_a_draw_between_scalings_is_foreseen():
    assert has_even_scales(solved(shaped("blobs")))
    assert not has_even_scales(solved(shaped("badly-scaled")))


def test_the_losses_differ_in_nothing_else(problem):
    assert [list(each) for each in differences(raced("losses", problem))] == [["loss"]] * 4


def test_raw_petals_take_a_thousand_times_as_long():
    standard, raw, newton = (
        run.steps_to_near() for run in raced("scaling", solved(iris(), **PETALS))
    )
    assert 300 < standard < 400
    assert 250_000 < raw < 320_000
    assert newton == 6


@pytest.mark.parametrize("name", RACES)
def test_a_race_on_the_blank_canvas_is_empty(name):
    assert {run.length for run in raced(name, solved(blank_scene().source.table))} == {0}


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_the_path_holds_the_best_fit_at_each_strength(penalty, classes):
    table = table_of(*noisy(classes=classes))
    path = finish(penalty_path(solved(table, test_share=0.3), penalty))
    for at in (0, 18, 24, 48):
        settings = {"penalty": penalty, "strength": float(path.strengths[at]), "test_share": 0.3}
        end = ending(trained(table, optimizer="newton", **settings))
        assert path.thetas[at] == pytest.approx(end.theta, abs=1e-6)
    assert (np.diff(path.log_likelihoods) > -1e-12).all()


def test_each_repeat_can_be_opened_again():
    problem = solved(shaped("blobs"), test_share=0.3, optimizer="minibatch", stop="epochs", limit=2)
    results = finish(repeats(problem, problem.spec, 4))
    again = [ending(completed_run(problem.source, result.spec)) for result in results]
    assert [result.accuracy for result in results] == [end.test_accuracy for end in again]
    assert len({end.problem.data.rows.numbers.tobytes() for end in again}) == 4
