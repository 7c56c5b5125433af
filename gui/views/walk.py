"""One update in five stages, with a row-by-row table whose column sums are the gradient."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from logitscope.engine.digits import number, subscript
from logitscope.engine.explanation import RowWorkings, row_workings
from logitscope.engine.jobs import job_of
from logitscope.engine.messages import translatable
from logitscope.gui.grid import Field, Grid
from logitscope.gui.language import tr
from logitscope.gui.session import LAST_STAGE, Session
from logitscope.gui.views.view import View
from logitscope.gui.widgets import across, button, down, framed, label

STAGES = (
    (
        translatable("Score"),
        "data",
        translatable(
            "Each row gets a score z = θᵀx. Its sign is the side of the boundary; its size grows "
            "with the distance from it."
        ),
    ),
    (
        translatable("Probability"),
        "sigmoid",
        translatable(
            "The sigmoid squeezes each score into a probability h = 1 / (1 + e⁻ᶻ) that y = 1."
        ),
    ),
    (
        translatable("Error"),
        "sigmoid",
        translatable(
            "The error is how far h is from the label: near 0 for a row that is right and sure, "
            "near ±1 for one that is wrong and sure."
        ),
    ),
    (
        translatable("Gradient"),
        "data",
        translatable(
            "Each row adds its error times its own x to the gradient g. Its arrow is how it pulls."
        ),
    ),
    (
        translatable("Update"),
        "data",
        translatable(
            "θ moves by the rule on the right, and the boundary with it. Any old boundary is "
            "dashed."
        ),
    ),
)
_MOST_TERMS = 60


class WalkView(View):
    wide = legend_on_top = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.workings: RowWorkings | None = None
        self.stages = [
            button(f"{stage + 1} {tr(title)}", tr(text), partial(self.go_to, stage), "tab")
            for stage, (title, _, text) in enumerate(STAGES)
        ]
        for each in self.stages:
            each.setCheckable(True)
        self.text = label(wrap=True)
        self.grid = Grid(self.look, tr("Workings, row by row"))
        self.totals = Grid(self.look, tr("Column sums"))
        self.totals.horizontalHeader().hide()
        self.totals.setFixedHeight(self.look.px(20))
        self.totals.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.grid.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.totals.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.totals.setStyleSheet("QTableView { margin-right: 8px }")  # the other's scroll bar
        self.grid.horizontalScrollBar().valueChanged.connect(
            self.totals.horizontalScrollBar().setValue
        )
        self.grid.pointed.connect(lambda row: session.hover(self._point(row)))
        self.grid.is_marked = lambda row: (
            session.hovered is not None and self._point(row) == session.hovered
        )
        self.next = button(
            tr("Next stage ›"), tr("Go on to the next stage."), self._advance, "link"
        )
        self.done = button(
            tr("Close"), tr("Leave the walk."), lambda: session.seek(session.cursor), "quiet"
        )
        steps = framed(across(*self.stages, None, self.next, self.done, spacing=14))
        steps.setObjectName("tabs")
        self.lay_out(framed(down(steps, self.text, self.grid, self.totals, spacing=2)))

    def unavailable(self) -> str | None:
        return None if self.session.stage is not None else ""

    def go_to(self, stage: int, update: int | None = None) -> None:
        session = self.session
        session.view = session.view.but(main=STAGES[stage][1], costs=False)
        session.walk(session.update if update is None else update, stage)

    def draw(self) -> None:
        session = self.session
        stage, run, update = session.stage or 0, session.run, session.update
        for at, each in enumerate(self.stages):
            each.setChecked(at == stage)
        self.text.setText(tr(STAGES[stage][2]))
        self.next.setEnabled(stage < LAST_STAGE or update + 1 < run.length)
        if self.is_new("table", run, update, stage) and update < run.length:
            job = job_of(row_workings, run, update)
            session.worker.keep_up(self.lane(), job, self._show, cheap=run.schedule.size < 20_000)

    def mark(self) -> None:
        self.grid.viewport().update()

    def _advance(self) -> None:
        stage = self.session.stage or 0
        self.go_to(*((stage + 1, None) if stage < LAST_STAGE else (0, self.session.update + 1)))

    def _point(self, row: int) -> int | None:
        rows = self.workings.rows if self.workings else ()
        return int(rows[row]) if 0 <= row < len(rows) and self.session.stage is not None else None

    def _show(self, workings: RowWorkings) -> None:
        session, self.workings = self.session, workings
        stage, problem, count = session.stage or 0, session.problem, len(workings.rows)
        if session.stage is None:
            return
        sign, error = (-1, "h − y") if session.view.descent else (1, "y − h")
        penalised = bool(problem.objective.l2) and stage >= 3

        def column(
            title: str, values: Callable[[int], float], since: int, extra: str = "", width: int = 66
        ) -> Field:
            def text(row: int) -> str:
                return (
                    ""
                    if stage < since
                    else number(values(row), 6 if since == 3 else 4)
                    if row < count
                    else extra
                )

            return Field(
                title, text, width, colour=lambda row: "accent" if stage == since else "text"
            )

        def share(term: int, row: int) -> float:
            return sign * workings.share(row, term)

        numbers = problem.data.rows.numbers
        fields = [
            Field(
                tr("row"),
                lambda r: f"{numbers[workings.rows[r]] + 1:,}" if r < count else tr("penalty"),
                56,
                colour=lambda r: "muted",
            ),
            Field("y", lambda r: f"{workings.y[r]:.0f}" if r < count else "", 24),
            column("z", lambda r: workings.z[r], 0),
            column("h", lambda r: workings.h[r], 1),
            column(error, lambda r: sign * (workings.y[r] - workings.h[r]), 2),
        ]
        totals = [Field("", lambda r: "", field.width) for field in fields[:-1]]
        totals.append(
            Field("", lambda r: tr("sum = g") if stage >= 3 else "", fields[-1].width, strong=True)
        )
        cancelled = np.abs(workings.sums) < 1e-14 * np.abs(workings.sums).max()
        sums = np.where(cancelled, 0.0, workings.sums)
        divisor = "" if workings.weight == 1 else f" / {count:,}"
        for term in range(min(len(problem.terms), _MOST_TERMS)):
            title = f"({error})x{subscript(term + (not problem.spec.intercept))}{divisor}"
            fields.append(
                column(
                    title, partial(share, term), 3, number(sign * workings.penalty[term], 6), 108
                )
            )
            total = number(sign * sums[term], 6) if stage >= 3 else ""
            totals.append(Field("", [total].__getitem__, 108, strong=True))
        self.grid.fill(fields, count + penalised)
        self.totals.fill(totals, 1)
        scaled = problem.spec.scale == "standard"
        self.say(
            tr("x is standardised here, as the optimizer sees it.") if scaled else "",
            tr("The first {count} terms are shown.", count=_MOST_TERMS)
            if len(problem.terms) > _MOST_TERMS
            else "",
        )
