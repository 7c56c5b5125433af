"""Views off the screen, with a session of their own, so that an export can have any size."""

import shiboken6
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from logitscope.engine.base.jobs import Job
from logitscope.engine.base.messages import InputError
from logitscope.engine.documents.scene import Scene, blank_scene
from logitscope.engine.documents.stage import ViewName
from logitscope.engine.export.figure import Figure, frames_of
from logitscope.engine.export.images import Pixels
from logitscope.gui.base.theme import Theme
from logitscope.gui.services.pictures import GAP, Sheet, pixels_of
from logitscope.gui.services.recording import filming, settled
from logitscope.gui.state.arrangement import Situation, arrange
from logitscope.gui.state.document import Document, Origin, UndoHistory
from logitscope.gui.state.documents import Arrival
from logitscope.gui.state.session import Session
from logitscope.gui.views.catalogue import Hooks, catalogue
from logitscope.gui.views.view import View

_MAIN_SHARE = 0.58


class Studio(QWidget):
    def __init__(self, theme: Theme, like: Session | None = None) -> None:
        """It uses again the runs that `like` has worked out."""
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setFont(theme.font())
        self.session = Session(Document.of(blank_scene(), Origin()), self)
        self.session.display.use_theme(theme)
        self.session.display.limit_controls(frozenset())
        self.session.playback.record_always()
        self.catalogue, self.views, self.figure = catalogue(Hooks()), list[View](), Figure()
        self._built: dict[ViewName, View] = {}
        self._complaint = ""
        self.session.messages.said.connect(self._note)
        if like:
            self.session.runs.borrow(like.runs)
        self.show()

    def close_down(self) -> None:
        self.session.close()
        shiboken6.delete(self)

    def staging(self, scene: Scene, origin: Origin | None = None) -> Job[None]:
        document, session = Document.of(scene, origin or Origin()), self.session
        self._stage, self._step, self._complaint = scene.view, scene.step, ""
        session.documents.switch_to(
            UndoHistory(document, in_lesson=True), Arrival(scene.step, scene.view)
        )
        yield from settled(session)
        if session.runs.shown.source != scene.source:
            raise InputError("{reason}", reason=self._complaint)

    def staging_like(self, session: Session, views: list[View]) -> Job[None]:
        """With what a scene does not hold: a θ set by hand, the selection, views' results."""
        yield from self.staging(session.scene)
        self.session.selection.select(session.selection.points)
        self.session.selection.draw(session.selection.drawing)
        if session.cursor.by_hand is not None:
            self.session.cursor.try_theta(session.cursor.by_hand)
        for view in filter(shiboken6.isValid, views):
            for name in self.catalogue.keys() & {view.name}:
                view.lend_to(self.view(name, view.body.size()))

    def on_stage(self) -> list[ViewName]:
        wide = {name for name, entry in self.catalogue.items() if entry.kind.wide}
        places = arrange(self._stage, Situation(1440, 880, False, True, False), wide).places
        return [self._stage.views[place] for place in places]

    def view(self, name: ViewName, size: QSize) -> View:
        """With a body of that size."""
        if name not in self._built:
            view = self._built[name] = self.catalogue[name].view(self.session, name)
            for part in filter(None, (view, view.header)):
                part.setParent(self)
        view = self._built[name]
        view.body.setFixedSize(size.expandedTo(QSize(60, 60)))
        view.resize(view.body.width(), view.body.height() + 200)
        view.show()
        return view

    def clear(self) -> None:
        for view in self._built.values():
            view.hide()

    def arranging(self, figure: Figure) -> Job[None]:
        """Words take their room first, and the plots fill what is left."""
        self.figure, stage = figure, self._stage
        gone = {name: () for name in ("overlays", "pointers") if name in figure.hidden}
        names = [*dict.fromkeys(figure.views or self.on_stage())]
        self.clear()
        if self.session.cursor.by_hand is None:  # a preview of an animation may have moved it
            self.session.cursor.seek(self._step)
        self.session.display.show(
            stage.but(**gone, **{"main": names[0]} if names[0] == "practice" else {})
        )
        reasons = {name: self.view(name, QSize(400, 300)).unavailable() for name in names}
        if not (names := [name for name, reason in reasons.items() if reason is None]):
            raise InputError("{reason}", reason=next(iter(reasons.values())))
        whole = QSize(figure.width, figure.height) / figure.scale
        sizes = self._first_sizes(whole, len(names) - 1)
        for _ in range(3):
            self.views = [self.view(name, size) for name, size in zip(names, sizes, strict=True)]
            yield from settled(self.session)
            main, *others = (whole.height() - bottom for bottom in self.sheet().bottoms)
            if self._beside:
                spare = [main, *(others[-1] // len(others) for _ in others)]
            else:
                spare = [min(others, default=main) // (1 + bool(others))] * len(names)
            if max(map(abs, spare)) <= 1:
                break
            sizes = [size + QSize(0, more) for size, more in zip(sizes, spare, strict=True)]

    def sheet(self) -> Sheet:
        return Sheet(self.session, self.views, self.figure, self._beside)

    def image(self) -> QImage:
        figure = self.figure
        return self.sheet().image(figure.scale, QSize(figure.width, figure.height))

    def svg(self) -> bytes:
        sheet = self.sheet()
        sheet.extent = QSize(self.figure.width, self.figure.height) / self.figure.scale
        return sheet.svg(self.figure.scale)

    def filming(self) -> Job[tuple[list[Pixels], list[int]]]:
        """The frames, and the milliseconds of each."""
        session = self.session
        times = frames_of(session.runs.comparison, session.stage.align, self.figure)
        frames = yield from filming(session, [*times], lambda: pixels_of(self.image()))
        return frames, [*times.values()]

    @property
    def _beside(self) -> bool:
        return self.figure.width > 1.2 * self.figure.height

    def _first_sizes(self, whole: QSize, others: int) -> list[QSize]:
        width, height = whole.width() - 2 * GAP, whole.height() - 80
        if not others:
            return [QSize(width, height)]
        if self._beside:
            main = QSize(round(width * _MAIN_SHARE), height)
            return [main, *[QSize(width - main.width() - GAP, height // others - 30)] * others]
        main = QSize(width, round(height * _MAIN_SHARE))
        return [main, *[QSize((width + GAP) // others - GAP, height - main.height() - 50)] * others]

    def _note(self, text: str, *offer: object) -> None:
        self._complaint = text
