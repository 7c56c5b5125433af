"""Every step of a run, in bounded memory: some are kept and the rest replayed from them."""

from collections import deque
from collections.abc import Callable, Container, Iterator
from itertools import chain, islice

import numpy as np

from logitscope.engine.optim.training import Step

_BUDGET = 24_000_000  # bytes
_STEP_OVERHEAD = 1000  # bytes of Python objects round a step's arrays, at most


class History:
    """One thread may extend it while others read."""

    def __init__(
        self,
        first: Step,
        steps_after: Callable[[Step], Iterator[Step]],
        budget: int = _BUDGET,
        is_quick: bool = False,
    ) -> None:
        """If steps are quick, replaying a few costs less than keeping them all."""
        self._steps_after, self._is_quick = steps_after, is_quick
        self._capacity = max(budget // (_STEP_OVERHEAD + 6 * first.theta.nbytes), 8)
        self._kept = 1, [first]  # a stride, and every stride-th step; replaced together
        self._future = steps_after(first)
        self._latest = first
        self._replayed: tuple[Step, ...] = ()  # a frame asks again and again for two in a row

    @property
    def length(self) -> int:
        return self._latest.number

    def extend(self, to: int, wanted: Container[int] = ()) -> list[Step]:
        """Gives those of the new steps whose numbers are wanted, which saves replaying them."""
        found = []
        with np.errstate(all="ignore"):  # an overflow is the run's to report, as "diverged"
            while self.length < to:
                stride, kept = self._kept
                step = self._latest
                room = (
                    min(self._capacity, 1024) if self._is_quick and stride < 32 else self._capacity
                )
                for step in islice(self._future, min(to - self.length, room)):
                    if step.number % stride == 0:
                        kept.append(step)
                    if step.number in wanted:
                        found.append(step)
                self._latest = step
                if len(kept) > room:
                    self._kept = 2 * stride, kept[::2]
        return found

    def __getitem__(self, number: int) -> Step:
        if not 0 <= number <= self.length:
            raise IndexError(number)
        (stride, kept), latest = self._kept, self._latest
        step = latest if latest.number == number else kept[number // stride]
        if step.number == number:
            return step
        for recent in self._replayed:
            step = recent if step.number < recent.number <= number else step
        if step.number < number:
            with np.errstate(all="ignore"):
                replayed = islice(self._steps_after(step), number - step.number)
                before, step = deque(chain([step], replayed), 2)
            self._replayed = before, step
        return step

    def in_blocks(self, last: int, size: int) -> Iterator[list[Step]]:
        """Steps 0 to `last`, a list at a time. Those that were not kept are replayed once."""
        stride, kept = self._kept
        known = kept[: last + 1 if stride == 1 else 1]
        steps = islice(chain(known, self._steps_after(known[-1])), last + 1)
        while True:
            with np.errstate(all="ignore"):
                block = list(islice(steps, size))
            if not block:
                return
            yield block
