"""A document, which is the user's work as one immutable value, and its past and future for undo."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from logitscope.engine.checking.printout import Printout
from logitscope.engine.dataset.spec import FEATURE_SETTINGS, DataSpec, Pairs, Source, Spec
from logitscope.engine.documents.scene import Scene
from logitscope.engine.documents.stage import Stage
from logitscope.engine.tables.sources.bundled import BUNDLED
from logitscope.engine.tables.sources.generated import Recipe
from logitscope.gui.base.language import is_translation, tr, tr_name

if TYPE_CHECKING:
    from logitscope.engine.tables.layout import Layout, Pasted

_DEPTH = 500
_MOST_CELLS = 50_000_000  # of tables that only undo keeps alive
# Change one of these and a typed start no longer says which θ is which.
_SHAPE = (
    "target", "positive", "negative", "features", "categorical", "degree", "lift", "intercept",
    "interactions", "references",
)  # fmt: skip


@dataclass(frozen=True)
class Origin:
    """Where the table came from, so that it can be made or read again."""

    key: str = "file"  # its entry in the data menu
    recipe: Recipe | None = None
    file: "Path | Pasted | None" = None
    layout: "Layout | None" = None  # as the user corrected it
    only_copy: bool = False  # pasted or recovered, so lost unless it is saved
    is_bundled: bool = False  # it comes with one of our lessons


@dataclass(frozen=True)
class Document:
    source: Source
    spec: Spec
    pins: tuple[Spec, ...] = ()
    origin: Origin = Origin()
    pinned_by_hand: bool = False
    # The same for every state of one piece of work, and new each time that data is opened.
    identity: str = field(default_factory=lambda: uuid4().hex)
    printout: Printout | None = None  # of the user's own program

    @classmethod
    def of(cls, scene: Scene, origin: Origin) -> "Document":
        return cls(scene.source, scene.spec, scene.pins, origin, printout=scene.printout)

    def scene(self, step: int = 0, stage: Stage | None = None) -> Scene:
        return Scene(self.source, self.spec, self.pins, step, stage or Stage(), self.printout)

    @property
    def manual_changes(self) -> tuple[object, ...]:
        """What would be laborious to do again. Settings and races take only a few clicks."""
        pins = self.pins if self.pinned_by_hand else ()
        laborious = self.spec.edits or pins or self.origin.only_copy
        return (self.spec.edits, pins) if laborious else ()

    @property
    def plotted(self) -> tuple[object, ...]:
        """What a plot's axes were fitted to."""
        spec = self.spec
        return self.source, spec.features, spec.target, {spec.positive, spec.negative}

    @property
    def title(self) -> str:
        name = self.source.table.name
        return name if self.origin.key == "file" else tr(name)

    def translated(self) -> "Document":
        """The bundled data sets' columns and classes go by names in the user's language."""
        if self.origin.key not in BUNDLED and not self.origin.is_bundled:
            return self
        table, spec = self.source.table, self.spec
        names = {
            "column_names": _translated(
                [column.name for column in table.columns], spec.column_names
            ),
            "class_names": _translated(table.column(spec.target).levels or (), spec.class_names),
        }
        return self if spec.settings(names) == names else self.but(**names)

    def but(self, **changes: Any) -> "Document":
        """Kept runs follow the rows. Those of a race follow the features too."""
        spec, pins = _changed(self.spec, changes), self.pins
        old, new = self.spec.part(DataSpec), spec.part(DataSpec)

        def followed(pin: Spec) -> Spec:
            is_alike = not self.pinned_by_hand and pin.features == self.spec.features
            own = (
                {}
                if is_alike or spec.target != self.spec.target
                else pin.settings(FEATURE_SETTINGS)
            )
            return _changed(pin, new | own)

        pins = tuple(map(followed, pins)) if new != old else pins
        return replace(self, spec=spec, pins=pins)


def _translated(names: Iterable[str], given: Pairs) -> Pairs:
    """A name that the user has chosen stays."""
    own = {old: new for old, new in given if not is_translation(old, new)}
    return tuple((name, new) for name in names if (new := own.get(name) or tr_name(name)) != name)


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
    if new.visits and "visits" not in changes:  # they are places among one set of rows
        stays = (new.order, new.optimizer) == ("given", "stochastic")
        if not stays or new.part(DataSpec) != old.part(DataSpec):
            new = new.but(order=new.order.replace("given", "shuffle"), visits=())
    return new


def _cells(documents: tuple[Document, ...]) -> int:
    """In the tables of these works, but for that of the last."""
    tables = {document.source.table for document in documents} - {documents[-1].source.table}
    return sum(len(table) * len(table.columns) for table in tables)


@dataclass(frozen=True, eq=False)
class UndoHistory:
    now: Document
    past: tuple[Document, ...] = ()
    future: tuple[Document, ...] = ()
    gesture: object = None
    in_lesson: bool = False  # what is done on a lesson's page is an exercise, and is not kept

    def then(self, document: Document, gesture: object = None) -> "UndoHistory":
        """The changes of one gesture, such as a drag, are undone together."""
        if gesture is not None and gesture is self.gesture:
            return replace(self, now=document, future=())
        past = (*self.past, self.now)[-_DEPTH:]
        while len(past) > 1 and _cells(past) > _MOST_CELLS:
            past = past[1:]
        return UndoHistory(document, past, (), gesture, self.in_lesson)

    def undone(self) -> "UndoHistory":
        *past, now = self.past
        return UndoHistory(now, tuple(past), (*self.future, self.now), None, self.in_lesson)

    def redone(self) -> "UndoHistory":
        *future, now = self.future
        return UndoHistory(now, (*self.past, self.now), tuple(future), None, self.in_lesson)
