"""Each part of the session by itself, with no window."""

import numpy as np
import pytest

from logitscope.engine.analysis.predictions import new_rows
from logitscope.engine.dataset.spec import Edit, Source
from logitscope.engine.documents.scene import Scene
from logitscope.engine.documents.stage import Stage
from logitscope.gui.state.cursor import LAST_PHASE
from logitscope.gui.state.document import Document, Origin, UndoHistory
from logitscope.gui.state.documents import Documents
from logitscope.gui.state.messages import Messages
from logitscope.gui.state.session import Session
from tests.engine.making import noisy, shaped, spec_for, table_of, typed
from tests.gui.user import pause

POINT = [Edit(200, (("x₁", 0.0), ("x₂", 0.0), ("y", "1")))]


def scene(shape="blobs", step=0, **settings):
    table = shaped(shape)
    return Scene(
        Source(table), spec_for(table, **{"stop": "steps", "limit": 50} | settings), (), step
    )


def document():
    return Document((made := scene()).source, made.spec)


def wait(condition):
    for _ in range(10_000):
        if condition():
            return
        pause(2)
    pytest.fail("it never happened")


def settle(session):
    wait(lambda: not session.worker.lanes and not session.runs.pending)


@pytest.fixture
def documents(qapp):
    return Documents(document(), Messages())


@pytest.fixture
def session(qapp):
    made = Session(document())
    yield made
    made.close()


# Documents.


def test_the_changes_of_one_gesture_are_undone_and_redone_together(documents):
    drag = object()
    documents.change(rate=1)
    for rate in (2, 3):
        documents.change(drag, rate=rate)
    documents.undo()
    assert documents.current.spec.rate == 1
    documents.redo()
    assert documents.current.spec.rate == 3


def test_a_setting_out_of_range_is_said_and_changes_nothing(qapp):
    messages, said = Messages(), []
    messages.said.connect(said.append)
    documents = Documents(document(), messages)
    history = documents.history
    documents.change(rate=-1)
    assert documents.history is history and "out of range" in said[0]


def test_unsaved_work_stays_listed_until_it_is_saved_and_returns_with_the_next_edit(documents):
    documents.change(edits=POINT)
    edited = documents.current
    documents.open(scene("moons"), Origin())
    assert list(documents.unsaved) == [edited]
    documents.unsaved.mark_saved(edited)
    documents.undo()
    assert not documents.unsaved
    documents.change(edits=[Edit(0, deleted=True)])
    assert list(documents.unsaved) == [documents.current]


def test_what_is_done_in_a_lesson_is_not_unsaved_work(documents):
    documents.switch_to(UndoHistory(document(), in_lesson=True))
    documents.change(edits=POINT)
    documents.undo()
    documents.redo()
    assert not documents.unsaved


# The run controller.


def test_the_runs_on_show_are_always_those_of_one_document(session):
    runs, seen = session.runs, []

    def look():
        seen.append(
            [run.spec for run in runs.comparison.runs] == [runs.shown.spec, *runs.shown.pins]
        )

    session.changed.connect(look)
    session.documents.changed.connect(look)
    for rate in (1, 2, 3):
        made = scene(rate=rate)
        session.documents.open(Scene(made.source, made.spec, (made.spec.but(rate=9),)), Origin())
        pause(rate)
    settle(session)
    assert all(seen) and len(seen) > 3 and session.run.spec.rate == 3


def test_a_request_is_pending_until_it_is_cancelled(session, stall):
    shown = session.documents.current
    stall.add("Moons")
    session.documents.open(scene("moons"), Origin())
    wait(lambda: session.runs.slow)
    assert session.runs.shown is shown
    session.runs.cancel()
    assert not session.runs.pending and session.documents.current is shown


def test_a_request_that_cannot_be_trained_is_rolled_back_and_explained(session):
    shown, refusals = session.documents.current, []
    session.documents.open(scene(start="typed", typed=[1]), Origin(), refusals.append)
    settle(session)
    assert session.documents.current is shown and "needs 3 numbers" in str(refusals[0])


def test_a_scene_s_step_and_stage_arrive_with_its_runs_and_not_before(session, stall):
    stall.add("Moons")
    made = scene("moons")
    session.documents.open(Scene(made.source, made.spec, (), 7, Stage(descent=True)), Origin())
    wait(lambda: session.runs.slow)
    assert (session.cursor.step, session.stage.descent) == (0, False)
    stall.clear()
    settle(session)
    assert (session.cursor.step, session.stage.descent) == (7, True)


# The cursor.


def test_the_cursor_stays_within_the_run_and_remembers_its_step(session):
    cursor = session.cursor
    cursor.seek(99)
    assert cursor.step == session.snapshot.step.number == 50
    for limit, step in ((10, 10), (80, 50)):
        session.documents.change(limit=limit)
        settle(session)
        assert cursor.step == step


def test_a_theta_by_hand_lasts_until_the_cursor_or_the_run_changes(session):
    cursor = session.cursor
    for end_it in (lambda: cursor.seek(3), lambda: session.documents.change(rate=0.7)):
        cursor.try_theta(np.ones(3))
        cursor.try_theta(np.ones(4))
        assert session.snapshot.theta.tolist() == [1, 1, 1]
        end_it()
        settle(session)
        assert cursor.by_hand is None and not session.snapshot.by_hand


def test_a_walk_shows_the_old_theta_until_its_last_phase(session):
    for phase in range(LAST_PHASE + 1):
        session.cursor.walk(5, phase)
        assert (session.cursor.update, session.cursor.step) == (5, 5 + (phase == LAST_PHASE))


# The selection.


def test_the_selection_outlives_a_setting_but_not_the_data(session):
    selection = session.selection
    selection.select(np.array([7, 3]))
    selection.classify(new_rows(session.problem, typed("x₁,x₂\n1.5,2.5\n")))
    session.documents.change(rate=0.7)
    settle(session)
    assert selection.points.tolist() == [3, 7] and selection.new_rows
    session.documents.open(scene("moons"), Origin())
    settle(session)
    assert not len(selection.points) and selection.new_rows is None


def test_the_parameters_on_show_are_those_of_the_chosen_class(session):
    table = table_of(*noisy(classes=3))
    session.documents.open(Scene(Source(table), spec_for(table)), Origin())
    settle(session)
    session.selection.choose_class(2)
    assert session.selection.parameters == range(8, 12)
    session.documents.undo()
    settle(session)
    assert session.selection.parameters == range(3)


def test_while_paused_a_growing_run_is_pictured_now_and_then(session, monkeypatch):
    now, pictures = [0.0], []
    monkeypatch.setattr("logitscope.gui.state.playback.perf_counter", lambda: now[0])
    session.documents.change(limit=10_000_000)
    wait(lambda: not session.runs.pending)
    session.cursor.moved.connect(lambda: pictures.append(session.snapshot.step.number))
    for _ in range(64):
        now[0] += 1 / 64
        session.playback.tick()
    assert pictures == [0] * 9

    session.playback.to_end()  # which is far off, so the picture follows the training
    pictures.clear()
    wait(lambda: len({*pictures}) > 3)
    assert session.runs.training
