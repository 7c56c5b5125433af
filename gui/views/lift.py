"""The boundary as a plane: through three features, or through two that are lifted to a height."""

import numpy as np
from PySide6.QtCore import QEasingCurve, QVariantAnimation

from logitscope.engine.analysis.decision_regions import DecisionRegions
from logitscope.engine.analysis.projections import FeaturePlane
from logitscope.engine.analysis.solids import Lift
from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.documents.stage import Mark
from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import CHOICES, boundary_name
from logitscope.gui.state.session import Session
from logitscope.gui.views.points import Points
from logitscope.gui.views.space_view import SpaceView
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.legend import Key
from logitscope.gui.widgets.parts import Choice, Option, explained, pointable
from logitscope.gui.widgets.plot import box_round

_CLEARANCE = 0.4  # between the floor and the lowest point, as a share of the points' heights


class LiftView(SpaceView):
    usual_camera = 22, 19
    points: Points

    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("The boundary as a plane"))
        self._floor = self.plot.layer()
        self.points = Points(session, self.plot)
        self._cut = self.plot.layer()
        self._cut.setZValue(2.5)  # over the points, and under the rings round the wrong ones
        self._corners: Floats = np.empty((0, 2))
        self._rise = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=1000)
        self._rise.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._rise.valueChanged.connect(self.refresh)
        self._rise.finished.connect(self.refresh)
        self._terms: list[str] | None = None
        self._choice = Choice(lambda lift: session.documents.change(lift=lift), quiet=True)
        explained(
            self._choice,
            tr("The height that the points rise to. It is one more term."),
            tr("Height"),
        )
        self.lay_out(self.plot, pointable(self._choice, "lift"))

    @staticmethod
    def inapplicable(session: Session) -> str | None:
        problem, count = session.problem, len(session.problem.data.names)
        if problem.binary and (count == 2 or (count == 3 and problem.is_linear)):
            return None
        return tr("This picture needs two classes, and two features or three without powers.")

    @property
    def rising(self) -> bool:
        return self._rise.state() == QVariantAnimation.State.Running

    def mark(self) -> None:
        self.points.mark()

    def marks(self) -> dict[Mark, Floats]:
        return {"boundary": self._corners.mean(axis=0)} if len(self._corners) else {}

    def draw(self) -> None:
        session, problem = self.session, self.session.problem
        self.lift = Lift.of(problem, session.snapshot.theta)
        self._set_bounds()
        self.aim()
        self.plot.fit()
        self.points.place(lambda rows: self.plot.project(self._raised(rows)), still=False)
        self.points.judge()
        self._draw_floor_and_cut()
        if self.is_new("words", session.run, session.stage, session.display.controls):
            self._explain()
        earlier, self._terms = self._terms, problem.names
        if (
            earlier not in (None, self._terms)
            and self._is_lifted
            and not session.playback.recording
        ):
            self._rise.start()

    @property
    def _is_lifted(self) -> bool:
        return not self.session.problem.is_linear

    def _raised(self, rows: Indices) -> Floats:
        points = self.lift.points(self.session.problem.data.rows.values[rows])
        if self.rising:
            floor = self.plot.bounds[0, 2]
            points[:, 2] = floor + self._rise.currentValue() * (points[:, 2] - floor)
        return points

    def _set_bounds(self) -> None:
        """Room for the run's end from the start, so that the box holds still."""
        run, problem = self.session.run, self.session.problem
        values = problem.data.rows.values[self.points.follow_data()]
        if self.is_new("bounds", run, run.status):
            end = run.trace.thetas[0 if run.status == "diverged" else -1]
            self._box = box_round(Lift.of(problem, end).points(values))
            self._regions = DecisionRegions(FeaturePlane(problem.data), self._box[:, :2], (64, 48))
        heights, box = self.lift.points(values)[:, 2], self._box
        box[:, 2] = min(box[0, 2], heights.min()), max(box[1, 2], heights.max())
        self.plot.bounds = bounds = box.copy()
        if values.shape[1] == 2:
            bounds[0, 2] = box[0, 2] - _CLEARANCE * np.ptp(box[:, 2]) if self._is_lifted else 0.0

    def _draw_floor_and_cut(self) -> None:
        session, plot, theme = self.session, self.plot, self.theme
        snapshot, problem, rows = session.snapshot, session.problem, self.points.rows
        names, floor = problem.data.names, plot.bounds[0, 2]
        score = problem.model.cutoff(snapshot.threshold)
        self._corners = plot.project(
            self.lift.cut(plot.bounds, score)[: 0 if self.rising else None]
        )
        curves = []
        if len(names) == 2:
            z = self._regions.scores(problem, snapshot.theta)
            curves = self._regions.borders(problem, z, snapshot.threshold)
        on_floor = [plot.project(np.insert(curve, 2, floor, axis=1)) for curve in curves]
        on_cut = [self.lift.points(curve) for curve in curves] * (
            self._is_lifted and not self.rising
        )
        shadows = np.insert(problem.data.rows.values[rows, :2], 2, floor, axis=1)
        labels = problem.data.rows.labels[rows]
        # Those on the eye's side of the plane are drawn again, over it.
        facing = self.lift.normal * np.ptp(plot.bounds, axis=0) @ plot.eye
        near = (snapshot.scores[rows] - score) * facing >= 0
        near &= self.points.discs is None  # whose rows are not drawn one by one
        in_front = self.points.drawing(rows[near], self.points.places[near])
        titles = [*names, self._height_name()][:3]

        def draw_floor(canvas: Canvas) -> None:
            plot.draw_floor(canvas, titles)
            canvas.painter.setOpacity(0.3)
            for label in (0, 1):
                colour, shape = theme.class_style(label, 2)
                canvas.markers(plot.project(shadows[labels == label]), shape, 5.5, colour, colour)
            canvas.painter.setOpacity(1)
            canvas.lines([(on_floor, theme.pen("text", 1.6, dashed=True))])

        def draw_cut(canvas: Canvas) -> None:
            if len(self._corners):
                canvas.polygon(
                    self._corners, theme.colour("accent", 0.2), theme.pen("accent", 1, 0.6)
                )
            for curve in on_cut:
                inside = np.abs(plot.in_box(curve)[:, 2] - 0.5) <= 0.5
                pairs, places = inside[:-1] & inside[1:], plot.project(curve)
                canvas.segments(places[:-1][pairs], places[1:][pairs], theme.pen("text", 2.2))
            in_front(canvas)

        self._floor.draw(draw_floor)
        self._cut.draw(draw_cut)

    def _height_name(self) -> str:
        problem = self.session.problem
        curved = [
            name for name, term in zip(problem.names, problem.terms, strict=True) if len(term) > 1
        ]
        return tr("Mix of the curved terms") if len(curved) > 1 else "".join(curved)

    def _explain(self) -> None:
        session, problem = self.session, self.session.problem
        can_lift = (
            problem.data.is_plane and problem.spec.degree == 1 and not problem.spec.interactions
        )
        self._choice.setVisible(can_lift and session.display.shows("lift"))
        self._choice.offer(
            [Option(k, tr(text)) for k, text in CHOICES["lift"].items()], problem.spec.lift
        )
        if self._is_lifted:
            about = tr("A flat cut up here is a curved boundary on the floor.")
        elif can_lift:
            about = tr("On the floor, a flat cut can only be a straight line. Choose a lift.")
        else:
            about = tr("The boundary is a plane. The faint points are shadows on the floor.")
        self.say(about, self.points.sample_note())
        cut = Key(boundary_name(problem, session.stage.threshold), "accent", "s")
        self.legend.show_keys([*self.points.keys(), cut])
