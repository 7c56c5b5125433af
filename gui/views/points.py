"""The points on a plot: their classes, and which are wrong, hovered or selected."""

from collections.abc import Callable
from itertools import compress

import numpy as np
from PySide6.QtCore import QObject

from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.base.formatting import number, short
from logitscope.engine.base.messages import listed
from logitscope.engine.dataset.rows import MAX_POINTS, Dataset
from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import class_names, row_name
from logitscope.gui.state.session import Session
from logitscope.gui.views.discs import Discs
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.legend import Key
from logitscope.gui.widgets.plot import Plot

Placing = Callable[[Indices], Floats]
_MANY_RINGS = 120
_MOST_COUNTED = 300_000
_REACH = 11  # pixels


def class_keys(session: Session) -> list[Key]:
    names = class_names(session.problem)
    order = [1, 0] if session.problem.binary else range(len(names))
    return [Key(names[k], *session.theme.class_style(k, len(names))) for k in order]


class Points(QObject):
    def __init__(self, session: Session, plot: Plot) -> None:
        super().__init__(plot)
        self.session, self.plot = session, plot
        self._data: Dataset | None = None
        self._placing: Placing = lambda rows: np.empty((0, 2))
        self._pointed_here = self._has_ties = False
        self.discs: Discs | None = None
        self.rows: Indices = np.empty(0, dtype=np.intp)
        self.places: Floats = np.empty((0, 2))
        self._markers, self._rings, self._marks = plot.layer(), plot.layer(), plot.layer()
        self._marks.setZValue(100)
        plot.pointed.connect(self._hover)
        plot.clicked.connect(self._select)

    def follow_data(self) -> Indices:
        """The rows that are drawn."""
        data = self.session.problem.data
        if data is not self._data:
            self._data, self.rows = data, data.drawn_rows
            sample = data.rows.values[self.rows[:500]]
            is_tied = len(np.unique(sample, axis=0)) < 0.7 * len(sample)
            self._has_ties = is_tied or data.rows.weights is not None
        return self.rows

    @property
    def _size(self) -> float:
        return self.discs.size if self.discs else self._usual_size

    @property
    def _usual_size(self) -> float:
        size = np.interp(len(self.rows), [150, 600, MAX_POINTS], [10.5, 8, 4.5])
        return float(size * (0.7 if self.plot.height() < self.session.theme.px(200) else 1))

    def place(self, placing: Placing, still: bool) -> None:
        rows = self.follow_data()
        self._placing, self.places = placing, placing(rows)
        self._markers.keep(still)
        self.discs = discs = self._gathered(still)
        self._single = np.isin(rows, discs.single_rows) if discs else np.ones(len(rows), dtype=bool)
        singles = self.drawing(rows[self._single], self.places[self._single])

        def draw(canvas: Canvas) -> None:
            if discs:
                discs.draw(canvas)
            singles(canvas)

        self._markers.draw(draw)

    def _gathered(self, still: bool) -> Discs | None:
        """Of all the rows, where they fall on few places; or else of those that are drawn."""
        data, rows, places = self.session.problem.data, self.rows, self.places
        if not still and not self._has_ties:
            return None
        largest = min(self.plot.height() / self.session.theme.zoom / 5, 72) if still else 30
        discs = Discs(data, rows, places, self._usual_size, max(largest, 20))
        if still and len(rows) < len(data.rows) <= _MOST_COUNTED and len(discs.places) < 200:
            rows = np.arange(len(data.rows))
            discs = Discs(data, rows, self._placing(rows), self._usual_size, max(largest, 20))
        return discs or None

    def places_of(self, rows: Indices) -> Floats:
        """Of any rows, whether they are drawn or not."""
        return self._placing(rows)

    def judge(self, rings: bool = True) -> None:
        """Ring the points that the model gets wrong, and light up those that this step used."""
        session, size = self.session, self._size
        # At θ = 0 every point is a tie, and ringing a whole class would only hide it.
        right, rings = session.snapshot.right, rings and bool(session.snapshot.theta.any())
        is_wrong, discs = ~right[self.rows] & self._single & rings, self.discs
        wrong = self.places[is_wrong]
        # Drawn again on top, so that a ring never seems to be round a point that hides them.
        on_top = self.drawing(self.rows[is_wrong], wrong)
        used = self._placing(session.cursor.rows_used[:MAX_POINTS])
        reach, width = (1.85, size / 8) if len(wrong) < _MANY_RINGS else (1.6, size / 14)

        def draw(canvas: Canvas) -> None:
            canvas.markers(wrong, "o", size * reach, None, "bad", width)
            on_top(canvas)
            if discs and rings:
                discs.draw_mistakes(canvas, ~right)
            canvas.markers(used, "o", size * 2 + 6, None, "accent", 2.6)

        self._rings.draw(draw)
        self.mark()

    def drawing(self, rows: Indices, places: Floats) -> Callable[[Canvas], None]:
        data, theme, size = self.session.problem.data, self.session.theme, self._size
        labels, tested = data.rows.labels[rows], rows >= data.trained
        filled = (
            places[:0] if data.rows.filled is None else places[data.rows.filled[rows].any(axis=1)]
        )

        def draw(canvas: Canvas) -> None:
            # The commonest class goes underneath, where it cannot bury a rare one.
            for label in np.argsort(-np.bincount(labels), kind="stable").tolist():
                colour, shape = theme.class_style(label, len(data.classes))
                own = labels == label
                canvas.markers(places[own & ~tested], shape, size, colour)
                canvas.markers(places[own & tested], shape, size * 0.8, "card", colour, size / 7)
            canvas.markers(filled, "+", size * 0.7, "text", "text", 0.2)

        return draw

    def mark(self) -> None:
        session, size = self.session, self._size
        if session.selection.hovered is None and not len(session.selection.points):
            self._marks.draw(None)
            return
        chosen = session.selection.points
        selected = self._placing(chosen if len(chosen) < 500 else np.intersect1d(chosen, self.rows))
        hovered = self._placing(
            np.array([session.selection.hovered] * (session.selection.hovered is not None), np.intp)
        )
        told = (
            self.describe(session.selection.hovered)
            if session.selection.hovered is not None and self._pointed_here
            else ""
        )

        def draw(canvas: Canvas) -> None:
            canvas.markers(selected, "s", size * 1.7, None, "text", 1.4)
            canvas.markers(hovered, "o", size * 2 + 3, None, "text", 2)
            if told:
                canvas.text(hovered, told, "text", boxed=True)

        self._marks.draw(draw)

    def near(self, place: Floats, reach: float = _REACH) -> Indices:
        """The drawn points within reach of a place, nearest first."""
        away = np.linalg.norm((self.places - place) / self.plot.pixel, axis=1)
        close = np.flatnonzero(away < self.session.theme.px(reach))
        return self.rows[close[np.argsort(away[close], kind="stable")]]

    def keys(self, rings: bool = True) -> list[Key]:
        session, keys = self.session, class_keys(self.session)
        if session.problem.data.tested:
            keys.append(Key(tr("test"), "muted", "hollow"))
        keys += [Key(tr("gap filled"), "text", "+")] * bool(session.problem.data.filled)
        keys += [Key(tr("wrong"), "bad", "ring")] * rings
        if not session.run.full_batch:
            keys.append(Key(tr("this step"), "accent", "ring"))
        return keys

    def sample_note(self) -> str:
        total = len(self.session.problem.data.rows)
        if len(self.rows) == total or (self.discs and len(self.discs.single) == total):
            return ""
        return tr(
            "A sample of {drawn:,} of the {total:,} rows is drawn; the numbers use all.",
            drawn=len(self.rows),
            total=total,
        )

    def describe(self, point: int) -> str:
        snapshot, problem = self.session.snapshot, self.session.problem
        data, names = problem.data, class_names(problem)
        label = data.rows.labels[point]
        z = snapshot.scores[..., [point]]
        own = np.atleast_2d(z)[0 if problem.binary else label, 0]
        h = np.atleast_2d(problem.model.output(z))[0 if problem.binary else label, 0]
        lines = [
            f"{row_name(problem, point)}: {names[label]}"
            + f" (y = {label})" * (problem.binary and "=" not in names[label]),
            f"z = {number(own)}" + f"    h = {number(h)}" * problem.model.has_probability,
            tr("Predicted: {name}", name=names[snapshot.predicted[point]]),
        ]
        if data.rows.weights is not None:
            lines.append(tr("Observations: {count}", count=short(data.rows.weights[point], 9)))
        if data.rows.filled is not None and data.rows.filled[point].any():
            lines.append(
                tr(
                    "Filled in: {names}",
                    names=listed(compress(data.names, data.rows.filled[point]), most=3),
                )
            )
        twins = np.count_nonzero((self.places == self._placing(np.array([point]))).all(axis=1))
        if twins > 1 and len(self.rows) == len(data.rows):
            lines.append(tr("{count:,} points share this place", count=twins))
        if self.session.stage.plain:
            lines[:2] = [f"{row_name(problem, point)}: {names[label]}"]
        return "\n".join(lines)

    def _hover(self, place: Floats | None) -> None:
        close = self.near(place) if place is not None else self.rows[:0]
        self._pointed_here = bool(len(close))
        self.session.selection.hover(int(close[0]) if len(close) else None)

    def _select(self, place: Floats, adding: bool) -> None:
        close = self.near(place)[:1]
        self.session.selection.select(
            np.setxor1d(self.session.selection.points, close) if adding else close
        )
