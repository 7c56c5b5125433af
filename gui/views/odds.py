"""One belief on three rulers: probability, odds and log-odds."""

import numpy as np
from PySide6.QtGui import QMouseEvent

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.formatting import number, short
from logitscope.engine.documents.stage import Mark
from logitscope.engine.model.logistic import sigmoid
from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import class_names, row_name
from logitscope.gui.state.session import Session
from logitscope.gui.views.sigmoid import SigmoidView
from logitscope.gui.views.view import View
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.parts import explained
from logitscope.gui.widgets.plot import Drag, Plot

# From the top: each ruler's ends and ticks. Each is evenly divided in its own units.
RULERS = np.array([(0.0, 1.0), (0.0, 8.0), (-4.0, 4.0)])
_TICKS = np.linspace(0, 1, 11), np.arange(9.0), np.arange(-4.0, 5)
_HEIGHTS = np.array([2.0, 1.0, 0.0])


@np.errstate(over="ignore")
def readings(z: float) -> Floats:
    return np.array([sigmoid(np.array(z)), np.exp(z), z])


def places_of(z: float) -> Floats:
    """On each ruler, which runs from 0 to 1 across. Beyond an end is just past it."""
    shares = (readings(z) - RULERS[:, 0]) / np.ptp(RULERS, axis=1)
    return np.column_stack([shares.clip(-0.02, 1.02), _HEIGHTS])


class OddsView(View):
    legend_on_top = True
    inapplicable = staticmethod(SigmoidView.inapplicable)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = Plot(self.theme, tr("Three rulers"))
        explained(self.plot, tr("Drag along any ruler, or select a point to see its own."))
        self.plot.hide_axes()
        self.plot.frame(np.array([(-0.06, -0.4), (1.06, 2.6)]))
        self.plot.layer(still=True).draw(self._draw_rulers)
        self._marker = self.plot.layer()
        self.plot.on_press = self._press
        self.lay_out(self.plot)

    @property
    def score(self) -> float:
        session, focus = self.session, self.session.selection.focus
        return session.stage.log_odds if focus is None else float(session.snapshot.scores[focus])

    def draw(self) -> None:
        self.mark()

    def marks(self) -> dict[Mark, Floats]:
        return {"now": places_of(self.score)[1]}

    def mark(self) -> None:
        session, theme, focus = self.session, self.theme, self.session.selection.focus
        places, (h, odds, z) = places_of(self.score), readings(self.score)
        texts = f"h = {number(h, 3)}", f"h / (1 − h) = {number(odds, 3)}", f"z = {number(z, 3)}"

        def draw(canvas: Canvas) -> None:
            canvas.line(places, theme.pen("accent", 2.2))
            canvas.markers(places, "o", 15, "card", "accent", 3)
            for place, text in zip(places, texts, strict=True):
                above = place + (0, theme.px(7)) * self.plot.pixel
                canvas.write(above, text, "accent", (0, 1), strong=True, backed=True)

        self._marker.draw(draw)
        whose = (
            ""
            if focus is None
            else tr(
                "{row}, for {name}.",
                row=row_name(session.problem, focus),
                name=class_names(session.problem)[1],
            )
        )
        self.say(whose, tr("Each step of 1 in z multiplies the odds by e ≈ 2.72."))

    def _draw_rulers(self, canvas: Canvas) -> None:
        theme, pixel = self.theme, self.plot.pixel
        for z in _TICKS[2]:
            places, faint = places_of(z), theme.pen("outline", 1.6 if z == 0 else 1)
            if places[1, 0] <= 1:
                canvas.line(places, faint)
        titles = tr("Probability"), tr("Odds"), tr("Log-odds")
        for (low, high), ticks, y, title in zip(RULERS, _TICKS, _HEIGHTS, titles, strict=True):
            canvas.line([(0, y), (1, y)], theme.pen("text", 1.6))
            ticks = ticks[:: 1 + (canvas.area.width() < theme.px(420))]
            feet = np.column_stack([(ticks - low) / (high - low), np.full(len(ticks), y)])
            ends = feet - (0, theme.px(5)) * pixel
            canvas.segments(feet, ends, theme.pen("text", 1.2))
            for end, tick in zip(ends, ticks, strict=True):
                canvas.write(end, short(tick, 2), "muted", (0, -1))
            canvas.write(
                [(-0.05, y + theme.px(19) * pixel[1])],
                title,
                "text",
                (1, 1),
                strong=True,
                backed=True,
            )
        # Only probability has two ends.
        canvas.arrows(
            [(1, 1), (1, 0), (0, 0)], [(1.04, 1), (1.04, 0), (-0.04, 0)], theme.pen("text", 1.6)
        )

    def _press(self, place: Floats, event: QMouseEvent) -> Drag:
        ruler = int(np.abs(_HEIGHTS - place[1]).argmin())

        def drag(to: Floats) -> None:
            low, high = RULERS[ruler]
            value = round(low + float(np.clip(to[0], 0, 1)) * (high - low), 2)
            if ruler == 0:
                value = min(value, 0.99) / (1 - min(value, 0.99))
            z = value if ruler == 2 else np.log(max(value, 0.01))
            self.session.selection.select(self.session.selection.points[:0])
            self.session.display.change(log_odds=float(z))

        drag(place)
        return drag
