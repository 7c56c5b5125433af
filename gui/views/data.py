"""The data view: the points, the boundary and the probability on either side of it."""

from functools import partial

import numpy as np

from logitscope.engine.analysis.projections import (
    CurvePlane,
    RivalPlane,
    ScorePlane,
    ThreeScoresPlane,
    plane_for,
)
from logitscope.engine.analysis.ties import observed_shares
from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.base.formatting import short
from logitscope.engine.documents.stage import Mark
from logitscope.engine.model.logistic import scores
from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import boundary_name, class_names, shares_axes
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
        plot.box.sigResized.connect(self.refresh_soon)
        plot.zoomed.connect(lambda: session.display.change(zoom=plot.corners.ravel().tolist()))

    def draw(self) -> None:
        session = self.session
        problem, view = session.problem, session.stage
        if self.is_new(
            "plane", problem.data, view.slice, problem.optimum if self._by_score() else None
        ):
            self.plane = self.boundary.plane = plane_for(problem, view.slice)
        self.points.follow_data()
        if self.is_new("points", self.plane, self.plot.height()) or self.plane.moves:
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
        return many > 2 and (chosen is None or max(chosen) >= many)

    def _ticks(self, term: int) -> tuple[str, dict[float, str]]:
        """An axis's title, and its ticks if it has only a few values."""
        data, title = self.session.problem.data, self.session.problem.spec.title
        feature = next(each for each in data.features if term in data.places[each.name])
        if feature.levels is not None and len(feature.levels) == 2:
            return title(feature.name), dict(zip((0.0, 1.0), feature.levels, strict=True))
        if feature.levels is not None:
            return data.names[term], {0.0: tr("no"), 1.0: tr("yes")}
        values = np.unique(data.rows.values[self.points.rows, term]).tolist()
        is_few = 1 < len(values) <= 6 and len(self.points.rows) > 3 * len(values)
        return data.names[term], {value: short(value) for value in values if is_few}

    def _places(self, rows: Indices) -> Floats:
        return self.plane.places(self.session.problem, self.session.snapshot.scores, rows)

    def _frame(self) -> None:
        session, places = self.session, self.points.places
        if session.stage.zoom is not None:
            corners = np.reshape(session.stage.zoom, (2, 2))
            self.plot.frame(
                corners if (corners[1] > corners[0]).all() else _BLANK, self._equal(corners)
            )
        elif isinstance(self.plane, ThreeScoresPlane | RivalPlane):
            if self.is_new("end", self.plane, session.run, session.run.status):
                run, problem = session.run, session.problem
                end = scores(run.trace.thetas[0 if run.status == "diverged" else -1], problem.X)
                self._home = box_round(self.plane.places(problem, end, self.points.rows))
            corners = box_round(np.vstack([places, self._home, [(-1, -1), (1, 1)]]), 0.0)
            self.plot.frame_steadily(corners, equal=isinstance(self.plane, ThreeScoresPlane))
        elif isinstance(self.plane, ScorePlane):
            corners = box_round(places, 0.1 if self.points.discs else 0.02)
            corners[:, 0] = session.snapshot.score_range(self.points.rows)
            self.plot.frame_steadily(corners)
        else:
            new = session.selection.new_rows
            if self.is_new("home", self.plane, new):
                if new:
                    more = self.plane.new_places(
                        session.problem, session.snapshot.theta, new.values[:1000]
                    )
                    places = np.vstack([places, more])
                few = len(places) < 2 and not len(session.documents.current.source.table)
                self._home = _BLANK if few or not len(places) else box_round(places, self._margin())
                if isinstance(self.plane, CurvePlane):
                    self._home = np.column_stack(
                        [self._home[:, 0], (-0.2, 1.2) if self.points.discs else (-0.12, 1.12)]
                    )
            self.plot.frame(self._home, self._equal(self._home))

    @property
    def _has_large_discs(self) -> bool:
        return self.points.discs is not None and bool(self.points.discs.totals.max() > 4)

    def _margin(self) -> float:
        discs = self.points.discs
        return 0.25 if discs and self._has_large_discs and len(discs.places) < 30 else 0.06

    def _equal(self, corners: Floats) -> bool:
        """A right angle looks right only on equal scales, where the data allows them."""
        width, height = corners[1] - corners[0]
        return "normal" in self.overlays.shown and bool(0.3 < width / max(height, 1e-300) < 8)

    def _remark_on_plot(self) -> None:
        session, notice = self.session, ""
        snapshot, new = session.snapshot, session.selection.new_rows
        if not session.problem.data.trained:
            notice = tr("Click to add points; right-click for the other class.")
        elif len(session.cursor.snapshots) > 1 or session.stage.only:
            pass  # what holds for one run of a race need not hold for all; a page speaks for itself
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

        is_busy = session.stage.plain or "least-squares" in session.stage.overlays
        if self.is_new("shares", self.plane, is_busy):
            self._shares = None if is_busy else self._observed()
        shares = self._shares

        def draw(canvas: Canvas) -> None:
            if shares:
                canvas.discs(
                    np.column_stack(shares[:2]),
                    self.theme.px(3) + self.theme.px(7) * np.sqrt(shares[2] / shares[2].max()),
                    self.theme.colour("accent", 0.6),
                )
            if places is not None:
                canvas.markers(places, "x", 13, "text")
            if notice:
                canvas.notice(notice, avoiding=self.points.places)

        self._remarks.draw(draw if notice or places is not None or shares else None)

    def _observed(self) -> tuple[Floats, Floats, Floats] | None:
        problem, data = self.session.problem, self.session.problem.data
        if (
            not isinstance(self.plane, CurvePlane)
            or not problem.binary
            or problem.objective.observations < 12
        ):
            return None
        return observed_shares(
            data.rows.values[data.train, 0], problem.objective.y, data.weights(data.train)
        )

    def _explain(self) -> None:
        session, plane = self.session, self.plane
        problem, names = session.problem, session.problem.data.names
        titles, about, hint = (names[plane.across], names[plane.up]), "", ""
        ticks: list[dict[float, str]] = [{}, {}]
        if not isinstance(plane, ScorePlane):
            (across, ticks[0]), (up, named) = self._ticks(plane.across), self._ticks(plane.up)
            titles, ticks[1] = (across, up), {} if isinstance(plane, CurvePlane) else named
        self.plot.name_ticks(*ticks)
        if isinstance(plane, ThreeScoresPlane):
            first, second, third = class_names(problem)
            titles = f"←  {second}    ·    {third}  →", f"{first}  →"
            about = tr("Every feature is in the three scores, so the regions are exact.")
        elif isinstance(plane, RivalPlane):
            titles = tr("Score of the best other class"), tr("Score of its own class")
            about = tr("Every feature is in the scores. A row above the line is right.")
        elif isinstance(plane, ScorePlane):
            titles = tr("Score z = θᵀx"), tr("Main remaining direction")
            about = tr("Every feature is in z, so the boundary is exact.")
        elif isinstance(plane, CurvePlane):
            up = (
                tr("h = P({name})", name=class_names(problem)[1])
                if problem.binary
                else tr("Probability")
            )
            up = (
                tr("Probability of {name}", name=class_names(problem)[1])
                if session.stage.plain
                else up
            )
            titles = titles[0], up if problem.model.has_probability else tr("Prediction")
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
            tr("Rows in one place share a mark; its area is their number.") * self._has_large_discs,
            tr("Runs with other features are left out.")
            * (not all(shares_axes(session, each) for each in session.cursor.snapshots)),
            hint=hint,
        )
        line = (
            tr("boundary")
            if session.stage.plain
            else boundary_name(problem, session.stage.threshold)
        )
        line = (
            tr("probability")
            if isinstance(plane, CurvePlane) and problem.model.has_probability
            else line
        )
        keys = [*self.points.keys(), Key(line, self.boundary.ink, "line"), *self.overlays.keys()]
        keys += [Key(tr("observed share"), "accent", "o")] * bool(self._shares)
        if not isinstance(plane, ScorePlane):
            keys += [Key(tr("next step"), "accent", "dashes")] * bool(session.snapshot.following)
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
        self.brush.setVisible(self.tools.tool in PAINTING)
        if self.tools.tool in PAINTING:
            classes = class_names(problem)
            brushes = [
                Option(k, name[:20], class_icon(self.theme, k, len(classes)))
                for k, name in enumerate(classes)
            ]
            self.brush.offer(brushes, session.stage.brush % len(classes))
        features = [
            Option(j, name if len(name) < 20 else name[:18] + "…", tip=name)
            for j, name in enumerate(names)
        ]
        by_score = isinstance(plane, ScorePlane)
        self.axes[0].offer(
            [Option(None, tr("Score z")), *features],
            None if by_score else plane.across,
        )
        self.axes[1].offer(features, plane.up)
        self.axes[0].setVisible(len(names) > 2)
        self.axes[1].setVisible(len(names) > 2 and not by_score)
        self.reset.setVisible(session.stage.zoom is not None and not session.display.locked)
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
