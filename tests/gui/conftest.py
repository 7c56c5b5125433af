import gc
import threading
import time

import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication

from logitscope.engine.runs.problem import build_problem
from logitscope.gui.base.language import use_language
from logitscope.gui.shell.window import Window
from tests.gui.user import User, pause


@pytest.fixture(autouse=True)
def collect_on_the_gui_thread():
    """As the program does."""
    gc.disable()
    yield
    gc.collect(1)
    gc.enable()


@pytest.fixture
def launch(qtbot, qapp, tmp_path, monkeypatch, caplog):
    """Opens windows. Afterwards no thread, timer or widget may be left, nor any fault logged."""
    monkeypatch.setenv("LOGITSCOPE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("logitscope.gui.base.preferences.system_language", lambda: "en")
    if not qapp.styleSheet():
        qapp.setStyle("Fusion")
    threads, widgets, windows = set(threading.enumerate()), set(qapp.topLevelWidgets()), []

    def open_window(size=(1280, 720), start=False, file=None):
        windows.append(window := Window())
        window.resize(*size)
        window.show()
        qtbot.waitExposed(window)
        user = User(window)
        if start:
            window.start(file)
        user.settle()
        return user

    yield open_window
    while windows:
        window = windows.pop()
        monkeypatch.setattr(window.context, "may_close", lambda later: True)
        assert window.close()
        pause(1)
        assert not [t for t in window.findChildren(QTimer) if t.isActive() and not t.isSingleShot()]
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    use_language("en")
    assert set(threading.enumerate()) <= threads
    assert set(qapp.topLevelWidgets()) <= widgets
    assert not [record for record in caplog.get_records("call") if record.name == "logitscope"]


@pytest.fixture
def user(launch):
    return launch()


@pytest.fixture
def stall(monkeypatch):
    """A set of table names. A run on one of them is not ready for as long as it is in the set."""
    names = set()

    def stalling(source, *arguments):
        while source.table.name in names:
            time.sleep(0.001)
            yield None
        return (yield from build_problem(source, *arguments))

    monkeypatch.setattr("logitscope.engine.runs.comparison.build_problem", stalling)
    return names


@pytest.fixture
def petals(user):
    user.choose("y = 1", "virginica")
    user.choose("Across", "Petal length")
    user.choose("Up", "Petal width")
    user.choose("Scaling", "standard")
    user.type("Learning rate α", "2")
    user.slide("Timeline", 0.025)
    return user
