"""Unsaved work on disk, in a folder that is this window's for as long as it runs."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from uuid import uuid4

from PySide6.QtCore import QLockFile

from logitscope.engine.base.jobs import Job
from logitscope.engine.base.messages import InputError
from logitscope.engine.documents.scene import Scene
from logitscope.engine.documents.scene_file import SUFFIX, open_scene, writing_scene
from logitscope.gui.base.preferences import own_folder


class Backup:
    """One file for each piece of work, named by its identity. Files are only deleted by name."""

    def __init__(self) -> None:
        self.folder = own_folder() / "recovery" / uuid4().hex
        self._lock = _lock_of(self.folder)

    def claim(self) -> None:
        with suppress(OSError):  # writing will say what is wrong
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            if not self._lock.isLocked():
                self._lock.tryLock(0)
            self.folder.mkdir(exist_ok=True)

    def take_over(self) -> list[Path]:
        """Move in the files of every window that is no longer running, the oldest first."""
        paths = []
        for folder in self.folder.parent.glob("*/"):
            if folder != self.folder and (lock := _lock_of(folder)).tryLock(0):
                self.claim()
                for path in sorted(folder.glob(f"*{SUFFIX}")):
                    with suppress(OSError):  # it stays for the next launch
                        paths.append(path.rename(self.folder / f"{uuid4().hex}{SUFFIX}"))
                _remove_if_empty(folder)
                lock.unlock()
        return sorted(paths, key=lambda path: path.stat().st_mtime)

    def release(self, ended: set[str]) -> None:
        """Any other file stays, and the next launch recovers it."""
        for identity in ended:
            with suppress(OSError):
                (self.folder / f"{identity}{SUFFIX}").unlink()
        _remove_if_empty(self.folder)
        self._lock.unlock()


def update_backup(folder: Path, scenes: dict[str, Scene], ended: set[str]) -> Job[None]:
    for identity, scene in scenes.items():
        yield from writing_scene(folder / f"{identity}{SUFFIX}", scene)
    for identity in ended:
        (folder / f"{identity}{SUFFIX}").unlink(missing_ok=True)


@dataclass
class Recovery:
    scenes: dict[str, Scene] = field(default_factory=dict)  # by identity
    damaged: list[Path] = field(default_factory=list)


def read_backup(paths: list[Path]) -> Job[Recovery]:
    recovery = Recovery()
    for path in paths:
        try:
            recovery.scenes[path.stem] = open_scene(path)
        except InputError:
            recovery.damaged.append(path)
        yield None
    return recovery


def set_aside(paths: list[Path]) -> Path:
    """Out of the way of later launches. Gives the folder that they are in now."""
    folder = own_folder() / "damaged"
    try:
        folder.mkdir(exist_ok=True)
        for path in paths:
            path.rename(folder / path.name)
    except OSError:
        return paths[-1].parent
    return folder


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        for draft in folder.glob(".*.part"):  # half written when its window crashed
            draft.unlink()
        folder.rmdir()


def _lock_of(folder: Path) -> QLockFile:
    lock = QLockFile(f"{folder}.lock")
    lock.setStaleLockTime(0)  # stale only once its process has gone, however old it is
    return lock
