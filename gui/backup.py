"""Unsaved work on disk, in a folder that is this window's for as long as it runs."""

import shutil
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile

from logitscope.engine.messages import InputError
from logitscope.engine.scene import SUFFIX, Scene, open_scene, save_scene
from logitscope.gui.preferences import own_folder


class Backup:
    def __init__(self) -> None:
        self.folder = own_folder() / "recovery" / uuid4().hex
        self._lock = _lock_of(self.folder)

    def claim(self) -> None:
        with suppress(OSError):  # writing will say what is wrong
            self.folder.mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)

    def take_over(self) -> bool:
        """Make the backup of a window that is no longer running this one's, if there is one."""
        for folder in sorted({path.parent for path in self.folder.parent.glob(f"*/*{SUFFIX}")}):
            if folder != self.folder and (lock := _lock_of(folder)).tryLock(0):
                self.folder, self._lock = folder, lock
                return True
        return False

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self._lock.unlock()


def write_backup(folder: Path, scenes: list[Scene]) -> None:
    paths = [folder / f"{at:03}{SUFFIX}" for at in range(len(scenes))]
    for path, scene in zip(paths, scenes, strict=True):
        save_scene(path, scene, tuple(column.name for column in scene.source.table.columns))
    for stale in {*folder.glob(f"*{SUFFIX}")} - {*paths}:
        stale.unlink()


def read_backup(folder: Path) -> list[Scene]:
    """One damaged scene does not cost the others."""
    scenes = []
    for path in sorted(folder.glob(f"*{SUFFIX}")):
        with suppress(InputError):
            scenes.append(open_scene(path))
    return scenes


def _lock_of(folder: Path) -> QLockFile:
    lock = QLockFile(f"{folder}.lock")
    lock.setStaleLockTime(0)  # stale only once its process has gone, however old it is
    return lock
