"""The objective over two parameters, with the path so far, the gradient and the optimum."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from logitscope.engine.analysis.landscape import MAX_ROWS, Pair, newton_rings, offset_from_slice
from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.formatting import short
from logitscope.engine.base.jobs import job_of
from logitscope.engine.runs.snapshot import Snapshot
from logitscope.engine.runs.trajectory import NEAR
from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import class_note, parameter_name, parameter_symbol
from logitscope.gui.state.session import Session
from logitscope.gui.views.contour_layer import ContourLayer
from logitscope.gui.views.view import View
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.legend import Key
from logitscope.gui.widgets.parts import Choice, Option, explained, placed
from logitscope.gui.widgets.plot import Drag, Plot, box_round


class LandscapeView(View):
    legend_on_top = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = plot = Plot(self.theme, tr("Landscape"), zoomable=True)
        self.contour_layer = ContourLayer(session, plot)
        self._paths = plot.layer()
        self._zoomed = False
        self._rings: list[Floats] = []
        self.axes = [Choice(partial(self._choose_axis, axis), quiet=True) for axis in (0, 1)]
        self.lay_out(
            plot,
            explained(self.axes[0], tr("The parameter that runs across."), tr("Across")),
            explained(self.axes[1], tr("The parameter that runs up."), tr("Up")),
        )
        explained(
            plot,
            tr(
                "Stronger colour is a better fit, and the arrow is the steepest way. The star is "
                "the "
                "optimum: hollow while the other θ are held far from theirs. Drag to set θ; "
                "scroll to zoom."
            ),
        )
        plot.on_press = self._press
        plot.reframed.connect(self.refresh_soon)
        plot.zoomed.connect(self._hold)

    def unavailable(self) -> str | None:
        if len(self.session.problem.terms) < 2:
            return tr("A landscape needs two terms, and this model has one.")
        return super().unavailable()

    @property
    def terms(self) -> Pair:
        problem, chosen = self.session.problem, self.session.stage.parameters
        if chosen and max(chosen) < len(problem.terms) and chosen[0] != chosen[1]:
            return chosen
        if len(problem.data.names) < 2:
            return 0, 1
        across, up = problem.data.first_axes
        return problem.terms.index((across,)), problem.terms.index((up,))

    @property
    def pair(self) -> Pair:
        positions, (across, up) = self.session.selection.parameters, self.terms
        return positions[across], positions[up]

    def draw(self) -> None:
        problem = self.session.problem
        meaning = problem.names, problem.data.classes, problem.spec.scale
        if self.is_new("axes", meaning, self.pair):
            self._zoomed = False
            self.contour_layer.clear()
            self.plot.forget_frame()
            self._label()
        self._frame()
        self.contour_layer.follow(self.pair)
        self._draw_paths()
        self._explain()

    def _comparable(self) -> list[tuple[int, Snapshot]]:
        """A path belongs here only if its θ means the same as this run's."""
        names = ("scale", "intercept", "degree", "centre", "multiclass")
        own = self.session.problem.spec.settings(names)
        every = enumerate(self.session.cursor.snapshots)
        return [(index, s) for index, s in every if s.problem.spec.settings(names) == own]

    def _path(self, thetas: Floats) -> Floats:
        return thetas.reshape(len(thetas), -1)[:, self.pair]

    def _frame(self) -> None:
        runs = [snapshot.run for _, snapshot in self._comparable()]
        growth = [(run, run.status, run.length.bit_length()) for run in runs]
        if self.is_new("frame", growth, self.pair) and not self._zoomed:
            best = self.session.problem.best_theta
            tame = [run for run in runs if run is runs[0] or run.status != "diverged"]
            thetas = [run.trace.thetas for run in tame]
            thetas += [] if best is None else [best[None]]
            corners = box_round(self._path(np.concatenate(thetas)), 0.0)
            reach = 0.62 * (corners[1] - corners[0]).clip(0.3 * np.ptp(corners, axis=0).max())
            self.plot.frame_steadily(corners.mean(axis=0) + np.outer([-1, 1], reach), equal=True)

    def _optimum_is_off_slice(self) -> bool:
        """Are the other θ held so far from their best that the star is not this slice's top?"""
        optimum = self.session.problem.optimum
        if optimum is None or optimum.separation:
            return False
        lower, shift = offset_from_slice(optimum, self.session.snapshot.theta, self.pair)
        return bool(lower > NEAR or np.linalg.norm(shift / self.plot.pixel) > 3)

    def _draw_paths(self) -> None:
        session, theme, pair = self.session, self.theme, [*self.pair]
        snapshot, best = session.snapshot, session.problem.best_theta
        paths = []
        for index, each in self._comparable():
            trace = each.run.trace
            passed = trace.thetas[: np.searchsorted(trace.steps, each.step.number)]
            path = self._path(np.concatenate([passed, each.step.theta[None]]))
            paths.append((path, theme.run_colour(index), each.run.full_batch))
        here = snapshot.theta.ravel()[pair]
        slope = snapshot.gradient.ravel()[pair]
        # By its root, so that it shrinks with the gradient and yet stays in sight for a while.
        length = theme.px(60) * min(np.sqrt(np.linalg.norm(slope) / snapshot.run.first_slope), 1.0)
        rings, off_slice = self._newton_rings(), self._optimum_is_off_slice()

        def draw(canvas: Canvas) -> None:
            for ring in rings:
                canvas.line(ring, theme.pen("text", 1, 0.7, dashed=True))
            for path, colour, smooth in reversed(paths):
                canvas.line(path, theme.pen(colour, 1.8 if smooth else 1 / theme.weight))
                canvas.markers(path[:25] if smooth else path[:1], "o", 4.5, colour, colour)
                canvas.markers(path[-1], "o", 11, colour)
            if best is not None:
                inks = (None, "good", 1.2) if off_slice else ("good", "card", 0.8)
                canvas.markers(best.ravel()[pair], "star", 15, *inks)
            if length > 5:
                tip = here + slope / np.linalg.norm(slope) * length * self.plot.pixel
                canvas.arrows(here, tip, theme.pen("text", 1.6))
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

    def _label(self) -> None:
        problem = self.session.problem
        options = [
            Option(j, parameter_symbol(problem, j), tip=parameter_name(problem, j))
            for j in range(len(problem.terms))
        ]
        for axis, term in zip(self.axes, self.terms, strict=True):
            axis.offer(options, term)
            axis.setVisible(len(options) > 2)
        self.plot.set_titles(*(parameter_name(problem, term) for term in self.terms))

    def _explain(self) -> None:
        session, problem = self.session, self.session.problem
        theta, notes = session.snapshot.theta, [class_note(session)]
        if theta.size == 3:
            other = 3 - sum(self.terms)
            name, value = parameter_symbol(problem, other), short(round(theta[other], 2), 5)
            notes.append(tr("Slice at {name} = {value}.", name=name, value=value))
        elif theta.size > 3:
            notes.append(tr("Other θ held as now."))
        if problem.data.trained > MAX_ROWS:
            notes.append(tr("From {count:,} rows.", count=MAX_ROWS))
        if len(self._comparable()) < len(session.cursor.snapshots):
            notes.append(tr("Runs in other units are left out."))
        if self._has_quadratic:
            notes.append(tr("Dashed: Newton’s quadratic."))
        if problem.separation:
            notes.append(tr("No optimum."))
        self.say(*notes)
        slope = "−∇J" if session.stage.descent else "∇ℓ"
        keys = [Key(tr("slope") if problem.objective.penalises else slope, "text", "arrow")]
        if self._optimum_is_off_slice():
            keys.insert(0, Key(tr("off slice"), "good", "hollow star"))
        elif problem.best_theta is not None:
            keys.insert(0, Key(tr("optimum"), "good", "star"))
        self.legend.show_keys(keys)

    def _choose_axis(self, axis: int, term: int) -> None:
        self.session.display.change(parameters=placed(self.terms, axis, term))

    def _hold(self) -> None:
        self._zoomed = True

    def _press(self, place: Floats, event: QMouseEvent) -> Drag | None:
        if event.button() != Qt.MouseButton.LeftButton:
            return None
        self._set_theta(place)
        return self._set_theta

    def _set_theta(self, place: Floats) -> None:
        theta = self.session.snapshot.theta.copy()
        theta.flat[[*self.pair]] = place
        self.session.cursor.try_theta(theta)
