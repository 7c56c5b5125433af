"""Jobs on worker threads, with their results handed back on the GUI thread."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from logitscope.engine.base.jobs import Job, finish

T = TypeVar("T")


@dataclass(eq=False)
class _Task:
    """All that a worker thread holds. It has no Qt object, so none is ever freed there."""

    lane: str
    job: Job[Any]
    cancelled: bool = False
    news: Any = None  # only the latest matters
    announced: bool = False


@dataclass(eq=False)
class _Order:
    task: _Task
    done: Callable[[Any], None]
    progress: Callable[[Any], None] | None
    failed: Callable[[Exception], None] | None

    @property
    def wanted(self) -> bool:
        """Not if the widget that asked has been deleted since."""
        done = self.done.func if isinstance(self.done, partial) else self.done
        return bool(isValid(getattr(done, "__self__", None) or self))


class Worker(QObject):
    """Each named lane runs one job at a time, and a new job supersedes the one before."""

    failed = Signal(Exception)  # of a job that has no handler of its own
    _yielded = Signal(object)
    _ended = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        sys.setswitchinterval(0.001)  # a click should not wait the usual 5 ms for each turn
        self._threads = ThreadPoolExecutor(16, thread_name_prefix="logitscope")
        self._may_run = threading.Event()
        self._may_run.set()
        self._holds = 0
        self._closed = False
        self._running: dict[str, _Order] = {}
        self._waiting: dict[str, _Order] = {}
        self._yielded.connect(self._on_yielded, Qt.ConnectionType.QueuedConnection)
        self._ended.connect(self._on_ended, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        lane: str,
        job: Job[T],
        done: Callable[[T], None],
        progress: Callable[[Any], None] | None = None,
        failed: Callable[[Exception], None] | None = None,
    ) -> None:
        self.cancel(lane)
        self._queue(_Order(_Task(lane, job), done, progress, failed))

    def keep_up(self, lane: str, job: Job[T], done: Callable[[T], None], cheap: bool) -> None:
        """For what follows the cursor: at once if cheap, or else after the job now under way."""
        if cheap:
            self.cancel(lane)
            done(finish(job))
        else:
            self._queue(_Order(_Task(lane, job), done, None, None))

    def cancel(self, *lanes: str) -> None:
        for lane in lanes:
            self._waiting.pop(lane, None)
            if lane in self._running:
                self._running[lane].task.cancelled = True

    @property
    def lanes(self) -> list[str]:
        """Those with work in hand."""
        return list(self._running)

    def busy(self, lane: str) -> bool:
        order = self._running.get(lane)
        return lane in self._waiting or (order is not None and not order.task.cancelled)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Jobs wait at their next yield, which leaves the GIL to the frame being drawn."""
        self._holds += 1
        self._may_run.clear()
        try:
            yield
        finally:
            self._holds -= 1
            if not self._holds:
                self._may_run.set()

    def close(self) -> None:
        self._closed = True
        self.cancel(*self.lanes)
        self._may_run.set()
        self._threads.shutdown()
        self._running.clear()

    def _queue(self, order: _Order) -> None:
        lane = order.task.lane
        if lane in self._running:
            self._waiting[lane] = order
        elif not self._closed:
            self._running[lane] = order
            self._threads.submit(self._work, order.task)

    def _work(self, task: _Task) -> None:
        result = error = None
        try:
            with closing(task.job):
                while self._may_run.wait() and not task.cancelled:
                    if (news := next(task.job)) is not None:
                        task.news = news
                        if not task.announced:
                            task.announced = True
                            self._yielded.emit(task)
        except StopIteration as end:
            result = end.value
        except Exception as fault:
            error = fault
        self._ended.emit(task, result, error)

    def _on_yielded(self, task: _Task) -> None:
        task.announced = False
        order = self._running.get(task.lane)
        if order and order.progress and not task.cancelled and order.wanted:
            order.progress(task.news)

    def _on_ended(self, task: _Task, result: object, error: Exception | None) -> None:
        if self._closed:
            return
        order = self._running.pop(task.lane)
        if task.lane in self._waiting:
            self._queue(self._waiting.pop(task.lane))
        if task.cancelled or not order.wanted:
            return
        if error is None:
            order.done(result)
        else:
            (order.failed or self.failed.emit)(error)
