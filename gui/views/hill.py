"""The objective as a hill, with each run's path on it."""

from functools import partial
from itertools import pairwise

import numpy as np

from logitscope.engine.analysis.hill import Hill, Track, hill_under
from logitscope.engine.analysis.landscape import MAX_ROWS, Landscape
from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.base.formatting import short
from logitscope.engine.documents.stage import Mark
from logitscope.engine.runs.snapshot import Snapshot
from logitscope.engine.runs.trajectory import Trajectory
from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import fit_symbol
from logitscope.gui.state.session import Session
from logitscope.gui.views.space_view import SpaceView
from logitscope.gui.views.theta_axes import comparable, is_comparable, needs_two_terms
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.legend import Key
from logitscope.gui.widgets.parts import button


class HillView(SpaceView):
    """In descent it is the same solid upside down, a bowl."""

    usual_camera = -14, 11  # low, or what is further back would look higher
    inapplicable = staticmethod(needs_two_terms)

    def __init__(self, session: Session) -> None:
        super().__init__(session, tr("Hill"))
        self._solid, self._paths = self.plot.layer(still=True), self.plot.layer()
        self.hill: Hill | None = None
        self._tracks: dict[Trajectory, tuple[Indices, Track]] = {}
        self._marks: dict[Mark, Floats] = {}
        flat = button(
            tr("Flat"), tr("See it as a map."), partial(self.give_way_to, "landscape"), "quiet"
        )
        self.lay_out(self.plot, flat)

    def marks(self) -> dict[Mark, Floats]:
        return self._marks

    def draw(self) -> None:
        session, plot = self.session, self.plot
        self._request()
        self.aim()
        hill = self.hill
        if hill is None or hill.landscape.problem is not session.problem:
            return  # the last picture stays until the new one is ready
        sign = -1 if session.stage.descent else 1
        plot.bounds = np.array([(0, 0, hill.foot), (1, 1, hill.top)])
        plot.bounds[:, 2] = np.sort(sign * plot.bounds[:, 2])
        self._flip = np.array([1, 1, sign])
        if self.is_new("solid", hill, plot.camera.tobytes(), plot.box.size(), session.stage):
            self._draw_solid(hill)
        self._draw_paths(hill)
        if self.is_new("words", hill, session.stage):
            self._explain()

    def _shown(self) -> list[tuple[str, Snapshot]]:
        """With each one's colour."""
        session, ghost = self.session, self.session.ghost.snapshot
        shown = [(self.theme.run_colour(index), each) for index, each in comparable(session)]
        return [*shown, ("ghost", ghost)] if ghost and is_comparable(session, ghost) else shown

    def _request(self) -> None:
        runs = [each.run for _, each in self._shown()]
        if not self.is_new("hill", [(run, run.status, run.length.bit_length()) for run in runs]):
            return
        traces = [run.trace for run in runs]
        tame = [run.trace for run in runs if run.status != "diverged"] or traces[:1]

        def ready(result: tuple[Hill, list[Track]]) -> None:
            self.hill, tracks = result
            steps = (trace.steps for trace in traces)
            self._tracks = dict(zip(runs, zip(steps, tracks, strict=True), strict=True))
            self.refresh()

        job = hill_under(Landscape(self.session.problem), traces, tame)
        self.session.worker.start(self.lane(), job, ready)

    def _draw_solid(self, hill: Hill) -> None:
        plot, theme, session = self.plot, self.theme, self.session
        rings = [
            plot.in_box(np.insert(ring, 2, level, axis=1) * self._flip)
            for level, ring in hill.rings
        ]
        plot.fit(np.vstack([*rings, [(0.5, 0.5, 0), (0.5, 0.5, 1)]]))
        outlines = [plot.project_shares(ring) for ring in rings]
        heights = [(level - hill.foot) / (hill.top - hill.foot) for level, _ in hill.rings]
        symbol, sign = fit_symbol(session.problem, session.stage.descent), self._flip[2]
        if session.problem.objective.penalises:
            symbol = tr("{fit}, penalised", fit=symbol)
        # On the rings themselves: seen at a slant, an upright axis would mislead.
        every = 5 if plot.box.height() > theme.px(260) else 10
        values = {
            level: outline[outline[:, 0].argmin()]
            for (level, _), outline in zip(hill.rings[:-1], outlines, strict=False)
            if round(level / hill.spacing) % every == 0 and not session.display.veils("best", "fit")
        }

        sides = np.array([each[[each[:, 0].argmin(), each[:, 0].argmax()]] for each in outlines])
        silhouette = np.vstack([sides[:, 0], sides[::-1, 1]])

        def draw(canvas: Canvas) -> None:
            if not session.problem.is_rival:  # which may have several tops
                canvas.polygon(silhouette, theme.blend("accent", 0.2), theme.pen("accent", 1, 0.3))
            for (level, _), outline, height in zip(hill.rings, outlines, heights, strict=True):
                pen = theme.pen("accent", 1 / theme.weight, 0.9 if level in values else 0.3)
                canvas.polygon(outline, theme.blend("accent", 0.07 + 0.38 * height), pen)
            for at, (level, place) in enumerate(values.items()):
                text = f"{symbol} = " * (at == len(values) - 1) + short(sign * level)
                canvas.write(place, text, "muted", (-1, 0), backed=True)

        self._solid.draw(draw)

    def _draw_paths(self, hill: Hill) -> None:
        plot, theme, session = self.plot, self.theme, self.session
        eye = plot.eye * (1, 1, hill.top - hill.foot)
        paths = []
        for colour, snapshot in self._shown():
            if snapshot.run not in self._tracks:
                continue
            (steps, track), now = self._tracks[snapshot.run], hill.track(snapshot.step.theta[None])
            count = np.searchsorted(steps, snapshot.step.number)
            points = np.vstack([track.points[:count], now.points])
            slopes = np.vstack([track.slopes[:count], now.slopes])
            off = np.append(track.off_plane[:count], now.off_plane)
            behind = (slopes @ eye[:2] > eye[2] * 1.02) & (not session.stage.descent)
            paths.append(
                (plot.project(points * self._flip), off, behind, colour, snapshot.run.full_batch)
            )
        best = None if session.display.veils("best") else session.problem.best_theta
        marked: dict[Mark, Floats | None] = {"now": session.snapshot.theta, "optimum": best}
        self._marks = marks = {
            mark: plot.project(hill.track(theta[None]).points[0] * self._flip)
            for mark, theta in marked.items()
            if theta is not None
        }
        by_hand = session.snapshot.by_hand

        def draw(canvas: Canvas) -> None:
            for places, off, behind, colour, smooth in reversed(paths):
                width = 2 if smooth else 1 / theme.weight
                kinds = np.where(behind[:-1] & behind[1:], 2, off[:-1] | off[1:])
                pens = (
                    theme.pen(colour, width),
                    theme.pen(colour, 1.2, dashed=True),
                    theme.pen(colour, 1, 0.35),
                )
                starts = np.flatnonzero(np.diff(kinds, prepend=-1)).tolist()
                for start, end in pairwise([*starts, len(kinds)]):
                    canvas.line(places[start : end + 1], pens[kinds[start]])
                canvas.markers(places[: 25 if smooth else 1], "o", 5, colour, colour)
                canvas.markers(
                    places[-1],
                    "o",
                    11,
                    *(("card", colour, 2) if off[-1] else (colour, "card", 0.8)),
                )
            if "optimum" in marks:
                canvas.markers(marks["optimum"], "star", 15, "good")
            if by_hand:
                canvas.markers(marks["now"], "o", 12, "card", "accent", 2.5)

        self._paths.draw(draw)

    def _explain(self) -> None:
        session, problem = self.session, self.session.problem
        self.say(
            tr("In the plane where θ moves most.") * (problem.objective.penalised.size > 2),
            tr("From {count:,} rows.", count=MAX_ROWS) * (problem.data.trained > MAX_ROWS),
            tr("Runs in other units, or with another loss, are left out.")
            * (len(comparable(session)) < len(session.cursor.snapshots)),
            tr("No optimum.") * bool(problem.separation and not session.display.veils("best")),
        )
        keys = [Key(tr("optimum"), "good", "star")] * ("optimum" in self._marks)
        off = any(track.off_plane.any() for _, track in self._tracks.values())
        self.legend.show_keys(keys + [Key(tr("off the plane"), "accent", "dashes")] * off)
