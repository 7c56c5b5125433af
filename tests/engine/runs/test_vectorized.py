import pytest

from logitscope.engine.analysis.repeats import repeats
from logitscope.engine.base.jobs import finish
from logitscope.engine.dataset.defaults import default_spec
from logitscope.engine.dataset.spec import PRESETS, Source
from logitscope.engine.runs.problem import build_problem
from logitscope.engine.runs.run import Run, completed_run
from logitscope.engine.runs.snapshot import take_snapshot
from logitscope.engine.runs.vectorized import can_be_vectorized, last_thetas
from logitscope.engine.tables.sources.bundled import bundled_table

SOURCE = Source(bundled_table("breast-cancer"))
SPEC = default_spec(SOURCE.table).but(test_share=0.3, optimizer="stochastic")
LENGTH = {"stop": "steps", "limit": 20_001}


@pytest.mark.parametrize(
    "settings",
    [
        PRESETS["mlia-colic"],
        {"order": "replace", "start": "random"},
        {"order": "file", "decay": "root"},
    ],
)
def test_runs_abreast_end_bit_for_bit_where_they_would_alone(settings):
    specs = [SPEC.but(**settings | LENGTH, seed=seed, split_seed=seed) for seed in range(3)]
    runs = [Run(finish(build_problem(SOURCE, spec)), spec) for spec in specs]
    assert can_be_vectorized(runs)
    for run, theta in zip(runs, finish(last_thetas(runs)), strict=True):
        assert finish(run.computing()).history[run.length].theta.tobytes() == theta.tobytes()


@pytest.mark.parametrize(
    "settings", [PRESETS["mlia-colic"], {"rate": 1e100, "scale": "none"}, {"penalty": "l1"}]
)
def test_a_repeat_is_what_its_own_spec_gives(settings):
    spec = SPEC.but(**settings | LENGTH)
    for result in finish(repeats(finish(build_problem(SOURCE, spec)), spec, 2)):
        run = completed_run(SOURCE, result.spec)
        assert (result.steps, result.accuracy) == (
            run.length,
            take_snapshot(run, run.length).test_accuracy,
        )
