"""A scene: the data, every run's spec, the cursor and the view, and its file, which is JSON."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct

from logitscope.engine.arrays import Floats
from logitscope.engine.features import matched
from logitscope.engine.files import replacing
from logitscope.engine.messages import InputError
from logitscope.engine.spec import DATA_SETTINGS, Finite, Source, Spec, checked
from logitscope.engine.studies import MAX_PINS
from logitscope.engine.tables.table import Column, Role, Table

SUFFIX = ".logitscope"
FORMAT = 1
MAX_BYTES = 2_000_000_000

Overlay = Literal["best", "normal", "contours", "pulls", "least-squares", "fan"]
Index = Annotated[int, Meta(ge=0, le=2**53)]


class View(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """How a run is looked at. Nothing here changes θ."""

    main: Literal["data", "sigmoid", "predictions", "coefficients"] = "data"
    left: Literal["likelihood", "thetas", "path", "predictions"] = "likelihood"
    right: Literal["landscape", "evaluation", "repeats"] = "landscape"
    lower: Literal["left", "right"] = "left"  # the one that stays where there is room for one
    side: Literal["step", "race"] = "step"
    descent: bool = False
    threshold: Annotated[float, Meta(gt=0, lt=1)] = 0.5
    overlays: tuple[Overlay, ...] = ()
    slice: tuple[Index, Index] | None = None  # of many features; None shows the score instead
    zoom: tuple[Finite, Finite, Finite, Finite] | None = None  # left, bottom, right, top
    tool: Literal["look", "add", "spray", "move", "relabel", "delete", "online"] = "look"
    brush: Index = 1  # the class of new points
    costs: bool = False  # the sigmoid view shows each point's cost
    parameters: tuple[Index, Index] | None = None  # the landscape's axes
    gap: bool = False  # the curve shows the gap to the optimum, on a log scale
    log_steps: bool | None = None  # None: for a long run to convergence
    align: Literal["epochs", "steps"] = "epochs"
    judged: Literal["test", "train"] = "test"
    speed: Annotated[int, Meta(ge=0, le=10**9)] = 30  # steps a second; 0 is flat out

    def but(self, **changes: object) -> "View":
        return checked(msgspec.structs.asdict(self) | changes, View)


class Scene(Struct, frozen=True):
    source: Source
    spec: Spec
    pins: tuple[Spec, ...] = ()  # runs kept to compare, on the same rows and features
    step: int = 0
    view: View = View()

    @property
    def columns_in_use(self) -> set[str]:
        spec, table = self.spec, self.source.table
        return {table.column(name).name for name in (spec.target, *spec.features)}


class _SavedColumn(Struct, forbid_unknown_fields=True):
    name: str
    role: Role
    levels: tuple[str, ...] | None
    values: msgspec.Raw  # a list of numbers, with null for a missing one


class _SavedTable(Struct, forbid_unknown_fields=True):
    name: str
    columns: Annotated[list[_SavedColumn], Meta(min_length=1)]
    has_header: bool = True


class _Header(Struct):
    logitscope: int  # the format's version


class _SavedScene(_Header, forbid_unknown_fields=True):
    spec: Spec
    pins: Annotated[tuple[Spec, ...], Meta(max_length=MAX_PINS)]
    step: Index
    view: View
    table: _SavedTable
    test: _SavedTable | None


def save_scene(path: Path, scene: Scene, extra_columns: tuple[str, ...] = ()) -> None:
    """Only the columns in use and those asked for are written: a scene gets handed round."""
    table, test, spec = scene.source.table, scene.source.test, scene.spec
    kept = {name.casefold() for name in (*scene.columns_in_use, *extra_columns)}
    spec = _by_name(spec, table)
    edits = [
        msgspec.structs.replace(edit, cells=tuple(c for c in edit.cells if c[0].casefold() in kept))
        for edit in spec.edits
    ]
    spec = spec.but(edits=edits, categorical=[c for c in spec.categorical if c.casefold() in kept])
    saved = _SavedScene(
        logitscope=FORMAT,
        spec=spec,
        pins=tuple(pin.but(**spec.settings(DATA_SETTINGS)) for pin in scene.pins),
        step=scene.step,
        view=scene.view,
        table=_saved(table, kept),
        test=None
        if test is None
        else _saved(matched(test, table, spec.target, spec.features), kept),
    )
    with replacing(path) as file:
        file.write(msgspec.json.encode(saved))


def open_scene(path: Path) -> Scene:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError("“{name}” is larger than a scene may be (2 GB).", name=path.name)
        content = path.read_bytes()
        if msgspec.json.decode(content, type=_Header).logitscope > FORMAT:
            raise InputError(
                "“{name}” was saved by a newer LogitScope. Update to open it.", name=path.name
            )
        saved = msgspec.json.decode(content, type=_SavedScene)
        target = saved.spec.target
        test = _restored(saved.test, target) if saved.test else None
        source = Source(_restored(saved.table, target), test)
    except OSError as error:
        raise InputError(
            "“{name}” could not be opened: {reason}.", name=path.name, reason=error.strerror
        ) from error
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InputError(
            "“{name}” is damaged, or is not a scene: {reason}.", name=path.name, reason=error
        ) from error
    pins = tuple(pin.but(**saved.spec.settings(DATA_SETTINGS)) for pin in saved.pins)
    return Scene(source, saved.spec, pins, saved.step, saved.view)


def _by_name(spec: Spec, table: Table) -> Spec:
    """A column's number changes when those before it are left out; its name does not."""
    return spec.but(
        target=table.column(spec.target).name,
        features=[table.column(name).name for name in spec.features],
        categorical=[table.column(name).name for name in spec.categorical],
    )


def _saved(table: Table, kept: set[str]) -> _SavedTable:
    columns = [column for column in table.columns if column.name.casefold() in kept]
    name = table.name.encode(errors="replace").decode()  # a file's name need not be Unicode
    return _SavedTable(
        name,
        [_SavedColumn(c.name, c.role, c.levels, _as_json(c.values)) for c in columns],
        table.has_header,
    )


def _as_json(values: Floats) -> msgspec.Raw:
    """A block at a time, so that a window gets its turn in between. msgspec writes NaN as null."""
    blocks = np.array_split(values, len(values) // 50_000 + 1)
    return msgspec.Raw(b"[%b]" % b",".join(msgspec.json.encode(b.tolist())[1:-1] for b in blocks))


def _restored(saved: _SavedTable, target: str) -> Table:
    read = msgspec.json.Decoder(list[float | None]).decode
    columns = [
        Column(c.name, np.array(read(c.values), float), c.levels, c.role) for c in saved.columns
    ]
    if len({len(column.values) for column in columns}) > 1:
        raise ValueError("its columns differ in length")
    if len({column.name.casefold() for column in columns}) < len(columns):
        raise ValueError("two columns share a name")
    for column in columns:
        known = column.values[~np.isnan(column.values)]
        if column.levels is not None and not np.isin(known, range(len(column.levels))).all():
            raise ValueError(f"{column.name!r} has a value that is none of its levels")
    return Table(saved.name, tuple(columns), target, saved.has_header)
