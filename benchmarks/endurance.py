"""Slow checks of the whole program: closing in mid-run, and memory over a long play."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.common import megabytes, tell
from benchmarks.window import Bench, run
from logitscope.cli import main
from logitscope.engine.optim.rules import OPTIMIZERS
from logitscope.gui.shell.window import Window


def close_in_mid_run(seed: int) -> int:
    chance, show = random.Random(seed), Window.showEvent

    def start(window: Window, event: object) -> None:
        show(window, event)
        window.session.documents.change(
            optimizer=chance.choice(list(OPTIMIZERS)), rate=None, limit=10**9
        )
        window.session.playback.play()
        QTimer.singleShot(chance.randrange(400), QApplication.closeAllWindows)

    Window.showEvent = start
    return main([])


def launches(count: int) -> None:
    command = [sys.executable, "-m", "benchmarks.endurance", "close"]
    launch = partial(subprocess.run, capture_output=True, timeout=60)
    with ThreadPoolExecutor(3) as threads:
        ends = list(threads.map(launch, ([*command, str(seed)] for seed in range(count))))
    tell({"launches": count, "clean": sum(not end.returncode and not end.stderr for end in ends)})


def play(bench: Bench) -> dict[str, float]:
    """Ten minutes, with the memory in use at the end of each."""
    bench.session.documents.change(optimizer="stochastic", limit=1_000_000)
    bench.rest()
    bench.session.display.change(speed=1000)
    bench.playback.play()
    memory = {}
    for minute in range(1, 11):
        bench.wait(60)
        memory[f"minute {minute}"] = round(megabytes("VmRSS"), 1)
    assert bench.session.playback.playing
    return memory


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["close", seed]:
            sys.exit(close_in_mid_run(int(seed)))
        case ["launches", count]:
            launches(int(count))
        case _:
            run(play)
