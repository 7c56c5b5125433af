"""Opening, pasting and dropping tables; test sets; predictions."""

import csv
import http.server
import threading
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from logitscope.engine.base.formatting import parse
from logitscope.engine.dataset.spec import PRESETS
from logitscope.engine.tables.sources import colic
from logitscope.gui.dialogs.new_point import NewPointDialog
from logitscope.gui.dialogs.preview import PreviewDialog
from tests.gui.user import LEFT, cells

MARKS = "hours,school,passed\n" + "".join(
    f"{h},{'north' if h % 3 else 'south'},{'yes' if h * 5 % 13 + h > 15 else 'no'}\n"
    for h in range(20)
)


@pytest.fixture
def marks(tmp_path):
    (tmp_path / "marks.csv").write_text(MARKS)
    return tmp_path / "marks.csv"


# Newer Qt prefers a QPointF here, which older Qt does not take.
@pytest.mark.filterwarnings("ignore:.*QDragEnterEvent:DeprecationWarning")
def test_a_dropped_file_trains_with_the_stated_defaults(user, marks):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(marks)])
    rest = Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier
    for event in (QDragEnterEvent(QPoint(600, 200), *rest), QDropEvent(QPointF(600, 200), *rest)):
        QApplication.sendEvent(user.window.windowHandle(), event)
    user.settle()
    user.press("End")
    spec = user.session.spec
    assert (spec.positive, spec.scale, spec.rate, spec.penalty) == ("yes", "standard", None, "none")
    assert user.session.problem.names == ["intercept", "hours", "school = south"]
    assert user.status == "converged" and "marks.csv" in user.window.windowTitle()


def test_pasted_cells_and_a_recent_file_give_the_same_fit(user, marks):
    user.open(marks)
    user.press("End")
    theta = user.theta
    QGuiApplication.clipboard().setText(MARKS.replace(",", "\t"))
    user.press("Ctrl+V")
    user.press("End")
    assert user.theta == theta and "Pasted" in user.window.windowTitle()
    user.menu("File", "Open recent", "marks.csv")
    assert "marks.csv" in user.window.windowTitle()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no rows"),
        (bytes(range(256)) * 9, "text"),
        (b"a,y\n1,no\n2,no\n3,no\n", "one class"),
        (None, "opened"),
    ],
)
def test_a_failed_load_names_its_cause_and_leaves_the_work_alone(user, tmp_path, content, cause):
    user.press("End")
    document, theta, path = user.session.documents.current, user.theta, tmp_path / "bad.csv"
    if content is not None:
        path.write_bytes(content)
    user.open(path)
    assert cause in user.notice
    assert user.session.documents.current is document and user.theta == theta
    assert user.control("Data set").currentText() == "Iris flowers"


@pytest.mark.parametrize("by_choosing_other_data", [False, True])
def test_a_load_can_be_cancelled(user, marks, monkeypatch, by_choosing_other_data):
    def endless(source, layout):
        while True:
            yield 0.5

    monkeypatch.setattr("logitscope.engine.tables.reading.reading", endless)
    document, user.patient = user.session.documents.current, False
    user.open(marks)
    user.until(lambda: user.notice and user.find("Notice").bar.value() == 50)
    user.patient = True
    if by_choosing_other_data:
        user.choose("Data set", "wine")
        assert user.session.documents.current.origin.key == "wine" and not user.notice
    else:
        user.cancel()
        assert user.session.documents.current is document and "Cancelled" in user.notice


def test_the_reading_can_be_overruled(user, marks):
    user.open(marks)
    user.click(user.control("Check how it was read…"))
    dialog = user.window.findChild(PreviewDialog)
    dialog.skip.setValue(11)
    user.settle()
    dialog.header.click()
    user.settle()
    dialog.accept()
    user.settle()
    assert user.rows_note.startswith("10 rows")


@pytest.mark.parametrize("complete_rows", [0, 4])
def test_where_dropping_loses_most_rows_the_fill_is_offered(user, tmp_path, complete_rows):
    rows = [[f"{i * 7 % 13}.5", f"{i * 5 % 11}.5", "ab"[i // 2 % 2]] for i in range(20)]
    for i, row in enumerate(rows[complete_rows:]):
        row[i % 2] = "?"
    (tmp_path / "gaps.csv").write_text("u,v,y\n" + "\n".join(map(",".join, rows)))
    user.open(tmp_path / "gaps.csv")
    if complete_rows:
        assert "“u” 8, “v” 8" in user.rows_note
    user.click(
        user.control("Keep them: fill gaps with the mean")
        if complete_rows
        else user.find("Notice").action
    )
    assert f"20 rows. Gaps filled: {20 - complete_rows}." in user.rows_note


def test_every_sample_table_opens_and_trains(user, samples):
    rows = {"adult-test.csv": 15060, "Default.xlsx": 10000, "vote.arff": 232, "wdbc.data": 569}
    rows |= {"watermelon3.0a_gbk.csv": 17, "iris_R_write_table.txt": 150, "titanic.csv": 712}
    for name, count in rows.items():
        user.open(samples / name)
        user.press("Right")
        assert (user.session.problem.data.trained, user.notice) == (count, "")


def test_features_are_ticked_and_the_last_one_cannot_be_unticked(user):
    ticks = user.ticks()

    def tick(row):
        at = ticks.visualItemRect(ticks.item(row)).topLeft() + QPointF(9, 8).toPoint()
        QTest.mouseClick(ticks.viewport(), LEFT, pos=at)
        user.settle()

    tick(3)
    assert user.session.problem.data.names == ["Sepal length", "Sepal width", "Petal width"]
    for row in (0, 1, 3):
        tick(row)
    assert user.notice and ticks.item(3).checkState() == Qt.CheckState.Checked


def test_a_test_file_is_matched_by_name_and_its_strangers_are_named(user, marks, tmp_path):
    (tmp_path / "t.csv").write_text(
        "Passed;School;Hours\nyes;north;18\nno;south;1\nmaybe;north;3\nno;east;2\n"
    )
    user.open(marks)
    with user.files(tmp_path / "t.csv"):
        user.choose("Test on", "open")
    user.press("End")
    assert all(word in user.rows_note for word in ("2 test rows", "maybe", "east"))
    assert user.facts["On test rows"] == "100%  ·  baseline 50.0%"


def test_predictions_sort_filter_link_and_export(user, tmp_path):
    user.choose("Data set", "blobs")
    user.choose("Test on", 0.3)
    user.press("End")
    view, plot = user.tab("Predictions"), user.view("Data").plot
    user.choose(view.filter, "wrong")
    user.sort_by(view.grid, 1)
    listed, snapshot = cells(view.grid), user.session.snapshot
    assert {row[5] for row in listed} == {"wrong"} and len(listed) == (~snapshot.right).sum()
    z = [parse(row[1]) for row in listed]
    x = np.array([[1, parse(row[6]), parse(row[7])] for row in listed])
    assert z == sorted(z, reverse=True) and z == pytest.approx(x @ snapshot.own_theta, abs=1e-4)

    user.click_cell(view.grid, 0, 0)
    assert snapshot.scores[user.session.selection.points] == pytest.approx([z[0]], abs=1e-4)
    user.drag(plot, x[-1, 1:])
    assert view.grid.is_marked(len(listed) - 1)
    with user.files(tmp_path / "out"):
        user.click(view.buttons["export"])
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as file:
        assert [float(row["z"]) for row in csv.DictReader(file)] == pytest.approx(z, abs=1e-4)


def test_a_typed_point_and_an_unlabelled_file_are_classified(user, marks, tmp_path):
    user.open(marks)
    user.press("End")
    theta, view = user.session.snapshot.own_theta, user.tab("Predictions")
    user.click(view.buttons["new"])
    dialog = view.findChild(NewPointDialog)
    dialog.inputs[0].selectAll()
    QTest.keyClicks(dialog.inputs[0], "16")
    user.choose(dialog.inputs[1], "south")
    assert (
        f"probability of yes is {1 / (1 + np.exp(-theta @ [1, 16, 1])):.4f}" in dialog.answer.text()
    )
    dialog.close()

    (tmp_path / "new.csv").write_text("school,hours\nNorth,2\nsouth,19\nsouth,\n")
    with user.files(tmp_path / "new.csv"):
        user.click(view.buttons["classify"])
    assert [row[3] for row in cells(view.grid)[:2]] == ["no", "yes"] and "1" in user.notice


def test_repeats_arrive_and_a_click_opens_one(user):
    user.choose("Data set", "blobs")
    user.choose("Test on", 0.3)
    view = user.tab("Repeats")
    user.click(view.start)
    scores = [result.accuracy for result in view.results]
    assert len(scores) == 10 and f"Mean {np.mean(scores):.1%}" in view.caption.text()
    user.drag(view.plot, (7, 100 * scores[7]))
    assert user.facts["On test rows"].startswith(f"{scores[7]:.1%}") and len(view.results) == 10


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def test_horse_colic_is_downloaded_once_or_picked_when_offline(
    user, samples, monkeypatch, tmp_path
):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path)) as server:
        monkeypatch.setattr(colic, "URL", f"http://127.0.0.1:{server.server_port}/")
        (serving := threading.Thread(target=server.serve_forever, args=(0.01,))).start()
        try:
            monkeypatch.setitem(PRESETS["mlia-colic"], "limit", 2)
            user.choose("Data set", "colic")  # the folder is empty
            with user.files(samples / "horseColicTest.txt", samples / "horseColicTraining.txt"):
                user.click(user.find("Notice").action)
            assert "299 training and 67 test rows" in user.rows_note
            picked = user.session.problem.X
            server.RequestHandlerClass = partial(Quiet, directory=samples)
            user.choose("Data set", "colic")
        finally:
            server.shutdown()
            serving.join()
    user.choose("Data set", "iris")
    user.choose("Data set", "colic")
    assert np.array_equal(user.session.problem.X, picked) and not user.session.spec.intercept


def test_markup_in_names_stays_text(user, tmp_path):
    rows = "".join(f"{i % 7}.5,{i % 5}.5,{'<b>x' if i % 3 else 'R&D'}\n" for i in range(30))
    (tmp_path / "a.csv").write_text("age<30,<img src=x>{0},y\n" + rows)
    user.open(tmp_path / "a.csv")
    view = user.view("Data")
    titles = [axis.label.toPlainText().strip() for axis in (view.plot.x_axis, view.plot.y_axis)]
    assert titles == ["age<30", "<img src=x>{0}"]
    assert {"<b>x", "R&D"} <= {key.text for key in view.legend.keys}
    for widget in user.window.findChildren(QLabel):
        assert widget.textFormat() == Qt.TextFormat.PlainText
