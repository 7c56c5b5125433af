"""The objective over two parameters, with the path so far, the gradient and the optimum."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from logitscope.engine.analysis.landscape import MAX_ROWS, Pair, newton_rings, offset_from_slice
from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.formatting import short
from logitscope.engine.base.jobs import job_of
from logitscope.engine.documents.stage import Mark
from logitscope.engine.runs.snapshot import Snapshot
from logitscope.engine.runs.trajectory import NEAR
from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import class_note, parameter_symbol
from logitscope.gui.state.session import Session
from logitscope.gui.views.contour_layer import ContourLayer
from logitscope.gui.views.theta_axes import ThetaAxes, comparable, is_comparable, needs_two_terms
from logitscope.gui.views.view import View
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.legend import Key
from logitscope.gui.widgets.parts import button, explained
from logitscope.gui.widgets.plot import Drag, Plot, box_round


def _doubles_back(path: Floats) -> bool:
    return bool(np.abs(np.diff(path, axis=0)).sum() > 4 * np.ptp(path, axis=0).sum())


class LandscapeView(View):
    legend_on_top = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = plot = Plot(self.theme, tr("Landscape"), zoomable=True)
        self.contour_layer = ContourLayer(session, plot)
        self._paths = plot.layer()
        self._zoomed = False
        self._rings: list[Floats] = []
        self._marks: dict[Mark, Floats] = {}
        self.axes = ThetaAxes(session)
        self.pair: Pair = 0, 1  # as drawn
        solid = button(
            tr("3-D"), tr("See it as a hill."), partial(self.give_way_to, "hill"), "quiet"
        )
        self.lay_out(plot, *self.axes.choices, solid)
        explained(
            plot,
            tr(
                "Stronger colour is a better fit, and the arrow is the steepest way. The star is "
                "the optimum: hollow while the other θ are held far from theirs. Drag to set θ; "
                "scroll to zoom."
            ),
        )
        plot.on_press = self._press
        plot.box.sigResized.connect(self.refresh_soon)
        plot.zoomed.connect(self._hold)

    inapplicable = staticmethod(needs_two_terms)

    def marks(self) -> dict[Mark, Floats]:
        return self._marks

    def draw(self) -> None:
        problem, self.pair = self.session.problem, self.axes.pair
        meaning = problem.names, problem.data.classes, problem.spec.scale, problem.spec.loss
        if self.is_new("axes", meaning, self.pair):
            self._zoomed = False
            self.contour_layer.clear()
            self.plot.forget_frame()
            self.axes.label(self.plot)
        self._frame()
        self.contour_layer.follow(self.pair)
        if self.is_new("values", self.session.stage.descent, self.session.stage.veiled):
            self.contour_layer.repaint()
        off_slice = self._optimum_is_off_slice()
        self._draw_paths(off_slice)
        self._explain(off_slice)

    def _path(self, thetas: Floats) -> Floats:
        return thetas.reshape(len(thetas), -1)[:, self.pair]

    def _path_to(self, snapshot: Snapshot) -> Floats:
        trace = snapshot.run.trace
        passed = trace.thetas[: np.searchsorted(trace.steps, snapshot.step.number)]
        return self._path(np.concatenate([passed, snapshot.step.theta[None]]))

    @property
    def _best(self) -> Floats | None:
        return None if self.session.display.veils("best") else self.session.problem.best_theta

    @property
    def _ghost(self) -> Snapshot | None:
        ghost = self.session.ghost.snapshot
        return ghost if ghost and is_comparable(self.session, ghost) else None

    def _frame(self) -> None:
        runs = [snapshot.run for _, snapshot in comparable(self.session)]
        growth = [(run, run.status, run.length.bit_length()) for run in runs]
        if self.is_new("frame", growth, self.pair) and not self._zoomed:
            best = self.session.problem.best_theta
            tame = [run for run in runs if run is runs[0] or run.status != "diverged"]
            thetas = [run.trace.thetas for run in tame]
            zigzags = runs[0].full_batch and _doubles_back(self._path(thetas[0]))
            # A far-off optimum would shrink a zigzag to a blot.
            thetas += [] if best is None or zigzags else [best[None]]
            corners = box_round(self._path(np.concatenate(thetas)), 0.0)
            reach = 0.62 * (corners[1] - corners[0]).clip(0.3 * np.ptp(corners, axis=0).max())
            self.plot.frame_steadily(corners.mean(axis=0) + np.outer([-1, 1], reach), equal=True)

    def _optimum_is_off_slice(self) -> bool:
        """Are the other θ held so far from their best that the star is not this slice's top?"""
        optimum = self.session.problem.optimum
        if optimum is None or self._best is None:
            return False
        if optimum.objective.is_wide:
            return optimum.value - self.session.snapshot.value > NEAR
        lower, shift = offset_from_slice(optimum, self.session.snapshot.theta, self.pair)
        return bool(lower > NEAR or np.linalg.norm(shift / self.plot.pixel) > 3)

    def _draw_paths(self, off_slice: bool) -> None:
        session, theme, pair = self.session, self.theme, [*self.pair]
        snapshot, best = session.snapshot, self._best
        paths = [
            (self._path_to(each), theme.run_colour(index), each.run.full_batch)
            for index, each in comparable(session)
        ]
        here = snapshot.theta.ravel()[pair]
        slope = snapshot.gradient.ravel()[pair]
        # By its root, so that it shrinks with the gradient and yet stays in sight for a while.
        length = theme.px(60) * min(np.sqrt(np.linalg.norm(slope) / snapshot.run.first_slope), 1.0)
        tip = here + slope / (np.linalg.norm(slope) or 1) * length * self.plot.pixel
        rings = self._newton_rings()
        ghost = self._ghost
        self._marks = {"now": here, "arrow": tip}
        star, inset = here if best is None else best.ravel()[pair], theme.px(16) * self.plot.pixel
        edge = star.clip(self.plot.corners[0] + inset, self.plot.corners[1] - inset)
        in_sight = (star == star.clip(*self.plot.corners)).all()
        if best is not None:
            self._marks["optimum"] = star if in_sight else edge

        def draw(canvas: Canvas) -> None:
            if ghost:
                canvas.line(self._path_to(ghost), theme.pen("ghost", 4))
            for ring in rings:
                canvas.line(ring, theme.pen("text", 1, 0.7, dashed=True))
            for path, colour, smooth in reversed(paths):
                canvas.line(
                    path,
                    theme.pen(
                        colour, 1.8 if smooth and not _doubles_back(path) else 1 / theme.weight
                    ),
                )
                canvas.markers(path[:25] if smooth else path[:1], "o", 4.5, colour, colour)
                canvas.markers(path[-1], "o", 11, colour)
            if best is not None and not in_sight:
                canvas.write(edge, tr("optimum"), "good", tuple(-np.sign(star - edge)), backed=True)
                away = (star - edge) / np.linalg.norm((star - edge) / self.plot.pixel)
                canvas.arrows([edge], [edge + theme.px(14) * away], theme.pen("good", 1.6))
            elif best is not None:
                inks = (None, "good", 1.2) if off_slice else ("good", "card", 0.8)
                canvas.markers(star, "star", 15, *inks)
            if length > 5:
                canvas.arrows(here, tip, theme.pen("text", 1.6))
            if snapshot.following:
                landing = snapshot.following.theta.ravel()[pair]
                canvas.line([here, landing], theme.pen("accent", 1.6, dashed=True))
                canvas.markers(landing, "o", 7, "accent")
            if snapshot.by_hand:
                canvas.markers(here, "o", 12, "card", "accent", 2.5)

        self._paths.draw(draw)

    @property
    def _has_quadratic(self) -> bool:
        return self.session.run.rule.second_order and not self.session.problem.objective.l1

    def _newton_rings(self) -> list[Floats]:
        session = self.session
        snapshot = session.snapshot
        if not self._has_quadratic:
            return []
        if self.is_new("quadratic", snapshot.run, snapshot.theta.tobytes(), self.pair):
            self._rings = []
            job = job_of(newton_rings, session.problem, snapshot.theta, self.pair)
            session.worker.start(self.lane("newton"), job, self._quadratic_ready)
        return self._rings

    def _quadratic_ready(self, rings: list[Floats]) -> None:
        self._rings = rings
        self.refresh()

    def _explain(self, off_slice: bool) -> None:
        session, problem = self.session, self.session.problem
        theta, notes = session.snapshot.theta, [class_note(session)]
        if theta.size == 3:
            other = 3 - sum(self.axes.terms)
            name, value = parameter_symbol(problem, other), short(round(theta[other], 2), 5)
            value = session.display.figure("theta", value)
            notes.append(tr("Slice at {name} = {value}.", name=name, value=value))
        elif theta.size > 3:
            notes.append(tr("Other θ held as now."))
        if problem.data.trained > MAX_ROWS:
            notes.append(tr("From {count:,} rows.", count=MAX_ROWS))
        if len(comparable(self.session)) < len(session.cursor.snapshots):
            notes.append(tr("Runs in other units, or with another loss, are left out."))
        if self._has_quadratic:
            notes.append(tr("Dashed: Newton’s quadratic."))
        if problem.separation and not session.display.veils("best"):
            notes.append(tr("No optimum."))
        self.say(*notes)
        slope = tr("pull") if problem.is_rival else "−∇J" if session.stage.descent else "∇ℓ"
        keys = [
            Key(
                tr("slope") if problem.objective.penalises else slope,
                "text",
                "arrow",
            )
        ]
        if off_slice:
            keys.insert(0, Key(tr("off slice"), "good", "hollow star", tr("optimum")))
        elif self._best is not None:
            keys.insert(0, Key(tr("optimum"), "good", "star", tr("off slice")))
        self.legend.show_keys(keys)

    def _hold(self) -> None:
        self._zoomed = True
        self.refresh_soon()

    def _press(self, place: Floats, event: QMouseEvent) -> Drag | None:
        if event.button() != Qt.MouseButton.LeftButton:
            return None
        self._set_theta(place)
        return self._set_theta

    def _set_theta(self, place: Floats) -> None:
        theta = self.session.snapshot.theta.copy()
        theta.flat[[*self.pair]] = place
        self.session.cursor.try_theta(theta)
