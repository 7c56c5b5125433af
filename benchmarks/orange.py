"""The peer: Orange3-Educational's two widgets, without Orange's canvas. Run by its own Python."""

import os
import sys
import time
from collections.abc import Callable
from typing import Any

from benchmarks.common import megabytes, seconds, tell, two_clouds


def table_of(rows: int) -> Any:
    from Orange.data import ContinuousVariable, DiscreteVariable, Domain, Table

    columns = [ContinuousVariable(name) for name in ("x1", "x2")]
    return Table.from_numpy(Domain(columns, DiscreteVariable("y", ("0", "1"))), *two_clouds(rows))


def opened(module: str, name: str) -> Callable[[Any], None]:
    """Gives a function that hands the widget a table and returns once its plot has been painted."""
    from importlib import import_module

    from AnyQt.QtCore import QEvent, QObject
    from AnyQt.QtWidgets import QApplication

    kind = getattr(import_module(f"orangecontrib.educational.widgets.{module}"), name)
    application, paints = QApplication.instance() or QApplication([]), []

    class Watcher(QObject):
        def eventFilter(self, watched: QObject, event: QEvent) -> bool:
            paints.extend([watched] * (event.type() == QEvent.Paint))
            return False

    widget = kind()
    widget.resize(900, 600)
    plot = getattr(widget.graph, "plot_widget", widget.graph)
    plot.viewport().installEventFilter(Watcher(widget))

    def show(table: Any) -> None:
        widget.set_data(table)
        widget.handleNewSignals()
        widget.show()
        paints.clear()
        while not paints:
            application.processEvents()

    return show


WIDGETS = {
    "descent": ("owgradientdescent", "OWGradientDescent"),
    "polynomial": ("owpolynomialclassification", "OWPolynomialClassification"),
}


def launch(widget: str) -> dict[str, float]:
    show = opened(*WIDGETS[widget])
    from Orange.data import Table

    show(Table("iris"))
    return {"painted at": time.time(), "memory": megabytes()}


def fits() -> dict[str, float]:
    show = opened(*WIDGETS["polynomial"])
    show(table_of(100))
    tables = {rows: table_of(rows) for rows in (1000, 10_000, 100_000)}
    return {f"fit {rows}": seconds(lambda t=table: show(t), 3) for rows, table in tables.items()}


def steps() -> dict[str, float]:
    import numpy as np
    from orangecontrib.educational.widgets.utils.logistic_regression import LogisticRegression

    def pace(rows: int, count: int, **options: object) -> float:
        table = table_of(rows)

        def train() -> None:
            learner = LogisticRegression(data=table, alpha=0.1, theta=np.zeros(2), **options)
            for _ in range(count):
                learner.step()

        return count / seconds(train)

    return {
        "batch 100": pace(100, 50_000),
        "batch 10000": pace(10_000, 5000),
        "single row": pace(100, 50_000, stochastic=True, step_size=1),
    }


if __name__ == "__main__":
    tell({"launch": launch, "fits": fits, "steps": steps}[sys.argv[1]](*sys.argv[2:]))
    os._exit(0)  # Orange's widgets do not always shut down cleanly outside its canvas
