"""The likelihood, row by row: a product of probabilities, and the same as a sum of logs."""

from math import floor, log

import numpy as np

from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.base.formatting import number, short
from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import row_name
from logitscope.gui.state.session import Session
from logitscope.gui.views.points import class_keys
from logitscope.gui.views.view import View
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.parts import down, framed, label, named
from logitscope.gui.widgets.plot import Plot

_MOST_BARS = 200
_DEEPEST = -4.0  # the lower axis holds still, and a longer bar ends in an arrow


def exponential(power: float) -> str:
    """e to a power, as text, since the product of many probabilities is too small for a float."""
    if power > -9:
        return short(np.exp(power), 3)
    exponent = floor(power / log(10))
    digits, carry = f"{np.exp(power - exponent * log(10)):.1e}".split("e")
    return f"{digits} × 10" + str(exponent + int(carry)).translate(
        str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
    )


class ProductView(View):
    legend_on_top = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plots = [Plot(self.theme, name) for name in (tr("Probabilities"), tr("Their logs"))]
        self._layers = [plot.layer() for plot in self.plots]
        self._product = named(label(role="strong", wrap=True), tr("Product"))
        self._sum = named(label(role="strong", wrap=True), tr("Sum of logs"))
        self.rows: Indices = np.empty(0, dtype=np.intp)
        for plot, title in zip(self.plots, ("p", "log p"), strict=True):
            plot.x_axis.hide()
            plot.x_axis.setHeight(0)
            plot.setMinimumHeight(self.theme.px(36))
            plot.set_titles("", title)
            plot.pointed.connect(lambda place: session.selection.hover(self._row_at(place)))
        column = down(self._product, self.plots[0], self._sum, self.plots[1], spacing=0)
        column.setStretch(1, 1)
        column.setStretch(3, 1)
        self.lay_out(framed(column))

    @staticmethod
    def inapplicable(session: Session) -> str | None:
        return (
            tr("This picture is of the log-likelihood, not of its rivals.")
            if session.problem.is_rival
            else None
        )

    def draw(self) -> None:
        session, problem = self.session, self.session.problem
        data, snapshot = problem.data, session.snapshot
        if self.is_new("rows", data):
            rows = data.sample(_MOST_BARS)
            rows = rows[rows < data.trained]
            self.rows = rows[np.argsort(data.rows.labels[rows], kind="stable")]
            for plot, heights in zip(
                self.plots, ((-0.08, 1.08), (_DEEPEST - 0.4, 0.3)), strict=True
            ):
                plot.frame(np.column_stack([(-0.5, max(len(rows), 1) + 0.5), heights]))
                plot.y_axis.setWidth(self.theme.px(54))
        self._logs = problem.model.row_values(
            snapshot.scores[..., self.rows], problem.objective.y[..., self.rows]
        )
        self.mark()
        count, figure = problem.objective.observations, session.display.figure
        total, first = snapshot.fit * count, self._logs[:4]
        factors = [number(p, 2) if p >= 0.1 else short(p, 2) for p in np.exp(first)]
        terms = [number(each, 2) if each <= -0.1 else short(each, 2) for each in first]
        if (weights := problem.objective.weights) is not None:  # a row stands for that many
            times = [short(each, 4) for each in weights[self.rows[:4]]]
            factors = [f"{p}^{n}" for p, n in zip(factors, times, strict=True)]
            terms = [f"{each} × {n}" for each, n in zip(terms, times, strict=True)]
        more = ["…"] * (data.trained > len(first))
        product, logs = " × ".join(factors + more), " + ".join(terms + more)
        self._product.setText(
            tr(
                "Likelihood = {terms} = {value}",
                terms=product,
                value=figure("fit", exponential(total)),
            )
        )
        self._sum.setText(
            tr(
                "Its log = {terms} = {value}, and ℓ = {value} / {count:,.0f} = {mean}",
                terms=logs.replace("+ −", "− "),
                value=figure("fit", number(total, 3)),
                count=count,
                mean=figure("fit", number(snapshot.fit)),
            )
        )
        for part in (self._sum, self.plots[1]):
            part.setVisible(not self.session.stage.plain)
        if self.is_new("words", problem):
            sample = tr(
                "{drawn:,} of the {total:,} training rows are drawn; the numbers use all.",
                drawn=len(self.rows),
                total=data.trained,
            )
            self.say(
                tr("p is the probability that a row gets for its own class."),
                sample * (len(self.rows) < data.trained),
            )
            self.legend.show_keys(class_keys(session))

    def mark(self) -> None:
        problem, theme, logs, focus = (
            self.session.problem,
            self.theme,
            self._logs,
            self.session.selection.focus,
        )
        labels, x = problem.data.rows.labels[self.rows], np.arange(len(self.rows))
        marked = np.flatnonzero(self.rows == focus)
        name = row_name(problem, focus) if focus is not None else ""

        def draw(
            canvas: Canvas, heights: Floats, values: Floats, limits: tuple[float, float]
        ) -> None:
            for limit in limits:
                canvas.level(limit, theme.pen("edge"))
            lows, highs = np.column_stack([x + 0.1, 0 * x]), np.column_stack([x + 0.9, heights])
            for k in range(problem.model.classes):
                colour = theme.colour(theme.class_style(k, problem.model.classes)[0])
                canvas.bars(lows[labels == k], highs[labels == k], colour)
            canvas.markers((highs - (0.4, 0))[values < _DEEPEST], "t", 8, "text")
            canvas.bars(lows[marked], highs[marked], theme.colour("text"))
            for at in marked:
                canvas.text(highs[at], f"{name}: {short(values[at], 3)}", "text", boxed=True)

        self._layers[0].draw(lambda canvas: draw(canvas, np.exp(logs), np.exp(logs), (0, 1)))
        self._layers[1].draw(lambda canvas: draw(canvas, logs.clip(_DEEPEST), logs, (0, 0)))

    def _row_at(self, place: Floats | None) -> int | None:
        return (
            int(self.rows[int(place[0])])
            if place is not None and 0 <= place[0] < len(self.rows)
            else None
        )
