"""Cutting a scene down to what its runs use, because a scene gets handed round."""

from dataclasses import replace

import msgspec
import numpy as np

from logitscope.engine.base.arrays import Flags
from logitscope.engine.dataset.classes import class_members
from logitscope.engine.dataset.edits import edited
from logitscope.engine.dataset.encoding import labels_in, matched, recoded
from logitscope.engine.dataset.spec import Edit, Source, Spec
from logitscope.engine.documents.scene import Scene
from logitscope.engine.tables.table import COUNT_ROLES, Column, Table


class Extras(msgspec.Struct, frozen=True):
    """What a scene carries although its runs do not use it."""

    columns: tuple[str, ...] = ()
    deleted_rows: bool = False  # and the values that edits have replaced
    other_classes: bool = False


def possible_extras(scene: Scene) -> Extras:
    """All that this scene would leave out."""
    table, spec, used = scene.source.table, scene.spec, scene.columns_in_use
    return Extras(
        columns=tuple(
            c.name for c in table.columns if c.name not in used and c.role not in COUNT_ROLES
        ),
        deleted_rows=any(edit.deleted or edit.row < len(table) for edit in spec.edits),
        other_classes=len(_labels_in_use(table, spec)) < len(table.column(spec.target).labels),
    )


def shareable(scene: Scene, extras: Extras) -> Scene:
    """The same runs, with no trace of the rest. Rows are blanked, which keeps the split."""
    table, test = scene.source.table, scene.source.test
    spec = _by_name(scene.spec, table)
    names = {name.casefold() for name in (*scene.columns_in_use, *extras.columns)}
    labels = _labels_in_use(table, spec)
    kept_labels = table.column(spec.target).labels if extras.other_classes else labels

    shown = edited(table, spec.edits)
    hidden = np.zeros(len(shown), dtype=bool)
    if not extras.other_classes:
        hidden |= _of_other_classes(shown, spec.target, labels)
    if not extras.deleted_rows:
        hidden[[edit.row for edit in spec.edits if edit.deleted]] = True
    edits = [
        Edit(edit.row, deleted=True) if hidden[edit.row] else _only_cells_of(edit, names)
        for edit in spec.edits
    ]
    spec = _with_only(spec, names).but(
        edits=edits,
        column_names=[pair for pair in spec.column_names if pair[0].casefold() in names],
        class_names=[pair for pair in spec.class_names if pair[0] in kept_labels],
    )

    if test is not None:
        test = matched(test, table, spec.target, spec.features)
        meant = tuple(old for old, new in spec.test_classes if new in labels)
        others = _of_other_classes(test, spec.target, labels + meant) & (not extras.other_classes)
        test = _cut_down(test, names, others, {})
    source = table if extras.deleted_rows else shown
    in_use = {spec.target: kept_labels}
    cut = _cut_down(source, names, hidden[: len(table)], in_use)
    pins = tuple(_with_only(_by_name(pin, table), names).on_rows_of(spec) for pin in scene.pins)
    stage = scene.view.but(tool="look") if scene.view.tool == "delete" else scene.view
    gone = np.flatnonzero(hidden) + 1  # a label may say who a row is
    stage = stage.but(pointers=[each for each in stage.pointers if each.row not in gone.tolist()])
    stage = stage.but(
        held={name: value for name, value in stage.held.items() if name.casefold() in names},
        **{
            key: None
            for key in ("effect", "effect_by")
            if (getattr(stage, key) or "").casefold() not in names
        },
    )
    if possible_extras(scene).deleted_rows and not extras.deleted_rows:
        stage = stage.but(zoom=None)  # axes that were fitted to a deleted row give its values away
    return Scene(Source(cut, test), spec, pins, scene.step, stage, scene.printout)


def _with_only(spec: Spec, names: set[str]) -> Spec:
    """With no word of the other columns."""
    return spec.but(
        categorical=[name for name in spec.categorical if name.casefold() in names],
        references=[pair for pair in spec.references if pair[0].casefold() in names],
        interactions=[pair for pair in spec.interactions if {*map(str.casefold, pair)} <= names],
    )


def _labels_in_use(table: Table, spec: Spec) -> tuple[str, ...]:
    target = table.column(spec.target)
    used = {label for labels in class_members(target, spec) for label in labels}
    return tuple(label for label in target.labels if label in used)


def _of_other_classes(table: Table, target: str, labels: tuple[str, ...]) -> Flags:
    column = table.column(target)
    if {*column.labels} <= {*labels}:
        return np.zeros(len(table), dtype=bool)
    codes, _ = recoded(column, dict.fromkeys(labels, 0))
    return np.asarray(np.isnan(codes) & ~np.isnan(column.values))


def _by_name(spec: Spec, table: Table) -> Spec:
    """A column's number changes when those before it are left out; its name does not."""
    return spec.but(
        target=table.column(spec.target).name,
        features=[table.column(name).name for name in spec.features],
        categorical=[table.column(name).name for name in spec.categorical],
        drop_repeats=spec.drop_repeats,
    )


def _only_cells_of(edit: Edit, names: set[str]) -> Edit:
    cells = tuple(cell for cell in edit.cells if cell[0].casefold() in names)
    return msgspec.structs.replace(edit, cells=cells)


def _cut_down(
    table: Table,
    names: set[str],
    hidden: Flags,
    labels: dict[str, tuple[str, ...]],
) -> Table:
    """Of its first len(hidden) rows. `labels` are those that a column keeps even with no rows."""
    columns = [column for column in table.columns if column.name.casefold() in names]
    withheld = {*table.withheld, *np.flatnonzero(hidden).tolist()}
    return replace(
        table,
        columns=tuple(_blanked(column, hidden, labels.get(column.name)) for column in columns),
        withheld=tuple(sorted(withheld)),
        weights=None if table.weights is None else table.weights[: len(hidden)] * ~hidden,
        file_columns=tuple(name * (name.casefold() in names) for name in table.positions),
    )


def _blanked(column: Column, hidden: Flags, labels: tuple[str, ...] | None) -> Column:
    values = np.where(hidden, np.nan, column.values[: len(hidden)])
    blanked = Column(column.name, values, column.levels, column.role)
    if column.levels is None and (labels is None or labels == blanked.labels):
        return blanked
    if labels is None:  # a label that only hidden rows have would give them away
        labels = labels_in(blanked)
    codes, _ = recoded(blanked, {label: k for k, label in enumerate(labels)})
    return Column(column.name, codes, labels, column.role)
