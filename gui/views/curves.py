"""Curves over time: the log-likelihood and each θ. A click on one moves the cursor there."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QMouseEvent, QPen

from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.documents.stage import Mark
from logitscope.engine.runs.snapshot import Snapshot
from logitscope.engine.runs.trajectory import NEAR, Trajectory
from logitscope.gui.base.language import tr, tr_message
from logitscope.gui.state.labels import class_note, objective_name, parameter_symbol
from logitscope.gui.state.session import Session
from logitscope.gui.views.theta_axes import of_one_class
from logitscope.gui.views.view import View
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.legend import Key
from logitscope.gui.widgets.parts import Item, menu_button
from logitscope.gui.widgets.plot import Drag, Plot, box_round

_SMALLEST_GAP = 1e-9
MOST_CURVES = 6


class Curve(NamedTuple):
    run: Trajectory
    steps: Indices
    heights: Floats
    pen: QPen
    framed: bool = True  # whether the axis makes room for all of it


def thinned(places: Floats, columns: Floats) -> Floats:
    """Only the highest and lowest point in each pixel column, which looks the same."""
    starts = np.flatnonzero(np.diff(np.floor(columns), prepend=-np.inf))
    if len(places) <= 2 * len(starts):
        return places
    low, high = (extreme.reduceat(places[:, 1], starts) for extreme in (np.minimum, np.maximum))
    rising = places[starts, 1] <= places[np.append(starts[1:], len(places)) - 1, 1]
    heights = np.where(rising, [low, high], [high, low]).T.ravel()
    return np.column_stack([np.repeat(places[starts, 0], 2), heights])


class TimeView(View):
    """The whole run is drawn once; a veil over its future and some dots follow the cursor."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(session)
        self.plot = Plot(self.theme, name)
        self._curves, self._cursor = self.plot.layer(still=True), self.plot.layer()
        self.plot.on_press = self._press
        self.log_time = False
        self._marks: dict[Mark, Floats] = {}
        self.menu = menu_button(tr("Axes"), tr("Change the scales of this plot."), self.items)
        self.lay_out(self.plot, self.menu)

    def curves(self) -> list[Curve]:
        raise NotImplementedError

    def dots(self) -> list[tuple[Trajectory, int, float, str]]:
        """Each one's run, step, height and colour."""
        raise NotImplementedError

    def level(self) -> float | None:
        return None

    def items(self) -> Iterator[Item]:
        change = self.session.display.change
        yield Item(
            tr("Time on a log scale"),
            partial(change, log_steps=not self.log_time),
            self.log_time,
        )

    @property
    def by_epochs(self) -> bool:
        return len(self.session.cursor.snapshots) > 1 and self.session.stage.align == "epochs"

    def times(self, run: Trajectory, steps: Indices | int) -> Floats:
        times = run.epochs.at(steps) if self.by_epochs else np.asarray(steps, dtype=float)
        return np.log10(1 + times) if self.log_time else times

    def draw(self) -> None:
        session, theme, stage = self.session, self.theme, self.session.stage
        runs = [snapshot.run for snapshot in session.cursor.snapshots]
        # Unless the user has chosen: a long approach to the optimum would show as a right angle.
        long = runs[0].stops_at_optimum and runs[0].span > 1500
        self.log_time = long if stage.log_steps is None else stage.log_steps
        # A growing curve is redrawn a hundred times in all, not once a frame.
        growth = [(run, run.status, 100 * run.length // max(run.limit, 1)) for run in runs]
        veiled = session.display.veils("future")
        shown = session.selection.parameters, session.ghost.snapshot, veiled and session.cursor.step
        axes = stage.descent, stage.gap, stage.align, self.log_time
        if self.is_new("curves", growth, axes, stage.veiled, shown):
            self._draw_curves(runs)
        dots = [(float(self.times(run, step)), y, colour) for run, step, y, colour in self.dots()]
        now, level = max(x for x, _, _ in dots), self.level()
        self._marks = {"now": np.array(dots[0][:2])}
        if level is not None:
            self._marks["best"] = np.array([self.plot.corners[:, 0].mean(), level])

        def draw(canvas: Canvas) -> None:
            future = QRectF(canvas.area)
            future.setLeft(canvas.pixels([(now, 0)])[0, 0])
            canvas.painter.fillRect(
                future, theme.colour(*("tint", 0.6) if veiled else ("card", 0.68))
            )
            if level is not None:
                canvas.level(level, theme.pen("good", 1.2, dashed=True))
            for x, y, colour in reversed(dots):
                canvas.markers([(x, y)], "o", 9, colour)

        self._cursor.draw(draw)

    def marks(self) -> dict[Mark, Floats]:
        return self._marks

    def _so_far(self, curve: Curve) -> Curve:
        session = self.session
        step = session.runs.comparison.step_of(curve.run, session.cursor.step, session.stage.align)
        count = np.searchsorted(curve.steps, step, side="right")
        return curve._replace(steps=curve.steps[:count], heights=curve.heights[:count])

    def _draw_curves(self, runs: list[Trajectory]) -> None:
        curves, level = self.curves(), self.level()
        end = max(float(self.times(run, max(run.span, 1))) for run in runs)
        cursor = self.session.cursor
        if self.session.display.veils("future") and cursor.step < cursor.span:  # the axes too
            ghost = self.session.ghost.snapshot
            curves = [c if ghost and c.run is ghost.run else self._so_far(c) for c in curves]
            now = max(float(self.times(c.run, c.steps[-1])) for c in curves if c.run in runs)
            end = (
                1.0 + int(now)
                if self.log_time
                else 10 * 4 ** np.ceil(np.log2(now / 10 + 0.25) / 2).clip(0)
            )
        lines = [(np.column_stack([self.times(c.run, c.steps), c.heights]), c.pen) for c in curves]
        framed = (c.heights if c.framed else c.heights[:1] for c in curves)
        heights = np.concatenate([*framed, [] if level is None else [level]])
        corners = box_round(np.column_stack([heights, heights]), 0.01)
        corners[:, 0] = -0.025 * end, 1.025 * end
        self.plot.x_axis.whole = end > 2 or not self.by_epochs
        self.plot.frame_steadily(corners, loose=False)

        def draw(canvas: Canvas) -> None:
            for places, pen in reversed(lines):
                canvas.line(thinned(places, canvas.pixels(places)[:, 0]), pen)

        self._curves.draw(draw)

    def label_axes(self, up: str, log: bool = False) -> None:
        self.plot.set_scales("log1p" if self.log_time else "linear", "log" if log else "linear")
        across = tr("Epoch") if self.by_epochs else tr("Step")
        across = tr("{time}, log scale", time=across) if self.log_time else across
        sampled = any(
            s.run.length >= len(s.run.trace.steps) + s.run.length // 2
            for s in self.session.cursor.snapshots
        )
        self.plot.set_titles(tr("{time} (sampled)", time=across) if sampled else across, up)

    def _press(self, place: Floats, event: QMouseEvent) -> Drag:
        self._seek(place)
        return self._seek

    def _seek(self, place: Floats) -> None:
        session = self.session
        time = max(float(np.clip(place[0], *self.plot.corners[:, 0])), 0.0)
        time = 10**time - 1 if self.log_time else time
        session.cursor.seek(round(time * session.run.epochs.steps if self.by_epochs else time))


class LikelihoodView(TimeView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Log-likelihood over time"))

    def items(self) -> Iterator[Item]:
        change, view = self.session.display.change, self.session.stage
        yield Item(
            tr("Gap to the optimum, on a log scale"), partial(change, gap=not view.gap), view.gap
        )
        yield from super().items()

    @property
    def _shows_gap(self) -> bool:
        known = all(each.problem.optimum for each in self.session.cursor.snapshots)
        return self.session.stage.gap and known and not self.session.display.veils("best")

    def _heights(self, run: Trajectory, values: Floats | float) -> Floats:
        if self._shows_gap and run.problem.optimum:
            return np.asarray(
                np.log10(np.maximum(run.problem.optimum.value - values, _SMALLEST_GAP))
            )
        return np.asarray(-values if self.session.stage.descent else values)

    def level(self) -> float | None:
        run = self.session.run
        if run.problem.optimum is None or self.session.display.veils("best"):
            return None
        best = run.problem.optimum.value
        return float(self._heights(run, best - NEAR if self._shows_gap else best))

    def curves(self) -> list[Curve]:
        session, theme, view = self.session, self.theme, self.session.stage
        runs = [snapshot.run for _, snapshot in self._comparable()]
        penalised = any(run.problem.objective.penalises for run in runs)
        gap = self._shows_gap
        tested = bool(session.problem.data.tested) and not gap
        curves, keys = [], []
        for (index, _), run in zip(self._comparable(), runs, strict=True):
            trace, colour = run.trace, theme.run_colour(index)
            series = [(trace.values, theme.pen(colour, 2.2 if run.full_batch else 1.4))]
            if tested:
                series.append((trace.test_fits, theme.pen(colour, 1.4, dashed=True)))
            if tested and penalised and len(runs) == 1:
                series.append((trace.fits, theme.pen("muted", 1.2)))
                keys.append(Key(tr("train, no penalty"), "muted", "line"))
            # One wild run must not flatten the rest of a race.
            framed = len(runs) == 1 or gap or trace.values.min() > 2 * trace.values[0]
            curves += [
                Curve(run, trace.steps, self._heights(run, v), pen, framed) for v, pen in series
            ]
        if tested:
            keys = [Key(tr("train"), "accent", "line"), *keys, Key(tr("test"), "accent", "dashes")]
        ghost = session.ghost.snapshot
        if ghost and ghost.run not in runs and ghost.problem.spec.loss == session.problem.spec.loss:
            trace, heights = ghost.run.trace, self._heights(ghost.run, ghost.run.trace.values)
            tame = bool(gap or trace.values.min() > 2 * trace.values[0])
            if ghost.problem.optimum or not gap:
                curves.append(Curve(ghost.run, trace.steps, heights, theme.pen("ghost", 4), tame))
                keys.append(Key(tr("before"), "ghost", "thick"))
        others = tr("Runs with another loss are left out.")
        others *= len(runs) < len(session.cursor.snapshots)
        if session.problem.is_rival or session.display.veils("best"):
            self.say(others)
        elif session.problem.optimum is None:
            self.say(tr_message(self.session.problem.no_optimum))
        elif gap:
            keys.append(Key(tr("near: 0.0001"), "good", "dashes"))
            self.say(
                tr("A gap below 1e−9 is drawn at 1e−9.")
                * any(run.gaps.min() < _SMALLEST_GAP for run in runs)
            )
        else:
            self.say(others)
            unreached = session.problem.separation
            is_shared = all(each.problem.names == session.problem.names for each in runs)
            best = tr("best possible") if is_shared else tr("best possible for the first")
            keys.append(Key(tr("limit, never reached") if unreached else best, "good", "dashes"))
        self.legend.show_keys(keys)
        up = (
            tr("Gap to optimum")
            if gap
            else objective_name(session.problem, view.descent, penalised)
        )
        self.label_axes(up, gap)
        return curves

    def dots(self) -> list[tuple[Trajectory, int, float, str]]:
        return [
            (
                s.run,
                s.step.number,
                float(self._heights(s.run, s.value)),
                self.theme.run_colour(index),
            )
            for index, s in self._comparable()
        ]

    def _comparable(self) -> list[tuple[int, Snapshot]]:
        every, loss = enumerate(self.session.cursor.snapshots), self.session.problem.spec.loss
        return [(index, each) for index, each in every if each.problem.spec.loss == loss]


def largest(thetas: Floats) -> list[int]:
    """The terms worth a curve: those whose θ gets furthest from zero."""
    return sorted(np.argsort(-np.abs(thetas).max(axis=0), kind="stable")[:MOST_CURVES].tolist())


def parameter_keys(session: Session, chosen: list[int]) -> list[Key]:
    # The first two colours belong to the classes.
    colours = (session.theme.series_colour(k + 2) for k in range(len(chosen)))
    return [
        Key(parameter_symbol(session.problem, j), c, "line")
        for j, c in zip(chosen, colours, strict=True)
    ]


class ThetasView(TimeView):
    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("θ over time"))
        self._colours: dict[int, str] = {}

    def curves(self) -> list[Curve]:
        session, run = self.session, self.session.run
        trace = run.trace
        thetas = of_one_class(session, trace.thetas)
        chosen, count = largest(thetas), thetas.shape[1]
        keys = parameter_keys(session, chosen)
        self._colours = {j: key.colour for j, key in zip(chosen, keys, strict=True)}
        self.legend.show_keys(keys)
        some = tr("The {shown} largest of {count:,}.", shown=len(chosen), count=count)
        self.say(class_note(session), some * (len(chosen) < count))
        self.label_axes(tr("θ, scaled") if run.spec.scale != "none" else "θ")
        return [
            Curve(run, trace.steps, thetas[:, j], self.theme.pen(colour, 1.8))
            for j, colour in self._colours.items()
        ]

    def dots(self) -> list[tuple[Trajectory, int, float, str]]:
        snapshot = self.session.snapshot
        theta = of_one_class(self.session, snapshot.theta[None])[0]
        return [(snapshot.run, snapshot.step.number, theta[j], c) for j, c in self._colours.items()]
