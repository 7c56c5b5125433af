"""Saving scenes, and making sure that edits are not lost to a closed window or a crash."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QMessageBox

from logitscope.engine.jobs import job_of
from logitscope.engine.scene import SUFFIX, Scene, save_scene
from logitscope.gui.backup import Backup, read_backup, write_backup
from logitscope.gui.dialogs.columns import ask_for_columns
from logitscope.gui.language import tr
from logitscope.gui.notices import Notices
from logitscope.gui.prompts import Prompts
from logitscope.gui.tutor import Tutor
from logitscope.gui.work import Origin, Timeline, Work

_Button = QMessageBox.StandardButton


class Saver(QObject):
    def __init__(self, tutor: Tutor, notices: Notices, prompts: Prompts) -> None:
        super().__init__(tutor)
        self.session, self.tutor = tutor.session, tutor
        self.notices, self.prompts = notices, prompts
        self.saved: list[Work] = []  # as they stand in some file, or were given up
        self._backup = Backup()
        self._backed_up: list[Work] = []
        self._soon = QTimer(self, singleShot=True, interval=1000)
        self._soon.timeout.connect(self._back_up)
        self.session.changed.connect(self._note_change)

    @property
    def unsaved(self) -> list[Work]:
        """The current work comes last."""
        return self.tutor.own_timeline.unsaved(self.saved)

    @property
    def backed_up(self) -> bool:
        return self._backed_up == self.unsaved and not self.session.worker.busy("backup")

    def save(self, then: Callable[[], object] | None = None) -> None:
        self._save(self.session.work, then)

    def _scene_of(self, work: Work) -> Scene:
        shown = work is self.session.work and not self.session.forming
        return self.session.scene if shown else Scene(work.source, work.spec, work.pins)

    def _save(self, work: Work, then: Callable[[], object] | None) -> None:
        self.tutor.playback.pause()
        scene = self._scene_of(work)
        extra = ask_for_columns(scene, self.prompts.window)
        name = Path(scene.source.table.name).stem + SUFFIX
        if extra is not None and (path := self.prompts.file_to_save(tr("Save the scene"), name)):
            job = job_of(save_scene, path, scene, extra)
            self.notices.run(
                f"save {path}", tr("Saving…"), job, lambda _: self._saved(path, work, then)
            )

    def may_discard(self, after_saving: Callable[[], object]) -> bool:
        """Whether to go ahead now. If the user saves first, `after_saving` goes ahead instead."""
        answers = {_Button.Save: tr("Save…"), _Button.Discard: tr("Don’t save")}
        given_up: list[Work] = []

        def go_ahead() -> None:
            self.saved += given_up
            after_saving()

        for work in reversed(self.unsaved):
            question = tr(
                "Your work on “{name}” is not saved. Save it as a scene?", name=work.title
            )
            answer = self.prompts.ask(question, answers)
            if answer != _Button.Discard:
                if answer == _Button.Save:
                    self._save(work, go_ahead)
                return False
            given_up.append(work)
        return True

    def recover(self) -> bool:
        if found := self._backup.take_over():
            self.session.worker.start(
                "recover", job_of(read_backup, self._backup.folder), self._recovered
            )
        return found

    def close(self, recovering: bool) -> None:
        """A backup that is still being read back must outlive the window."""
        self.session.changed.disconnect(self._note_change)
        self._soon.stop()
        if not recovering:
            self._backup.discard()

    def _recovered(self, scenes: list[Scene]) -> None:
        if scenes:
            *past, now = (Work(s.source, s.spec, s.pins, Origin(only_copy=True)) for s in scenes)
            self.session.adopt(Timeline(now, tuple(past)), scenes[-1].step, scenes[-1].view)
            back = tr("LogitScope did not close properly last time. Your unsaved work is back.")
            self.notices.say(f"{back} {tr('Undo reaches your work on other data.') * bool(past)}")

    def _saved(self, path: Path, work: Work, then: Callable[[], object] | None) -> None:
        self.saved.append(work)
        self._note_change()
        self.notices.say(tr("Saved “{name}”.", name=path.name), briefly=True)
        if then:
            then()

    def _note_change(self) -> None:
        if not self._soon.isActive() and not self.backed_up:
            self._soon.start()

    def _back_up(self) -> None:
        self._backed_up = self.unsaved
        self._backup.claim()
        job = job_of(write_backup, self._backup.folder, [*map(self._scene_of, self._backed_up)])
        self.session.worker.keep_up("backup", job, lambda _: None, cheap=False)
