"""θ by term, as optimised and in the data's own units. Type over one to try it."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from logitscope.engine.digits import number, parse
from logitscope.gui.grid import Field, Grid
from logitscope.gui.language import tr
from logitscope.gui.playback import Playback
from logitscope.gui.widgets import across, button, down, explained, framed, label
from logitscope.gui.wording import parameter_name

_MOST_ROWS = 7


class Parameters(QWidget):
    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self.session = session = playback.session
        self.grid = Grid(session.look, tr("Parameters θ"), sortable=True)
        explained(
            self.grid, tr("Double-click a number to type your own θ. Click a heading to sort.")
        )
        self.grid.sorted.connect(self.refresh)
        self.grid.doubleClicked.connect(playback.pause)
        self.onward = button(
            tr("Continue from here"),
            tr("Start a new run at this θ."),
            playback.continue_from_here,
            "link",
        )
        self.back = button(
            tr("Back to the run"), tr("Drop your θ."), lambda: session.seek(session.cursor), "quiet"
        )
        self._by_hand = framed(across(self.onward, None, self.back))
        self.setLayout(
            down(label(tr("Parameters θ"), "title"), self.grid, self._by_hand, spacing=0)
        )
        session.moved.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        snapshot, problem = self.session.snapshot, self.session.problem
        clean = problem.objective.without_dust(snapshot.theta)
        theta, own = clean.ravel(), problem.scaling.unscale(clean).ravel()
        scaled, many = problem.spec.scale == "standard", len(theta) > 3
        # A bar is a term's effect per standard deviation, the only fair way to compare terms.
        effects = (snapshot.theta * problem.objective.spreads * problem.objective.penalised).ravel()
        keys = [np.arange(len(theta)), *[np.abs(effects)] * many, *[theta] * scaled, own]
        order = np.arange(len(theta))
        if (sort := self.grid.sorted_by) and sort[0] < len(keys):
            order = np.argsort(keys[sort[0]] * (-1 if sort[1] else 1), kind="stable")
        self._order, longest = order.tolist(), np.abs(effects).max() or 1.0

        def name(row: int) -> str:
            return parameter_name(problem, int(order[row]))

        fields = [Field("", name, 98 if scaled else 130, left=True)]
        if many:
            fields.append(
                Field(
                    tr("effect"), lambda row: "", 44, bar=lambda row: effects[order[row]] / longest
                )
            )
        if scaled:
            fields.append(
                Field(
                    tr("scaled"),
                    lambda row: number(theta[order[row]]),
                    60,
                    edit=partial(self._type, False),
                )
            )
        fields.append(
            Field(
                tr("own units"),
                lambda row: number(own[order[row]]),
                68,
                strong=True,
                edit=partial(self._type, True),
            )
        )
        self.grid.fill(fields, len(theta))
        self.grid.fit_height(_MOST_ROWS)
        self._by_hand.setVisible(snapshot.by_hand)

    def _type(self, own_units: bool, row: int, text: str) -> None:
        snapshot = self.session.snapshot
        theta = snapshot.own_theta if own_units else snapshot.theta.copy()
        try:
            theta.flat[self._order[row]] = value = parse(text)
            if not abs(value) < 1e30:
                raise ValueError(text)
        except ValueError:
            self.session.said.emit(tr("“{text}” is not a number.", text=text))
        else:
            self.session.try_theta(snapshot.problem.scaling.rescale(theta) if own_units else theta)
