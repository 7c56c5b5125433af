"""The few questions that need an answer before anything else. Each pauses playback first."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from logitscope.gui.language import tr
from logitscope.gui.playback import Playback
from logitscope.gui.preferences import Preferences

_Button = QMessageBox.StandardButton


class Prompts:
    def __init__(self, window: QWidget, playback: Playback, preferences: Preferences) -> None:
        self.window, self._playback, self._preferences = window, playback, preferences

    def file_to_open(self, title: str, kinds: str) -> Path | None:
        self._playback.pause()
        kinds = f"{kinds};;{tr('All files')} (*)"
        return self._chosen(QFileDialog.getOpenFileName(self.window, title, self._folder, kinds)[0])

    def files_to_open(self, title: str) -> list[Path]:
        self._playback.pause()
        return [
            Path(name) for name in QFileDialog.getOpenFileNames(self.window, title, self._folder)[0]
        ]

    def file_to_save(self, title: str, name: str) -> Path | None:
        self._playback.pause()
        suffix, suggestion = Path(name).suffix, str(Path(self._folder) / name)
        path = self._chosen(
            QFileDialog.getSaveFileName(self.window, title, suggestion, f"*{suffix}")[0]
        )
        if path is None or path.suffix.casefold() == suffix:
            return path
        path = path.with_name(path.name + suffix)  # which the dialog did not ask about
        question = tr("“{name}” exists. Replace it?", name=path.name)
        replace = (
            not path.exists() or self.ask(question, {_Button.Yes: tr("Replace")}) == _Button.Yes
        )
        return path if replace else None

    def ask(self, question: str, answers: dict[QMessageBox.StandardButton, str]) -> int:
        self._playback.pause()
        box = QMessageBox(self.window)
        box.setWindowTitle("LogitScope")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(question)
        for answer, text in (answers | {_Button.Cancel: tr("Cancel")}).items():
            box.addButton(answer).setText(text)
        chosen = box.exec()
        box.deleteLater()
        return chosen

    @property
    def _folder(self) -> str:
        return self._preferences.get("folder", "")

    def _chosen(self, name: str) -> Path | None:
        if not name:
            return None
        self._preferences.store.setValue("folder", str(Path(name).parent))
        return Path(name)
