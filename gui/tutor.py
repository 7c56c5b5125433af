"""Going through a lesson. The user's own work waits meanwhile, and comes back untouched."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from logitscope.engine.jobs import job_of
from logitscope.engine.lesson import Lesson, Page, open_lesson, page_recipe, page_scene
from logitscope.engine.messages import InputError
from logitscope.engine.scene import Scene
from logitscope.engine.tables.bundled import BUNDLED
from logitscope.gui.playback import Playback
from logitscope.gui.work import Origin, Timeline, Work


@dataclass(frozen=True)
class _Waiting:
    timeline: Timeline
    scene: Scene


class Tutor(QObject):
    turned = Signal()  # to another page, or out of the lesson
    progressed = Signal()  # within the page

    def __init__(self, playback: Playback) -> None:
        super().__init__(playback)
        self.playback, self.session = playback, playback.session
        self.lesson: Lesson | None = None
        self.number = 0
        self.prediction: int | None = None
        self.revealed = False
        self._folder = Path()
        self._waiting: _Waiting | None = None

    @property
    def page(self) -> Page:
        assert self.lesson
        return self.lesson.pages[self.number]

    @property
    def own_scene(self) -> Scene:
        """The user's work, whether or not a lesson is covering it."""
        return self._waiting.scene if self._waiting else self.session.scene

    @property
    def own_work(self) -> Work:
        return self._waiting.timeline.now if self._waiting else self.session.work

    def start(self, path: Path) -> None:
        try:
            self._turn(open_lesson(path), path.parent, 0)
        except InputError as error:
            self.session.report(error)

    def turn_to(self, number: int) -> None:
        if self.lesson:
            self._turn(self.lesson, self._folder, number)

    def predict(self, choice: int) -> None:
        self.prediction = self.prediction if self.revealed else choice
        self.progressed.emit()

    def show_me(self) -> None:
        """From the page as it was set up, so that its words hold whatever was tried meanwhile."""
        try:
            scene = self.page.show.applied_to(self._scene)
        except InputError as error:
            self.session.report(error)
            return
        self.playback.pause()
        self.session.show_scene(scene, self._origin)
        if self.page.show.play:
            self.playback.play_when_ready()
        self.reveal()

    def reveal(self) -> None:
        self.revealed = True
        self.progressed.emit()

    def leave(self) -> None:
        session, waiting = self.session, self._waiting
        session.worker.cancel("lesson")
        if waiting:
            self.lesson = self._waiting = session.only = None
            self.playback.pause()
            session.adopt(waiting.timeline, waiting.scene.step, waiting.scene.view)
            self.turned.emit()

    def _turn(self, lesson: Lesson, folder: Path, number: int) -> None:
        job = job_of(page_scene, lesson.pages[number], folder)
        self.session.worker.start("lesson", job, partial(self._set_up, lesson, folder, number))

    def _set_up(self, lesson: Lesson, folder: Path, number: int, scene: Scene) -> None:
        session = self.session
        self._waiting = self._waiting or _Waiting(session.timeline, session.scene)
        self.lesson, self._folder, self.number, self._scene = lesson, folder, number, scene
        self.prediction, self.revealed = None, False
        page, recipe = self.page, page_recipe(self.page)
        named = recipe or page.data in (*BUNDLED, "blank")
        self._origin = Origin(page.data if named else "file", recipe)
        session.only = frozenset(page.controls)
        self.playback.pause()
        work = Work(scene.source, scene.spec, scene.pins, self._origin)
        session.adopt(Timeline(work), scene.step, scene.view)
        if page.play:
            self.playback.play_when_ready()
        self.turned.emit()
