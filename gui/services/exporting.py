"""Taking things out of the window: pictures, animations, tables and code."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QGuiApplication, QImage
from shiboken6 import isValid

from logitscope.engine.analysis.predictions import Predictions
from logitscope.engine.base.arrays import Indices
from logitscope.engine.base.jobs import Job, job_of
from logitscope.engine.export.csv_files import write_history, write_predictions
from logitscope.engine.export.figure import GIF_WIDTH, Figure, frames_of
from logitscope.engine.export.images import Pixels, write_bytes, write_gif, write_png
from logitscope.engine.runs.trajectory import Trajectory
from logitscope.gui.base.language import tr
from logitscope.gui.services.notices import Notices
from logitscope.gui.services.pictures import Sheet, Subject, image_of, pixels_of
from logitscope.gui.services.prompts import Prompts
from logitscope.gui.services.recording import Recorder, disturbed, filming
from logitscope.gui.state.session import Session
from logitscope.gui.state.tutor import Tutor
from logitscope.gui.views.view import View


class Exporter:
    def __init__(self, session: Session, tutor: Tutor, notices: Notices, prompts: Prompts) -> None:
        self.session, self.notices, self.prompts = session, notices, prompts
        self.tutor, self.recorder = tutor, Recorder(notices)
        self._figure = Figure()

    def png(self, subject: Subject) -> None:
        if path := self.prompts.file_to_save(tr("Save as PNG"), "logitscope.png"):
            self.notices.save(path, write_png(path, pixels_of(self._image(subject))))

    def copy_picture(self, subject: Subject) -> None:
        QGuiApplication.clipboard().setImage(self._image(subject))
        self.notices.say(tr("The picture is on the clipboard."), briefly=True)

    def svg(self, views: list[View]) -> None:
        if path := self.prompts.file_to_save(tr("Save as SVG"), "logitscope.svg"):
            self.notices.save(path, write_bytes(path, Sheet(self.session, views).svg()))

    def history(self, run: Trajectory | None = None) -> None:
        if self._ready() and (
            path := self.prompts.file_to_save(tr("Save the history"), "history.csv")
        ):
            self.notices.save(path, write_history(path, run or self.session.run))

    def predictions(self, table: Predictions, order: Indices) -> None:
        if path := self.prompts.file_to_save(tr("Save the predictions"), "predictions.csv"):
            self.notices.save(path, write_predictions(path, table, order))

    def copy_python(self) -> None:
        from logitscope.engine.export.python_script import MAX_INLINE, python_script, save_rows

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
            self.notices.save(path, job_of(save_rows, path, run), lambda: copy(path.name))

    def gif(self, subject: Subject) -> None:
        if self._ready() and (
            path := self.prompts.file_to_save(tr("Save as GIF"), "logitscope.gif")
        ):
            session, widgets = self.session, subject if isinstance(subject, list) else [subject]
            times = frames_of(session.runs.comparison, session.stage.align, Figure())
            scale, size = min(GIF_WIDTH * 1.2 / widgets[0].width(), 1.4), list[QSize]()

            def take() -> Pixels:
                if not all(isValid(each) and each.isVisible() for each in widgets):
                    raise disturbed()
                size.append((frame := image_of(session, subject, scale)).size())
                return pixels_of(frame.scaled(size[0]))

            self.recorder.run(
                filming(session, [*times], take),
                lambda frames: self.notices.save(path, write_gif(path, frames, [*times.values()])),
            )

    def figure(self, views: list[View]) -> None:
        from logitscope.gui.services.figures import FigureMaker

        if views and self._ready():
            self.session.playback.pause()
            dialog = FigureMaker(
                self.session, views, self._figure, self.recorder, self.prompts
            ).dialog
            dialog.accepted.connect(lambda: self._remember(dialog.figure))

    def _remember(self, figure: Figure) -> None:
        """So that a talk's figures match."""
        self._figure = Figure(title=figure.title, type_size=figure.type_size, hidden=figure.hidden)

    def web_page(self) -> None:
        """Of the lesson, during one."""
        if self._ready() and (
            path := self.prompts.file_to_save(tr("Save as web page"), "logitscope.html")
        ):
            self.recorder.run(
                self._web_page(), lambda page: self.notices.save(path, write_bytes(path, page))
            )

    def _web_page(self) -> Job[bytes]:
        from logitscope.gui.services.studio import Studio
        from logitscope.gui.services.web import WebRecorder

        tutor, studio = self.tutor, Studio(self.session.theme, self.session)
        try:
            if tutor.lesson and not tutor.on_detour:
                return (
                    yield from WebRecorder(studio).lesson(
                        tutor.lesson, (tutor.path or Path()).parent
                    )
                )
            return (yield from WebRecorder(studio).scene(self.session.scene))
        finally:
            studio.close_down()

    def _ready(self) -> bool:
        session = self.session
        if not session.problem.data.trained:
            self.notices.say(tr("Add some points first."), briefly=True)
        elif (
            session.runs.pending
            or session.run is not session.runs.comparison.runs[0]
            or not session.runs.comparison.finished
        ):
            self.notices.say(
                tr("The run is still being computed. Try again when it has ended."), briefly=True
            )
        else:
            return True
        return False

    def _image(self, subject: Subject) -> QImage:
        return image_of(self.session, subject, max(2.0, self.prompts.window.devicePixelRatioF()))
