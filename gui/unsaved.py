"""The home of unsaved work. Each piece stays here until it is saved or discarded."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, Signal

from logitscope.gui.language import tr
from logitscope.gui.work import Work


class Unsaved(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._works: dict[str, Work] = {}  # the latest state of each, by identity
        self._saved: dict[str, tuple[object, ...]] = {}  # its handiwork as some file has it

    def __iter__(self) -> Iterator[Work]:
        return iter(list(self._works.values()))

    def __len__(self) -> int:
        return len(self._works)

    def __contains__(self, work: Work) -> bool:
        return work.identity in self._works

    def get(self, identity: str) -> Work | None:
        return self._works.get(identity)

    def names(self) -> dict[str, str]:
        """By identity. Two pieces of work on the same data get different names."""
        names: dict[str, str] = {}
        for work in self:
            name, copy = tr("Unsaved: {name}", name=work.title), 1
            while name in names.values():
                copy += 1
                name = tr("Unsaved: {name}", name=f"{work.title} ({copy})")
            names[work.identity] = name
        return names

    def update(self, work: Work) -> None:
        """This is now the latest state of its piece of work."""
        if work.handiwork in ((), self._saved.get(work.identity)):
            self.discard(work)
        elif self._works.get(work.identity) is not work:
            self._works[work.identity] = work
            self.changed.emit()

    def mark_saved(self, work: Work) -> None:
        """It may have been edited while it was being written."""
        self._saved[work.identity] = work.handiwork
        self.update(self._works.get(work.identity, work))

    def discard(self, work: Work) -> None:
        if self._works.pop(work.identity, None):
            self.changed.emit()
