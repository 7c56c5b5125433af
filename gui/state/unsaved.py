"""The home of unsaved work. Each piece stays here until it is saved or discarded."""

from collections.abc import Iterator

from PySide6.QtCore import QObject, Signal

from logitscope.gui.base.language import tr
from logitscope.gui.state.document import Document


class Unsaved(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._documents: dict[str, Document] = {}  # the latest state of each, by identity
        self._saved: dict[str, tuple[object, ...]] = {}  # its handiwork as some file has it

    def __iter__(self) -> Iterator[Document]:
        return iter(list(self._documents.values()))

    def __len__(self) -> int:
        return len(self._documents)

    def __contains__(self, document: Document) -> bool:
        return document.identity in self._documents

    def get(self, identity: str) -> Document | None:
        return self._documents.get(identity)

    def names(self) -> dict[str, str]:
        """By identity. Two pieces of work on the same data get different names."""
        names: dict[str, str] = {}
        for document in self:
            name, copy = tr("Unsaved: {name}", name=document.title), 1
            while name in names.values():
                copy += 1
                name = tr("Unsaved: {name}", name=f"{document.title} ({copy})")
            names[document.identity] = name
        return names

    def update(self, document: Document) -> None:
        """This is now the latest state of its piece of work."""
        if document.manual_changes in ((), self._saved.get(document.identity)):
            self.discard(document)
        elif self._documents.get(document.identity) is not document:
            self._documents[document.identity] = document
            self.changed.emit()

    def mark_saved(self, document: Document) -> None:
        """It may have been edited while it was being written."""
        self._saved[document.identity] = document.manual_changes
        self.update(self._documents.get(document.identity, document))

    def discard(self, document: Document) -> None:
        if self._documents.pop(document.identity, None):
            self.changed.emit()
