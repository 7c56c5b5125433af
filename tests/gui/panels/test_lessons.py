"""Going through lessons as a student does."""

import re
from typing import get_args

import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import Qt, QTextDocument
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QScrollArea, QWidget

from logitscope.engine.documents.lesson import bundled_lessons, in_language, open_lesson
from logitscope.engine.documents.stage import Control
from logitscope.gui.base.language import tr, use_language
from logitscope.gui.views.overlays import OVERLAYS
from logitscope.gui.widgets.formula import Formula
from tests.engine.lesson_page import CheckedPage
from tests.gui.user import pause

BOLD = re.compile(r"\*\*(.+?)\*\*")
HEAD = 'format = 1\ntitle = "Mine"\n'
PAGE = '[[page]]\ntitle = "A page"\ntext = "Look."\n'


def start(user, number):
    user.menu("Lessons", f"{number}. ")
    assert user.context.tutor.lesson == open_lesson(bundled_lessons()[number - 1])


def open_own(user, folder, content):
    (path := folder / "mine.toml").write_text(content, "utf-8")
    with user.files(path):
        user.menu("Lessons", "Open a lesson")


def words_on(widget):
    def plain(label):
        if label.textFormat() == Qt.TextFormat.PlainText:
            return label.text()
        (document := QTextDocument()).setHtml(label.text())
        return document.toPlainText()

    shown = (label for label in widget.findChildren(QLabel) if label.isVisible())
    return "\n".join(map(plain, shown)).replace("\u00a0", " ")


def in_sight(user, *widgets):
    area = user.find("Settings").findChild(QScrollArea).viewport()
    boxes = (QRect(each.mapTo(area, each.rect().topLeft()), each.size()) for each in widgets)
    return all(each.isVisible() for each in widgets) and all(map(area.rect().contains, boxes))


def controls_shown(user):
    rows = user.visible(within=user.find("Settings"))
    return {each.property("control"): each for each in rows if each.property("control")}


def transport(*names):
    return lambda user: [user.click(name) for name in names]


def next_page(user):
    user.click(user.look_for("Next") or user.button("Finish"))


def overlay(title):
    return lambda user: user.pick(user.view("Data").overlay_menu, title)


def typing(name, text):
    return lambda user: user.type(name, text)


def choosing(name, value):
    return lambda user: user.choose(name, value)


def threshold(share):
    return lambda user: user.slide(user.view("Evaluation").threshold, share)


def one_step_at(rate):
    return lambda user: (user.type("Learning rate α", rate), transport("Step")(user))


def add_point(user):
    user.drag(user.view("Data").plot, (1.1, 0.9))


PLAY = transport("Play", "To end")
TASKS = {
    1: [overlay("Least squares"), PLAY, overlay("Least squares")],
    2: [typing("θ =", theta) for theta in ("-2, 1, 1", "0, 1, 0", "0, 3, 3")],
    3: [typing("θ =", "-2.5, 1"), PLAY, typing("θ =", "-10, 4")],
    4: [
        overlay("Each point"),
        one_step_at("0.4"),
        PLAY,
        lambda user: user.click("Speak of descending J"),
    ],
    5: [
        typing("Learning rate α", "2"),
        transport("Step", "To end"),
        typing("Learning rate α", "40"),
    ],
    6: [PLAY, choosing("Scaling", "standard"), choosing("Scaling", "standard")],
    7: [choosing("Optimizer", "stochastic"), transport("Epoch"), choosing("Schedule", "epoch")],
    8: [choosing("Optimizer", "newton"), choosing("Scaling", "none"), PLAY],
    9: [PLAY, add_point, choosing("Penalty", "l2")],
    10: [
        choosing("Degree", 6),
        choosing("Penalty", "l2"),
        lambda user: user.slide("Strength λ", 1),
        choosing("Penalty", "l1"),
    ],
    11: [lambda user: user.tab("Evaluation"), threshold(9 / 98), threshold(1 / 98)],
    12: [
        lambda user: user.click(user.control("All")),
        PLAY,
        choosing("Degree", 2),
        lambda user: user.tab("Best fit"),
    ],
}


def names_on_offer(user):
    """What is written on the controls in sight, and in their lists."""
    window, page = user.window.centralWidget(), user.find("Lesson page")
    names = {title for title, _ in OVERLAYS.values() if user.session.display.shows("overlays")}
    for each in (*window.findChildren(QAbstractButton), *window.findChildren(QLabel)):
        if each.isVisible() and not page.isAncestorOf(each):
            names.add(each.text())
    for each in filter(QComboBox.isVisible, window.findChildren(QComboBox)):
        names.update(map(each.itemText, range(each.count())))
    return names


@pytest.mark.parametrize("number", range(1, 13))
def test_doing_each_task_by_hand_gives_what_the_explanation_says(user, number):
    start(user, number)
    tutor = user.context.tutor
    assert len(TASKS[number]) == len(tutor.lesson.pages)
    for at, task in enumerate(TASKS[number], 1):
        page, expected = user.find("Lesson page"), CheckedPage(number, at).after
        assert controls_shown(user).keys() <= {*tutor.page.controls}
        assert not page.task.isVisible() and not page.explanation.isVisible()

        user.click(page.choices[tutor.page.answer - 1])
        user.until(lambda page=page: in_sight(user, page.task, *controls_shown(user).values()), 5)
        offered = names_on_offer(user)
        for name in BOLD.findall(tutor.page.task["en"]):
            assert any(name in each for each in offered), name

        task(user)
        assert user.log_likelihood * (-1 if expected.stage.descent else 1) == pytest.approx(
            expected.now.log_likelihood, abs=0.005 if task is add_point else 1e-4
        )
        for name in ("main", "right", "overlays", "descent", "threshold"):
            assert getattr(user.session.stage, name) == getattr(expected.stage, name)

        user.click(page.tried)
        user.until(lambda page=page: in_sight(user, page.explanation), 5)
        assert page.verdict.text() == "As you predicted."
        next_page(user)
    assert tutor.lesson is None and not user.look_for("Lesson page")


def test_show_me_starts_from_the_page_whatever_was_tried(user):
    start(user, 5)
    page = user.find("Lesson page")
    user.click(page.choices[2].radio)
    user.click(page.choices[1])
    assert [choice.radio.isChecked() for choice in page.choices] == [False, True, False]
    user.type("Learning rate α", "500")
    user.click("Restart")
    user.click(page.show_me)
    assert (user.session.spec.rate, user.log_likelihood) == (2, -0.4425)
    assert page.verdict.text() == "The answer: Almost on the star"
    user.click(page.choices[1])
    assert page.choices[1].radio.isChecked() and not page.choices[0].isVisible()

    next_page(user)
    page = user.find("Lesson page")
    user.click(page.choices[0])
    user.click(page.show_me)
    user.until(lambda: user.session.playback.playing and user.session.cursor.step > 0)
    user.click("Previous")
    assert (user.session.spec.rate, user.session.cursor.step, user.session.playback.playing) == (
        0.1,
        30,
        False,
    )


def test_a_prediction_can_be_made_from_the_keyboard(user):
    start(user, 5)
    page = user.find("Lesson page")
    user.press("Shift")
    page.choices[0].radio.setFocus()
    user.press("Tab")
    user.press("Space")
    assert user.context.tutor.prediction == 2 and not user.session.playback.playing
    for keys in ("Tab", "Tab", "Space"):
        user.press(keys)
    assert page.explanation.isVisible() and user.session.spec.rate == 2


def test_a_cursor_that_the_student_has_moved_stays(user):
    start(user, 10)
    user.click("Back")
    step = user.session.cursor.step
    user.choose("Degree", 6)
    assert user.session.cursor.step == step < user.session.cursor.span


def test_only_the_pages_controls_show(user, tmp_path):
    usual = controls_shown(user).keys()
    open_own(user, tmp_path, f'{HEAD}{PAGE}controls = ["degree", "compare"]\n{PAGE}')
    extras = ("Keep this run to compare", "Tool", "Overlays", "Diagnosis")
    assert controls_shown(user).keys() == {"degree", "compare"}
    assert [bool(user.look_for(name)) for name in extras] == [True, False, False, False]
    assert not user.find("Lesson page").task.isVisible()
    next_page(user)
    assert not controls_shown(user) and not user.look_for(extras[0])
    next_page(user)
    assert controls_shown(user).keys() == usual and all(map(user.look_for, extras))


def test_a_lesson_can_name_every_control_of_the_settings(user):
    names = {each.property("control") for each in user.window.findChildren(QWidget)} - {None}
    elsewhere = {"compare", "tool", "overlays", "walk", "diagnosis", "wording"}
    assert set(get_args(Control)) - elsewhere <= names


@pytest.fixture
def painter(user):
    """A user with painted points, a kept run, a moved cursor and something to undo and redo."""
    user.choose("Data set", "blank")
    plot = user.view("Data").plot
    for place in ((1, 1), (2, -1)):
        user.drag(plot, place)
        user.drag(plot, np.negative(place), button=Qt.MouseButton.RightButton)
    user.click("Keep this run to compare")
    user.type("Learning rate α", "0.25")
    user.type("Learning rate α", "0.75")
    user.press("Ctrl+Z")
    transport("Step", "Step", "Step")(user)
    user.tab("θ over time")
    assert len(user.session.spec.edits) == 4 and user.session.cursor.step == 3
    return user


def work_of(user):
    history = user.session.documents.history
    return user.session.scene, history.past, history.future, user.theta


def test_own_work_comes_back_whole(painter):
    user, own = painter, work_of(painter)
    start(user, 9)
    user.press("Ctrl+Z")
    assert user.session.documents.current.origin.key == "separable"
    next_page(user)
    add_point(user)
    start(user, 11)
    assert [document.spec for document in user.session.documents.unsaved] == [own[0].spec]
    user.click("Leave")
    assert work_of(user) == own
    user.press("Ctrl+Y")
    assert user.session.spec.rate == 0.75


def test_a_theta_set_by_hand_comes_back(painter):
    user = painter
    user.drag(user.view("Landscape").plot, (0.5, 0.2))
    own = work_of(user)
    start(user, 2)
    assert not user.session.snapshot.by_hand
    user.menu("Lessons", "Leave")
    assert work_of(user) == own and user.session.snapshot.by_hand


def test_rows_to_classify_come_back(user, tmp_path):
    (path := tmp_path / "new.csv").write_text("Sepal length,Sepal width\n5,3\n6,2.5\n")
    stage = user.tab("Predictions")
    with user.files(path):
        user.click(next(b for b in stage.findChildren(QAbstractButton) if "Classify" in b.text()))
    rows = user.session.selection.new_rows
    start(user, 2)
    assert rows is not None and user.session.selection.new_rows is None
    user.click("Leave")
    assert user.session.selection.new_rows is rows


def test_a_chinese_task_names_a_control_as_the_interface_does(user):
    use_language("zh_CN")
    for page in (page for path in bundled_lessons() for page in open_lesson(path).pages):
        for english, chinese in zip(*map(BOLD.findall, page.task.values()), strict=True):
            name = {"Step": "Step ›", "Epoch": "Epoch »"}.get(english, english)
            assert tr(name) == name or chinese in tr(name)


def test_own_work_survives_hurried_clicks(painter):
    user, own = painter, work_of(painter)
    start(user, 6)
    user.patient = False
    next_page(user)
    user.context.tutor.leave()
    user.context.tutor.start(bundled_lessons()[4])
    user.patient = True
    user.settle()
    user.click("Leave")
    assert work_of(user) == own


@pytest.mark.parametrize("mistake", ['data = "absent.csv"', 'settings.features = ["absent"]'])
def test_a_page_that_fails_to_load_costs_nothing(painter, tmp_path, mistake):
    user, own = painter, work_of(painter)
    open_own(user, tmp_path, f"{HEAD}{PAGE}{mistake}")
    assert re.match("Page 1 .*absent", user.notice)
    assert user.context.tutor.lesson is None and work_of(user) == own

    open_own(user, tmp_path, f"{HEAD}{PAGE}{PAGE}{mistake}")
    next_page(user)
    assert re.match("Page 2 .*absent", user.notice) and user.context.tutor.number == 0
    user.click("Leave")
    assert work_of(user) == own


def test_markup_in_a_lesson_stays_text(user, tmp_path):
    odd = "<h1>a</h1> <img src=x> &amp; age<30"
    fields = "".join(f'{name} = "{odd}"\n' for name in ("title", "question", "task", "reveal"))
    page = f"[[page]]\n{fields}text = '**{odd}** $$\\frac{{$$'\nchoices = ['{odd}', 'b']\n"
    open_own(user, tmp_path, f'format = 1\ntitle = "{odd}"\n{page}answer = 1')
    page = user.find("Lesson page")
    user.click(page.choices[1])
    assert words_on(page).count(odd) == 6 and not page.show_me.isVisible()
    user.click(page.tried)
    assert words_on(page.explanation) == f"The answer: {odd}\n{odd}"
    assert [formula.lines for formula in page.findChildren(Formula)] == [["\\frac{"]]
    page.grab()  # a formula that cannot be set is painted as its text


def test_a_long_page_scrolls_to_the_task_and_then_the_explanation(user, tmp_path):
    long = "Many words. " * 150
    open_own(
        user,
        tmp_path,
        f'{HEAD}[[page]]\ntitle = "Long"\ntext = "{long}"\nchoices = ["a", "b"]\nanswer = 1\n'
        f'task = "Drag."\nreveal = "{long[:600]}"\ncontrols = ["rate"]',
    )
    page = user.find("Lesson page")
    pause(60)
    assert user.find("Settings").findChild(QScrollArea).verticalScrollBar().value() == 0
    user.click(page.choices[0])
    user.until(lambda: in_sight(user, page.task, user.control("Learning rate α")), 5)
    user.click(page.tried)
    user.until(lambda: in_sight(user, page.explanation), 5)


@pytest.mark.parametrize(
    ("change", "language"),
    [(("Language", "简体中文"), "zh_CN"), (("Theme", "Dark"), "en"), (("Presenter",), "en")],
)
def test_the_look_can_change_in_mid_lesson(painter, change, language):
    user, own = painter, work_of(painter)
    start(user, 5)
    user.click(user.find("Lesson page").choices[1])
    user.type("Learning rate α", "0.7")
    old = user.window.centralWidget()
    user.menu("View", *change)
    user.until(lambda: user.window.centralWidget() is not old)
    page, texts = user.find("Lesson page"), user.context.tutor.page
    user.until(lambda: in_sight(user, page.task), 5)
    assert in_language(texts.title, language) in words_on(page)
    assert page.choices[1].radio.isChecked() and user.session.spec.rate == 0.7
    user.click(page.show_me)
    assert in_language(texts.reveal, language) in words_on(page.explanation)
    user.click("Leave")
    user.press("Esc")
    assert work_of(user) == own
