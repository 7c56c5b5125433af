"""The columns that separate the classes without help, as one that leaks the answer does."""

from functools import lru_cache

import numpy as np

from logitscope.engine.runs.problem import Problem


@lru_cache(maxsize=1)
def separating_columns(problem: Problem) -> list[str]:
    """Those with a threshold that a class never crosses, or a category that lacks a class."""
    data = problem.data
    values, labels = data.rows.values[data.train], data.rows.labels[data.train]
    names = []
    for feature in data.features:
        x = values[:, data.places[feature.name]]
        if feature.levels is not None:
            x = np.column_stack([x, 1 - x.sum(axis=1)])  # the reference level
        for own in (labels == label for label in np.unique(labels)):
            if own.all():
                continue
            below = x[own].max(axis=0) <= x[~own].min(axis=0)
            above = x[own].min(axis=0) >= x[~own].max(axis=0)
            if ((below | above) & (np.ptp(x, axis=0) > 0)).any():
                names.append(problem.spec.title(feature.name))
                break
    return names
