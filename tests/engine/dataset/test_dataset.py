"""From a table to rows and classes: nothing leaks from the test rows, nothing is lost unsaid."""

import numpy as np
import pytest

from logitscope.engine.base.messages import InputError
from logitscope.engine.dataset.defaults import default_spec, retargeted
from logitscope.engine.dataset.edits import merged
from logitscope.engine.dataset.spec import Edit
from tests.engine.making import iris, noisy, solved, table_of, typed

TRAIN = typed("age,town,y\n10,A,no\n20,B,yes\n,B,no\n30,C,yes\n40,,no\n50,A,yes\n")


def notes(problem):
    return " ".join(map(str, problem.data.notes))


def labelled(*labels):
    return typed("x,answer\n" + "".join(f"{at % 7}.5,{text}\n" for at, text in enumerate(labels)))


def test_gaps_are_dropped_or_filled_and_counted():
    dropped, mean, zero = (solved(TRAIN, missing=how).data for how in ("drop", "mean", "zero"))
    assert dropped.names == ["age", "town = B", "town = C"]
    assert (dropped.trained, dropped.dropped, dropped.filled) == (4, 2, 0)
    assert (mean.trained, mean.dropped, mean.filled) == (6, 0, 2)
    assert mean.rows.values[[2, 4]].tolist() == [[30, 1, 0], [40, 0.4, 0.2]]
    assert zero.rows.values[[2, 4]].tolist() == [[0, 1, 0], [40, 0, 0]]


def test_a_test_file_changes_nothing_that_is_learnt():
    test = typed("Y,Town,AGE\nYES,c,9000\nno,D,\nmaybe,A,1\n")
    alone, tested = solved(TRAIN, missing="mean"), solved(TRAIN, test, missing="mean")
    assert (tested.objective.X == alone.objective.X).all()
    assert tested.data.rows.values[tested.data.test].tolist() == [[9000, 0, 1], [30, 0.4, 0.2]]
    assert tested.data.rows.labels[tested.data.test].tolist() == [1, 0]
    assert "unknown label are left out: maybe" in notes(tested)
    assert "“town” has categories not met in training, taken as missing: D" in notes(tested)


def test_a_split_is_stratified_seeded_and_learnt_from_its_training_rows():
    x, y = noisy(200)
    x[::9, 0] = np.nan
    one, again, other = (
        solved(table_of(x, y), test_share=0.25, split_seed=seed, missing="mean")
        for seed in (1, 1, 2)
    )
    data, rows = one.data, one.data.rows
    assert sorted(rows.numbers) == list(range(200))
    assert np.bincount(rows.labels[data.test]) == pytest.approx(np.bincount(y) / 4, abs=0.5)
    assert list(rows.numbers) == list(again.data.rows.numbers) != list(other.data.rows.numbers)
    assert data.features[0].fill == pytest.approx([np.nanmean(x[rows.numbers[data.train], 0])])
    assert one.objective.X[:, 1:].mean(axis=0) == pytest.approx([0, 0, 0], abs=1e-12)
    assert one.objective.X[:, 1:].std(axis=0) == pytest.approx([1, 1, 1])


def test_a_test_file_without_a_header_is_matched_by_position():
    data = solved(TRAIN, typed("15,B,yes\n25,B,no\n35,A,no\n45,A,yes\n")).data
    assert data.rows.values[data.test][[0, 2]].tolist() == [[15, 1, 0], [35, 0, 0]]


def test_a_test_file_may_write_yes_and_no_as_1_and_0():
    data = solved(TRAIN, typed("age,town,y\n1,A,0\n2,B,1\n")).data
    assert [data.classes[label] for label in data.rows.labels[data.test]] == ["no", "yes"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("age,y\n1,no\n2,yes\n", "no column “town”"),
        ("age,town,y\nold,A,no\nyoung,B,yes\n", "“age” holds text"),
        ("1,2,3,4,5\n6,7,8,9,0\n", "matched by position"),
    ],
)
def test_a_test_file_that_does_not_fit_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        solved(TRAIN, typed(text))


@pytest.mark.parametrize("slip", ["Yse", "Yess", "Ye"])
def test_a_misspelt_label_is_pointed_out_and_joins_neither_class(slip):
    table = labelled(*["Yes", "No", "yes ", "NO"] * 5, slip)
    problem = solved(table)
    assert [name.casefold() for name in problem.data.classes] == ["no", "yes"]
    assert problem.data.trained == 20
    assert f"“{slip}” may be a misspelling of “Yes”. Left out: {slip}." in notes(problem)
    assert f"y = 0 takes in NO, {slip}" in notes(solved(table, negative=None))
    changes = retargeted(table, default_spec(table), "answer")
    assert changes["negative"] == problem.spec.negative


@pytest.mark.parametrize(
    "labels",
    [("grade A", "grade B", "grade F"), ("type 1", "type 2", "type 10"), ("cat", "dog", "owl")],
)
def test_a_rare_class_is_no_misspelling(labels):
    problem = solved(labelled(*labels[:2] * 10, labels[2]))
    assert (len(problem.data.classes), notes(problem)) == (3, "")


@pytest.mark.parametrize(
    ("labels", "positive"),
    [("10", "1"), ("12", "2"), (("-1", "1"), "1"), ("是否", "是"), ("TF", "T")],
)
def test_the_class_that_means_yes_is_positive(labels, positive):
    assert solved(labelled(*labels, *labels, *labels)).data.classes[1] == positive


def test_a_column_that_was_set_aside_is_not_called_ignored_once_it_is_used():
    table = typed("id,x,y\n1,5,0\n2,3,1\n3,4,0\n4,1,0\n")
    assert table.column("id").role == "ignored"
    assert notes(solved(table, features=["id", "x"])) == ""


def test_edits_lie_over_the_table_and_leave_it_as_it_was():
    table = table_of([1, 2, 3], [0, 1, 1])
    edits = merged((), [Edit(0, (("x1", 7.0),)), Edit(1, deleted=True), Edit(0, (("y", "1"),))])
    edits = merged(edits, [Edit(3, (("x1", 9.0), ("y", "0")))])
    data = solved(table, edits=edits).data
    assert (len(edits), data.dropped) == (3, 0)
    assert (data.rows.values[:, 0].tolist(), data.rows.labels.tolist()) == ([7, 3, 9], [1, 1, 0])
    assert table.column("x1").values.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("table", "settings", "cause"),
    [
        (table_of([1, 2], [1, 1]), {}, "“y” has only one class"),
        (table_of([1, 2, np.nan], [0, 0, 1]), {}, "“y” is “1” has a missing value"),
        (table_of([[1, np.nan], [2, np.nan]], [0, 1]), {}, "“x2” has the most"),
        (table_of([1, 1e200], [0, 1]), {}, "“x1” holds a number beyond"),
        (table_of([1, 1e40], [0, 1]), {"degree": 6}, "too large"),
        (table_of(range(30), range(30)), {}, "limit is 20 classes"),
        (table_of(*noisy(features=40)), {"degree": 6}, "limit is 1,000"),
        (table_of(*noisy(features=20, classes=15)), {"degree": 3}, "limit is 1,000"),
        (table_of(*noisy(2000)), {"categorical": ["x1"]}, "“x1” has 2,000 categories"),
        (iris(), {"features": []}, "No column can serve"),
        (iris(), {"features": ["species"]}, "is the target"),
        (iris(), {"features": ["1", "sepal length"]}, "chosen twice"),
        (iris(), {"positive": "rose"}, "no value “rose”"),
        (iris(), {"positive": "setosa", "negative": "SETOSA"}, "both classes"),
        (iris(), {"edits": [Edit(999)]}, "belongs to no row"),
        (iris(), {"rate": float("nan")}, "rate"),
    ],
)
def test_what_cannot_be_used_is_refused_with_its_cause(table, settings, cause):
    with pytest.raises(InputError, match=cause):
        solved(table, **settings)


def test_a_model_of_every_column_takes_in_the_old_target_when_the_target_changes():
    table = table_of(*noisy(features=2))
    assert retargeted(table, default_spec(table), "x1")["features"] == ("x2", table.target)
