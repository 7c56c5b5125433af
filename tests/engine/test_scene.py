"""A scene reopens to the same numbers, gives nothing away, and fails with a plain message."""

import json
import random
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import pytest

from logitscope.engine.diagnosis import diagnose
from logitscope.engine.messages import InputError
from logitscope.engine.run import completed_run
from logitscope.engine.scene import Scene, View, open_scene, save_scene
from logitscope.engine.spec import Edit, Source
from logitscope.engine.tables.reading import read_table
from tests.engine.making import ending, spec_for, typed

FORMAT_1 = Path(__file__).parents[1] / "files" / "format-1.logitscope"
ROWS = "salary,age,town,y\n7771,0.1,A,no\n7772,2e-9,B,yes\n7773,,B,no\n7774,3,A,yes\n7775,4,B,no\n"


def thetas(scene):
    specs = (scene.spec, *scene.pins)
    return [completed_run(scene.source, spec).trace.thetas.tobytes() for spec in specs]


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "private" / "staff.csv").write_text(ROWS)
    table = read_table(tmp_path / "private" / "staff.csv")
    edits = [Edit(0, (("salary", 7776.0), ("age", 1.5))), Edit(3, deleted=True)]
    settings = {"missing": "mean", "stop": "steps", "limit": 20, "edits": edits}
    spec = spec_for(table, features=["AGE", "3"], **settings)
    test = typed("7777,1,A,no\n7778,2,B,yes\n7779,5,B,no\n7770,6,A,no\n")
    pins = spec.but(optimizer="stochastic", seed=3), spec.but(optimizer="adam", degree=2)
    return Scene(Source(table, test), spec, pins, 7, View(descent=True, threshold=0.3))


def test_it_reopens_to_the_same_numbers(scene, tmp_path):
    save_scene(tmp_path / "s", scene)
    again = open_scene(tmp_path / "s")
    assert thetas(again) == thetas(scene)
    assert (again.step, again.view) == (scene.step, scene.view)
    ends = [ending(completed_run(each.source, each.spec)) for each in (scene, again)]
    assert ends[0].test_log_likelihood == ends[1].test_log_likelihood


def test_it_holds_no_path_and_no_trace_of_an_unused_column(scene, tmp_path):
    save_scene(tmp_path / "s", scene)
    text = (tmp_path / "s").read_text(encoding="utf-8")
    assert not [secret for secret in ("private", "salary", "777") if secret in text]
    save_scene(tmp_path / "s", scene, extra_columns=("salary",))
    assert open_scene(tmp_path / "s").source.table.column("salary").values[0] == 7771


def test_a_file_name_that_is_not_unicode_can_be_saved(scene, tmp_path):
    table = replace(scene.source.table, name="\udcce.csv")
    save_scene(tmp_path / "s", Scene(Source(table), scene.spec))
    assert open_scene(tmp_path / "s").source.table.name == "?.csv"


def test_format_1_still_opens():
    scene = open_scene(FORMAT_1)
    assert (len(scene.spec.edits), len(scene.pins), scene.step) == (3, 3, 12)
    when_saved = [-0.5064752529, -0.5289101154, -0.5072697381, -0.4667440942]
    ends = [ending(completed_run(scene.source, spec)) for spec in (scene.spec, *scene.pins)]
    assert [end.log_likelihood for end in ends] == pytest.approx(when_saved, abs=1e-9)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"logitscope": 2, "anything": []}', "newer LogitScope"),
        (b"", "damaged"),
        (b"\x80\x04\x95", "damaged"),
        (b'{"a": ' + b"[" * 100_000, "damaged"),
        (FORMAT_1.read_bytes()[:900], "damaged"),
        (None, "could not be opened"),
    ],
    ids=["newer", "empty", "binary", "deep", "cut short", "absent"],
)
def test_a_file_that_is_no_scene_says_so(content, cause, tmp_path):
    if content is not None:
        (tmp_path / "s").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        open_scene(tmp_path / "s")


STRAYS = [None, True, 0, 1, -1, 2, 41, 0.5, 1e-300, 1e100, 1e308, 2**70, [], {}, [0], [1e100] * 3]
STRAYS += ["", "y", "x₁", "1", "nan", "inf", "typed", "online", "newton", "l1", "mean", "none"]
STRAYS += [
    ["y"],
    ["x₁"],
    ["0", "0"],
    [["self", 0.5], ["objective", 0.5]],
    [{"row": 0, "cells": [["y", 5]]}],
]


def places(node):
    keys = node if isinstance(node, dict) else range(min(len(node), 3))
    for key in keys:
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


def test_a_damaged_scene_is_refused_or_trains(tmp_path):
    original = json.loads(FORMAT_1.read_bytes()) | {"pins": [], "view": {}}
    chance, trained = random.Random(0), 0
    for _ in range(2500):
        saved = deepcopy(original)
        node, key = chance.choice(list(places(saved)))
        node[key] = chance.choice(STRAYS)
        (tmp_path / "s").write_text(json.dumps(saved))
        with suppress(InputError):
            scene = open_scene(tmp_path / "s")
            run = completed_run(scene.source, scene.spec.but(stop="steps", limit=3))
            assert abs(ending(run).log_likelihood) < float("inf")
            diagnose(run)
            trained += 1
    assert trained > 200
