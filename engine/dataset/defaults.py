"""The first spec for a table that nobody has set up yet."""

from itertools import islice
from typing import Any

from logitscope.engine.dataset.classes import find_label, misspellings
from logitscope.engine.dataset.spec import PRESETS, Spec
from logitscope.engine.tables.sources.bundled import BUNDLED
from logitscope.engine.tables.table import Table, label_key

_YES = {"1", "yes", "y", "true", "t", "positive", "pos", "是", "ja", "oui", "sí", "si", "sim"}
_NO = {"0", "no", "n", "false", "f", "negative", "neg", "否", "nein", "non", "não"}


def default_spec(table: Table, target: str | None = None, negative: str | None = None) -> Spec:
    """Every usable column as a feature, and of two classes the one that means yes as y = 1."""
    column = table.column(table.target if target is None else target)
    usable = [other for other in table.columns if other is not column and other.role != "ignored"]
    labels, slips = column.labels, misspellings(column)
    if negative is not None:
        negative = find_label(column, negative)
    elif slips and len(labels) - len(slips) == 2:  # name both classes, so a slip joins neither
        meant = tuple(label for label in labels if label not in slips)
        negative = next(label for label in meant if label != likely_positive(meant))
    if negative is not None:
        labels = tuple(label for label in labels if label != negative and label not in slips)
    return Spec(
        target=column.name,
        positive=likely_positive(labels)
        if len(labels) == (1 if negative is not None else 2)
        else None,
        negative=negative,
        features=tuple(other.name for other in usable),
        categorical=tuple(c.name for c in usable if c.role == "category" and c.levels is None),
    )


def likely_positive(labels: tuple[str, ...]) -> str:
    """A word for yes, or else the last label, as in R. Of 1 and 2, that is 2."""
    keys = [label_key(label) for label in labels]
    if all(key.isdecimal() for key in keys):
        return labels[-1]
    ranks = [(key in _YES) - (key in _NO) for key in keys]
    return labels[max(range(len(labels)), key=lambda at: (ranks[at], at))]


def bundled_spec(key: str) -> Spec:
    """Two classes and two features that make a good first picture."""
    chosen = BUNDLED[key]
    return Spec(
        target=chosen.target,
        positive=chosen.positive,
        negative=chosen.negative,
        features=tuple(chosen.features),
    )


def first_launch_spec() -> Spec:
    return bundled_spec("iris").but(**PRESETS["lab-batch"])


def retargeted(table: Table, spec: Spec, target: str) -> dict[str, Any]:
    """The settings that change with the target. The features stay, as far as they can."""
    fresh = default_spec(table, target)
    features = tuple(name for name in spec.features if name != fresh.target)
    spare = (name for name in fresh.features if name not in (*features, spec.target))
    features += tuple(islice(spare, len(spec.features) - len(features)))
    changes = {"target": fresh.target, "positive": fresh.positive, "negative": fresh.negative}
    return changes | {"features": features or fresh.features}
