"""A scene's file, which is JSON."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np
from msgspec import Meta, Struct

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.files import replacing
from logitscope.engine.base.jobs import Job, finish
from logitscope.engine.base.messages import InputError
from logitscope.engine.checking.printout import MAX_STEP, Printout
from logitscope.engine.dataset.spec import Finite, Source, Spec
from logitscope.engine.documents.scene import MAX_KEPT_RUNS, Scene
from logitscope.engine.documents.stage import Index, Stage
from logitscope.engine.documents.withholding import Extras, shareable
from logitscope.engine.tables.layout import MAX_COLUMNS
from logitscope.engine.tables.table import Column, Role, Table

SUFFIX = ".logitscope"
FORMAT = 2
MAX_BYTES = 2_000_000_000
_VALUES_GO_HERE = b"\0"  # which JSON cannot hold unescaped


class _SavedColumn(Struct, forbid_unknown_fields=True):
    name: str
    role: Role
    levels: tuple[str, ...] | None
    values: msgspec.Raw  # a list of numbers, with null for a missing one


class _SavedTable(Struct, forbid_unknown_fields=True):
    name: str
    columns: Annotated[list[_SavedColumn], Meta(min_length=1)]
    has_header: bool = True
    withheld: tuple[Index, ...] = ()
    file_columns: tuple[str, ...] = ()
    weights: list[Annotated[float, Meta(ge=0, le=1e15)]] | None = None


class _SavedPrintout(Struct, forbid_unknown_fields=True):
    thetas: Annotated[list[list[Finite]], Meta(min_length=1)]
    errors: list[list[Annotated[float, Meta(gt=0)]]]
    labels: list[Annotated[int, Meta(ge=0, le=MAX_STEP)]] | None
    overflows: bool


class _Header(Struct):
    logitscope: int  # the format's version


class _SavedScene(_Header, forbid_unknown_fields=True):
    spec: Spec
    pins: Annotated[tuple[Spec, ...], Meta(max_length=MAX_KEPT_RUNS)]
    step: Index
    view: Stage
    table: _SavedTable
    test: _SavedTable | None
    printout: _SavedPrintout | None = None


def save_scene(path: Path, scene: Scene, extras: Extras | None = None) -> None:
    finish(saving_scene(path, scene, extras))


def saving_scene(path: Path, scene: Scene, extras: Extras | None = None) -> Job[None]:
    """For handing out: it holds only what its runs use, and the extras."""
    yield from writing_scene(path, shareable(scene, extras or Extras()))


def writing_scene(path: Path, scene: Scene) -> Job[None]:
    with replacing(path) as file:
        for piece in _json_pieces(scene):
            file.write(piece)
            yield None


def scene_bytes(scene: Scene) -> bytes:
    return b"".join(_json_pieces(scene))


def _json_pieces(scene: Scene) -> Iterator[bytes]:
    """With every row and column. In small pieces, so that a window gets its turn in between."""
    table, test, printout = scene.source.table, scene.source.test, scene.printout
    saved = _SavedScene(
        logitscope=FORMAT,
        spec=scene.spec,
        pins=scene.pins,
        step=scene.step,
        view=scene.view,
        table=_saved(table),
        test=None if test is None else _saved(test),
    )
    if printout:
        labels = None if printout.labels is None else printout.labels.tolist()
        numbers = printout.thetas.tolist(), printout.errors.tolist()
        saved.printout = _SavedPrintout(*numbers, labels, printout.overflows)
    start, *between = msgspec.json.encode(saved).split(_VALUES_GO_HERE)
    yield start
    columns = table.columns + (() if test is None else test.columns)
    for column, after in zip(columns, between, strict=True):
        yield from _json_list(column.values)
        yield after


def open_scene(path: Path) -> Scene:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError("“{name}” is larger than a scene may be (2 GB).", name=path.name)
        return scene_from(path.read_bytes(), path.name)
    except OSError as error:
        raise InputError(
            "“{name}” could not be opened: {reason}.", name=path.name, reason=error.strerror
        ) from error


def scene_from(content: bytes, name: str) -> Scene:
    try:
        if msgspec.json.decode(content, type=_Header).logitscope > FORMAT:
            raise InputError(
                "“{name}” was saved by a newer LogitScope. Update to open it.", name=name
            )
        saved = msgspec.json.decode(content, type=_SavedScene)
        if saved.logitscope < 2:
            _upgrade_from_format_1(saved)
        target = saved.spec.target
        test = _restored(saved.test, target) if saved.test else None
        source = Source(_restored(saved.table, target), test)
        printout = _restored_printout(saved.printout) if saved.printout else None
    except (msgspec.DecodeError, ValueError, RecursionError) as error:
        raise InputError(
            "“{name}” is damaged, or is not a scene: {reason}.", name=name, reason=error
        ) from error
    pins = tuple(pin.on_rows_of(saved.spec) for pin in saved.pins)
    return Scene(source, saved.spec, pins, saved.step, saved.view, printout)


def _restored_printout(saved: _SavedPrintout) -> Printout:
    thetas, errors = np.array(saved.thetas, float), np.array(saved.errors, float)
    labels = np.arange(len(thetas)) if saved.labels is None else np.array(saved.labels, np.intp)
    if thetas.shape != errors.shape or len(labels) != len(thetas) or (np.diff(labels) < 1).any():
        raise ValueError("the steps of its history do not agree")
    return Printout(thetas, errors, None if saved.labels is None else labels, saved.overflows)


def _upgrade_from_format_1(saved: _SavedScene) -> None:
    # Its products were never centred, and its θ and λ are for the terms as they were.
    # And without a positive class, its negative one meant nothing.
    saved.spec, *pins = (
        s.but(centre=s.degree == 1, negative=None if s.positive is None else s.negative)
        for s in (saved.spec, *saved.pins)
    )
    saved.pins = tuple(
        pin.on_data_of(saved.spec) for pin in pins
    )  # they had no features of their own
    if saved.test:
        saved.test.has_header = True  # its columns were matched, and so named, on saving
    if not saved.table.has_header:  # it kept no positions, but "Column 3" tells its own
        names = {column.name for column in saved.table.columns}
        places = [f"Column {number}" for number in range(1, MAX_COLUMNS + 1)]
        if names <= {*places}:
            last = max(map(places.index, names))
            saved.table.file_columns = tuple(name * (name in names) for name in places[: last + 1])


def _saved(table: Table) -> _SavedTable:
    return _SavedTable(
        table.name.encode(errors="replace").decode(),  # a file's name need not be Unicode
        [
            _SavedColumn(c.name, c.role, c.levels, msgspec.Raw(_VALUES_GO_HERE))
            for c in table.columns
        ],
        table.has_header,
        table.withheld,
        table.file_columns,
        None if table.weights is None else table.weights.tolist(),
    )


def _json_list(values: Floats) -> Iterator[bytes]:
    """msgspec writes NaN as null."""
    is_whole = np.array_equal(values, values.clip(-1e15, 1e15).round())  # 1 is shorter than 1.0
    blocks = np.array_split(values.astype(int) if is_whole else values, len(values) // 5000 + 1)
    for at, block in enumerate(blocks):
        yield (b"," if at else b"[") + msgspec.json.encode(block.tolist())[1:-1]
    yield b"]"


def _restored(saved: _SavedTable, target: str) -> Table:
    read = msgspec.json.Decoder(list[float | None]).decode
    columns = [
        Column(c.name, np.array(read(c.values), float), c.levels, c.role) for c in saved.columns
    ]
    weights = None if saved.weights is None else np.array(saved.weights, float)
    if len({len(each) for each in (weights, *(c.values for c in columns)) if each is not None}) > 1:
        raise ValueError("its columns differ in length")
    if len({column.name.casefold() for column in columns}) < len(columns):
        raise ValueError("two columns share a name")
    if max(saved.withheld, default=-1) >= len(columns[0].values):
        raise ValueError("it leaves out a row that it does not have")
    if saved.file_columns and [*filter(None, saved.file_columns)] != [c.name for c in columns]:
        raise ValueError("its columns are not those of its file")
    for column in columns:
        known = column.values[~np.isnan(column.values)]
        if column.levels is not None and not np.isin(known, range(len(column.levels))).all():
            raise ValueError(f"{column.name!r} has a value that is none of its levels")
    return Table(
        saved.name,
        tuple(columns),
        target,
        saved.has_header,
        weights=weights,
        withheld=saved.withheld,
        file_columns=saved.file_columns,
    )
