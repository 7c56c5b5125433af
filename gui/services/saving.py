"""Saving scenes, and making sure that edits are not lost to a closed window or a crash."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMessageBox

from logitscope.engine.documents.scene import Scene
from logitscope.engine.documents.scene_file import SUFFIX, saving_scene
from logitscope.gui.base.language import tr
from logitscope.gui.dialogs.extras import ask_for_extras
from logitscope.gui.services.backup import Backup, Recovery, read_backup, set_aside, update_backup
from logitscope.gui.services.notices import Notices
from logitscope.gui.services.prompts import Prompts
from logitscope.gui.state.document import Document, Origin
from logitscope.gui.state.documents import Arrival
from logitscope.gui.state.session import Session

_Button = QMessageBox.StandardButton


class Saver(QObject):
    def __init__(self, session: Session, notices: Notices, prompts: Prompts) -> None:
        super().__init__(session)
        self.session, self.unsaved = session, session.documents.unsaved
        self.notices, self.prompts = notices, prompts
        self._backup = Backup()
        self._on_disk: dict[str, Document] = {}
        self._attempted: set[str] = set()  # the identities that may have a file
        self._soon = QTimer(self, singleShot=True, interval=1000)
        self._soon.timeout.connect(self._back_up)
        self.unsaved.changed.connect(self._back_up_soon)

    @property
    def backed_up(self) -> bool:
        return self._on_disk == {document.identity: document for document in self.unsaved}

    def save(self, then: Callable[[], object] | None = None) -> None:
        self._save(self.session.documents.current, then)

    def _scene_of(self, document: Document) -> Scene:
        shown = document is self.session.documents.current and not self.session.runs.pending
        return self.session.scene if shown else document.scene()

    def _save(self, document: Document, then: Callable[[], object] | None) -> None:
        self.session.playback.pause()
        scene = self._scene_of(document)
        extras = ask_for_extras(scene, self.prompts.window)
        name = Path(scene.source.table.name).stem + SUFFIX
        if extras is not None and (path := self.prompts.file_to_save(tr("Save the scene"), name)):
            self.notices.save(
                path, saving_scene(path, scene, extras), partial(self._saved, document, then)
            )

    def may_discard(self, after_saving: Callable[[], object]) -> bool:
        """Whether to go ahead now. If the user saves first, `after_saving` goes ahead instead."""
        answers = {_Button.Save: tr("Save…"), _Button.Discard: tr("Don’t save")}
        given_up: list[Document] = []

        def give_up() -> None:
            for document in given_up:
                self.unsaved.discard(document)

        def go_ahead() -> None:
            give_up()
            after_saving()

        shown = self.session.documents.current.identity
        for document in sorted(self.unsaved, key=lambda document: document.identity == shown)[::-1]:
            question = tr(
                "Your work on “{name}” is not saved. Save it as a scene?", name=document.title
            )
            answer = self.prompts.ask(question, answers)
            if answer != _Button.Discard:
                if answer == _Button.Save:
                    self._save(document, go_ahead)
                return False
            given_up.append(document)
        give_up()
        return True

    def recover(self, show: bool = True) -> bool:
        """Put the work of crashed windows in the data list and, if asked, show the latest."""
        if paths := self._backup.take_over():
            done = partial(self._recovered, self.session.documents.current if show else None)
            self.session.worker.start("recover", read_backup(paths), done)
        return bool(paths)

    def close(self) -> None:
        self.unsaved.changed.disconnect(self._back_up_soon)
        self._soon.stop()
        self._backup.release(self._attempted - {document.identity for document in self.unsaved})

    def _recovered(self, replaceable: Document | None, recovery: Recovery) -> None:
        session, sentences = self.session, []
        for identity, scene in recovery.scenes.items():
            origin = Origin(only_copy=True)
            document = Document(
                scene.source, scene.spec, scene.pins, origin, True, identity, scene.printout
            )
            self._on_disk[identity] = document
            self._attempted.add(identity)
            self.unsaved.update(document)
        if recovery.scenes:
            if session.documents.current is replaceable:
                session.documents.replace(document, None, Arrival(scene.step, scene.view))
            sentences += [
                tr("LogitScope did not close properly last time."),
                tr("Your unsaved work is back, at the top of the data list."),
            ]
        if recovery.damaged:
            sentences.append(
                tr(
                    "Backups that could not be read: {count}. They are kept in “{folder}”.",
                    count=len(recovery.damaged),
                    folder=set_aside(recovery.damaged),
                )
            )
        self.notices.announce(
            " ".join(sentences), None if recovery.damaged else self.unsaved.changed
        )

    def _saved(self, document: Document, then: Callable[[], object] | None) -> None:
        self.unsaved.mark_saved(document)
        if then:
            then()

    def _back_up_soon(self) -> None:
        if not self._soon.isActive() and not self.backed_up:
            self._soon.start()

    def _back_up(self) -> None:
        if self.session.worker.busy("backup"):
            return  # and it is looked at again when that ends
        documents = {document.identity: document for document in self.unsaved}
        changed = (
            document
            for key, document in documents.items()
            if document is not self._on_disk.get(key)
        )
        scenes = {document.identity: self._scene_of(document) for document in changed}
        self._attempted |= documents.keys()
        self._backup.claim()
        job = update_backup(self._backup.folder, scenes, self._attempted - documents.keys())
        self.session.worker.start("backup", job, partial(self._backed_up, documents))

    def _backed_up(self, documents: dict[str, Document], _: None) -> None:
        self._on_disk = documents
        self._back_up_soon()
