"""Recording a run for a GIF: the cursor visits each step, while the window still answers."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, QTimer
from shiboken6 import isValid

from logitscope.engine.base.jobs import Job
from logitscope.engine.base.messages import InputError
from logitscope.engine.export.images import Pixels
from logitscope.gui.base.language import tr
from logitscope.gui.services.notices import Notices
from logitscope.gui.services.pictures import Subject, image_of, pixels_of
from logitscope.gui.state.session import Session

_FRAMES = 64
_WIDEST = 1280


def steps_to_record(span: int) -> list[int]:
    """All of a short run. Of a long one, mostly the early steps, where most happens."""
    if span < _FRAMES:
        return list(range(span + 1))
    pace = 10 * np.expm1(np.linspace(0, np.log1p(span / 10), _FRAMES))
    return sorted(set(pace.round().astype(int).tolist()))


class GifRecorder(QObject):
    def __init__(self, session: Session, notices: Notices) -> None:
        super().__init__(notices)
        self.session, self.notices = session, notices
        self._job: tuple[Job[list[Pixels]], Callable[[list[Pixels]], object]] | None = None
        self._timer = QTimer(self, singleShot=True, interval=4)
        self._timer.timeout.connect(self._continue)

    def record(self, subject: Subject, done: Callable[[list[Pixels]], object]) -> None:
        self.stop()
        self._job = self._recording(subject), done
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
            self.notices.progress(next(job))
        except StopIteration as end:
            self.stop()
            done(end.value)
        except Exception as error:
            self.stop()
            self.notices.announce_failure(error)
        else:
            self._timer.start()

    def _recording(self, subject: Subject) -> Job[list[Pixels]]:
        session, frames = self.session, list[Pixels]()
        runs, cursor = session.runs, session.cursor
        comparison, steps = runs.comparison, steps_to_record(cursor.span)
        widgets = subject if isinstance(subject, list) else [subject]
        scale = min(_WIDEST / widgets[0].width(), 1.6)
        with session.playback.for_recording():
            for step in steps:
                cursor.seek(step)
                yield 0.5 * len(frames) / len(steps)
                while session.worker.lanes and runs.comparison is comparison:  # the views catch up
                    yield None
                disturbed = runs.comparison is not comparison or cursor.step != step
                if disturbed or not all(isValid(each) and each.isVisible() for each in widgets):
                    raise InputError(
                        "The window changed while it was being filmed, so no GIF was saved."
                    )
                frame = image_of(session, subject, scale)
                frames.append(pixels_of(frame.scaled(*frames[0][:2]) if frames else frame))
        return frames
