"""Rows that lie in one place, as one mark whose area is their number."""

import numpy as np

from logitscope.engine.analysis.ties import Ties
from logitscope.engine.base.arrays import Flags, Floats, Indices
from logitscope.engine.base.formatting import short
from logitscope.engine.dataset.rows import Dataset
from logitscope.gui.base.language import tr
from logitscope.gui.widgets.canvas import Canvas

_MOST_SPLIT = 400  # with more places of mixed classes, the rows are left as single marks
_MOST_LABELLED = 24


class Discs:
    """One class keeps its shape; several share a disc. The other rows are `single`."""

    def __init__(
        self, data: Dataset, rows: Indices, places: Floats, size: float, largest: float
    ) -> None:
        self._data, self._rows = data, rows
        self._weights = None if data.rows.weights is None else data.rows.weights[rows]
        self.ties = ties = Ties.of(places, data.rows.labels[rows], self._weights, len(data.classes))
        self.totals = ties.counts.sum(axis=1)
        self._mixed = np.count_nonzero(ties.counts, axis=1) > 1
        self._shared = (self.totals != 1) | self._mixed
        self._shared &= self._mixed.sum() <= _MOST_SPLIT
        self.places = places[ties.first]
        unit = min(size, largest / np.sqrt(self.totals.max(initial=1)))
        self.diameters = np.maximum(unit * np.sqrt(self.totals), 4).round()
        self.size = max(unit, 4) if self._shared.any() else size  # of a single row
        self.single: Flags = ~self._shared[ties.place_of]
        self.single_rows = rows[self.single]

    def __bool__(self) -> bool:
        return bool(self._shared.any())

    def draw(self, canvas: Canvas) -> None:
        theme, counts = canvas.theme, self.ties.counts
        styles = [theme.class_style(k, counts.shape[1]) for k in range(counts.shape[1])]
        pure, kinds = self._shared & ~self._mixed, counts.argmax(axis=1)
        for diameter, label in sorted(
            {*zip(self.diameters[pure], kinds[pure], strict=True)}, reverse=True
        ):
            own = pure & (self.diameters == diameter) & (kinds == label)
            canvas.markers(self.places[own], styles[label][1], diameter, styles[label][0])
        for at in sorted(
            np.flatnonzero(self._shared & self._mixed), key=lambda at: -self.totals[at]
        ):
            shares = counts[at, ::-1] / self.totals[at]
            canvas.sectors(
                self.places[at],
                self.diameters[at] * theme.zoom,
                shares,
                [colour for colour, _ in styles[::-1]],
            )
        for at in np.flatnonzero(self._shared) if len(self.places) <= _MOST_LABELLED else ():
            text = short(self.totals[at], 7)
            if self._mixed.any() and counts.shape[1] == 2:
                text = tr("{some} of {all}", some=short(counts[at, 1], 7), all=text)
            canvas.write(self.places[at], text, "text", (0, -1), gap=self.diameters[at] / 2 + 6)

    def draw_mistakes(self, canvas: Canvas, is_wrong: Flags) -> None:
        """A ring runs round only the classes that are wrong."""
        wrong = np.zeros(self.ties.counts.shape, dtype=bool)
        rows = is_wrong[self._rows]
        wrong[self.ties.place_of[rows], self._data.rows.labels[self._rows[rows]]] = True
        for at in np.flatnonzero(self._shared & wrong.any(axis=1)):
            shares, diameter = self.ties.counts[at, ::-1] / self.totals[at], self.diameters[at]
            colours = ["bad" if each else None for each in wrong[at, ::-1]]
            reach = diameter + 5 if self._mixed[at] else 1.25 * diameter + 5
            canvas.sectors(self.places[at], reach * canvas.theme.zoom, shares, colours, rim=True)
