"""The user's work as one immutable value, and its past and future for undo."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from logitscope.engine.spec import DATA_SETTINGS, Source, Spec
from logitscope.engine.tables.generated import Recipe
from logitscope.gui.language import tr

if TYPE_CHECKING:
    from logitscope.engine.tables.layout import Layout
    from logitscope.engine.tables.reading import Pasted

_DEPTH = 500
_MOST_CELLS = 50_000_000  # of tables that only undo keeps alive
# Change one of these and a typed start no longer says which θ is which.
_SHAPE = ("target", "positive", "negative", "features", "categorical", "degree", "intercept")


@dataclass(frozen=True)
class Origin:
    """Where the table came from, so that it can be made or read again."""

    key: str = "file"  # its entry in the data menu
    recipe: Recipe | None = None
    file: "Path | Pasted | None" = None
    layout: "Layout | None" = None  # as the user corrected it
    only_copy: bool = False  # pasted or recovered, so lost unless it is saved


@dataclass(frozen=True)
class Work:
    source: Source
    spec: Spec
    pins: tuple[Spec, ...] = ()
    origin: Origin = Origin()
    pinned_by_hand: bool = False

    @property
    def handiwork(self) -> tuple[object, ...]:
        """What would be laborious to do again. Settings and races take only a few clicks."""
        pins = self.pins if self.pinned_by_hand else ()
        laborious = self.spec.edits or pins or self.origin.only_copy
        return (self.source.table, self.spec.edits, pins) if laborious else ()

    @property
    def title(self) -> str:
        name = self.source.table.name
        return name if self.origin.key == "file" else tr(name)

    def but(self, **changes: Any) -> "Work":
        """Pinned runs keep their own model and optimizer, and follow the rows and features."""
        shared = {name: value for name, value in changes.items() if name in DATA_SETTINGS}
        pins = tuple(_changed(pin, shared) for pin in self.pins) if shared else self.pins
        return replace(self, spec=_changed(self.spec, changes), pins=pins)


def _changed(old: Spec, changes: dict[str, Any]) -> Spec:
    new = old.but(**changes)
    if (
        new.start == "typed"
        and "typed" not in changes
        and new.settings(_SHAPE) != old.settings(_SHAPE)
    ):
        new = new.but(start="zeros", typed=())
    if new.order == "online" and (new.optimizer != "stochastic" or new.start != "typed"):
        new = new.but(order="shuffle")
    return new


def _cells(works: tuple[Work, ...]) -> int:
    """In the tables of these works, but for that of the last."""
    tables = {work.source.table for work in works} - {works[-1].source.table}
    return sum(len(table) * len(table.columns) for table in tables)


@dataclass(frozen=True, eq=False)
class Timeline:
    now: Work
    past: tuple[Work, ...] = ()
    future: tuple[Work, ...] = ()
    gesture: object = None

    def then(self, work: Work, gesture: object = None) -> "Timeline":
        """The changes of one gesture, such as a drag, are undone together."""
        if gesture is not None and gesture is self.gesture:
            return Timeline(work, self.past, (), gesture)
        past = (*self.past, self.now)[-_DEPTH:]
        while len(past) > 1 and _cells(past) > _MOST_CELLS:
            past = past[1:]
        return Timeline(work, past, (), gesture)

    def unsaved(self, saved: list[Work]) -> list[Work]:
        """The latest state of each table, where it has handiwork that is in no file."""
        every = (*self.past, *reversed(self.future))
        latest = {
            work.source.table: work
            for work in every
            if work.source.table is not self.now.source.table
        }
        safe = [work.handiwork for work in saved]
        return [w for w in (*latest.values(), self.now) if w.handiwork and w.handiwork not in safe]

    def undone(self) -> "Timeline":
        return Timeline(self.past[-1], self.past[:-1], (*self.future, self.now))

    def redone(self) -> "Timeline":
        return Timeline(self.future[-1], (*self.past, self.now), self.future[:-1])
