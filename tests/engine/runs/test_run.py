"""A run is a pure function of its data and spec, can be sought in, and ends with a true status."""

import tracemalloc
from functools import partial
from itertools import islice

import numpy as np
import pytest

from logitscope.engine.analysis.diagnosis import diagnose
from logitscope.engine.analysis.explanation import formulas, worked_step
from logitscope.engine.analysis.landscape import Landscape, newton_rings
from logitscope.engine.base.jobs import finish
from logitscope.engine.base.messages import InputError
from logitscope.engine.dataset.spec import Source
from logitscope.engine.optim.history import History
from logitscope.engine.optim.rules import OPTIMIZERS
from logitscope.engine.optim.training import train
from logitscope.engine.runs.comparison import Comparison, runs_for
from logitscope.engine.runs.run import Run
from logitscope.engine.runs.snapshot import take_snapshot
from tests.engine.making import (
    PETALS,
    ending,
    iris,
    noisy,
    shaped,
    solved,
    spec_for,
    table_of,
    trained,
)


def tiny_history(run):
    return History(
        run.history[0], partial(train, run.problem.objective, run.direction, run.schedule), budget=1
    )


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("order", ["file", "shuffle", "replace"])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_seeking_gives_every_step_bit_for_bit(optimizer, order, classes):
    settings = {"optimizer": optimizer, "order": order, "decay": "mlia", "start": "random"}
    problem = solved(table_of(*noisy(37, classes=classes)), penalty="l1", **settings)
    run = Run(problem, problem.spec)
    # Far enough to pass from one draw of rows to the next.
    length = {"stochastic": 4500, "minibatch": 600, "newton": 30}.get(optimizer, 600)
    steps = [
        run.history[0],
        *islice(train(run.problem.objective, run.direction, run.schedule, run.history[0]), length),
    ]
    history = tiny_history(run)
    for to in (1, 7, length // 2, length):
        history.extend(to)
    for number in (length, 0, *np.random.default_rng(0).integers(length, size=6).tolist()):
        assert history[number].theta.tobytes() == steps[number].theta.tobytes()
        assert history[number].rate == steps[number].rate
    with pytest.raises(IndexError):
        history[length + 1]


def test_memory_does_not_grow_with_the_run():
    problem = solved(shaped("blobs"))
    history = tiny_history(Run(problem, problem.spec))
    tracemalloc.start()
    history.extend(10_000)
    held = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert history.length == 10_000
    assert held < 50_000


@pytest.mark.parametrize("settings", [{}, {"rate": 900, "stop": "steps", "limit": 400}])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_size_of_the_bursts_changes_nothing(optimizer, settings, monkeypatch):
    runs = []
    for burst in (0.0, 1e9):
        monkeypatch.setattr("logitscope.engine.runs.trajectory._BURST", burst)
        runs.append(trained(table_of(*noisy(12)), optimizer=optimizer, penalty="l2", **settings))
    one, other = runs
    assert (one.status, one.length) == (other.status, other.length)
    assert one.trace.thetas.tobytes() == other.trace.thetas.tobytes()
    assert one.trace.values == pytest.approx(other.trace.values, rel=1e-13)


def test_the_seed_decides_the_run():
    settings = {"optimizer": "stochastic", "stop": "steps", "limit": 50}
    a, b, c = (ending(trained(shaped("blobs"), seed=seed, **settings)).theta for seed in (1, 1, 2))
    assert (a == b).all()
    assert (a != c).all()


@pytest.mark.parametrize("rate", [1e6, 1e30, 1e100])
@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_huge_rate_leaves_every_number_finite(optimizer, penalty, rate):
    settings = {"scale": "none", "test_share": 0.3, "stop": "steps", "limit": 70}
    run = trained(iris(), optimizer=optimizer, penalty=penalty, rate=rate, **settings, **PETALS)
    end = ending(run)
    codes = [finding.code for finding in diagnose(run)]
    if optimizer != "newton":  # which damps itself
        assert (run.status, codes[0]) == ("diverged", "rate_too_large")
    reach = np.abs(end.theta).max() + 1
    box = np.array([[-reach, -reach], [reach, reach]])
    rings = finish(Landscape(run.problem).contours(end.theta, (1, 2), box, fine=False)).rings
    numbers = [end.own_theta, end.value, end.gradient, end.test_fit, run.gaps]
    numbers += [ring for _, ring in rings] + newton_rings(run.problem, end.theta, (1, 2))
    assert all(np.isfinite(each).all() for each in numbers)
    if run.length:
        lines = worked_step(run, end.before, end.step, [0, 1, 2], descent=False)
        assert all(any(map(str.isdigit, text)) for _, texts in lines for text in texts)
        assert formulas(run, descent=False)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_a_tiny_rate_never_converges(optimizer):
    run = trained(shaped("blobs"), optimizer=optimizer, rate=1e-13, stop="steps", limit=50)
    assert run.status == "step_limit"


def test_a_tiny_gradient_is_not_convergence_either():
    x, y = noisy()
    run = trained(table_of(x * 1e-9, y), scale="none", stop="steps", limit=500)
    assert np.abs(ending(run).gradient).max() < 1e-8
    assert run.status == "step_limit"


def test_a_typed_start_is_in_the_data_s_own_units():
    run = trained(shaped("badly-scaled"), start="typed", typed=[1, -2, 0.03], stop="steps", limit=0)
    assert ending(run).own_theta == pytest.approx([1, -2, 0.03])
    with pytest.raises(InputError, match="needs 3 numbers"):
        trained(shaped("blobs"), start="typed", typed=[1])
    with pytest.raises(InputError, match="too large"):
        trained(shaped("badly-scaled"), start="typed", typed=[1e100] * 3)


def test_a_theta_set_by_hand_is_compared_with_the_step_on_show():
    run = trained(shaped("blobs"))
    by_hand = take_snapshot(run, run.length, by_hand=np.zeros(3))
    assert by_hand.by_hand
    assert by_hand.change == pytest.approx(-np.log(2) - ending(run).log_likelihood)


def test_runs_line_up_by_epochs_or_by_steps():
    source = Source(shaped("blobs", size=50))
    batch = spec_for(source.table, stop="epochs", limit=4)
    specs = batch, batch.but(optimizer="stochastic"), batch.but(optimizer="minibatch", limit=2)
    comparison = Comparison(finish(runs_for(source, specs, ())))
    finish(comparison.computing(0, "epochs"))

    def steps(align):
        return [snapshot.step.number for snapshot in comparison.snapshots(3, align, 0.5, None)]

    assert (steps("epochs"), steps("steps")) == ([3, 150, 10], [3, 3, 3])
    assert (comparison.span("epochs"), comparison.span("steps")) == (4, 200)
    assert finish(runs_for(source, specs, comparison.runs)) == comparison.runs
