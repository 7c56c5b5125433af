"""The rows that a model trains and is tested on."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from logitscope.engine.base.arrays import (
    Flags,
    Floats,
    Indices,
    Weights,
    share,
    total_weight,
    weights_of,
)
from logitscope.engine.base.messages import Message, listed
from logitscope.engine.dataset.classes import Members
from logitscope.engine.dataset.encoding import Feature
from logitscope.engine.dataset.spec import Pairs

MAX_POINTS = 4000
_FEWEST_OF_A_CLASS = 50


@dataclass(frozen=True, eq=False)
class Rows:
    values: Floats  # (rows, features), in the data's own units
    labels: Indices  # positions in Dataset.classes
    numbers: Indices  # where each row stands in its table, from 0
    weights: Weights = None
    filled: Flags | None = None  # like `values`: those that were missing. None if none was

    def __len__(self) -> int:
        return len(self.labels)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Training rows come first in `rows`, then test rows; a position there names a point."""

    rows: Rows
    trained: int
    members: Members
    features: tuple[Feature, ...]
    dropped: int  # rows of the table lost to a missing value
    filled: int  # missing values filled in
    online: Indices  # the rows clicked in online learning, in order
    notes: tuple[Message, ...]
    column_names: Pairs = ()  # those that the user has given
    class_names: Pairs = ()

    @property
    def train(self) -> slice:
        return slice(0, self.trained)

    @property
    def test(self) -> slice:
        return slice(self.trained, len(self.rows))

    @property
    def tested(self) -> int:
        return len(self.rows) - self.trained

    @cached_property
    def classes(self) -> list[str]:
        names = dict(self.class_names)
        return [listed((names.get(each, each) for each in own), most=3) for own in self.members]

    @cached_property
    def names(self) -> list[str]:
        names = dict(self.column_names)
        titled = (each.terms_called(names.get(each.name, each.name)) for each in self.features)
        return [term for terms in titled for term in terms]

    @cached_property
    def numeric(self) -> list[bool]:
        return [feature.levels is None for feature in self.features for _ in feature.terms]

    @cached_property
    def places(self) -> dict[str, range]:
        """Each feature's columns in `rows.values`, by its name in the table."""
        ends = [0, *accumulate(len(feature.terms) for feature in self.features)]
        return {
            each.name: range(*own) for each, own in zip(self.features, pairwise(ends), strict=True)
        }

    @property
    def is_plane(self) -> bool:
        """Just two columns of numbers, so that a place on the plot is a whole point."""
        return len(self.features) == 2 and self.numeric == [True, True]

    @property
    def first_axes(self) -> tuple[int, int]:
        """Two features to plot. Of many, numbers come first, since indicators pile points up."""
        every = range(len(self.names))
        across, up, *_ = sorted(every, key=lambda j: len(every) > 2 and not self.numeric[j])
        return across, up

    @cached_property
    def means(self) -> Floats:
        if not self.trained:
            return np.zeros(len(self.names))
        values, weights = self.rows.values[self.train], self.weights(self.train)
        return np.asarray(np.average(values, axis=0, weights=weights))

    @cached_property
    def drawn_rows(self) -> Indices:
        return self.sample(MAX_POINTS)

    def sample(self, most: int) -> Indices:
        """All the rows, or a fair sample in which no class has vanished."""
        labels = self.rows.labels
        if len(labels) <= most:
            return np.arange(len(labels))
        chance = np.maximum(most / len(labels), _FEWEST_OF_A_CLASS / np.bincount(labels).clip(1))
        return np.flatnonzero(np.random.default_rng(0).random(len(labels)) < chance[labels])

    def weights(self, rows: slice) -> Weights:
        return weights_of(self.rows.weights, rows)

    def observations(self, rows: slice) -> float:
        return total_weight(self.weights(rows), len(self.rows.labels[rows]))

    def share(self, flags: Flags, rows: slice) -> float:
        """`flags` has one for every row, and `rows` is `train` or `test`."""
        return share(flags[rows], self.weights(rows))

    @cached_property
    def class_counts(self) -> Floats:
        """The training observations of each class."""
        labels, weights = self.rows.labels[self.train], self.weights(self.train)
        return np.bincount(labels, weights, len(self.members)).astype(float)

    @cached_property
    def baselines(self) -> tuple[float, float]:
        """Train and test accuracy of always guessing the commonest training class."""
        right = self.rows.labels == self.class_counts.argmax()
        return self.share(right, self.train), self.share(right, self.test)
