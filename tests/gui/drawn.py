"""What a plot draws, in the plot's own units, so that a test can check its geometry."""

from collections import defaultdict
from contextlib import ExitStack
from inspect import signature
from types import SimpleNamespace
from unittest import mock

from logitscope.gui.services.pictures import uncached
from logitscope.gui.widgets.canvas import Canvas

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
