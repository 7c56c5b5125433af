"""Taking things out of the window: pictures, animations, tables and code."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from logitscope.engine.arrays import Indices
from logitscope.engine.jobs import Job, job_of
from logitscope.engine.predictions import Predictions, write_history, write_predictions
from logitscope.engine.script import MAX_INLINE, python_script, save_rows
from logitscope.gui.language import tr
from logitscope.gui.notices import Notices
from logitscope.gui.pictures import image_of, png_of, svg_of, write_bytes, write_gif
from logitscope.gui.playback import Playback
from logitscope.gui.prompts import Prompts
from logitscope.gui.views.view import View

_FRAMES = 64
_FRAME_MS = 80
_GIF_WIDTH = 1280  # at most


class Exporter(QObject):
    def __init__(self, playback: Playback, notices: Notices, prompts: Prompts) -> None:
        super().__init__(playback)
        self.playback, self.session = playback, playback.session
        self.notices, self.prompts = notices, prompts
        self._film: Callable[[], None] | None = None
        self._camera = QTimer(self, interval=5)
        self._camera.timeout.connect(lambda: self._film and self._film())

    def png(self, widget: QWidget) -> None:
        if path := self.prompts.file_to_save(tr("Save as PNG"), "logitscope.png"):
            self._write(path, write_bytes(path, png_of(self._image(widget))))

    def copy_picture(self, widget: QWidget) -> None:
        QGuiApplication.clipboard().setImage(self._image(widget))
        self.notices.say(tr("The picture is on the clipboard."), briefly=True)

    def svg(self, view: View) -> None:
        if path := self.prompts.file_to_save(tr("Save as SVG"), "logitscope.svg"):
            self._write(path, write_bytes(path, svg_of(view)))

    def history(self) -> None:
        if self._ready() and (
            path := self.prompts.file_to_save(tr("Save the history"), "history.csv")
        ):
            self._write(path, write_history(path, self.session.run))

    def predictions(self, table: Predictions, order: Indices) -> None:
        if path := self.prompts.file_to_save(tr("Save the predictions"), "predictions.csv"):
            self._write(path, write_predictions(path, table, order))

    def copy_python(self) -> None:
        run = self.session.run

        def copy(rows_file: str | None) -> None:
            QGuiApplication.clipboard().setText(python_script(run, rows_file))
            where = tr("Run it in the folder of “{name}”.", name=rows_file) if rows_file else ""
            self.notices.say(
                f"{tr('The script is on the clipboard. It needs only NumPy.')} {where}",
                briefly=not where,
            )

        if not self._ready():
            return
        if run.problem.data.rows.values.size <= MAX_INLINE:
            copy(None)
        elif path := self.prompts.file_to_save(
            tr("Too many rows for a script: save them beside it"), "rows.npy"
        ):
            self.notices.run(
                "save rows", tr("Saving…"), job_of(save_rows, path, run), lambda _: copy(path.name)
            )

    def gif(self, widget: QWidget) -> None:
        """Film the whole run or race, dwelling on the early steps, where most happens."""
        session = self.session
        if not self._ready() or not (
            path := self.prompts.file_to_save(tr("Save as GIF"), "logitscope.gif")
        ):
            return
        lineup, size, cursor, frames = session.lineup, widget.size(), session.cursor, list[bytes]()
        pace = np.expm1(np.linspace(0, np.log1p(session.span / 10), _FRAMES)) * 10
        steps = sorted({*range(min(session.span, 4)), *pace.round().astype(int).tolist()})

        def stop() -> None:
            self.close()
            session.seek(cursor)

        def film() -> None:
            if session.lineup is not lineup or not isValid(widget) or widget.size() != size:
                stop()
                self.notices.end("film")
                self.notices.say(
                    tr("The window changed while it was being filmed, so no GIF was saved.")
                )
            elif session.cursor != steps[len(frames)] or session.by_hand is not None:
                session.seek(steps[len(frames)])
            elif not session.worker.lanes:  # every view has caught up
                image = image_of(widget, min(_GIF_WIDTH / size.width(), 1.0))
                frames.append(bytes(image.constBits()))
                self.notices.progress(0.5 * len(frames) / len(steps))
                if len(frames) == len(steps):
                    stop()
                    self.notices.end("film")
                    self._write(
                        path, write_gif(path, (image.width(), image.height()), frames, _FRAME_MS)
                    )

        self._film, session.filming = film, True
        self.notices.begin("film", tr("Filming the run…"), stop)
        self._camera.start()

    def close(self) -> None:
        self._camera.stop()
        self._film, self.session.filming = None, False

    def _ready(self) -> bool:
        session = self.session
        if not session.problem.data.trained:
            self.notices.say(tr("Add some points first."), briefly=True)
        elif not (session.up_to_date and session.lineup.finished):
            self.notices.say(
                tr("The run is still being computed. Try again when it has ended."), briefly=True
            )
        else:
            return True
        return False

    def _image(self, widget: QWidget) -> QImage:
        return image_of(widget, max(2.0, widget.devicePixelRatioF()))

    def _write(self, path: Path, job: Job[None]) -> None:
        saved = partial(self.notices.say, tr("Saved “{name}”.", name=path.name), briefly=True)
        self.notices.run(
            f"save {path}", tr("Saving “{name}”…", name=path.name), job, lambda _: saved()
        )
