"""Filming a run: the cursor visits each step in turn, and the window goes on answering."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QObject, QTimer
from shiboken6 import isValid

from logitscope.engine.images import Pixels
from logitscope.engine.jobs import Job
from logitscope.engine.messages import InputError
from logitscope.gui.language import tr
from logitscope.gui.notices import Notices
from logitscope.gui.pictures import Subject, image_of, pixels_of

_FRAMES = 64
_WIDEST = 1280


def steps_to_film(span: int) -> list[int]:
    """All of a short run. Of a long one, mostly the early steps, where most happens."""
    if span < _FRAMES:
        return list(range(span + 1))
    pace = 10 * np.expm1(np.linspace(0, np.log1p(span / 10), _FRAMES))
    return sorted(set(pace.round().astype(int).tolist()))


class Camera(QObject):
    def __init__(self, notices: Notices) -> None:
        super().__init__(notices)
        self.session, self.notices = notices.session, notices
        self._take: tuple[Job[list[Pixels]], Callable[[list[Pixels]], object]] | None = None
        self._shutter = QTimer(self, singleShot=True, interval=4)
        self._shutter.timeout.connect(self._roll)

    def film(self, subject: Subject, done: Callable[[list[Pixels]], object]) -> None:
        self.stop()
        self._take = self._filming(subject), done
        self.notices.begin("film", tr("Filming the run…"), self.stop)
        self._roll()

    def stop(self) -> None:
        if self._take:
            self._take[0].close()
        self._take = None
        self.notices.end("film")

    def _roll(self) -> None:
        if not self._take:
            return
        job, done = self._take
        try:
            self.notices.progress(next(job))
        except StopIteration as end:
            self.stop()
            done(end.value)
        except Exception as error:
            self.stop()
            self.notices.announce_failure(error)
        else:
            self._shutter.start()

    def _filming(self, subject: Subject) -> Job[list[Pixels]]:
        session, frames = self.session, list[Pixels]()
        lineup, cursor, steps = session.lineup, session.cursor, steps_to_film(session.span)
        widgets = subject if isinstance(subject, list) else [subject]
        scale, session.filming = min(_WIDEST / widgets[0].width(), 1.6), True
        try:
            for step in steps:
                session.seek(step)
                yield 0.5 * len(frames) / len(steps)
                while session.worker.lanes and session.lineup is lineup:  # the views catch up
                    yield None
                disturbed = session.lineup is not lineup or session.cursor != step
                if disturbed or not all(isValid(each) and each.isVisible() for each in widgets):
                    raise InputError(
                        "The window changed while it was being filmed, so no GIF was saved."
                    )
                frame = image_of(session, subject, scale)
                frames.append(pixels_of(frame.scaled(*frames[0][:2]) if frames else frame))
        finally:
            session.filming = False
            session.seek(cursor)
        return frames
