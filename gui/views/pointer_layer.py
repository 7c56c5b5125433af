"""The stage's pointers to rows, marks and places, drawn in the plot so that exports have them."""

from collections.abc import Callable, Iterator

import numpy as np

from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.dataset.spec import checked
from logitscope.engine.documents.lesson import in_language
from logitscope.engine.documents.stage import Mark, Pointer
from logitscope.gui.base.language import current_language
from logitscope.gui.state.session import Session
from logitscope.gui.views.points import Points
from logitscope.gui.widgets.plot import Plot

_REACH = 24  # pixels


class PointerLayer:
    def __init__(self, session: Session, plot: Plot) -> None:
        self.session, self.plot = session, plot
        self._layer = plot.layer()
        self._layer.setZValue(90)

    def draw(
        self, view: str, marks: Callable[[], dict[Mark, Floats]], points: Points | None
    ) -> None:
        labels = [
            (place, in_language(pointer.label, current_language()))
            for pointer in self.session.stage.pointers
            if pointer.view in (None, view)
            for place in self._places(pointer, marks, points)
            if (np.diff([self.plot.corners[0], place, self.plot.corners[1]], axis=0) >= 0).all()
        ]
        others = points.places if points else ()
        self._layer.draw((lambda canvas: canvas.callouts(labels, others, 11)) if labels else None)

    def pointer_at(
        self, view: str, place: Floats, marks: dict[Mark, Floats], points: Points | None
    ) -> Pointer:
        close = self._table_rows(points.near(place)) if points else np.empty(0, dtype=np.intp)
        away = {mark: np.linalg.norm((at - place) / self.plot.pixel) for mark, at in marks.items()}
        nearest = min(away, key=lambda mark: float(away[mark]), default=None)
        target: dict[str, object] = {"view": view, "place": place.tolist()}
        if len(close):
            target = {"row": int(self.session.problem.data.rows.numbers[close[0]]) + 1}
        elif nearest and away[nearest] < self.session.theme.px(_REACH):
            target = {"view": view, "mark": nearest}
        return checked(target, Pointer)

    def _places(
        self, pointer: Pointer, marks: Callable[[], dict[Mark, Floats]], points: Points | None
    ) -> Iterator[Floats]:
        if pointer.place:
            yield np.array(pointer.place)
        elif pointer.mark and pointer.mark in (known := marks()):
            yield known[pointer.mark]
        elif pointer.row is not None and points:
            numbers = self.session.problem.data.rows.numbers
            yield from points.places_of(
                self._table_rows(np.flatnonzero(numbers == pointer.row - 1))
            )

    def _table_rows(self, points: Indices) -> Indices:
        """Without those of a test file, which numbers its rows from 1 too."""
        problem = self.session.problem
        return points if problem.source.test is None else points[points < problem.data.trained]
