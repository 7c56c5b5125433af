"""The right column: the figures, θ, this step or the race, and the diagnosis."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame

from logitscope.gui.base.language import tr
from logitscope.gui.panels.diagnosis import DiagnosisCard
from logitscope.gui.panels.figures import Figures
from logitscope.gui.panels.parameters import Parameters
from logitscope.gui.panels.race import RacePanel
from logitscope.gui.panels.step import StepPanel
from logitscope.gui.shell.tab_card import TabCard
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.parts import (
    Option,
    across,
    down,
    framed,
    named,
    pointable,
    scrolling,
    styled,
)


class Numbers(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, theme = session, session.theme
        self.figures = Figures(session)
        self._panels: dict[str, StepPanel | RacePanel] = {}
        self._shown: tuple[object, ...] = ()
        self._card = TabCard(theme, lambda side: session.display.change(side=side), bare=True)
        self._parameters = pointable(Parameters(session), "theta")
        column = down(self.figures, self._parameters, self._card, None, spacing=theme.px(9))
        column.setContentsMargins(12, 10, 10, 0)
        self.diagnosis = pointable(DiagnosisCard(session), "diagnosis")
        self._footer = framed(across(self.diagnosis, margin=10))
        self.setLayout(down(scrolling(column), self._footer, spacing=0))
        named(styled(self, "card"), tr("Numbers"))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._parameters.fit_height()

    def arrange(self) -> None:
        session = self.session
        walking, racing = session.cursor.phase is not None, len(session.cursor.snapshots) > 1
        by_hand = session.cursor.by_hand is not None
        front = session.stage.side if racing and not walking and not by_hand else "step"
        if (front, walking, racing) == self._shown:
            return
        self._shown = front, walking, racing
        tabs = [
            Option(
                "step", tr("This step"), tip=tr("The update rule with this step’s numbers in it.")
            ),
            Option("race", tr("Race"), tip=tr("The runs being compared.")),
        ]
        if front not in self._panels:
            panel = StepPanel(session) if front == "step" else RacePanel(session)
            self._panels[front] = pointable(panel, front)
        self._card.bring_up(front, self._panels[front], tabs[: 1 + racing])
        self._footer.setHidden(walking or (session.theme.presenting and front == "race"))
