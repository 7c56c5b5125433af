"""Saving scenes, and making sure that edits are not lost to a closed window or a crash."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QMessageBox

from logitscope.engine.jobs import job_of
from logitscope.engine.scene import SUFFIX, Scene, open_scene, save_scene
from logitscope.gui.dialogs.columns import ask_for_columns
from logitscope.gui.language import tr
from logitscope.gui.notices import Notices
from logitscope.gui.preferences import own_folder
from logitscope.gui.prompts import Prompts
from logitscope.gui.tutor import Tutor
from logitscope.gui.work import Origin, Work

_Button = QMessageBox.StandardButton


class Saver(QObject):
    def __init__(self, tutor: Tutor, notices: Notices, prompts: Prompts) -> None:
        super().__init__(tutor)
        self.session, self.tutor, self.notices, self.prompts = (
            tutor.session,
            tutor,
            notices,
            prompts,
        )
        self.saved: list[Work] = []  # as they stand in some file
        self._backed_up: Work | None = None
        self._backup = own_folder() / "recovery" / f"{uuid4().hex}{SUFFIX}"
        self._lock = _lock_of(self._backup)
        self._soon = QTimer(self, singleShot=True, interval=1000)
        self._soon.timeout.connect(self._back_up)
        self.session.changed.connect(self._note_change)

    @property
    def unsaved(self) -> Work | None:
        return self.tutor.own_timeline.unsaved(self.saved)

    @property
    def backed_up(self) -> bool:
        return self._backed_up is self.unsaved and not self.session.worker.busy("backup")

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
        if (work := self.unsaved) is None:
            return True
        question = tr("Your work on “{name}” is not saved. Save it as a scene?", name=work.title)
        answer = self.prompts.ask(
            question, {_Button.Save: tr("Save…"), _Button.Discard: tr("Don’t save")}
        )
        if answer == _Button.Save:
            self._save(work, after_saving)
        return answer == _Button.Discard

    def recover(self) -> bool:
        """Take over the backup of a window that is no longer running, if there is one."""
        for path in sorted(self._backup.parent.glob(f"*{SUFFIX}")):
            if path != self._backup and (lock := _lock_of(path)).tryLock(0):
                self._backup, self._lock = path, lock
                self.session.worker.start("open", job_of(open_scene, path), self._recovered)
                return True
        return False

    def close(self) -> None:
        self.session.changed.disconnect(self._note_change)
        self._soon.stop()
        with suppress(OSError):
            self._backup.unlink()
        self._lock.unlock()

    def _recovered(self, scene: Scene) -> None:
        self.session.show_scene(scene, Origin(only_copy=True))
        self.notices.say(
            tr("LogitScope did not close properly last time. Your unsaved work is back.")
        )

    def _saved(self, path: Path, work: Work, then: Callable[[], object] | None) -> None:
        self.saved.append(work)
        self._note_change()
        self.notices.say(tr("Saved “{name}”.", name=path.name), briefly=True)
        if then:
            then()

    def _note_change(self) -> None:
        if self.unsaved is not self._backed_up and not self._soon.isActive():
            self._soon.start()

    def _back_up(self) -> None:
        self._backed_up = self.unsaved
        job = job_of(self._backup.unlink, missing_ok=True)
        if self._backed_up:
            with suppress(OSError):  # saving will say what is wrong
                self._backup.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            scene = self._scene_of(self._backed_up)
            every = tuple(column.name for column in scene.source.table.columns)
            job = job_of(save_scene, self._backup, scene, every)
        self.session.worker.keep_up("backup", job, lambda _: None, cheap=False)


def _lock_of(backup: Path) -> QLockFile:
    lock = QLockFile(f"{backup}.lock")
    lock.setStaleLockTime(0)  # stale only once its process has gone, however old it is
    return lock
