"""What was guessed about a table is said in the window, and one click overrules it."""

import numpy as np
import pytest
from PySide6.QtWidgets import QDialog, QLineEdit

from tests.engine.tables.test_counts import DOSE, GLM, YES, N, text
from tests.gui.drawn import drawn
from tests.gui.user import cells
from tests.test_course_files import FRAME, X, Y, fit


@pytest.fixture
def opened(user, tmp_path):
    def open_frame(frame):
        frame.to_csv(tmp_path / "t.csv", index=False)
        user.open(tmp_path / "t.csv")
        return user

    return open_frame


def best(user):
    problem = user.session.problem
    return problem.scaling.unscale(problem.best_theta)


def test_the_classes_and_the_target_swap_in_one_click(opened):
    user = opened(
        FRAME.rename(columns={"y": "heart_disease"}).assign(group=np.where(Y[::-1], "a", "b"))
    )
    user.click("Make “a” y = 1")
    assert user.session.problem.data.classes == ["b", "a"]
    user.click("Make “heart_disease” the target")
    assert (
        user.session.spec.features == ("age", "bmi", "group") and "came close" not in user.rows_note
    )


def test_a_code_is_declared_missing_in_one_click_and_filled_values_are_marked(opened):
    user = opened(FRAME.assign(age=np.where(np.arange(80) < 4, 999, X[:, 0])))
    user.click("Take 999 as missing")
    assert best(user) == fit(X[4:], Y[4:]) and "“age” 4" in user.rows_note
    user.choose("Missing", "mean")
    (marks,) = (
        each
        for each in drawn(user.view("Data").plot)["markers"]
        if each.shape == "+" and len(each.places)
    )
    assert marks.places == pytest.approx(np.column_stack([[X[4:, 0].mean()] * 4, X[:4, 1]]))
    assert ["*" in row[-2] for row in cells(user.tab("Predictions").grid)[:5]] == [True] * 4 + [
        False
    ]


def test_blanks_become_the_other_class_in_one_click(opened):
    user = opened(FRAME.assign(y=np.where(Y, "x", "")))
    user.click("Take the blanks as the other class")
    assert best(user) == fit()


def test_an_unclear_grouped_table_is_settled_in_the_preview(user, tmp_path):
    (tmp_path / "t.csv").write_text(text("dose,left,stayed", DOSE, YES, N - YES))
    user.open(tmp_path / "t.csv")
    assert "looks grouped" in user.notice
    user.click("Check how it was read…")
    assert not user.button("Use this reading").isEnabled()
    user.choose(user.find("Role of stayed"), "failures")
    user.click("Use this reading")
    assert best(user) == pytest.approx(GLM.params) and f"Observations: {N.sum()}" in user.rows_note
    user.click("Check how it was read…")
    user.click("Use this reading")
    assert best(user) == pytest.approx(GLM.params)


def test_labels_come_from_a_file_chosen_in_the_preview(opened, tmp_path):
    user = opened(FRAME.drop(columns="y"))
    FRAME[["y"]].to_csv(tmp_path / "y.csv", index=False)
    user.click("Check how it was read…")
    with user.files(tmp_path / "y.csv"):
        user.click("Labels file…")
    user.click("Use this reading")
    assert best(user) == fit()


def test_a_test_file_is_predicted_or_matched(opened, tmp_path):
    user = opened(FRAME)
    FRAME.drop(columns="y")[:7].to_csv(tmp_path / "new.csv", index=False)
    FRAME.assign(y=Y + 1).to_csv(tmp_path / "other.csv", index=False)
    with user.files(tmp_path / "new.csv"):
        user.choose("Test on", "open")
    assert user.view("Predictions").grid.rows == 7
    with user.files(tmp_path / "other.csv"):
        user.choose("Test on", "open")
    assert "On test rows" not in user.facts
    user.click("Match them as 1 → 0, 2 → 1")
    assert user.facts["On test rows"] == user.facts["Accuracy"]


def test_new_names_reach_the_plots_and_points_can_still_be_added(user):
    user.click(user.control("Rename columns and classes…"))
    dialog = user.find("", QDialog)
    user.find("setosa", QLineEdit, dialog).setText("<b>small")
    user.find("Sepal length", QLineEdit, dialog).setText("Length, cm")
    user.click(user.button("Rename", dialog))
    view = user.view("Data")
    assert view.plot.x_axis.label.toPlainText().strip() == "Length, cm"
    assert view.legend.keys[0].text == "<b>small"
    user.choose(view.tool, "add")
    user.drag(view.plot, (6, 4))
    assert user.session.problem.data.class_counts.tolist() == [50, 51]


def test_y_1_can_be_all_the_rest(user):
    user.choose("y = 1", True)
    assert user.session.problem.data.members == (("versicolor",), ("setosa", "virginica"))
