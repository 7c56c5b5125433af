import pytest

from logitscope.engine.abreast import can_go_abreast, last_thetas
from logitscope.engine.defaults import default_spec
from logitscope.engine.jobs import finish
from logitscope.engine.problem import pose
from logitscope.engine.run import Run, completed_run
from logitscope.engine.snapshot import take_snapshot
from logitscope.engine.spec import PRESETS, Source
from logitscope.engine.studies import repeats
from logitscope.engine.tables.bundled import bundled_table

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
    runs = [Run(finish(pose(SOURCE, spec)), spec) for spec in specs]
    assert can_go_abreast(runs)
    for run, theta in zip(runs, finish(last_thetas(runs)), strict=True):
        assert finish(run.computing()).history[run.length].theta.tobytes() == theta.tobytes()


@pytest.mark.parametrize(
    "settings", [PRESETS["mlia-colic"], {"rate": 1e100, "scale": "none"}, {"penalty": "l1"}]
)
def test_a_repeat_is_what_its_own_spec_gives(settings):
    spec = SPEC.but(**settings | LENGTH)
    for result in finish(repeats(finish(pose(SOURCE, spec)), spec, 2)):
        run = completed_run(SOURCE, result.spec)
        assert (result.steps, result.accuracy) == (
            run.length,
            take_snapshot(run, run.length).test_accuracy,
        )
