"""A scene reopens to the same numbers, gives nothing away, and fails with a plain message."""

import json
import random
import re
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from logitscope.engine.analysis.diagnosis import diagnose
from logitscope.engine.analysis.predictions import Predictions, new_rows
from logitscope.engine.base.jobs import finish
from logitscope.engine.base.messages import InputError
from logitscope.engine.dataset.spec import Edit, Source
from logitscope.engine.documents.scene import Scene
from logitscope.engine.documents.scene_file import open_scene, save_scene, saving_scene
from logitscope.engine.documents.stage import Stage
from logitscope.engine.documents.withholding import Extras
from logitscope.engine.export.csv_files import write_history, write_predictions
from logitscope.engine.export.python_script import python_script, save_rows
from logitscope.engine.runs.run import completed_run
from logitscope.engine.tables.reading import read_table
from logitscope.engine.tables.table import Column, Table
from tests.engine.making import ending, spec_for, typed

FORMAT_1 = Path(__file__).parents[2] / "files" / "format-1.logitscope"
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
    return Scene(Source(table, test), spec, pins, 7, Stage(descent=True, threshold=0.3))


def test_it_reopens_to_the_same_numbers(scene, tmp_path):
    save_scene(tmp_path / "s", scene)
    again = open_scene(tmp_path / "s")
    assert thetas(again) == thetas(scene)
    assert (again.step, again.view) == (scene.step, scene.view)
    ends = [ending(completed_run(each.source, each.spec)) for each in (scene, again)]
    assert ends[0].test_fit == ends[1].test_fit


def test_it_holds_no_path_and_no_trace_of_an_unused_column(scene, tmp_path):
    save_scene(tmp_path / "s", scene)
    text = (tmp_path / "s").read_text(encoding="utf-8")
    assert not [secret for secret in ("private", "salary", "777") if secret in text]
    save_scene(tmp_path / "s", scene, Extras(("salary",), deleted_rows=True))
    assert open_scene(tmp_path / "s").source.table.column("salary").values[0] == 7771


def test_a_file_name_that_is_not_unicode_can_be_saved(scene, tmp_path):
    table = replace(scene.source.table, name="\udcce.csv")
    save_scene(tmp_path / "s", Scene(Source(table), scene.spec))
    assert open_scene(tmp_path / "s").source.table.name == "?.csv"


def test_long_columns_of_any_numbers_and_names_come_back_exactly(tmp_path):
    random = np.random.default_rng(0)
    whole = random.integers(-(10**15), 10**15, 12_001).astype(float)
    values = {
        "a\0b": random.normal(size=len(whole)),
        "whole": whole,
        "vast": whole * 1e30,
        "gaps": np.where(whole > 0, whole, np.nan),
        "y": (whole % 2 == 0) * 1.0,
    }
    table = Table("t", tuple(Column(*each) for each in values.items()), "y")
    save_scene(tmp_path / "s", Scene(Source(table), spec_for(table, features=[*values][:-1])))
    again = open_scene(tmp_path / "s").source.table
    np.testing.assert_equal({each.name: each.values for each in again.columns}, values)


def test_a_save_that_is_cancelled_leaves_the_old_file(scene, tmp_path):
    (folder := tmp_path / "saved").mkdir()
    (folder / "s").write_text("old")
    job = saving_scene(folder / "s", scene)
    next(job)
    job.close()
    assert [each.read_text() for each in folder.iterdir()] == ["old"]


def test_format_1_still_opens():
    scene = open_scene(FORMAT_1)
    assert (len(scene.spec.edits), len(scene.pins), scene.step) == (3, 3, 12)
    when_saved = [-0.5064752529, -0.5289101154, -0.5072697381, -0.4667440942]
    ends = [ending(completed_run(scene.source, spec)) for spec in (scene.spec, *scene.pins)]
    assert [end.log_likelihood for end in ends] == pytest.approx(when_saved, abs=1e-9)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"logitscope": 99, "anything": []}', "newer LogitScope"),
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


GRADES = "town,hours,salary,result\n" + "".join(
    f"{town},{hours},{salary},{result}\n"
    for town, hours, salary, result in [
        ("Deleted", 7.25, 77777, "fail"),
        ("Absent", 8.125, 88888, "withdrawn"),
        ("A", 2.5, 99999, "pass"),
        *(("AB"[i % 2], i % 7, 1000 + i * i % 23, ["fail", "pass"][i % 3 > 0]) for i in range(30)),
    ]
)
SECRETS = ["Deleted", "7.25", "77777", "Absent", "8.125", "88888", "withdrawn", "99999", "6666"]


@pytest.fixture(params=["split", "file"])
def graded(request):
    edits = [
        Edit(0, deleted=True),
        Edit(2, (("salary", 1005.0),)),
        Edit(33, (("hours", 1.0), ("salary", 6666.0), ("result", "pass")), deleted=True),
    ]
    table = typed(GRADES)
    test = typed("town,hours,salary,result\nAbsent,8.125,88888,withdrawn\nA,1,2,pass\nB,2,1,fail\n")
    classes = {"positive": "pass", "negative": "fail", "test_share": 0.3}
    spec = spec_for(table, edits=edits, optimizer="stochastic", stop="steps", limit=50, **classes)
    return Scene(Source(table, test if request.param == "file" else None), spec)


def test_deleted_rows_and_other_classes_stay_out_and_the_run_is_the_same(graded, tmp_path):
    save_scene(tmp_path / "s", graded)
    save_scene(tmp_path / "again", open_scene(tmp_path / "s"))
    original = ending(completed_run(graded.source, graded.spec))
    for name in ("s", "again"):
        text, scene = (tmp_path / name).read_text("utf-8"), open_scene(tmp_path / name)
        assert [secret for secret in SECRETS if secret in text] == []
        end = ending(completed_run(scene.source, scene.spec))
        assert end.scores.tolist() == original.scores.tolist()
        assert end.problem.data.rows.numbers.tolist() == original.problem.data.rows.numbers.tolist()
        assert end.problem.data.dropped == 0 and "no label" not in str(end.problem.data.notes)


@pytest.mark.parametrize(
    ("extras", "kept", "gone"),
    [(Extras(deleted_rows=True), "77777", "88888"), (Extras(other_classes=True), "88888", "77777")],
)
def test_rows_that_are_ticked_go_in(graded, tmp_path, extras, kept, gone):
    save_scene(tmp_path / "s", graded, extras)
    text = (tmp_path / "s").read_text("utf-8")
    assert kept in text and gone not in text
    assert thetas(open_scene(tmp_path / "s")) == thetas(graded)


def test_no_other_export_holds_them(graded, tmp_path):
    run = completed_run(graded.source, graded.spec)
    rows = np.arange(len(run.problem.X))
    finish(write_predictions(tmp_path / "p", Predictions.of(ending(run)), rows))
    finish(write_history(tmp_path / "h", run))
    save_rows(tmp_path / "r", run)
    texts = [python_script(run), str(np.load(tmp_path / "r").tolist())]
    texts += [(tmp_path / name).read_text("utf-8") for name in "ph"]
    words = set(re.findall(r"[A-Za-z]+|[\d.]+", " ".join(texts)))
    assert not words & {*SECRETS, *(f"{secret}.0" for secret in SECRETS)}


def test_a_class_of_numbers_whose_rows_are_all_deleted_is_still_a_class(tmp_path):
    table = typed("x,y\n1.5,0\n2.5,0\n3.5,1\n")
    scene = Scene(Source(table), spec_for(table, edits=[Edit(2, deleted=True)], stop="steps"))
    save_scene(tmp_path / "s", scene)
    assert thetas(open_scene(tmp_path / "s")) == thetas(scene)


def as_format_1(path):
    saved = json.loads(path.read_bytes()) | {"logitscope": 1}
    del saved["spec"]["centre"], saved["table"]["withheld"], saved["table"]["file_columns"]
    path.write_text(json.dumps(saved))


@pytest.mark.parametrize("header", ["", "a,b,y\n"])
@pytest.mark.parametrize("old", [False, True])
def test_a_reopened_scene_still_knows_its_columns_places(header, old, tmp_path):
    table = typed(header + "".join(f"{i % 5}.5,{i}.25,{int(i % 4 > 1)}\n" for i in range(12)))
    save_scene(tmp_path / "s", Scene(Source(table), spec_for(table, features=["2"])))
    if old:
        as_format_1(tmp_path / "s")
    scene = open_scene(tmp_path / "s")
    problem = completed_run(scene.source, scene.spec).problem
    unlabelled = typed("10.5,90.5\n95.5,20.5\n")
    if old and header:  # which kept nothing to tell the places by
        with pytest.raises(InputError, match="matched by position"):
            new_rows(problem, unlabelled)
    else:
        assert new_rows(problem, unlabelled).values.ravel().tolist() == [90.5, 20.5]
        assert new_rows(problem, typed("1.5,7.5,0\n2.5,8.5,1\n")).values.ravel().tolist() == [
            7.5,
            8.5,
        ]


def test_a_format_1_scene_keeps_the_terms_that_it_was_saved_with(tmp_path):
    table = typed("year,y\n" + "".join(f"{1990 + i % 30},{i % 3 % 2}\n" for i in range(90)))
    save_scene(tmp_path / "s", Scene(Source(table), spec_for(table, degree=4, penalty="l2")))
    as_format_1(tmp_path / "s")
    scene = open_scene(tmp_path / "s")
    assert completed_run(scene.source, scene.spec).problem.names[-1] == "year⁴"


def test_axes_that_were_fitted_to_a_deleted_row_do_not_give_it_away(graded, tmp_path):
    stage = Stage(zoom=(0, 0, 9, 80532.02), tool="delete")
    save_scene(tmp_path / "s", Scene(graded.source, graded.spec, view=stage))
    assert open_scene(tmp_path / "s").view == Stage()


def test_a_label_on_a_row_that_stays_out_stays_out_too(graded, tmp_path):
    (gone, *_) = (edit.row + 1 for edit in graded.spec.edits if edit.deleted)
    stage = Stage().but(pointers=[{"row": gone, "label": "Kim"}, {"at": "rate"}])
    save_scene(tmp_path / "s", Scene(graded.source, graded.spec, view=stage))
    assert open_scene(tmp_path / "s").view.pointers == stage.pointers[1:]
