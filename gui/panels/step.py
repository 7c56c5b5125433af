"""The update rule, with this step's numbers in it."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from logitscope.engine.analysis.explanation import formulas, move_symbol, shown_rate, worked_step
from logitscope.engine.base.formatting import short
from logitscope.engine.optim.training import Step
from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import parameter_symbol
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.formula import Formula
from logitscope.gui.widgets.parts import across, button, down, explained, framed, label, pointable
from logitscope.gui.widgets.symbols import MEANINGS
from logitscope.gui.widgets.table_view import TableColumn, TableView

_COLUMNS = 3


class StepPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._first = 0
        self.formula = Formula(session.theme, session.worker)
        self.grid = TableView(session.theme, tr("This step’s numbers"))
        explained(
            self.grid,
            tr(
                "Check it with a calculator: the inputs have spare digits so that you get the "
                "same answer."
            ),
        )
        self.which = label(role="note", wrap=True)
        self.pagers = [
            explained(button(arrow, tip, partial(self._turn, by), "link"), tip, tip)
            for arrow, tip, by in (
                ("‹", tr("Earlier parameters"), -1),
                ("›", tr("Later parameters"), 1),
            )
        ]
        self.walk = button(
            tr("Walk through ›"),
            tr("Follow one update from scores to the new θ, row by row."),
            self._walk,
            "link",
        )
        self.header = framed(across(None, pointable(self.walk, "walk")))
        which = across(self.which, *self.pagers, spacing=12)
        which.setStretch(0, 1)
        self.setLayout(down(self.formula, which, self.grid, None))
        session.moved.connect(self.refresh)

    def refresh(self) -> None:
        if not self.isVisible():
            return
        session = self.session
        run, update, descent = session.run, session.cursor.update, session.stage.descent
        own = {each.symbol: each.tip for each in run.rule.hyperparameters.values()}
        self.formula.meanings = own | MEANINGS
        self.formula.set_lines(formulas(run, descent))
        size = len(session.selection.parameters)
        snapshot, problem = session.snapshot, run.problem
        possible = snapshot.following is not None if snapshot.by_hand else update < run.length
        self.grid.setVisible(possible)
        can_walk = problem.binary and not problem.is_rival and not snapshot.by_hand
        can_walk &= not session.display.veils("step", "theta")
        self.walk.setVisible(possible and can_walk and session.display.shows("walk"))
        for pager in self.pagers:
            pager.setVisible(possible and size > _COLUMNS)
        if not possible:
            self.which.setText("")
            return
        if snapshot.following:
            before, after = Step.at(snapshot.theta), snapshot.following
        else:
            before, after = run.history[update], run.history[update + 1]
        self._first = self._first if self._first < size else 0
        chosen = list(range(self._first, min(self._first + _COLUMNS, size)))
        symbols, values = zip(
            *worked_step(
                run, before, after, [session.selection.parameters[j] for j in chosen], descent
            ),
            strict=True,
        )
        names = [tr("before"), *symbols[1:-1], tr("after")]
        move = symbols.index(move_symbol(run.rule, -1 if descent else 1))

        def colour(row: int) -> str:
            return "accent" if row == move else "text" if row in (0, len(names) - 1) else "muted"

        def cell(column: int, row: int) -> str:
            return "?" if session.display.veils("step", "theta") else str(values[row][column])

        fields = [TableColumn("", names.__getitem__, 46, left=True, colour=lambda row: "muted")]
        fields += [
            TableColumn(parameter_symbol(run.problem, j), partial(cell, k), 75, colour=colour)
            for k, j in enumerate(chosen)
        ]
        self.grid.fill(fields, len(names))
        self.grid.fit_height(len(names))
        constants = {
            each.symbol: run.hyperparameters[k] for k, each in run.rule.hyperparameters.items()
        }
        constants |= {"λ": run.spec.strength} if problem.objective.penalises else {}
        rate = shown_rate(float(after.rate))
        which = (
            tr("The next step from your θ, with α = {rate}", rate=rate)
            if snapshot.by_hand
            else tr(
                "From step {before:,} to {k:,}, with α = {rate}",
                before=update,
                k=update + 1,
                rate=rate,
            )
        )
        self.which.setText(
            ", ".join([which, *(f"{k}\u00a0=\u00a0{short(x, 9)}" for k, x in constants.items())])
        )

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _turn(self, by: int) -> None:
        pages = -(-len(self.session.selection.parameters) // _COLUMNS)
        self._first = (self._first // _COLUMNS + by) % pages * _COLUMNS
        self.refresh()

    def _walk(self) -> None:
        self.session.display.prepare(self.session.stage.showing("data", "main"))
        self.session.cursor.walk(self.session.cursor.update, 0)
