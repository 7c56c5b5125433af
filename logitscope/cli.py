"""`logitscope [FILE]` opens the window; `train`, `check` and `export` work without it."""

import argparse
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows gives a file or a pipe a legacy code page, which has no θ.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    # One thread leaves a core for drawing, and keeps the last digits the same on any core count.
    for name in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):  # the second is macOS's
        os.environ.setdefault(name, "1")
    # Each half is imported only when asked for, so that training needs no Qt.
    if arguments[:1] in (["train"], ["check"], ["export"]):
        return _run_command(*arguments)

    parser = argparse.ArgumentParser(
        prog="logitscope",
        description="Watch logistic regression learn, one step at a time.",
        epilog="To work without the window, see --help after train, check or export.",
    )
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="a table or a scene")
    file = parser.parse_args(arguments).file

    piped = sys.stdin.buffer.read() if str(file) == "-" else None  # a scene, from `show`

    # PySide reads the source of every module that is imported after it, so the engine goes first.
    gc.disable()  # imports leave no garbage, and the window does its own collecting
    import_module("logitscope.engine.documents.lesson")  # which needs most of it
    from logitscope.gui.shell.app import run_window

    return run_window(piped or file)


def _run_command(command: str, *arguments: str) -> int:
    from logitscope.commands.options import parser
    from logitscope.commands.report import in_words
    from logitscope.engine.base.messages import InputError

    try:
        options = parser(command).parse_args(arguments)
        import_module(f"logitscope.commands.{command}").run_command(options)
    except InputError as error:
        print("logitscope:", in_words(error.message), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
