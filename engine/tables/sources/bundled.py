"""The data sets that come with the program. They load without pandas, for a quick launch."""

import csv
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from logitscope.engine.base.messages import translatable
from logitscope.engine.tables.table import Column, Table


@dataclass(frozen=True)
class Bundled:
    """A data set, and a pair of classes and of axes on which it is worth watching."""

    title: str
    credit: str
    target: str
    positive: str | None = None  # None: all the classes
    negative: str | None = None
    features: tuple[str, str] | None = None  # None: all of them


BUNDLED = {
    "iris": Bundled(
        title=translatable("Iris flowers"),
        credit=translatable("Anderson 1935 and Fisher 1936. Lengths are in centimetres."),
        target="Species",
        positive="setosa",
        negative="versicolor",
        features=("Sepal length", "Sepal width"),
    ),
    "wine": Bundled(
        title=translatable("Wine"),
        credit=translatable("Forina and others, UCI Machine Learning Repository."),
        target="Cultivar",
        positive="cultivar 1",
        negative="cultivar 2",
        features=("Alcohol", "Flavanoids"),
    ),
    "breast-cancer": Bundled(
        title=translatable("Breast cancer"),
        credit=translatable("Wolberg, Street and Mangasarian, UCI Machine Learning Repository."),
        target="Diagnosis",
        positive="malignant",
        negative="benign",
        features=("Mean radius", "Mean texture"),
    ),
    "penguins": Bundled(
        title=translatable("Palmer penguins"),
        credit=translatable("Horst, Hill and Gorman, Palmer Station LTER. Sizes are in mm and g."),
        target="Species",
        positive="Chinstrap",
        negative="Adelie",
        features=("Bill length", "Bill depth"),
    ),
    "digits": Bundled(
        title=translatable("Handwritten digits"),
        credit=translatable("Alpaydin and Kaynak, UCI Machine Learning Repository."),
        target="Digit",
    ),
}


@cache
def bundled_table(key: str) -> Table:
    bundled = BUNDLED[key]
    text = files("logitscope.data").joinpath(f"{key}.csv").read_text(encoding="utf-8")
    columns = zip(*csv.reader(text.splitlines()), strict=True)
    return Table(
        name=bundled.title,
        columns=tuple(_column(name, cells) for name, *cells in columns),
        target=bundled.target,
    )


def _column(name: str, cells: list[str]) -> Column:
    try:
        numbers = np.array([float(cell or "nan") for cell in cells])
        return Column(name, numbers, role="number" if len(set(cells)) > 1 else "ignored")
    except ValueError:
        levels = tuple(sorted(set(cells) - {""}))
        positions = [levels.index(cell) if cell else np.nan for cell in cells]
        return Column(name, np.array(positions, dtype=float), levels, role="category")
