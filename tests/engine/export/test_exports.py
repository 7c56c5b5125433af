"""Predictions and histories as CSV, and writing a file without losing the one before."""

import csv
import errno

import numpy as np
import pytest

from logitscope.engine.analysis.predictions import Predictions, new_rows
from logitscope.engine.base.files import replacing
from logitscope.engine.base.jobs import finish
from logitscope.engine.base.messages import InputError
from logitscope.engine.export.csv_files import write_history, write_predictions
from tests.engine.making import ending, iris, shaped, trained, typed

TABLE = typed('=1+1,"a, b",y\n1,x,@yes\n-2,x,=no\n3,z,=no\n4,z,@yes\n5,x,@yes\n')


def read(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_predictions_keep_text_as_text_and_numbers_in_full(tmp_path):
    end = ending(trained(TABLE, positive="@yes"))
    finish(write_predictions(tmp_path / "p.csv", Predictions.of(end), np.array([1, 0])))
    header, first, second = read(tmp_path / "p.csv")
    assert header[:5] == ["row", "'=1+1", "a, b = z", "z", "P(@yes)"]
    assert (first[:3], second[0]) == (["2", "-2.0", "0.0"], "1")
    assert float(first[3]) == end.scores[1]
    assert float(first[4]) == pytest.approx(1 / (1 + np.exp(-end.scores[1])))
    assert first[5:] == ["'=no", "'=no", "right", "train"]


def test_new_rows_are_read_as_the_training_rows_were():
    end = ending(trained(TABLE, positive="@yes"))
    new = new_rows(end.problem, typed('"A, B",=1+1\nZ,3\nq,1\nx,-2\n'))
    assert new.filled.any(axis=1).tolist() == [False, True, False]
    assert "q" in str(new.notes[0])
    assert Predictions.of(end, new).z[[0, 2]] == pytest.approx(end.scores[[2, 1]])


def test_the_history_has_every_step_in_the_data_s_own_units(tmp_path):
    run = trained(iris(), optimizer="minibatch", test_share=0.2, stop="steps", limit=600)
    finish(write_history(tmp_path / "h.csv", run))
    header, *lines = read(tmp_path / "h.csv")
    end, last = ending(run), list(map(float, lines[-1]))
    assert [int(line[0]) for line in lines] == list(range(601))
    assert header[6] == "theta Sepal length [setosa]"
    assert last[1:5] == pytest.approx([50, float(end.step.rate), end.log_likelihood, end.test_fit])
    assert last[5:] == pytest.approx(end.own_theta.ravel())


@pytest.fixture
def old(tmp_path):
    """A file that must survive, and alone."""
    path = tmp_path / "old.csv"
    path.write_text("before")
    yield path
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "before")


def test_a_cancelled_export_leaves_the_old_file(old):
    job = write_history(old, trained(shaped("blobs")))
    next(job)
    job.close()
    assert old.read_text() == "before"


def test_a_full_disk_leaves_the_old_file(old, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="could not be saved: No space"), replacing(old) as file:
        file.write(b"after")


def test_a_vanished_folder_is_named(old):
    with (
        pytest.raises(InputError, match="could not be saved"),
        replacing(old.parent / "gone" / "a"),
    ):
        pass
