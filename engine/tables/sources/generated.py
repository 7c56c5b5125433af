"""Made-up data sets in the plane, each of which shows one thing about logistic regression."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import msgspec
import numpy as np
from numpy.random import Generator

from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.messages import InputError, listed, translatable
from logitscope.engine.tables.table import Column, Table

MIN_SIZE = 4
MAX_SIZE = 1_000_000


class Recipe(msgspec.Struct, frozen=True):
    """All that it takes to make the same points again."""

    shape: str
    size: Annotated[int, msgspec.Meta(ge=MIN_SIZE, le=MAX_SIZE)] = 200
    noise: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0.3
    seed: Annotated[int, msgspec.Meta(ge=0)] = 0


@dataclass(frozen=True)
class Shape:
    """`place` gives a point to each row, from its side: +1 for class 1 and −1 for class 0."""

    title: str
    place: Callable[[Floats, float, Generator], Floats]
    positive_share: float = 0.5


def _scatter(centres: Floats, spread: float, random: Generator) -> Floats:
    return centres + random.normal(scale=spread, size=centres.shape)


def _blobs(side: Floats, noise: float, random: Generator) -> Floats:
    return _scatter(np.outer(side, [1.1, 0.8]), 0.4 + 2 * noise, random)


def _separable(side: Floats, noise: float, random: Generator) -> Floats:
    along, across = _scatter(np.zeros((len(side), 2)), 0.4 + noise, random).T
    # Noise narrows the gap between the classes, but nothing ever crosses it.
    across = side * (0.2 + np.abs(across + 1.2 * (1 - noise)))
    return np.outer(across, [0.8, 0.6]) + np.outer(1.5 * along, [-0.6, 0.8])


def _badly_scaled(side: Floats, noise: float, random: Generator) -> Floats:
    x1, x2 = _blobs(side, noise, random).T + 5
    return np.column_stack([x1, 100 * x2])


def _outlier(side: Floats, noise: float, random: Generator) -> Floats:
    """A few points of class 1 lie far out on their own side: too right for least squares."""
    points = _blobs(side, noise / 4, random)
    positives = np.flatnonzero(side > 0)
    points[positives[: max(1, len(positives) // 5)]] += [11.0, 8.0]
    return points


def _circles(side: Floats, noise: float, random: Generator) -> Floats:
    angle = random.uniform(0, 2 * np.pi, len(side))
    radius = np.where(side > 0, 1.0, 2.5)
    ring = np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])
    return _scatter(ring, noise, random)


def _moons(side: Floats, noise: float, random: Generator) -> Floats:
    angle = random.uniform(0, np.pi, len(side))
    arc = np.column_stack([side * (1 - 2 * np.cos(angle)), side * (0.5 - 2 * np.sin(angle))])
    return _scatter(arc, noise, random)


def _xor(side: Floats, noise: float, random: Generator) -> Floats:
    right = random.choice([-1.0, 1.0], len(side))
    corner = 1.5 * np.column_stack([right, -side * right])
    return _scatter(corner, 0.2 + noise, random)


SHAPES = {
    "blobs": Shape(translatable("Overlapping blobs"), _blobs),
    "separable": Shape(translatable("Separable"), _separable),
    "imbalanced": Shape(translatable("Imbalanced"), _blobs, positive_share=0.08),
    "badly-scaled": Shape(translatable("Badly scaled"), _badly_scaled),
    "outlier": Shape(translatable("Outliers"), _outlier),
    "circles": Shape(translatable("Circles"), _circles),
    "moons": Shape(translatable("Moons"), _moons),
    "xor": Shape(translatable("XOR"), _xor),
}


def generated_table(recipe: Recipe) -> Table:
    if recipe.shape not in SHAPES:
        raise InputError(
            "There is no generated set “{name}”. The sets are: {names}.",
            name=recipe.shape,
            names=listed(SHAPES, most=len(SHAPES)),
        )
    shape = SHAPES[recipe.shape]
    random = np.random.default_rng(recipe.seed)
    positives = max(1, round(shape.positive_share * recipe.size))
    labels = (random.permutation(recipe.size) < positives).astype(float)
    return _table(shape.title, shape.place(2 * labels - 1, recipe.noise, random), labels)


def blank_table() -> Table:
    """An empty plane on which to draw points."""
    return _table(translatable("Blank canvas"), np.empty((0, 2)), np.empty(0))


def _table(name: str, points: Floats, labels: Floats) -> Table:
    x1, x2 = points.T.copy()
    classes = Column("y", labels, levels=("0", "1"), role="category")
    return Table(name, (Column("x₁", x1), Column("x₂", x2), classes), target="y")
