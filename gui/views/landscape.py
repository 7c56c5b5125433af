"""The objective over two parameters, with the path so far, the gradient and the optimum."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from logitscope.engine.arrays import Floats
from logitscope.engine.digits import number
from logitscope.engine.jobs import Job, job_of
from logitscope.engine.landscape import MAX_ROWS, Landscape, Pair, Terrain, newton_rings
from logitscope.engine.snapshot import Snapshot
from logitscope.gui.language import tr
from logitscope.gui.session import Session
from logitscope.gui.views.canvas import Canvas
from logitscope.gui.views.legend import Key
from logitscope.gui.views.plot import Drag, Plot, box_round
from logitscope.gui.views.view import View
from logitscope.gui.widgets import Choice, Option, explained
from logitscope.gui.wording import parameter_name, parameter_symbol


class LandscapeView(View):
    legend_on_top = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = plot = Plot(self.look, tr("Landscape"), zoomable=True)
        self._ground, self._paths = plot.layer(still=True), plot.layer()
        self.landscape: Landscape | None = None
        self._asked: tuple[object, ...] = ()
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
                "Darker is a better fit; the arrow is the steepest way. Drag to set θ yourself; scroll to zoom."
            ),
        )
        plot.on_press = self._press
        plot.reframed.connect(self.refresh_soon)
        plot.zoomed.connect(self._hold)

    def unavailable(self) -> str | None:
        if self.session.snapshot.theta.size < 2:
            return tr("A landscape needs two parameters, and this model has one.")
        return super().unavailable()

    @property
    def pair(self) -> Pair:
        problem, chosen = self.session.problem, self.session.view.parameters
        if chosen and max(chosen) < problem.objective.penalised.size and chosen[0] != chosen[1]:
            return chosen
        return (1, 2) if problem.spec.intercept and len(problem.terms) > 2 else (0, 1)

    def draw(self) -> None:
        session, pair = self.session, self.pair
        if self.is_new("problem", session.problem):
            self._terrain = Terrain(session.problem)
        if self.is_new(
            "axes",
            session.problem.data.names,
            session.problem.spec.scale,
            session.snapshot.theta.shape,
            session.problem.spec.intercept,
            session.problem.data.classes,
            pair,
        ):
            self._zoomed, self.landscape = False, None
            self._ground.draw(None)
            self.plot.forget_frame()
            self._label()
        self._frame()
        self._survey()
        self._draw_paths()
        self._explain()

    def _comparable(self) -> list[tuple[int, Snapshot]]:
        """A path belongs here only if its θ means the same as this run's."""
        names = ("scale", "intercept", "degree", "multiclass")
        own = self.session.run.spec.settings(names)
        every = enumerate(self.session.snapshots)
        return [(index, s) for index, s in every if s.run.spec.settings(names) == own]

    def _path(self, thetas: Floats) -> Floats:
        return thetas.reshape(len(thetas), -1)[:, self.pair]

    def _frame(self) -> None:
        runs = [snapshot.run for _, snapshot in self._comparable()]
        growth = [(run, run.status, run.length.bit_length()) for run in runs]
        if self.is_new("frame", growth, self.pair) and not self._zoomed:
            optimum = self.session.problem.optimum
            tame = [run for run in runs if run is runs[0] or run.status != "diverged"]
            thetas = [run.trace.thetas for run in tame] + [optimum.theta[None]] * (
                not optimum.separation
            )
            corners = box_round(self._path(np.concatenate(thetas)), 0.0)
            reach = 0.62 * (corners[1] - corners[0]).clip(0.3 * np.ptp(corners, axis=0).max())
            self.plot.frame_steadily(corners.mean(axis=0) + np.outer([-1, 1], reach), equal=True)

    def _survey(self) -> None:
        """Coarse while θ is on the move, then fine. One survey is under way at a time."""
        worker, theta = self.session.worker, self.session.snapshot.theta
        if worker.busy(self.lane("coarse")):
            return
        corners, pair = self.plot.corners, self.pair
        asked = self._terrain, pair, np.delete(theta.ravel(), pair).tobytes(), corners.tobytes()
        if asked != self._asked:
            self._asked = asked
            box = corners + np.array([[-0.15], [0.15]]) * (corners[1] - corners[0])
            survey = partial(self._terrain.survey, theta, pair, box)
            worker.cancel(self.lane("fine"))
            worker.start(
                self.lane("coarse"), survey(fine=False), partial(self._coarse, survey, asked)
            )

    def _coarse(
        self, survey: Callable[..., Job[Landscape]], asked: tuple[object, ...], landscape: Landscape
    ) -> None:
        if not self.isVisible() or self.unavailable() or asked[1] != self.pair:
            self._asked = ()
            self.refresh()
            return
        self._show(landscape)
        if not self.session.playing:
            self._survey()
        if asked == self._asked:
            self.session.worker.start(self.lane("fine"), survey(fine=True), self._show)

    def _show(self, landscape: Landscape) -> None:
        self.landscape, look = landscape, self.look

        def draw(canvas: Canvas) -> None:
            rings = landscape.rings
            for gap, ring in rings:
                # The shade follows the gap alone, so that it does not flicker as rings come and go.
                depth = np.log2(landscape.widest_gap / gap)
                canvas.polygon(ring, look.blend("accent", min(0.03 + 0.034 * depth, 0.5)))
            for _, ring in rings:
                canvas.line(np.vstack([ring, ring[:1]]), look.pen("accent", 0.9 / look.weight, 0.3))

        self._ground.draw(draw)

    def _draw_paths(self) -> None:
        session, look, pair = self.session, self.look, [*self.pair]
        snapshot, optimum = session.snapshot, session.problem.optimum
        paths = []
        for index, each in self._comparable():
            trace = each.run.trace
            passed = trace.thetas[: np.searchsorted(trace.steps, each.step.number)]
            path = self._path(np.concatenate([passed, each.step.theta[None]]))
            paths.append((path, look.run_colour(index), each.run.schedule.whole))
        here = snapshot.theta.ravel()[pair]
        slope = snapshot.gradient.ravel()[pair]
        rings = self._newton_rings()

        def draw(canvas: Canvas) -> None:
            for ring in rings:
                canvas.line(ring, look.pen("text", 1, 0.7, dashed=True))
            for path, colour, smooth in reversed(paths):
                # Steps within one pixel of each other need no line between them.
                pixels = (canvas.pixels(path) / 1.5).round()
                path = path[
                    np.append(np.diff(pixels, axis=0).any(axis=1), True)
                    | (np.arange(len(path)) == 0)
                ]
                canvas.line(path, look.pen(colour, 1.8 if smooth else 1 / look.weight))
                canvas.markers(path[:25] if smooth else path[:1], "o", 4.5, colour, colour)
                canvas.markers(path[-1], "o", 11, colour)
            if not optimum.separation:
                canvas.markers(optimum.theta.ravel()[pair], "star", 15, "good")
            if (steepness := np.linalg.norm(slope)) > 1e-7:
                reach = look.px(np.clip(44 + 7 * np.log10(steepness), 12, 56)) * self.plot.pixel
                canvas.arrows(here, here + slope / steepness * reach, look.pen("text", 1.6))
            if snapshot.by_hand:
                canvas.markers(here, "o", 12, "card", "accent", 2.5)

        self._paths.draw(draw)

    def _newton_rings(self) -> list[Floats]:
        session = self.session
        snapshot = session.snapshot
        if not session.run.optimizer.follows_curvature or session.problem.objective.l1:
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
        problem, pair = self.session.problem, self.pair
        positions = range(problem.objective.penalised.size)
        options = [
            Option(j, parameter_symbol(problem, j)[:9], tip=parameter_name(problem, j))
            for j in positions
        ]
        for axis, position in zip(self.axes, pair, strict=True):
            axis.offer(options, position)
            axis.setVisible(len(options) > 2)
        names = [parameter_name(problem, j) for j in pair]
        self.plot.set_titles(
            names[0][:40], names[1] if len(names[1]) <= 20 else names[1][:19] + "…"
        )

    def _explain(self) -> None:
        session, theta = self.session, self.session.snapshot.theta.ravel()
        problem = session.problem
        others = [j for j in range(min(len(theta), 4)) if j not in self.pair]
        notes = []
        if len(theta) == 3:
            notes.append(
                tr(
                    "Slice at {name} = {value}.",
                    name=parameter_symbol(problem, others[0]),
                    value=number(round(theta[others[0]], 9), 2),
                )
            )
        elif others:
            notes.append(tr("Other θ held as they are now."))
        if problem.data.trained > MAX_ROWS:
            notes.append(tr("From {count:,} rows.", count=MAX_ROWS))
        if len(self._comparable()) < len(session.snapshots):
            notes.append(tr("Runs in other units are left out."))
        if problem.optimum.separation:
            notes.append(tr("No optimum."))
        self.say(*notes)
        keys = [] if problem.optimum.separation else [Key(tr("optimum"), "good", "star")]
        keys.append(Key("−∇J" if session.view.descent else "∇ℓ", "text", "arrow"))
        if session.run.optimizer.follows_curvature and not problem.objective.l1:
            keys.append(Key(tr("quadratic"), "text", "dashes"))
        self.legend.show_keys(keys)

    def _choose_axis(self, axis: int, position: int) -> None:
        chosen = [*self.pair]
        if position == chosen[1 - axis]:
            chosen.reverse()
        chosen[axis] = position
        self.session.look_at(parameters=chosen)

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
        self.session.try_theta(theta)
