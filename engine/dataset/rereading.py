"""Reading a file again, in another way, without losing the settings made for it."""

from dataclasses import replace

import numpy as np

from logitscope.engine.dataset.defaults import default_spec
from logitscope.engine.dataset.spec import Spec
from logitscope.engine.tables.layout import Layout
from logitscope.engine.tables.table import COUNT_ROLES, Column, Role, Table


def layout_in_force(layout: Layout, table: Table, spec: Spec) -> Layout:
    """With the target and the roles that have been chosen since the file was read."""
    roles = dict(layout.roles)
    for column in table.columns:
        if (role := _role(column, spec)) != column.role:
            roles[column.name] = role
    roles |= {column.name: column.role for column in table.columns if column.role in COUNT_ROLES}
    roles.pop(spec.target, None)
    if layout.labels_file:  # the target is not among the file's columns
        return replace(layout, roles=roles)
    return replace(layout, target=spec.target, roles=roles)


def changes_for(table: Table, old: Table, spec: Spec) -> dict[str, object]:
    """What must change in a spec for `old` to serve `table`, another reading of the same file."""
    fresh = default_spec(table)
    roles = {column.name: _role(column, spec) for column in old.columns}
    # A column that was unticked stays so, unless it has been given another role.
    features = [name for name in spec.features if name in fresh.features]
    features += [
        name
        for name in fresh.features
        if name not in features
        and (name == spec.target or roles.get(name) != table.column(name).role)
    ]
    changes: dict[str, object] = {
        "features": tuple(features or fresh.features),
        "categorical": fresh.categorical,
        "drop_repeats": spec.drop_repeats,
    }
    labels = table.column(fresh.target).labels
    if fresh.target != spec.target or labels != old.column(spec.target).labels:
        changes |= fresh.settings(("target", "positive", "negative"))
    if not _keeps_edits(table, old, spec) or "target" in changes:
        changes["edits"] = ()
    return changes


def _role(column: Column, spec: Spec) -> Role:
    if column.name not in spec.features:
        return column.role
    return "category" if column.levels is not None or column.name in spec.categorical else "number"


def _keeps_edits(table: Table, old: Table, spec: Spec) -> bool:
    """An edit names a row by its place, so the edited columns must be just as they were."""
    columns = {column.name: column for column in table.columns}
    names = {spec.target, *(name for edit in spec.edits for name, _ in edit.cells)}
    return all(
        name in columns
        and columns[name].levels == old.column(name).levels
        and np.array_equal(columns[name].values, old.column(name).values, equal_nan=True)
        for name in names
    )
