"""The main window. It only assembles the parts, and again when the look or language changes."""

from pathlib import Path

import shiboken6
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QListWidget,
    QMainWindow,
    QSlider,
)

from logitscope.gui.base.language import use_language
from logitscope.gui.base.theme import Theme
from logitscope.gui.services.context import Context
from logitscope.gui.shell.menus import Menus
from logitscope.gui.shell.workspace import Workspace
from logitscope.gui.views.view import catch_up
from logitscope.resources import FOLDER

_KEEPERS: dict[int, tuple[type, ...]] = {
    Qt.Key.Key_Left: (QSlider,),
    Qt.Key.Key_Right: (QSlider,),
    Qt.Key.Key_Space: (QAbstractButton, QComboBox, QListWidget),
}


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowIcon(QIcon(str(FOLDER / "icons" / "logitscope.svg")))
        self.setAcceptDrops(True)
        self.context = context = Context(self)
        self.session = context.session
        self._closed = self._paint_is_put_off = False
        self._ordinary_state = Qt.WindowState.WindowNoState
        room = self.screen().availableGeometry().size()
        self.resize(min(room.width(), 1440), min(room.height(), 880))
        self.restoreGeometry(context.preferences.layout("window"))
        self._assemble()

        # Not at once: the menu that asked for the change is among the parts to be replaced.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._reassemble)
        context.preferences.look_changed.connect(lambda: self._soon.start(0))
        self.session.changed.connect(self._name)
        self.session.changed.connect(self._resume_painting)

    def start(self, file: Path | bytes | None = None) -> None:
        """Once it is on screen. Bytes are a scene that `logitscope.show` has sent."""
        self.context.saver.recover(show=file is None)
        if isinstance(file, bytes):
            if printout := self.context.opener.receive(file):
                self.context.checker.check(printout)
        elif file:
            self.context.opener.open(file)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest:
            # One painting will do for a change and its runs. None is put off twice.
            self._paint_is_put_off = self.session.expects_runs and not self._paint_is_put_off
            if self._paint_is_put_off:
                return True
            with self.session.worker.held():
                catch_up()
                return super().event(event)
        # A control reached with Tab keeps its usual keys, which otherwise drive playback.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(isinstance(self.focusWidget(), _KEEPERS.get(event.key(), ())))
            return event.isAccepted()
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        content = event.mimeData()
        if any(url.isLocalFile() for url in content.urls()) or (
            content.hasText() and not content.hasUrls()
        ):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would delete the user's cells
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.context.opener.take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._closed:
            return
        if not self.context.may_close(self.close):
            event.ignore()
            return
        self._closed = True
        self._soon.stop()
        self._remember_layout()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        self.hide()  # first, because a long step of some job may have to end
        self.context.close()

    def _assemble(self) -> None:
        preferences = self.context.preferences
        use_language(preferences.language)
        self.session.documents.translate()
        self.session.display.use_theme(self._theme())
        with self.session.theme.applied():
            self.setFont(self.session.theme.font())  # a style sheet takes fonts from the parent
            self.workspace = Workspace(self.context)
            self.menus = Menus(self, self.context, self.workspace)
            self.workspace.plots.restoreState(preferences.layout("plots"))
            self.setCentralWidget(self.workspace)
            self.setMenuBar(self.menus)
        self.menus.setHidden(preferences.presenting)
        self.context.notices.keep_clear_of(self.workspace.transport)
        self.workspace.setFocus()
        self._name()

    def _theme(self) -> Theme:
        """Text starts smaller on a very small screen, and grows while one view still has room."""
        preferences, screen = self.context.preferences, self.screen()
        width, height = screen.size().width(), screen.size().height()
        usual = 1.0
        if screen.devicePixelRatio() > 1 and not preferences.presenting:
            usual = min(max(min(width / 980, height / 550) - 0.18, 0.75), 1.0)
        most = max(min(width / 620, height / 350), 1.3)
        return Theme(preferences.theme, usual * preferences.zoom, preferences.presenting, most)

    def _reassemble(self) -> None:
        # An export that is being named or filmed needs the views that it was asked of.
        if self.context.prompts.is_open or self.session.playback.recording:
            self._soon.start(100)
            return
        presenting, was_presenting = (
            self.context.preferences.presenting,
            self.session.theme.presenting,
        )
        self._remember_layout()
        for action in self.actions():
            self.removeAction(action)
        self.session.worker.cancel(
            *(lane for lane in self.session.worker.lanes if lane.startswith("view"))
        )
        for old in (self.workspace, self.menus):
            shiboken6.delete(old)  # now, so that it hears no more of the session
        self._assemble()
        if presenting and not was_presenting:
            self._ordinary_state = self.windowState()
            self.showFullScreen()
        elif was_presenting and not presenting:
            self.setWindowState(self._ordinary_state)

    def _remember_layout(self) -> None:
        store = self.context.preferences.store
        store.setValue("plots", self.workspace.plots.saveState())
        if not self.session.theme.presenting:
            store.setValue("window", self.saveGeometry())

    def _resume_painting(self) -> None:
        if self._paint_is_put_off:
            QApplication.postEvent(self, QEvent(QEvent.Type.UpdateRequest))

    def _name(self) -> None:
        name = self.session.documents.current.title
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')} – LogitScope")
