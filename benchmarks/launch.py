"""Start the program as its command does, and say when its data has been painted."""

import sys
import time

from logitscope.cli import main


class Hook:
    """It waits for the window's import, so that every module comes in the program's own order."""

    def find_spec(self, name: str, *where: object) -> None:
        if name == "logitscope.gui.shell.window":
            watch()


def watch() -> None:
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from benchmarks.common import megabytes, tell
    from logitscope.gui.widgets.canvas import Canvas

    draw, painted = Canvas.markers, list[float]()

    def finish() -> None:
        # By now the formulas and the landscape have arrived, and their memory counts.
        tell({"painted at": painted[0], "memory": megabytes()})
        QApplication.closeAllWindows()

    def markers(canvas: Canvas, places: list[object], *rest: object) -> None:
        draw(canvas, places, *rest)
        if len(places) > 20 and not painted:
            painted.append(0.0)
            QTimer.singleShot(0, lambda: painted.insert(0, time.time()))
            QTimer.singleShot(2000, finish)

    Canvas.markers = markers


if __name__ == "__main__":
    sys.meta_path.insert(0, Hook())
    main([])
