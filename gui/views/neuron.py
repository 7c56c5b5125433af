"""One row flows through the weights, the sum and the sigmoid, and its error flows back."""

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.formatting import number, subscript
from logitscope.engine.model.logistic import scores, sigmoid
from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import class_names, parameter_symbol, row_name
from logitscope.gui.state.session import Session
from logitscope.gui.views.view import View
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.legend import Key
from logitscope.gui.widgets.parts import button, explained
from logitscope.gui.widgets.plot import Plot

_SUM, _SIGMOID, _OUTPUT = np.array([(0.56, 0.5), (0.73, 0.5), (0.9, 0.5)])
_INPUTS, _BEND = 0.13, 0.43  # across: where the wires start, and where they turn to the sum


class Wire(NamedTuple):
    name: str
    x: str
    forward: str
    back: str
    product: float


class NeuronView(View):
    legend_on_top = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = Plot(self.theme, tr("Neuron"))
        explained(self.plot, tr("Select a point in any view, and it flows through here."))
        self.plot.hide_axes()
        self.plot.frame(np.array([(0.0, 0.0), (1.0, 1.0)]))
        self.plot.box.sigResized.connect(self.refresh_soon)
        self._layer = self.plot.layer()
        pagers = (
            button(text, tip, partial(self._turn, by), "link")
            for text, tip, by in (
                (tr("‹ Row"), tr("The row before."), -1),
                (tr("Row ›"), tr("The next row."), 1),
            )
        )
        self.lay_out(self.plot, *pagers)

    @staticmethod
    def inapplicable(session: Session) -> str | None:
        if session.problem.is_rival:
            return tr("This picture is of the log-likelihood, not of its rivals.")
        return None if session.problem.binary else tr("This picture needs two classes.")

    @property
    def row(self) -> int:
        """The selected row, or else this step's, or else the one that the run fits worst."""
        session, problem = self.session, self.session.problem
        if session.selection.focus is not None:
            return session.selection.focus
        if len(used := session.cursor.rows_used) == 1:
            return int(used[0])
        if self.is_new("worst", session.run, session.run.status):
            rows = problem.data.drawn_rows
            z = scores(session.run.trace.thetas[-1], problem.X[rows])
            self._worst = int(rows[((2 * problem.data.rows.labels[rows] - 1) * z).argmin()])
        return self._worst

    def draw(self) -> None:
        self.mark()

    def mark(self) -> None:
        session, problem, row = self.session, self.session.problem, self.row
        z, y = session.snapshot.scores[[row]], int(problem.data.rows.labels[row])
        h, error = problem.model.probability(z)[0], problem.model.slopes(z, np.full(1, y))[0]
        name, sign = ("h − y", -1) if session.stage.descent else ("y − h", 1)
        wires = self._wires(row, sign * error, name)
        self._layer.draw(
            partial(self._draw, wires, float(z[0]), h, y, f"{name} = {number(sign * error, 3)}")
        )
        self.say(
            f"{row_name(problem, row)}: {class_names(problem)[y]}.",
            tr("x is standardised here, as the optimizer sees it.")
            * (problem.spec.scale != "none"),
            tr("A test row sends nothing back in training.") * (row >= problem.data.trained),
        )
        self.legend.show_keys(
            [Key(tr("forward"), "accent", "arrow"), Key(tr("error, back"), "bad", "dashes")]
        )

    def _wires(self, row: int, error: float, name: str) -> list[Wire]:
        """As many as there is room for, the strongest at the run's end; one more sums the rest."""
        session, problem = self.session, self.session.problem
        x, theta, figure = problem.X[row], session.snapshot.theta, session.display.figure
        room = max(int(self.plot.box.height() / self.theme.px(42)), 3)
        strength = np.abs(session.run.trace.thetas[-1] * x)
        shown = sorted(np.argsort(-strength, kind="stable")[: room - (len(x) > room)].tolist())
        roomy, wires = self.plot.box.width() > self.theme.px(520), []
        tight = self.plot.box.width() < self.theme.px(420)
        for j in shown:
            symbol = "x" + subscript(j + (not problem.spec.intercept))
            weight = f"{parameter_symbol(problem, j)} = " * (not tight)
            weight += figure("theta", number(theta[j], 3))
            wires.append(
                Wire(
                    problem.names[j] if problem.terms[j] else tr("intercept"),
                    f"{symbol} = " * (not tight) + number(x[j], 3),
                    f"× {weight}" + f"  →  {figure('theta', number(theta[j] * x[j], 3))}" * roomy,
                    f"({name}){symbol} = " * roomy + number(error * x[j], 3),
                    theta[j] * x[j],
                )
            )
        if len(shown) < len(x):
            rest = float(np.delete(theta * x, shown).sum())
            others = tr("{count:,} more", count=len(x) - len(shown))
            wires.append(Wire(others, "…", f"→  {figure('theta', number(rest, 3))}", "", rest))
        return wires

    def _draw(
        self, wires: list[Wire], z: float, h: float, y: int, error: str, canvas: Canvas
    ) -> None:
        theme, pixel = self.theme, self.plot.pixel
        radius = min(theme.px(27), 0.055 / pixel[0])
        under, back = (0, -theme.px(6)) * pixel, theme.pen("bad", 1.2, dashed=True)
        beside, drop = (radius, 0) * pixel, (0, -radius) * pixel
        start = max(_INPUTS, min(theme.px(92) * pixel[0], 0.2))
        bend, strongest = _BEND, max(abs(wire.product) for wire in wires) or 1
        heights = 1 - (np.arange(len(wires)) + 0.5) / len(wires)
        for wire, height in zip(wires, heights, strict=True):
            path = np.array([(start, height), (bend, height), _SUM])
            canvas.line(path, theme.pen("accent", 1 + 3 * abs(wire.product) / strongest))
            canvas.write(
                [((start + bend) / 2, height)], wire.forward, "accent", (0, 1), strong=True
            )
            if wire.back:
                canvas.line(path + under, back)
                tip = path[0] + under + (theme.px(8), 0) * pixel
                canvas.arrows([tip + (theme.px(14), 0) * pixel], [tip], theme.pen("bad", 1.2))
                canvas.write(path[:2].mean(axis=0) + under, wire.back, "bad", (0, -1))
            canvas.markers(path[0], "o", 11, "card", "accent", 2)
            left, metrics = path[0] - (theme.px(6), 0) * pixel, canvas.painter.fontMetrics()
            name = metrics.elidedText(
                wire.name, Qt.TextElideMode.ElideMiddle, int(start / pixel[0]) - 8
            )
            canvas.write(left + (0, theme.px(8)) * pixel, wire.x, "text", (-1, 0), strong=True)
            canvas.write(left - (0, theme.px(8)) * pixel, name, "muted", (-1, 0))
        canvas.arrows(
            [_SUM, _SIGMOID],
            [_SIGMOID - beside, _OUTPUT - beside],
            theme.pen("accent", 2.4),
            head=9,
        )
        low = (0, -radius - theme.px(22)) * pixel
        route = [_OUTPUT + drop, _OUTPUT + low, _SUM + low, _SUM + drop]
        canvas.line(route, back)
        canvas.arrows([route[2]], [route[3]], theme.pen("bad", 1.2))
        canvas.write(_SIGMOID + low, error, "bad", (0, -1), strong=True)
        size = 2 * radius / theme.zoom
        for node in (_SUM, _SIGMOID):
            canvas.markers(node, "o", size, "tint", "accent", 1.6)
        colour = theme.class_style(y, 2)[0]
        canvas.markers(_OUTPUT, "o", size, "card", colour, 2.4)
        canvas.write(_SUM, "Σ", "text", strong=True)
        canvas.write(_OUTPUT, f"y = {y}", "text", strong=True)
        self._draw_sigmoid(canvas, z, 0.72 * radius * pixel)
        canvas.write(
            _SUM - drop + (radius / 2, 0) * pixel,
            f"z = {number(z, 3)}",
            "accent",
            (0, 1),
            strong=True,
            backed=True,
        )
        canvas.write(
            (_SIGMOID + _OUTPUT) / 2 - drop, f"h = {number(h, 3)}", "accent", (0, 1), strong=True
        )

    def _draw_sigmoid(self, canvas: Canvas, score: float, reach: Floats) -> None:
        z = np.append(np.linspace(-5, 5, 30), np.clip(score, -5, 5))
        places = _SIGMOID + np.column_stack([z / 5, 1.3 * (sigmoid(z) - 0.5)]) * reach
        canvas.line(places[:-1], self.theme.pen("text", 1.4))
        canvas.markers(places[-1], "o", 8, "accent")

    def _turn(self, by: int) -> None:
        self.session.selection.select(
            np.array([(self.row + by) % len(self.session.problem.data.rows)])
        )
