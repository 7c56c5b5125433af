"""Tables whose columns are the pixels of a square picture."""

from dataclasses import dataclass
from functools import lru_cache
from math import isqrt

import numpy as np

from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.dataset.rows import Dataset
from logitscope.engine.tables.table import Table

_LEAST_SIDE = 6


@lru_cache(maxsize=1)
def pixel_columns(table: Table, target: str) -> list[str]:
    """Row by row, blank ones included; none unless they make a square and share one scale."""
    others = table.column(target).name, table.identifier
    columns = [column for column in table.columns if column.name not in others]
    side = isqrt(len(columns))
    if (
        side < _LEAST_SIDE
        or side**2 != len(columns)
        or not len(table)
        or any(c.levels for c in columns)
    ):
        return []
    values = np.nan_to_num([column.values[:2000] for column in columns])
    brightest = values.max(axis=1)
    is_alike = values.min() >= 0 and np.mean(brightest >= brightest.max() / 2) > 0.3
    return [column.name for column in columns] if is_alike else []


@dataclass(frozen=True, eq=False)
class Pixels:
    side: int
    used: Indices  # the pixels that are features
    columns: Indices  # where those stand among the features
    data: Dataset

    @classmethod
    def of(cls, table: Table, target: str, data: Dataset) -> "Pixels | None":
        names = pixel_columns(table, target)
        used = [at for at, name in enumerate(names) if len(data.places.get(name, ())) == 1]
        if len(used) < max(len(names) / 3, 1):
            return None
        columns = [data.places[names[at]][0] for at in used]
        return cls(isqrt(len(names)), np.array(used), np.array(columns), data)

    def pictures(self, values: Floats) -> Floats:
        """From rows with a number for each feature."""
        flat = np.zeros((len(values), self.side**2))
        flat[:, self.used] = values[:, self.columns]
        return flat.reshape(-1, self.side, self.side)

    def drawn(self, strokes: Floats) -> Floats:
        """A row of features from places (across, down), sized and centred like the table's ink."""
        sample = self.pictures(self.data.rows.values[:300])
        height = np.median((sample.max(axis=2) > sample.max() / 4).sum(axis=1))
        brush, low, high = self.side / 13 + 0.15, strokes.min(axis=0), strokes.max(axis=0)
        scale = (height - 2 * brush) / max(float((high - low).max()), 0.2)
        places = (strokes - (low + high) / 2) * scale + (self.side - 1) / 2
        grid = np.indices((self.side, self.side))[::-1].reshape(2, -1).T
        away = np.linalg.norm(grid[:, None] - places, axis=2).min(axis=1)
        row = self.data.means.copy()
        row[self.columns] = (brush + 0.4 - away).clip(0, 1)[self.used] * sample.max()
        return row[None]
