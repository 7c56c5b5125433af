"""What a plot draws, in the plot's own units, so that a test can check its geometry."""

from collections import defaultdict
from contextlib import ExitStack
from inspect import signature
from types import SimpleNamespace
from unittest import mock

import numpy as np
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from logitscope.gui.services.pictures import uncached
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.plot import Plot
from logitscope.gui.widgets.table_view import TableView

_HELPERS = ("pixels", "rectangle")


def drawn(plot):
    """Paint the plot, and give the arguments of every call to its canvas, by the call's name."""
    calls = defaultdict(list)

    def recording(name, method):
        def call(*arguments, **keywords):
            bound = signature(method).bind(*arguments, **keywords)
            bound.apply_defaults()
            calls[name].append(SimpleNamespace(**bound.arguments))
            return method(*arguments, **keywords)

        return call

    with ExitStack() as stack:
        for name, method in list(vars(Canvas).items()):
            if not name.startswith("_") and name not in _HELPERS:
                stack.enter_context(mock.patch.object(Canvas, name, recording(name, method)))
        stack.enter_context(uncached([plot]))
        plot.grab()
    return calls


def out_of_date(user):
    """The names of the plots and tables whose pixels on screen are not what they would paint."""
    window = user.window
    for _ in range(5):
        QApplication.sendPostedEvents()
    on_screen = window.screen().grabWindow(window.winId())
    with uncached(user.visible(Plot)):
        pass  # which empties their caches
    both = on_screen, window.grab()
    shown, fresh = (each.toImage().convertToFormat(QImage.Format.Format_RGB32) for each in both)

    def differs(part):
        box = QRect(part.mapTo(window, QPoint()), part.size())
        pieces = shown.copy(box), fresh.copy(box)
        first, second = (np.frombuffer(each.constBits(), np.uint8) for each in pieces)
        return np.abs(first.astype(int) - second).max(initial=0) > 16

    return [part.accessibleName() for part in user.visible((Plot, TableView)) if differs(part)]
