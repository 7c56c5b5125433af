"""The four losses against the margin: what a row costs, and how hard it pulls."""

from functools import partial

import numpy as np

from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.model.losses import LOSSES, Loss
from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import CHOICES
from logitscope.gui.state.session import Session
from logitscope.gui.views.points import Points
from logitscope.gui.views.view import View
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.legend import Key
from logitscope.gui.widgets.parts import across, framed
from logitscope.gui.widgets.plot import Plot

_REACH = 4.0
# With a place on either side of each corner, so that a jump is drawn upright.
_MARGINS = np.sort(np.append(np.linspace(-_REACH, _REACH, 129), [1e-9, 1 - 1e-9]))


def cost(loss: Loss, margins: Floats) -> Floats:
    return -loss.value(margins, np.ones(1))


def pull(loss: Loss, margins: Floats) -> Floats:
    return loss.slope(margins, np.ones(1))


class LossesView(View):
    wide = True
    points: Points

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plots = [Plot(self.theme, name) for name in (tr("Cost of a row"), tr("Pull of a row"))]
        self._layers = [plot.layer(still=True) for plot in self.plots]
        self.points = Points(session, self.plots[0])
        for plot, top in zip(self.plots, (4.2, 1.05), strict=True):
            plot.frame(np.array([(-1.05 * _REACH, -0.06 * top), (1.05 * _REACH, top)]))
            plot.set_titles(tr("Margin: below 0 is wrong"), plot.accessibleName())
        self.lay_out(framed(across(*self.plots)))

    @staticmethod
    def inapplicable(session: Session) -> str | None:
        return None if session.problem.binary else tr("This picture needs two classes.")

    def draw(self) -> None:
        session = self.session
        self.points.place(self._places, still=False)
        self.points.judge(rings=False)
        losses = [each.problem.spec.loss for each in session.cursor.snapshots]
        if not self.is_new("curves", losses, session.problem.data):
            return
        # A loss that is racing has its run's colour.
        order = [*losses, *(name for name in CHOICES["loss"] if name not in losses)]
        colours = {
            name: self.theme.run_colour(order.index(name)) if order.index(name) < 7 else "muted"
            for name in CHOICES["loss"]
        }
        for layer, height in zip(self._layers, (cost, pull), strict=True):
            curves = [(colour, height(LOSSES[name], _MARGINS)) for name, colour in colours.items()]
            layer.draw(partial(self._draw_curves, curves))
        self.legend.show_keys(
            [Key(tr(CHOICES["loss"][name]), colour, "line") for name, colour in colours.items()]
        )
        self.say(
            tr("The margin is z if y = 1 and −z if y = 0. Points beyond ±4 are drawn at the edge."),
            self.points.sample_note(),
        )

    def mark(self) -> None:
        self.points.mark()

    def _places(self, rows: Indices) -> Floats:
        problem = self.session.problem
        sides = 2 * problem.data.rows.labels[rows] - 1
        margins = (sides * self.session.snapshot.scores[rows]).clip(-_REACH, _REACH)
        return np.column_stack([margins, cost(problem.model.loss, margins)])

    def _draw_curves(self, curves: list[tuple[str, Floats]], canvas: Canvas) -> None:
        canvas.upright(0, self.theme.pen("outline", 1, dashed=True))
        # The last two coincide in places, so one is thick and one thin.
        for (colour, heights), width in zip(curves, (2.4, 2.4, 3.4, 1.6), strict=False):
            canvas.line(np.column_stack([_MARGINS, heights]), self.theme.pen(colour, width))
