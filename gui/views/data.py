"""The data view: the points, the boundary and the probability on either side of it."""

from functools import partial

import numpy as np

from logitscope.engine.analysis.projections import CurvePlane, ScorePlane, plane_for
from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.documents.stage import Mark
from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import boundary_name, class_names
from logitscope.gui.state.session import Session
from logitscope.gui.views.boundary import Boundary, middle_of
from logitscope.gui.views.mouse_tools import PAINTING, TOOLS, MouseTools
from logitscope.gui.views.overlays import Overlays
from logitscope.gui.views.points import Points
from logitscope.gui.views.view import View
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.legend import Key, class_icon
from logitscope.gui.widgets.parts import (
    Choice,
    Option,
    button,
    explained,
    menu_button,
    placed,
    pointable,
)
from logitscope.gui.widgets.plot import Plot, box_round

_BLANK = np.array([[-5.0, -3.0], [5.0, 3.0]])


class DataView(View):
    legend_on_top = True
    needs_points = False
    points: Points

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = plot = Plot(self.theme, tr("Data and decision boundary"), zoomable=True)
        self.boundary = Boundary(session, plot)
        self.overlays = Overlays(session, plot, self.boundary)
        self._remarks = plot.layer()  # under the points, which it must never hide
        self.points = Points(session, plot)
        self.tools = MouseTools(session, plot, self.boundary, self.points)

        self.tool = Choice(lambda tool: session.display.change(tool=tool), quiet=True)
        self.brush = Choice(lambda label: session.display.change(brush=label), quiet=True)
        self.axes = [Choice(partial(self._choose_axis, axis), quiet=True) for axis in (0, 1)]
        self.reset = button(tr("Reset view"), tr("Show all the points again."), self._reset, "link")
        self.overlay_menu = menu_button(
            tr("Overlays"), tr("Draw more on the plot."), self.overlays.items
        )
        self.lay_out(
            plot,
            self.reset,
            explained(self.axes[0], tr("What runs across the plot."), tr("Across")),
            explained(self.axes[1], tr("What runs up the plot."), tr("Up")),
            explained(self.brush, tr("The class of new points."), tr("Class of new points")),
            explained(
                pointable(self.tool, "tool"),
                tr("What the mouse does. Your file is never changed."),
                tr("Tool"),
            ),
            pointable(self.overlay_menu, "overlays"),
        )
        self.boundary.arrived.connect(self.refresh)
        plot.reframed.connect(self.refresh_soon)
        plot.zoomed.connect(lambda: session.display.change(zoom=plot.corners.ravel().tolist()))

    def draw(self) -> None:
        session = self.session
        problem, view = session.problem, session.stage
        if self.is_new(
            "plane", problem.data, view.slice, problem.optimum if self._by_score() else None
        ):
            self.plane = self.boundary.plane = plane_for(problem, view.slice)
        self.points.follow_data()
        if self.is_new("points", self.plane) or self.plane.moves:
            self.points.place(self._places, still=not self.plane.moves)
        self._frame()
        size = problem.objective.penalised.size > 60
        if self.is_new("regions", self.plane, size, self.plot.corners.tobytes()):
            self.boundary.lay(self.plane)
        shown = tuple(self.overlays.shown)
        self.plot.takes_double_clicks = self.tools.tool == "look"
        if self.is_new("fixed", self.boundary.regions, problem, shown, view.threshold):
            self.overlays.draw_fixed()
        self.boundary.draw()
        self.overlays.draw_live(self.points)
        self.points.judge()
        self._remark_on_plot()
        runs, new = len(session.cursor.snapshots), session.selection.new_rows is None
        extras = session.ghost.snapshot, session.snapshot.by_hand, session.display.controls
        if self.is_new("words", self.plane, session.run, view, shown, runs, new, extras):
            self._explain()
            self._offer()

    def mark(self) -> None:
        self.points.mark()

    def marks(self) -> dict[Mark, Floats]:
        lines = self.boundary.lines
        return {"boundary": middle_of(max(lines, key=len))} if lines else {}

    def _by_score(self) -> bool:
        problem, chosen = self.session.problem, self.session.stage.slice
        many = len(problem.data.names)
        return many > 2 and problem.binary and (chosen is None or max(chosen) >= many)

    def _places(self, rows: Indices) -> Floats:
        return self.plane.places(self.session.problem, self.session.snapshot.scores, rows)

    def _frame(self) -> None:
        session, places = self.session, self.points.places
        if session.stage.zoom is not None:
            corners = np.reshape(session.stage.zoom, (2, 2))
            self.plot.frame(
                corners if (corners[1] > corners[0]).all() else _BLANK, self._equal(corners)
            )
        elif isinstance(self.plane, ScorePlane):
            corners = box_round(places, 0.02)
            corners[:, 0] = session.snapshot.score_range(self.points.rows)
            self.plot.frame_steadily(corners)
        else:
            if self.is_new("home", self.plane):
                few = len(places) < 2 and not len(session.documents.current.source.table)
                self._home = _BLANK if few or not len(places) else box_round(places)
                if isinstance(self.plane, CurvePlane):
                    self._home = np.column_stack([self._home[:, 0], (-0.12, 1.12)])
            self.plot.frame(self._home, self._equal(self._home))

    def _equal(self, corners: Floats) -> bool:
        """A right angle looks right only on equal scales, where the data allows them."""
        width, height = corners[1] - corners[0]
        return "normal" in self.overlays.shown and bool(0.3 < width / max(height, 1e-300) < 8)

    def _remark_on_plot(self) -> None:
        session, notice = self.session, ""
        snapshot, new = session.snapshot, session.selection.new_rows
        if not session.problem.data.trained:
            notice = tr("Click to add points; right-click for the other class.")
        elif len(session.cursor.snapshots) > 1:
            pass  # what holds for one run of a race need not hold for the others
        elif not snapshot.theta.any() and isinstance(self.plane, ScorePlane):
            notice = tr("θ = 0: every score is 0, so every point is a tie.")
        elif not snapshot.theta.any():
            notice = tr("θ = 0: no boundary yet. Every point is a tie.")
        elif not self.boundary.lines and not self.boundary.gliding:
            notice = tr("No boundary is in view: every place here gets the same prediction.")
        places = (
            None
            if new is None
            else self.plane.new_places(session.problem, snapshot.theta, new.values[:1000])
        )

        def draw(canvas: Canvas) -> None:
            if places is not None:
                canvas.markers(places, "x", 13, "text")
            if notice:
                canvas.notice(notice, avoiding=self.points.places)

        self._remarks.draw(draw if notice or places is not None else None)

    def _explain(self) -> None:
        session, plane = self.session, self.plane
        problem, names = session.problem, session.problem.data.names
        titles, about, hint = (names[plane.across], names[plane.up]), "", ""
        if isinstance(plane, ScorePlane):
            titles = tr("Score z = θᵀx"), tr("Main remaining direction")
            about = tr("Every feature is in z, so the boundary is exact.")
        elif isinstance(plane, CurvePlane):
            up = (
                tr("h = P({name})", name=class_names(problem)[1])
                if problem.binary
                else tr("Probability")
            )
            titles = names[0], up if problem.model.has_probability else tr("Prediction")
        elif len(names) > 2:
            about = tr(
                "A slice, with the other features at their means. Points keep their own values, "
                "so one can look on the wrong side; the rings tell the truth."
            )
        elif problem.data.is_plane and (self.tools.tool != "look" or problem.is_straight_in_plane):
            hint = "" if self.theme.presenting else tr(TOOLS[self.tools.tool][1])
        skewed = "normal" in self.overlays.shown and not self._equal(self.plot.corners)
        self.plot.set_titles(*titles)
        self.say(
            tr("The axes’ scales differ, so w does not look perpendicular.") if skewed else about,
            self.points.sample_note(),
            hint=hint,
        )
        ink = "accent" if len(session.cursor.snapshots) > 1 else "text"
        line = boundary_name(problem, session.stage.threshold)
        keys = [*self.points.keys(), Key(line, ink, "line"), *self.overlays.keys()]
        if not isinstance(plane, ScorePlane):
            keys += [Key(tr("next step"), "accent", "dashes")] * session.snapshot.by_hand
            keys += [Key(tr("before"), "ghost", "thick")] * bool(session.ghost.snapshot)
        if self.boundary.has_trail and len(keys) < 6:
            keys.append(Key(tr("earlier"), "outline", "line"))
        self.legend.show_keys(
            keys + [Key(tr("new"), "text", "x")] * (session.selection.new_rows is not None)
        )

    def _offer(self) -> None:
        session, plane = self.session, self.plane
        problem, names = session.problem, session.problem.data.names
        tools = [Option(name, tr(title), tip=tr(tip)) for name, (title, tip) in TOOLS.items()]
        self.tool.offer(tools, self.tools.tool)
        self.tool.setVisible(problem.data.is_plane and session.display.shows("tool"))
        classes = class_names(problem)
        brushes = [
            Option(k, name[:20], class_icon(self.theme, k, len(classes)))
            for k, name in enumerate(classes)
        ]
        self.brush.setVisible(self.tools.tool in PAINTING)
        if self.tools.tool in PAINTING:
            self.brush.offer(brushes, session.stage.brush % len(classes))
        features = [
            Option(j, name if len(name) < 20 else name[:18] + "…", tip=name)
            for j, name in enumerate(names)
        ]
        by_score = isinstance(plane, ScorePlane)
        self.axes[0].offer(
            [Option(None, tr("Score z"))] * problem.binary + features,
            None if by_score else plane.across,
        )
        self.axes[1].offer(features, plane.up)
        self.axes[0].setVisible(len(names) > 2)
        self.axes[1].setVisible(len(names) > 2 and not by_score)
        self.reset.setVisible(session.stage.zoom is not None)
        self.overlay_menu.setVisible(
            bool(self.overlays.offered) and session.display.shows("overlays")
        )

    def _choose_axis(self, axis: int, feature: int | None) -> None:
        axes = (
            self.session.problem.data.first_axes
            if self._by_score()
            else (self.plane.across, self.plane.up)
        )
        self.session.display.change(
            slice=None if feature is None else placed(axes, axis, feature), zoom=None
        )

    def _reset(self) -> None:
        self.plot.forget_frame()
        self.session.display.change(zoom=None)
