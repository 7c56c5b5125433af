"""`logitscope [FILE]` opens the window; `logitscope train` runs the engine without it."""

import argparse
import io
import os
import sys
from pathlib import Path


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a file or a pipe a legacy code page, which has no θ.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    # One thread leaves a core for drawing, and keeps the last digits the same on any core count.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Each half is imported only when asked for, so that training needs no Qt.
    if arguments[:1] == ["train"]:
        from logitscope.train.command import run_command

        return run_command(arguments[1:])

    parser = argparse.ArgumentParser(
        prog="logitscope",
        description="Watch logistic regression learn, one step at a time.",
        epilog="To train without the window, see: logitscope train --help",
    )
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="a table or a scene")
    file = parser.parse_args(arguments).file

    from logitscope.gui.shell.app import run_window

    return run_window(file)
