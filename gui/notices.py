"""Messages and progress, floating over the window so that nothing moves and nothing is blocked."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from logitscope.engine.jobs import Job
from logitscope.gui.language import tr
from logitscope.gui.session import Session
from logitscope.gui.widgets import across, button, down, label, literal, styled

T = TypeVar("T")
Offer = tuple[str, Callable[[], object]]


class Notices(QFrame):
    def __init__(self, session: Session, window: QWidget) -> None:
        super().__init__(window)
        self.session, self._window = session, window
        self._offer: Offer | None = None
        self._tasks: dict[str, Offer] = {}  # what each is doing, and how to cancel it
        self.text = label(wrap=True)
        self.bar = QProgressBar(textVisible=False)
        self.action = button("", "", self._act, "link")
        self.closer = button("", "", self._close, "quiet")
        row = across(self.text, self.action, self.closer, spacing=14)
        row.setStretch(0, 1)
        self.setLayout(down(row, self.bar, spacing=6, margin=12))
        styled(self, "notice").hide()
        self._fade = QTimer(self, singleShot=True, interval=5000)
        self._fade.timeout.connect(self._close)
        window.installEventFilter(self)
        session.said.connect(self.say)
        self._long_wait = QTimer(self, singleShot=True, interval=700)
        self._long_wait.timeout.connect(
            lambda: self.begin("forming", tr("Working out the new run…"), session.abandon)
        )
        session.changed.connect(self._watch_forming)

    def say(self, text: str, offer: Offer | None = None, briefly: bool = False) -> None:
        self._show(text, offer, busy=False)
        if briefly:
            self._fade.start()

    def run(
        self,
        lane: str,
        doing: str,
        job: Job[T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """Do a job with a progress bar and a way to cancel it."""
        self.begin(lane, doing, partial(self.session.worker.cancel, lane))
        self.session.worker.start(
            lane,
            job,
            partial(self._ended, lane, done),
            self.progress,
            partial(self._ended, lane, failed or self.session.report),
        )

    def begin(self, name: str, doing: str, cancel: Callable[[], object]) -> None:
        self._tasks[name] = doing, cancel
        self._show(doing, None, busy=True)

    def end(self, name: str) -> None:
        self._tasks.pop(name, None)
        if not self.bar.isHidden():
            self._resume()

    def progress(self, share: object) -> None:
        if isinstance(share, float):
            self.bar.setRange(0, 100)
            self.bar.setValue(round(100 * share))

    def reword(self) -> None:
        """After a change of look: a message has been read, and would be in the old language."""
        self._resume()

    def shut(self) -> None:
        self._long_wait.stop()
        self.dismiss()

    def dismiss(self) -> None:
        self._fade.stop()
        self.bar.setRange(0, 100)  # a busy bar animates, even when hidden
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _watch_forming(self) -> None:
        if not self.session.slow:
            self._long_wait.stop()
        elif "forming" not in self._tasks and not self._long_wait.isActive():
            self._long_wait.start()
        if not self.session.forming and "forming" in self._tasks:
            self.end("forming")

    def _show(self, text: str, offer: Offer | None, busy: bool) -> None:
        self._fade.stop()
        self._offer = offer
        self.setFont(self.session.look.font())
        self.text.setText(text)
        self.action.setText(literal(offer[0]) if offer else "")
        self.action.setVisible(offer is not None)
        self.bar.setRange(0, 0 if busy else 100)
        self.bar.setVisible(busy)
        self.closer.setText(tr("Cancel") if busy else tr("Close"))
        self.show()
        self.raise_()
        self._place()

    def _place(self) -> None:
        width = min(self.session.look.px(580), self._window.width() - 20)
        self.setGeometry(
            (self._window.width() - width) // 2,
            4,
            width,
            self.heightForWidth(width),
        )

    def _ended(self, lane: str, then: Callable[[Any], object], result: object) -> None:
        self.end(lane)
        then(result)

    def _resume(self) -> None:
        """Back to the progress of whatever is still under way."""
        if self._tasks:
            self._show(list(self._tasks.values())[-1][0], None, busy=True)
        else:
            self.dismiss()

    def _close(self) -> None:
        if self.bar.isHidden() or not self._tasks:
            self._resume()
        else:
            self._tasks.popitem()[1][1]()
            self.say(tr("Cancelled. Nothing was changed."), briefly=True)

    def _act(self) -> None:
        offer = self._offer
        self._resume()
        if offer:
            offer[1]()
