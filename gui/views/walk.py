"""One update in five stages, with a row-by-row table whose column sums are the gradient."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt

from logitscope.engine.analysis.explanation import RowWorkings, row_workings
from logitscope.engine.base.formatting import number, subscript
from logitscope.engine.base.jobs import job_of
from logitscope.engine.base.messages import translatable
from logitscope.gui.base.language import tr
from logitscope.gui.state.cursor import LAST_PHASE
from logitscope.gui.state.session import Session
from logitscope.gui.views.view import View
from logitscope.gui.widgets.parts import across, button, down, framed, label
from logitscope.gui.widgets.table_view import TableColumn, TableView

PHASES = (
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
        self.setAccessibleName(tr("Walk through"))
        self.workings: RowWorkings | None = None
        self.phases = [
            button(f"{phase + 1} {tr(title)}", tr(text), partial(self.go_to, phase), "tab")
            for phase, (title, _, text) in enumerate(PHASES)
        ]
        for each in self.phases:
            each.setCheckable(True)
        self.text = label(wrap=True)
        self.grid = TableView(self.theme, tr("Workings, row by row"))
        self.totals = TableView(self.theme, tr("Column sums"))
        self.totals.horizontalHeader().hide()
        self.totals.setFixedHeight(self.theme.px(20))
        self.totals.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.grid.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.totals.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.totals.setStyleSheet("QTableView { margin-right: 8px }")  # the other's scroll bar
        self.grid.horizontalScrollBar().valueChanged.connect(
            self.totals.horizontalScrollBar().setValue
        )
        self.grid.pointed.connect(lambda row: session.selection.hover(self._point(row)))
        self.grid.is_marked = lambda row: (
            session.selection.hovered is not None and self._point(row) == session.selection.hovered
        )
        self.next = button(
            tr("Next stage ›"), tr("Go on to the next stage."), self._advance, "link"
        )
        self.done = button(
            tr("Close"),
            tr("Leave the walk."),
            lambda: session.cursor.seek(session.cursor.step),
            "quiet",
        )
        steps = framed(across(*self.phases, None, self.next, self.done, spacing=14))
        steps.setObjectName("tabs")
        self.lay_out(framed(down(steps, self.text, self.grid, self.totals, spacing=2)))

    def unavailable(self) -> str | None:
        return None if self.session.cursor.phase is not None else ""

    def go_to(self, phase: int, update: int | None = None) -> None:
        session = self.session
        session.display.prepare(session.stage.but(main=PHASES[phase][1], costs=False))
        session.cursor.walk(session.cursor.update if update is None else update, phase)

    def draw(self) -> None:
        session = self.session
        phase, run, update = session.cursor.phase or 0, session.run, session.cursor.update
        for at, each in enumerate(self.phases):
            each.setChecked(at == phase)
        self.text.setText(tr(PHASES[phase][2]))
        self.next.setEnabled(phase < LAST_PHASE or update + 1 < run.length)
        if self.is_new("table", run, update, phase) and update < run.length:
            job = job_of(row_workings, run, update)
            session.worker.keep_up(self.lane(), job, self._show, cheap=run.schedule.size < 20_000)

    def mark(self) -> None:
        self.grid.viewport().update()

    def _advance(self) -> None:
        phase = self.session.cursor.phase or 0
        self.go_to(
            *((phase + 1, None) if phase < LAST_PHASE else (0, self.session.cursor.update + 1))
        )

    def _point(self, row: int) -> int | None:
        rows = self.workings.rows if self.workings else ()
        return (
            int(rows[row])
            if 0 <= row < len(rows) and self.session.cursor.phase is not None
            else None
        )

    def _show(self, workings: RowWorkings) -> None:
        session, self.workings = self.session, workings
        phase, problem, count = session.cursor.phase or 0, session.problem, len(workings.rows)
        if session.cursor.phase is None:
            return
        sign, error = (-1, "h − y") if session.stage.descent else (1, "y − h")
        penalised = bool(problem.objective.l2) and phase >= 3

        def column(
            title: str, values: Callable[[int], float], since: int, extra: str = "", width: int = 66
        ) -> TableColumn:
            def text(row: int) -> str:
                return (
                    ""
                    if phase < since
                    else number(values(row), 6 if since == 3 else 4)
                    if row < count
                    else extra
                )

            return TableColumn(
                title, text, width, colour=lambda row: "accent" if phase == since else "text"
            )

        def share(term: int, row: int) -> float:
            return sign * workings.share(row, term)

        numbers = problem.data.rows.numbers
        fields = [
            TableColumn(
                tr("row"),
                lambda r: f"{numbers[workings.rows[r]] + 1:,}" if r < count else tr("penalty"),
                56,
                colour=lambda r: "muted",
            ),
            TableColumn("y", lambda r: f"{workings.y[r]:.0f}" if r < count else "", 24),
            column("z", lambda r: workings.z[r], 0),
            column("h", lambda r: workings.h[r], 1),
            column(error, lambda r: sign * workings.slopes[r], 2),
        ]
        totals = [TableColumn("", lambda r: "", field.width) for field in fields[:-1]]
        totals.append(
            TableColumn(
                "", lambda r: tr("sum = g") if phase >= 3 else "", fields[-1].width, strong=True
            )
        )
        divisor = "" if workings.factors[0] == 1 else f" / {count:,}"
        for term in range(min(len(problem.terms), _MOST_TERMS)):
            title = f"({error})x{subscript(term + (not problem.spec.intercept))}{divisor}"
            fields.append(
                column(
                    title, partial(share, term), 3, number(sign * workings.penalty[term], 6), 108
                )
            )
            total = number(sign * workings.sums[term], 6) if phase >= 3 else ""
            totals.append(TableColumn("", [total].__getitem__, 108, strong=True))
        self.grid.fill(fields, count + penalised)
        self.totals.fill(totals, 1)
        scaled = problem.spec.scale == "standard"
        self.say(
            tr("x is standardised here, as the optimizer sees it.") if scaled else "",
            tr("The first {count} terms are shown.", count=_MOST_TERMS)
            if len(problem.terms) > _MOST_TERMS
            else "",
        )
