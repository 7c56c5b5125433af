"""Filming: the cursor visits each step, a little at a time, while the window still answers."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer

from logitscope.engine.base.jobs import Job
from logitscope.engine.base.messages import InputError
from logitscope.gui.base.language import tr
from logitscope.gui.services.notices import Notices
from logitscope.gui.state.session import Session

T = TypeVar("T")


def settled(session: Session) -> Job[None]:
    """Until the views have caught up. One job's end may start a timer, and that another job."""
    idle = 0
    while idle < 3:
        yield None
        idle = 0 if session.worker.lanes or session.runs.pending else idle + 1


def filming(session: Session, steps: list[int], take: Callable[[], T]) -> Job[list[T]]:
    frames, comparison = list[T](), session.runs.comparison
    with session.playback.for_recording():
        for step in steps:
            session.cursor.seek(step)
            yield 0.5 * len(frames) / len(steps)
            yield from settled(session)
            if session.runs.comparison is not comparison or session.cursor.step != step:
                raise disturbed()
            frames.append(take())
    return frames


def disturbed() -> InputError:
    return InputError("The window changed while it was being filmed, so no GIF was saved.")


class Recorder(QObject):
    """It does one job at a time on the GUI thread, which alone may touch widgets."""

    def __init__(self, notices: Notices) -> None:
        super().__init__(notices)
        self.notices = notices
        self._job: tuple[Job[Any], Callable[[Any], object]] | None = None
        self._timer = QTimer(self, singleShot=True, interval=1)
        self._timer.timeout.connect(self._continue)

    @property
    def busy(self) -> bool:
        return self._job is not None

    def run(self, job: Job[T], done: Callable[[T], object]) -> None:
        self.stop()
        self._job = job, done
        self.notices.begin("film", tr("Filming the run…"), self.stop)
        self._continue()

    def stop(self) -> None:
        if self._job:
            self._job[0].close()
        self._job = None
        self.notices.end("film")

    def _continue(self) -> None:
        if not self._job:
            return
        job, done = self._job
        try:
            self.notices.progress("film", next(job))
        except StopIteration as end:
            self.stop()
            done(end.value)
        except Exception as error:
            self.stop()
            self.notices.announce_failure(error)
        else:
            self._timer.start()
