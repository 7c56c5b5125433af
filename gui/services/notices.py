"""Messages and progress, floating over the window so that nothing moves and nothing is blocked."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer, SignalInstance
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from logitscope.engine.base.jobs import Job
from logitscope.engine.base.messages import InputError
from logitscope.gui.base.language import tr, tr_message
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.parts import across, button, down, label, literal, styled

T = TypeVar("T")
Offer = tuple[str, Callable[[], object]]


@dataclass
class _Notice:
    text: str
    offer: Offer | None = None
    cancel: Callable[[], object] | None = None  # of a task that is under way
    share: float | None = None  # of that task that is done, if it says


class Notices(QFrame):
    """The newest is on show. When it goes, the one before comes back."""

    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self.session, self._window = session, window
        self._notices: dict[str, _Notice] = {}  # by kind, or by the name of a task
        self._floor = window
        self.text = label(wrap=True)
        self.bar = QProgressBar(textVisible=False)
        self.action = button("", "", self._act, "link")
        self.closer = button("", "", self._close, "quiet")
        row = across(self.text, self.action, self.closer, spacing=14)
        row.setStretch(0, 1)
        self._column = down(row, self.bar, spacing=6, margin=12)
        self.setLayout(self._column)
        styled(self, "notice").hide()
        self._fade = QTimer(self, singleShot=True, interval=5000)
        self._fade.timeout.connect(self._drop_message)
        self._moment = QTimer(self, singleShot=True, interval=100)
        self._moment.timeout.connect(self._show)
        self._long_wait = QTimer(self, singleShot=True, interval=700)
        self._long_wait.timeout.connect(
            lambda: self.begin("forming", tr("Working out the new run…"), session.runs.cancel)
        )
        self._long_search = QTimer(self, singleShot=True, interval=3000)
        self._long_search.timeout.connect(
            lambda: self.begin(
                "search", tr("Looking for the optimum…"), session.runs.stop_searching
            )
        )
        session.messages.said.connect(self.say)
        session.messages.withdrawn.connect(self._drop_message)
        session.changed.connect(self._watch_forming)
        session.moved.connect(self._place)
        session.runs.data_replaced.connect(self._drop_failure)

    def say(self, text: str, offer: Offer | None = None, briefly: bool = False) -> None:
        """About the user's last request. It goes with their next one."""
        self._add("message", _Notice(text, offer))
        (self._fade.start if briefly else self._fade.stop)()

    def announce(self, text: str, until: SignalInstance | None = None) -> None:
        """What must not be missed. It stays until it is closed, or until that signal."""
        self._add("announcement", _Notice(text))
        if until:
            until.connect(self._drop_announcement, Qt.ConnectionType.SingleShotConnection)

    def announce_failure(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self._add("failure", _Notice(tr_message(error.message)))
        else:
            self.session.messages.report(error)

    def run(
        self,
        lane: str,
        doing: str,
        job: Job[T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """Do a job with a progress bar and a way to cancel it."""
        self._drop_message()
        self.begin(lane, doing, partial(self.session.worker.cancel, lane))
        self.session.worker.start(
            lane,
            job,
            partial(self._ended, lane, done),
            partial(self.progress, lane),
            partial(self._ended, lane, failed or self.session.messages.report),
        )

    def save(self, path: Path, job: Job[None], then: Callable[[], object] | None = None) -> None:
        """A failure stays on show until it is closed, a file is saved, or other data is opened."""

        def saved(_: None) -> None:
            self._drop_failure()
            self.say(tr("Saved “{name}”.", name=path.name), briefly=True)
            if then:
                then()

        doing = tr("Saving “{name}”…", name=path.name)
        self.run(f"save {path}", doing, job, saved, self.announce_failure)

    def begin(self, name: str, doing: str, cancel: Callable[[], object]) -> None:
        self._add(name, _Notice(doing, cancel=cancel))

    def end(self, name: str) -> None:
        if self._notices.pop(name, None):
            self._show()

    def progress(self, name: str, share: object) -> None:
        if isinstance(share, float) and name in self._notices:
            self._notices[name].share = share
            self._show_share()

    def keep_clear_of(self, floor: QWidget) -> None:
        """After each building of the window. Notices stand just above `floor`."""
        self._floor = floor
        self.setAccessibleName(tr("Notice"))
        floor.installEventFilter(self)
        self._notices.pop("message", None)  # it has been read, and may be in the old language
        self._show()

    def shut(self) -> None:
        for timer in (self._moment, self._long_wait, self._long_search, self._fade):
            timer.stop()
        self._notices.clear()
        self._show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move):
            self._place()
        return False

    def _watch_forming(self) -> None:
        if not self.session.runs.slow:
            self._long_wait.stop()
        elif "forming" not in self._notices and not self._long_wait.isActive():
            self._long_wait.start()
        if not self.session.runs.pending:
            self.end("forming")
        if not self.session.runs.searching:
            self._long_search.stop()
            self.end("search")
        elif "search" not in self._notices and not self._long_search.isActive():
            self._long_search.start()

    def _add(self, name: str, notice: _Notice) -> None:
        self._notices.pop(name, None)
        self._notices[name] = notice
        # Most tasks end in a moment, and a new notice for them would only flash.
        (self._moment.start if notice.cancel and self.isHidden() else self._show)()

    def _drop_message(self) -> None:
        self.end("message")

    def _drop_announcement(self) -> None:
        self.end("announcement")

    def _drop_failure(self) -> None:
        self.end("failure")

    @property
    def _newest(self) -> _Notice | None:
        return next(reversed(self._notices.values()), None)

    def _show(self) -> None:
        notice = self._newest
        with self.session.worker.held():
            self.setVisible(notice is not None)
            self._show_share()
            if notice:
                self.setFont(self.session.theme.font())
                self.text.setText(notice.text)
                self.bar.setVisible(notice.cancel is not None)
                self.action.setText(literal(notice.offer[0]) if notice.offer else "")
                self.action.setVisible(notice.offer is not None)
                self.closer.setText(tr("Cancel") if notice.cancel else tr("Close"))
                self._column.activate()  # or the height would be that of the text before
                self.raise_()
                self._place()

    def _show_share(self) -> None:
        """A bar with no range animates, even when hidden, so only a task on show gets one."""
        task = self._newest if self.isVisible() else None
        is_unknown = task is not None and task.cancel is not None and task.share is None
        self.bar.setRange(0, 0 if is_unknown else 100)
        self.bar.setValue(round(100 * (task.share or 0)) if task else 0)

    def _place(self) -> None:
        """As low as it can stand without covering a tab."""
        if self.isHidden():
            return
        window = self._window
        width = min(self.session.theme.px(580), window.width() - 20)
        box = QRect((window.width() - width) // 2, 0, width, self.heightForWidth(width))
        box.moveBottom(self._floor.mapTo(window, QPoint()).y() - 4)
        tabs = [
            QRect(each.mapTo(window, QPoint()), each.size())
            for each in window.findChildren(QWidget, "tabs")
            if each.isVisible()
        ]
        for tab in sorted(tabs, key=QRect.top, reverse=True):
            if box.intersects(tab):
                box.moveBottom(tab.top() - 2)
        self.setGeometry(box)

    def _ended(self, lane: str, then: Callable[[Any], object], result: object) -> None:
        self.end(lane)
        then(result)

    def _take(self) -> _Notice:
        _, notice = self._notices.popitem()
        self._show()
        return notice

    def _close(self) -> None:
        if cancel := self._take().cancel:
            cancel()
            self.say(tr("Cancelled."), briefly=True)

    def _act(self) -> None:
        if offer := self._take().offer:
            offer[1]()
