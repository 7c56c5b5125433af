"""The probability as a surface over the data, with each point at 0 or 1 and its error as a stem."""

from functools import partial

import numpy as np
from PySide6.QtGui import QShowEvent

from logitscope.engine.analysis.decision_regions import DecisionRegions
from logitscope.engine.analysis.projections import ScorePlane, plane_for
from logitscope.engine.analysis.solids import chords, quads
from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.base.formatting import round_values, short
from logitscope.engine.documents.stage import Camera, Mark
from logitscope.engine.runs.snapshot import Snapshot
from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import boundary_name, shares_axes
from logitscope.gui.state.session import Session
from logitscope.gui.views.boundary import middle_of, shades
from logitscope.gui.views.points import Points
from logitscope.gui.views.sigmoid import REACH
from logitscope.gui.views.space_view import SpaceView
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.legend import Key
from logitscope.gui.widgets.parts import button
from logitscope.gui.widgets.plot import box_round
from logitscope.gui.widgets.space import EDGE_ON

_MOST_STEMS = 300
_MOVING, _RESTING = (28, 22), (84, 66)  # cells of a curved model's surface
_LINES = np.stack(np.meshgrid(np.linspace(0, 1, 48), np.linspace(0, 1, 9)), axis=-1)
_LINES = np.concatenate([_LINES, _LINES[..., ::-1]])  # the grid that is drawn on the surface


def _grid(cells: tuple[int, int]) -> Floats:
    return np.stack(np.meshgrid(*(np.linspace(0, 1, count + 1) for count in cells)), axis=-1)


class SurfaceView(SpaceView):
    points: Points

    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Probability surface"))
        self._floor, self._surface = self.plot.layer(still=True), self.plot.layer()
        self.points = Points(session, self.plot)
        self._shades = shades(self.theme, 2, 0.52).reshape(2, -1)
        self._marks: dict[Mark, Floats] = {}
        self._cameras = {
            camera: button(title, tip, partial(self.choose_camera, camera), "tab")
            for camera, title, tip in (
                ("above", tr("From above"), tr("From above, it is the flat picture.")),
                (None, tr("At an angle"), tr("The whole surface.")),
                ("side", tr("Side on"), tr("Along the boundary, it is the S-curve.")),
            )
        }
        for each in self._cameras.values():
            each.setCheckable(True)
        self.lay_out(self.plot, *self._cameras.values())
        session.playback.toggled.connect(self.refresh_soon)

    @staticmethod
    def inapplicable(session: Session) -> str | None:
        problem = session.problem
        if not problem.model.has_probability:
            return tr("This loss gives no probabilities.")
        if not problem.binary or len(problem.data.names) < 2:
            return tr("A surface needs two classes and at least two features.")
        return None

    def showEvent(self, event: QShowEvent) -> None:
        """It rises out of the flat picture."""
        if self.chosen_camera is None and self.session.display.controls is None:
            self.plot.look((0, 90))
            self._aimed = "above"
        super().showEvent(event)

    def mark(self) -> None:
        self.points.mark()

    def marks(self) -> dict[Mark, Floats]:
        return self._marks

    def side_camera(self) -> Camera:
        across, back = self._linear_part()[1]
        return float(np.degrees(np.arctan2(back, across))), 0

    def draw(self) -> None:
        session, plot = self.session, self.plot
        self._lay_floor()
        self.aim()
        plot.fit()
        self.points.place(self._places, still=False)
        self.points.judge(rings=False)
        if self.is_new(
            "floor",
            self.plane,
            plot.corners.tobytes(),
            plot.camera.tobytes(),
            plot.bounds.tobytes(),
        ):
            self._floor.draw(lambda canvas: plot.draw_floor(canvas, self._titles))
        self._draw_surface()
        if self.is_new("words", session.run, session.stage, session.ghost.snapshot):
            self._explain()

    @property
    def _is_ruled(self) -> bool:
        return self.session.problem.is_linear or isinstance(self.plane, ScorePlane)

    def _lay_floor(self) -> None:
        session, problem = self.session, self.session.problem
        if not self.is_new("plane", session.run, session.run.status):
            return
        self.plane, rows = plane_for(problem), self.points.follow_data()
        corners = box_round(self.plane.places(problem, session.snapshot.scores, rows))
        self._titles = [*problem.data.names[:2], "h"]
        if isinstance(self.plane, ScorePlane):
            corners[:, 0] = -REACH, REACH
            self._titles[:2] = tr("Score z = θᵀx"), tr("Main remaining direction")
        self.plot.bounds = np.column_stack([corners, (0, 1)])
        self._regions = DecisionRegions(self.plane, corners, (64, 48))
        self._corners = DecisionRegions(self.plane, corners, (2, 2))
        places = {"lines": _LINES, "moving": _grid(_MOVING), "resting": _grid(_RESTING)}
        self._grids = {
            name: (
                shares,
                self.plane.scores_at(corners[0] + shares.reshape(-1, 2) * np.ptp(corners, axis=0)),
            )
            for name, shares in places.items()
        }

    def _linear_part(self) -> tuple[float, Floats]:
        """The score at the floor's first corner, and its rise along the two edges from there."""
        z = self._corners.scores(self.session.problem, self.session.snapshot.theta)
        return float(z[0]), z[1:3] - z[0]

    def _raised(self, name: str) -> Floats:
        (shares, scores), problem = self._grids[name], self.session.problem
        h = problem.model.probability(scores(problem, self.session.snapshot.theta))
        return np.dstack([shares, h.reshape(shares.shape[:2])])

    def _on_floor(self, rows: Indices) -> Floats:
        places = self.plane.places(self.session.problem, self.session.snapshot.scores, rows)
        return (
            places.clip(*self.plot.bounds[:, :2]) if isinstance(self.plane, ScorePlane) else places
        )

    def _places(self, rows: Indices) -> Floats:
        labels = self.session.problem.data.rows.labels[rows]
        return self.plot.project(np.column_stack([self._on_floor(rows), labels]))

    def _borders(self, snapshot: Snapshot, height: float) -> list[Floats]:
        problem = snapshot.problem
        ruled = problem.is_linear or isinstance(self.plane, ScorePlane)
        regions = self._corners if ruled else self._regions
        lines = regions.borders(
            problem, regions.scores(problem, snapshot.theta), snapshot.threshold
        )
        return [self.plot.project(np.insert(line, 2, height, axis=1)) for line in lines]

    def _draw_surface(self) -> None:
        session, plot, theme = self.session, self.plot, self.theme
        snapshot, model = session.snapshot, session.problem.model
        moving = session.playback.playing or plot.held or plot.gliding or snapshot.by_hand
        rims: list[Floats] = []
        if self._is_ruled:
            offset, slope = self._linear_part()
            ends = chords(offset, slope)
            mesh = np.dstack([ends, model.probability(offset + ends @ slope)])
            rims = [plot.project_shares(mesh[:, side]) for side in (0, 1)]
        else:
            mesh = self._raised("moving" if moving else "resting")
        faces = quads(mesh)
        faces = faces[np.argsort(-plot.distances(faces.mean(axis=1)))]
        lead = 2 * faces[..., 2].mean(axis=1) - 1
        colours = self._shades[(lead > 0).astype(int), (np.abs(lead) * 255).astype(int)].tolist()
        corners, lines = plot.project_shares(faces), plot.project_shares(self._raised("lines"))

        rows = self.points.rows[:: len(self.points.rows) // _MOST_STEMS + 1]
        h = model.probability(snapshot.scores[rows])
        stems = self._places(rows), plot.project(np.column_stack([self._on_floor(rows), h]))
        boundary = self._borders(snapshot, snapshot.threshold)
        self._marks = {"boundary": middle_of(max(boundary, key=len))} if boundary else {}
        edge_on = max(1 - float(plot.camera[1]) / 15, 0)
        under = [(self._borders(snapshot, 0), theme.pen("text", 1.1, dashed=True))]
        over = [(rims, theme.pen("text", 2, round(edge_on, 1)))] * (edge_on > 0)
        if not isinstance(
            self.plane, ScorePlane
        ):  # on the floor, since they are not on this surface
            for index, rival in enumerate(session.cursor.snapshots[1:], 1):
                if shares_axes(session, rival):
                    over.append((self._borders(rival, 0), theme.pen(theme.run_colour(index), 1.6)))
            if ghost := session.ghost.snapshot:
                over.append((self._borders(ghost, 0), theme.pen("ghost", 4)))
        over.append((boundary, theme.pen("accent" if snapshot.by_hand else "text", 2.4)))

        def draw(canvas: Canvas) -> None:
            canvas.lines(under)
            canvas.faces(corners, colours)
            # From above and from the side, the grid says nothing about the shape.
            thin = theme.pen("muted", 1 / theme.weight, 0.22 * (0 < plot.camera[1] < 89))
            canvas.segments(lines[:, :-1], lines[:, 1:], thin)
            canvas.lines(over)
            canvas.segments(
                *stems, theme.pen("bad", 1 / theme.weight if len(rows) > 150 else 1.2, 0.8)
            )
            if self._is_ruled and self.chosen_camera == "side" and plot.camera[1] <= EDGE_ON:
                self._write_scores(canvas)

        self._surface.keep(not moving)
        self._surface.draw(draw)

    def _write_scores(self, canvas: Canvas) -> None:
        """Side on, the way across the picture is the score."""
        offset, slope = self._linear_part()
        low, high = offset + np.minimum(slope, 0).sum(), offset + np.maximum(slope, 0).sum()
        middle = self.plot.project_shares(np.array([0.5, 0.5, 0.0]))
        canvas.write(
            middle - (0, self.theme.px(20)) * self.plot.pixel, tr("Score z = θᵀx"), "muted", (0, -1)
        )
        for z in round_values(low, high, 7) if high - low > 1e-9 else ():
            place = 0.5 + slope * (z - (low + high) / 2) / (slope @ slope)
            foot = self.plot.project_shares(np.append(place, 0))
            canvas.write(foot - (0, self.theme.px(4)) * self.plot.pixel, short(z), "muted", (0, -1))

    def _explain(self) -> None:
        session = self.session
        for camera, each in self._cameras.items():
            each.setChecked(camera == self.chosen_camera)
        self._cameras["side"].setVisible(self._is_ruled)
        by_score = isinstance(self.plane, ScorePlane)
        self.say(
            tr("Each stem is a point’s error y − h."),
            tr("A score beyond ±10 is drawn at the edge.") * by_score,
            self.points.sample_note(),
            tr("Only some stems are drawn.") * (len(self.points.rows) >= _MOST_STEMS),
            hint=tr("Drag, or use Ctrl and the arrows, to turn it.") * (not self.theme.presenting),
        )
        keys = [
            Key(tr("error"), "bad", "line"),
            Key(boundary_name(session.problem, session.stage.threshold), "text", "line"),
        ]
        keys += [Key(tr("before"), "ghost", "thick")] * bool(
            session.ghost.snapshot and not by_score
        )
        self.legend.show_keys([*self.points.keys(rings=False), *keys])
