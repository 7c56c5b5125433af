"""Pictures as data: each class's weights as an image, the worst mistakes, and a pad to draw on."""

import numpy as np
from PySide6.QtGui import QImage, QMouseEvent

from logitscope.engine.analysis.pixels import Pixels
from logitscope.engine.base.arrays import Floats
from logitscope.engine.model.logistic import scores
from logitscope.gui.base.language import tr
from logitscope.gui.base.theme import Theme
from logitscope.gui.state.session import Session
from logitscope.gui.views.view import View
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.legend import Key
from logitscope.gui.widgets.parts import across, button, down, explained, framed
from logitscope.gui.widgets.plot import Drag, Plot

_MISTAKES = 6
_TILE = np.array([(0.07, 0.0), (0.93, 0.86)])


def tinted(theme: Theme, picture: Floats, above: str, below: str) -> QImage:
    """From −1 to 1, through the card's colour at 0."""
    colours = map(theme.colour, ("card", above, below))
    paper, high, low = (np.array([c.red(), c.green(), c.blue()]) for c in colours)
    share = picture.clip(-1, 1)[..., None]
    rgb = (paper + np.abs(share) * (np.where(share > 0, high, low) - paper)).astype(np.uint8)
    height, width = picture.shape
    return QImage(
        bytes(rgb.tobytes()), width, height, 3 * width, QImage.Format.Format_RGB888
    ).copy()


class ImagesView(View):
    legend_on_top = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        names = (
            tr("Weights as images"),
            tr("Worst mistakes"),
            tr("Drawing pad"),
            tr("Its probabilities"),
        )
        self.plots = weights, mistakes, pad, chances = [Plot(self.theme, name) for name in names]
        self._layers = [plot.layer() for plot in self.plots]
        for plot in self.plots:
            plot.hide_axes()
            plot.setMinimumSize(30, 30)
        explained(
            pad, tr("Draw with the mouse. It is sized and centred like the table’s pictures.")
        )
        pad.on_press, pad.takes_double_clicks = self._press, False
        pad.frame(np.array([(0.0, 0.0), (1.0, 1.0)]), equal=True)
        chances.frame(np.array([(-0.05, 0.0), (1.0, 1.0)]))
        lower, whole = across(mistakes, pad, chances), down(weights)
        whole.addLayout(lower)
        for layout, stretches in ((lower, (5, 2, 2)), (whole, (5, 3))):
            for at, stretch in enumerate(stretches):
                layout.setStretch(at, stretch)
        self.lay_out(
            framed(whole),
            button(tr("Clear the pad"), tr("Start another drawing."), self._clear, "link"),
        )

    @staticmethod
    def inapplicable(session: Session) -> str | None:
        problem = session.problem
        if problem.is_linear and Pixels.of(problem.source.table, problem.spec.target, problem.data):
            return None
        return tr("This view needs a table whose columns are a square of pixels.")

    def draw(self) -> None:
        problem = self.session.problem
        if self.is_new("pixels", problem):
            pixels = Pixels.of(problem.source.table, problem.spec.target, problem.data)
            assert pixels
            self.pixels, self._brightest = (
                pixels,
                float(problem.data.rows.values[:2000].max()) or 1.0,
            )
            colours = self.theme.series_colour(0), self.theme.series_colour(1)
            self.legend.show_keys(
                [
                    Key(tr("ink here speaks for it"), colours[0], "s"),
                    Key(tr("against it"), colours[1], "s"),
                ]
            )
            self.say(tr("Each weight is for one standard deviation of its pixel."))
        self._draw_weights()
        self._draw_mistakes()
        self.mark()

    def _tiles(
        self, at: int, images: list[QImage], titles: list[str], colour: str, columns: int
    ) -> None:
        corners = [np.array([k % columns, -(k // columns) * 1.15]) for k in range(len(images))]
        rows = max(-(-len(images) // columns), 1)
        self.plots[at].frame(
            np.array([(0, 1.15 * (1 - rows) - 0.03), (columns, 1.15 + 0.3 * at)]), equal=True
        )

        is_blank = not self.session.snapshot.theta.any()
        nothing = (
            tr("θ = 0: every class is a tie. Press Play.")
            if is_blank
            else tr("No mistakes to show")
        )

        def draw(canvas: Canvas) -> None:
            for image, title, corner in zip(images, titles, corners, strict=True):
                canvas.image(image, corner + _TILE, smooth=False)
                canvas.polygon(
                    corner + np.array([_TILE[0], (0.93, 0), _TILE[1], (0.07, 0.86)]),
                    self.theme.colour("card", 0),
                    self.theme.pen("edge"),
                )
                canvas.write(corner + np.array([0.5, 0.86]), title[:14], colour, (0, 1), gap=0)
            if at:
                canvas.write(
                    [(0.07, 1.3)],
                    tr("Its worst mistakes") if images else nothing,
                    "muted",
                    (1, 0),
                )

        self._layers[at].draw(draw)

    def _draw_weights(self) -> None:
        session, problem = self.session, self.session.problem
        end = session.run.trace.thetas[0 if session.run.status == "diverged" else -1]
        now, last = (
            np.atleast_2d(each * problem.objective.spreads)[:, problem.spec.intercept :]
            for each in (session.snapshot.theta, end)
        )
        # One scale for the whole run, so that the pictures are seen to form.
        scale = float(np.quantile(np.abs(np.append(last, now)), 0.995)) or 1.0
        colours = self.theme.series_colour(0), self.theme.series_colour(1)
        images = [tinted(self.theme, each / scale, *colours) for each in self.pixels.pictures(now)]
        columns = len(images) if len(images) < 6 else -(-len(images) // 2)
        self._tiles(0, images, problem.data.classes[-len(images) :], "text", columns)

    def _draw_mistakes(self) -> None:
        snapshot, data, model = (
            self.session.snapshot,
            self.session.problem.data,
            self.session.problem.model,
        )
        wrong = np.flatnonzero(~snapshot.right & snapshot.theta.any())[:20_000]
        votes, labels = model.votes(snapshot.scores[..., wrong]), data.rows.labels[wrong]
        worst = wrong[
            np.argsort(votes[labels, np.arange(len(wrong))] - votes.max(axis=0))[:_MISTAKES]
        ]
        pictures = self.pixels.pictures(data.rows.values[worst]) / self._brightest
        titles = [
            tr(
                "{actual} as {predicted}",
                actual=data.classes[data.rows.labels[row]],
                predicted=data.classes[snapshot.predicted[row]],
            )
            for row in worst
        ]
        self._tiles(
            1,
            [tinted(self.theme, each, "text", "text") for each in pictures],
            titles,
            "bad",
            _MISTAKES,
        )

    def mark(self) -> None:
        problem, theme, strokes = self.session.problem, self.theme, self.session.selection.drawing
        chances: list[tuple[float, str]] = []
        if strokes:
            row = self.pixels.drawn(np.vstack(strokes) * (1, -1))
            h = np.ravel(
                problem.model.output(scores(self.session.snapshot.theta, problem.design(row)))
            )
            h = np.append(1 - h, h) if problem.binary else h
            chances = sorted(zip(h.tolist(), problem.data.classes, strict=True), reverse=True)[:3]

        def draw_pad(canvas: Canvas) -> None:
            canvas.polygon(
                [(0, 0), (1, 0), (1, 1), (0, 1)], theme.blend("muted", 0.06), theme.pen("outline")
            )
            canvas.lines([(strokes, theme.pen("text", 6))])
            if not strokes:
                canvas.write([(0.5, 0.5)], tr("Draw here"), "accent", strong=True)

        def draw_chances(canvas: Canvas) -> None:
            for at, (h, name) in enumerate(
                chances if problem.model.has_probability else chances[:1]
            ):
                y = 0.8 - 0.3 * at
                canvas.bars([(0, y - 0.12)], [(h, y + 0.12)], theme.colour("accent", 0.3))
                share = f"   {h:.0%}" * problem.model.has_probability
                canvas.write([(0.02, y)], name[:12] + share, "text", (1, 0), strong=not at)

        self._layers[2].draw(draw_pad)
        self._layers[3].draw(draw_chances)

    def _press(self, place: Floats, event: QMouseEvent) -> Drag:
        selection = self.session.selection
        earlier, stroke = selection.drawing, [place.clip(0, 1)]

        def drag(to: Floats) -> None:
            stroke.extend(np.linspace(stroke[-1], to.clip(0, 1), 12)[1:])
            selection.draw([*earlier, np.array(stroke)])

        drag(place)
        return drag

    def _clear(self) -> None:
        self.session.selection.draw([])
