"""What is remembered from one launch to the next."""

import os
from pathlib import Path

from PySide6.QtCore import QByteArray, QObject, QSettings, QStandardPaths, Qt, Signal
from PySide6.QtGui import QGuiApplication

from logitscope.gui.base.language import LANGUAGES, system_language

ZOOMS = (0.9, 1.0, 1.15, 1.3, 1.5)


def own_folder() -> Path:
    """For the preferences, the log, downloads and recovered work."""
    standard = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(os.environ.get("LOGITSCOPE_HOME") or Path(standard) / "LogitScope")


class Preferences(QObject):
    look_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.store = QSettings(
            str(own_folder() / "preferences.ini"), QSettings.Format.IniFormat, self
        )
        self.presenting = False
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.look_changed)

    def get(self, name: str, default: str = "system") -> str:
        return str(self.store.value(name, default))

    def layout(self, name: str) -> QByteArray:
        saved = self.store.value(name)
        return saved if isinstance(saved, QByteArray) else QByteArray()

    def set_look(self, name: str, value: object) -> None:
        self.store.setValue(name, str(value))
        self.look_changed.emit()

    @property
    def theme(self) -> str:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        chosen = self.get("theme")
        return chosen if chosen in ("light", "dark") else "dark" if system_is_dark else "light"

    @property
    def language(self) -> str:
        return self.get("language") if self.get("language") in LANGUAGES else system_language()

    @property
    def zoom(self) -> float:
        return next((zoom for zoom in ZOOMS if str(zoom) == self.get("zoom")), 1.0)

    def enlarge(self, by: int) -> None:
        self.set_look("zoom", ZOOMS[min(max(ZOOMS.index(self.zoom) + by, 0), len(ZOOMS) - 1)])

    def present(self, presenting: bool) -> None:
        if presenting != self.presenting:
            self.presenting = presenting
            self.look_changed.emit()

    @property
    def recent(self) -> list[Path]:
        return [Path(line) for line in self.get("recent", "").split("\n") if line]

    def remember(self, path: Path) -> None:
        paths = list(dict.fromkeys([path.absolute(), *self.recent]))[:8]
        self.store.setValue("recent", "\n".join(map(str, paths)))
