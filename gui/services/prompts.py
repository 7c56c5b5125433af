"""The few questions that need an answer before anything else. Each pauses playback first."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

from logitscope.engine.base.messages import InputError
from logitscope.gui.base.language import tr
from logitscope.gui.base.preferences import Preferences
from logitscope.gui.services.notices import Notices
from logitscope.gui.state.playback import Playback

_Button = QMessageBox.StandardButton
TABLES = (
    "*.csv *.tsv *.txt *.tab *.dat *.data *.test *.arff *.xlsx *.xlsm *.xls *.ods *.dta *.sav "
    "*.zsav *.mat *.npy *.npz *.libsvm *.svm *.gz *.zip *.bz2 *.xz"
)


class Prompts:
    def __init__(
        self, window: QWidget, playback: Playback, preferences: Preferences, notices: Notices
    ) -> None:
        self.window, self._playback, self._preferences = window, playback, preferences
        self._notices = notices
        self._data_files: set[Path] = set()
        self.is_open = False

    def protect(self, path: Path) -> None:
        """A file that data was read from, which no export may replace."""
        self._data_files.add(path.absolute())

    def file_to_open(self, title: str, kinds: str) -> Path | None:
        kinds = f"{kinds};;{tr('All files')} (*)"
        with self._asking():
            name, _ = QFileDialog.getOpenFileName(self.window, title, self._folder, kinds)
        return self._chosen(name)

    def table_to_open(self, title: str) -> Path | None:
        if path := self.file_to_open(title, f"{tr('Tables')} ({TABLES})"):
            self.protect(path)
        return path

    def files_to_open(self, title: str) -> list[Path]:
        with self._asking():
            names, _ = QFileDialog.getOpenFileNames(self.window, title, self._folder)
        return [Path(name) for name in names]

    def file_to_save(self, title: str, name: str) -> Path | None:
        suffix, suggestion = Path(name).suffix, str(Path(self._folder) / name)
        with self._asking():
            name, _ = QFileDialog.getSaveFileName(self.window, title, suggestion, f"*{suffix}")
        if (typed := self._chosen(name)) is None:
            return None
        path = typed if typed.suffix.casefold() == suffix else Path(f"{typed}{suffix}")
        if any(_same_file(path, data) for data in self._data_files):
            self._notices.announce_failure(
                InputError(
                    "Nothing was saved: “{name}” holds data that you opened, and is never "
                    "written. Choose another name.",
                    name=path.name,
                )
            )
            return None
        if path == typed or not path.exists():
            return path
        question = tr("“{name}” exists. Replace it?", name=path.name)  # the dialog did not ask
        return path if self.ask(question, {_Button.Yes: tr("Replace")}) == _Button.Yes else None

    def ask(self, question: str, answers: dict[QMessageBox.StandardButton, str]) -> int:
        box = QMessageBox(self.window)
        box.setWindowTitle("LogitScope")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(question)
        for answer, text in (answers | {_Button.Cancel: tr("Cancel")}).items():
            box.addButton(answer).setText(text)
        with self._asking():
            chosen = box.exec()
        box.deleteLater()
        return chosen

    def text(self, question: str) -> str | None:
        dialog = QInputDialog(self.window)
        dialog.setWindowTitle("LogitScope")
        dialog.setLabelText(question)
        dialog.setOkButtonText(tr("OK"))
        dialog.setCancelButtonText(tr("Cancel"))
        with self._asking():
            accepted = dialog.exec()
        dialog.deleteLater()
        return dialog.textValue() if accepted else None

    @contextmanager
    def _asking(self) -> Iterator[None]:
        self._playback.pause()
        self.is_open = True
        try:
            yield
        finally:
            self.is_open = False

    @property
    def _folder(self) -> str:
        return self._preferences.get("folder", "")

    def _chosen(self, name: str) -> Path | None:
        if not name:
            return None
        self._preferences.store.setValue("folder", str(Path(name).parent))
        return Path(name)


def _same_file(one: Path, other: Path) -> bool:
    """Also through a link, or in another letter case where the system ignores that."""
    try:
        return one.samefile(other)
    except OSError:
        return False
