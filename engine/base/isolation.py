"""Calling a function in a child process, under limits of memory and processor time.

Some libraries can be made to loop or allocate without end by a small file, and cannot be
interrupted. A child process can be stopped, and its crash does not take the window with it.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from math import inf
from tempfile import TemporaryFile
from typing import TypeVar

from logitscope.engine.base.jobs import Job
from logitscope.engine.base.messages import InputError

T = TypeVar("T")


class Stopped(Exception):
    """The child passed a limit, or crashed."""


def isolated(call: Callable[[], T], memory: int, seconds: float = inf) -> Job[T]:
    """`call` is a partial of a module's function. `memory` is in bytes."""
    import psutil

    # -P keeps a student's own modules, in the current folder, from standing in for Python's.
    command = [sys.executable, "-P", "-m", __name__]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with TemporaryFile() as question, TemporaryFile() as answer:
        pickle.dump(call, question)
        question.seek(0)
        child = psutil.Popen(
            command, stdin=question, stdout=answer, stderr=subprocess.DEVNULL, env=environment
        )
        family: list[psutil.Process] = [child]
        try:
            while child.poll() is None:
                with suppress(psutil.Error):  # it has just ended
                    # On Windows, a virtual environment's Python is only a launcher.
                    family = [child, *(child.children() if psutil.WINDOWS else [])]
                    if any(
                        each.memory_info().rss > memory or each.cpu_times().user > seconds
                        for each in family
                    ):
                        raise Stopped
                with suppress(psutil.TimeoutExpired):
                    child.wait(0.005)
                yield None
        finally:
            for each in family:
                with suppress(psutil.Error):
                    each.kill()
            child.wait()
        if child.returncode:
            raise Stopped
        answer.seek(0)
        result: T | InputError = pickle.load(answer)
    if isinstance(result, InputError):
        raise result
    return result


def _serve() -> None:
    try:
        result = pickle.load(sys.stdin.buffer)()
    except InputError as error:
        result = error
    pickle.dump(result, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
