"""θ by term, as optimised and in the data's own units. Type over one to try it."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from logitscope.engine.analysis.effects import units
from logitscope.engine.analysis.explanation import without_rounding_error
from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.formatting import number, parse
from logitscope.gui.base.language import tr
from logitscope.gui.panels.theta_sliders import ThetaSliders
from logitscope.gui.state.commands import continue_from_here
from logitscope.gui.state.labels import parameter_name
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.parts import (
    Choice,
    Option,
    across,
    button,
    down,
    explained,
    framed,
    label,
)
from logitscope.gui.widgets.table_view import TableColumn, TableView


class Parameters(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.grid = TableView(session.theme, tr("Parameters θ"), sortable=True)
        explained(
            self.grid, tr("Double-click a number to type your own θ. Click a heading to sort.")
        )
        self.grid.sorted.connect(self.refresh)
        self.grid.doubleClicked.connect(session.playback.pause)
        self.onward = button(
            tr("Continue from here"),
            tr("Start a new run at this θ."),
            partial(continue_from_here, session),
            "link",
        )
        self.back = button(
            tr("Back to the run"),
            tr("Drop your θ."),
            lambda: session.cursor.seek(session.cursor.step),
            "quiet",
        )
        self._by_hand = framed(across(self.onward, None, self.back))
        self.classes = Choice(session.selection.choose_class, quiet=True)
        explained(
            self.classes, tr("Each class has its own θ. The plots show this one’s."), tr("Class")
        )
        self._sliders = ThetaSliders(session)
        self._switch = button(
            tr("Sliders"),
            tr("Show or hide a slider for each θ."),
            lambda: session.display.change(sliders=not session.stage.sliders),
            "quiet",
        )
        heading = across(label(tr("Parameters θ"), "title"), None, self.classes, self._switch)
        self.setLayout(down(heading, self.grid, self._sliders, self._by_hand, spacing=0))
        session.moved.connect(self.refresh)
        self.refresh()

    def fit_height(self) -> None:
        self.grid.fit_height(5 if self.window().height() < self.session.theme.px(800) else 9)

    def refresh(self) -> None:
        session = self.session
        snapshot, problem, shown = session.snapshot, session.problem, session.selection.parameters
        clean = without_rounding_error(snapshot.theta, problem.objective)
        # A bar is a number's effect per standard deviation, or a level's against the reference.
        effects = (
            problem.scaling.unscale(clean) * units(problem, "sd") * problem.objective.penalised
        )
        theta, own, effects = (
            a.ravel()[shown.start : shown.stop]
            for a in (clean, problem.scaling.unscale(clean), effects)
        )
        scaled, many = problem.spec.scale != "none", len(theta) > 3
        keys = [np.arange(len(theta)), *[np.abs(effects)] * many, *[theta] * scaled, own]
        self._order = order = self.grid.order(keys)
        bars = effects[order] / (np.abs(effects).max() or 1.0)
        bars *= not session.display.veils("theta")

        # Where there is room, a finished run has the digits that a textbook prints.
        ended = snapshot.run.status and snapshot.step.number == snapshot.run.length
        decimals = 8 if ended and not scaled and not snapshot.by_hand else 4

        def numbers(title: str, values: Floats, own_units: bool) -> TableColumn:
            edit = partial(self._type, own_units)
            return TableColumn(
                title,
                lambda row: session.display.figure("theta", number(values[order[row]], decimals)),
                (57 + 14 * own_units) if scaled else 96,
                strong=own_units,
                edit=edit,
            )

        fields = [
            TableColumn(
                "",
                lambda row: parameter_name(problem, int(order[row])),
                (104 - 8 * many) if scaled else 130,
                left=True,
            )
        ]
        fields += [TableColumn(tr("effect"), lambda row: "", 48, bar=bars.item)] * many
        fields += [numbers(tr("scaled"), theta, False)] * scaled
        self.grid.fill([*fields, numbers(tr("own units"), own, True)], len(theta))
        self.fit_height()
        self._sliders.setVisible(session.stage.sliders)
        self._switch.setText(("▾ " if session.stage.sliders else "▸ ") + tr("Sliders"))
        self._by_hand.setVisible(snapshot.by_hand)
        self.classes.setVisible(not problem.binary)
        if not problem.binary:
            options = [
                Option(k, tr("for {name}", name=name[:20]))
                for k, name in enumerate(problem.data.classes)
            ]
            self.classes.offer(options, shown.start // len(shown))

    def _type(self, own_units: bool, row: int, text: str) -> None:
        snapshot = self.session.snapshot
        theta = snapshot.own_theta if own_units else snapshot.theta.copy()
        try:
            theta.flat[self.session.selection.parameters[self._order[row]]] = value = parse(text)
            if not abs(value) < 1e30:
                raise ValueError(text)
        except ValueError:
            self.session.messages.say(tr("“{text}” is not a number.", text=text))
        else:
            self.session.messages.withdraw()
            self.session.cursor.try_theta(
                snapshot.problem.scaling.rescale(theta) if own_units else theta
            )
