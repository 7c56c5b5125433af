"""θ on sliders, as the optimizer sees it."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from logitscope.engine.base.formatting import number, round_spacing
from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import parameter_name, parameter_symbol
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.parts import Slider, explained, label

_MOST = 6
_STEPS = 100  # on either side of 0


class ThetaSliders(QWidget):
    def __init__(self, session: Session, columns: int = 1, names: Sequence[str] = ()) -> None:
        super().__init__()
        self.session, self._names = session, names
        self._rows: list[tuple[QLabel, Slider, QLabel]] = []  # made as they are needed
        self._ranged: object = None
        self._columns, self._grid = columns, QGridLayout(self)
        self._grid.setContentsMargins(0, 2, 4, 2)
        self._grid.setVerticalSpacing(2)
        for column in range(columns):
            self._grid.setColumnStretch(3 * column + 1, 1)
        session.moved.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        session, shown = (
            self.session,
            self.session.selection.parameters[: len(self._names) or _MOST],
        )
        if (session.run, session.run.status, shown) != self._ranged:
            self._ranged = session.run, session.run.status, shown
            self._set_ranges(shown)
        theta = session.snapshot.theta.ravel()
        for (_, slider, value), at, reach in zip(self._rows, shown, self._reach, strict=False):
            share = 0 if session.display.veils("theta") else np.clip(theta[at] / reach, -1, 1)
            slider.show_value(round(_STEPS * (1 + share)))
            value.setText(session.display.figure("theta", number(theta[at], 3)))

    def _set_ranges(self, shown: range) -> None:
        """Wide enough for the run's end, and for each term to swing the scores."""
        run, problem = self.session.run, self.session.problem
        end = run.trace.thetas[0 if run.status == "diverged" else -1]
        best = end if problem.best_theta is None else problem.best_theta
        wanted = np.maximum(1.2 * np.maximum(abs(end), abs(best)), 4 / problem.objective.spreads)
        self._reach = [round_spacing(wanted.flat[at], (1, 2, 3, 4, 5, 6, 8, 10)) for at in shown]
        for j in range(len(self._rows), len(shown)):
            self._add_row(j)
        for j, (symbol, slider, value) in enumerate(self._rows):
            for part in (symbol, slider, value):
                part.setVisible(j < len(shown))
            if j < len(shown):
                symbol.setText(
                    self._names[j] if j < len(self._names) else parameter_symbol(problem, j)
                )
                tip = tr("Drag to try your own {name}.", name=parameter_name(problem, j))
                explained(slider, tip, parameter_symbol(problem, j))

    def _add_row(self, j: int) -> None:
        slider, value = Slider(2 * _STEPS, partial(self._move, j)), label(role="strong")
        value.setFixedWidth(self.session.theme.px(62))
        self._rows.append((label(role="muted"), slider, value))
        row, column = divmod(j, self._columns)
        for at, part in enumerate(self._rows[j]):
            self._grid.addWidget(part, row, 3 * column + at)

    def _move(self, j: int, position: int) -> None:
        theta = self.session.snapshot.theta.copy()
        theta.flat[self.session.selection.parameters[j]] = (position / _STEPS - 1) * self._reach[j]
        self.session.cursor.try_theta(theta)
