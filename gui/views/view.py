"""What every view has: a body, a legend, a caption, and a reason for when it cannot be shown.

To add a view, subclass View, write `draw`, and list it in gui/views/catalogue.py.
"""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.jobs import Job
from logitscope.engine.dataset.spec import checked
from logitscope.engine.documents.stage import Figure, Mark, Pointer, ViewName
from logitscope.gui.base.language import tr
from logitscope.gui.state.session import Session
from logitscope.gui.views.pointer_layer import PointerLayer
from logitscope.gui.views.points import Points
from logitscope.gui.widgets.legend import Legend
from logitscope.gui.widgets.parts import across, down, framed, label
from logitscope.gui.widgets.plot import Plot
from logitscope.gui.widgets.symbols import has_symbols
from logitscope.gui.widgets.table_view import TableView

T = TypeVar("T")
_REFRESH = QEvent.Type.User


def catch_up() -> None:
    """Finish the layouts, and the refreshes that they call for, so that one paint is enough."""
    for kind in (QEvent.Type.LayoutRequest, QEvent.Type.LayoutRequest, _REFRESH) * 3:
        QCoreApplication.sendPostedEvents(None, kind)


class View(QWidget):
    legend_on_top = False  # beside the card's tabs, which leaves the footer to the caption
    wide = False  # a wide view takes its neighbour's room too
    needs_points = True
    gives_away: tuple[Figure, ...] = ()  # it is veiled along with any of these
    double_clicked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.theme = session, session.theme
        self.legend = Legend(self.theme, to_the_right=self.legend_on_top)
        self.header = self.legend if self.legend_on_top else None
        self.name = ""  # as the stage calls it
        self.points: Points | None = None
        self.facts = ""  # the caption, less any hint about the mouse
        self.caption = label(role="note", wrap=True)
        self._reason = label(role="muted", wrap=True)
        self._reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._keys: dict[str, tuple[object, ...]] = {}
        self._latest_problem = session.problem
        self._framed: tuple[object, ...] = ()
        self._unsearched = 0
        self._is_stale = False
        self._remember()
        session.moved.connect(self.refresh)
        session.selection.marked.connect(self._remark)

    def lay_out(self, body: QWidget, *options: QWidget) -> None:
        self.body = body
        self.options = framed(across(None, *options, spacing=12))
        self._footer = footer = across(
            self.caption if self.legend_on_top else self.legend, self.options
        )
        footer.setStretch(0, 1)
        rows = down(body, *([] if self.legend_on_top else [self.caption]), footer, spacing=2)
        rows.setStretch(0, 1)
        self._content = framed(rows)
        self.setLayout(down(self._reason, self._content))
        self.say()
        self._plots = [body] if isinstance(body, Plot) else body.findChildren(Plot)
        for plot in self._plots:
            plot.pressed.connect(self._remember)
            plot.double_clicked.connect(self._take_back_the_click)
            plot.double_clicked.connect(self.double_clicked)
        if isinstance(body, TableView):
            body.doubleClicked.connect(self.double_clicked)
        self._pointers = PointerLayer(self.session, self._plots[0]) if self._plots else None

    @staticmethod
    def inapplicable(session: Session) -> str | None:
        """Why this view means nothing for the model, if so. Then it is not offered."""
        return None

    def unavailable(self) -> str | None:
        """Why there is nothing to show, if so."""
        session = self.session
        if session.display.veils(self.name, *self.gives_away):
            asks = session.display.locked
            return tr("Answer first, and this will show.") if asks else tr("This view is veiled.")
        empty = self.needs_points and not session.problem.data.trained
        return tr("Add some points first.") if empty else self.inapplicable(session)

    def marks(self) -> dict[Mark, Floats]:
        """The places of what can be pointed at by name."""
        return {}

    def pointer_at(self, plot: Plot, place: Floats) -> Pointer:
        """To whatever is there."""
        if not self._pointers or plot is not self._plots[0]:
            return checked({"view": self.name}, Pointer)
        return self._pointers.pointer_at(self.name, place, self.marks(), self.points)

    def draw(self) -> None:
        raise NotImplementedError

    def lend_to(self, copy: "View") -> None:
        """Whatever it shows that is not on the stage."""

    def mark(self) -> None:
        """Show what the user has singled out, such as the hovered and selected points."""

    def refresh(self) -> None:
        self._is_stale = False
        before, self._latest_problem = self._latest_problem, self.session.problem
        if not self.isVisible():
            if before is not self._latest_problem:
                self._cancel_jobs()
            return
        reason = self.unavailable()
        self._reason.setText(reason or "")
        self._reason.setVisible(reason is not None)
        self._content.setVisible(reason is None)
        if reason is None:
            searched = [each.problem.searched for each in self.session.cursor.snapshots]
            if searched.count(False) < self._unsearched:  # any part may show the optimum
                self._keys.clear()
            self._unsearched = searched.count(False)
            self._forget_frames_of_other_data()
            self.draw()
            if self._pointers:
                self._pointers.draw(self.name, self.marks, self.points)
        else:
            self.legend.show_keys([])
            self._cancel_jobs()
            self._keys.clear()

    def give_way_to(self, name: ViewName) -> None:
        """Put another view in this one's place."""
        stage = self.session.stage
        place = next(place for place, own in stage.views.items() if own == self.name)
        self.session.display.show(stage.showing(name, place))

    def refresh_soon(self) -> None:
        """Once for several changes, and safe for one that drawing itself has caused."""
        self._is_stale = True
        QCoreApplication.postEvent(self, QEvent(_REFRESH))

    def customEvent(self, event: QEvent) -> None:
        if self._is_stale:
            self.refresh()

    def is_new(self, name: str, *key: object) -> bool:
        """Has what a part of the picture depends on changed since it last asked?"""
        if self._keys.get(name) == key:
            return False
        self._keys[name] = key
        return True

    def say(self, *sentences: str, hint: str = "") -> None:
        if self.session.stage.plain:
            sentences = tuple(each for each in sentences if not has_symbols(each))
        self.facts = " ".join(filter(None, sentences))
        self._hint = hint = hint * (not self.session.stage.only)  # a page says what to do
        roomy = self.width() > self.theme.px(420)
        self.caption.setText(f"{hint * roomy} {self.facts}".strip())
        self.caption.setVisible(self.legend_on_top or any(sentences))

    def lane(self, name: str = "") -> str:
        return f"view:{type(self).__name__}:{name}"

    def keep_up(self, job: Job[T], show: Callable[[T], None], cheap: bool) -> None:
        """A result is not shown if the problem has changed while it was worked out."""
        problem = self.session.problem

        def done(result: T) -> None:
            if self.session.problem is problem:
                show(result)
            else:
                self._keys.clear()

        self.session.worker.keep_up(self.lane(), job, done, cheap)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.say(self.facts, hint=self._hint)
        has_words = self.caption.text() or not self.legend_on_top
        crowded = has_words and self.options.sizeHint().width() > 0.44 * self.width()
        directions = QBoxLayout.Direction
        self._footer.setDirection(directions.TopToBottom if crowded else directions.LeftToRight)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh_soon()

    def _forget_frames_of_other_data(self) -> None:
        problem = self.session.problem
        before, self._framed = self._framed, (problem.source.table.name, problem.data.names)
        if before != self._framed:
            for plot in self._plots:
                plot.forget_frame()

    def _cancel_jobs(self) -> None:
        """Nobody will see their results, and they would slow the run that is on show."""
        worker = self.session.worker
        if lanes := [lane for lane in worker.lanes if lane.startswith(self.lane())]:
            worker.cancel(*lanes)
            self._keys.clear()

    def _remember(self) -> None:
        session = self.session
        self._before_click = session.documents.current, session.cursor.step, session.cursor.by_hand

    def _take_back_the_click(self) -> None:
        """The first half of a double-click may have moved the cursor, or set θ or λ."""
        session, (document, step, by_hand) = self.session, self._before_click
        past = session.documents.history.past
        if session.documents.current is not document and past and past[-1] is document:
            session.documents.undo()
        moved = step != session.cursor.step and not session.playback.playing
        if moved or by_hand is not session.cursor.by_hand:
            session.cursor.seek(step)
            if by_hand is not None:
                session.cursor.try_theta(by_hand)

    def _remark(self) -> None:
        if self._is_stale:  # marks go on a picture that is up to date
            self.refresh()
        if self.isVisible() and not self.unavailable():
            self.mark()
