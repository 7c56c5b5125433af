"""Is there a direction in which θ can grow for ever, with no row the worse for it?"""

import numpy as np

from logitscope.engine.base.arrays import Floats, Indices
from logitscope.engine.base.jobs import Job
from logitscope.engine.model.logistic import scores
from logitscope.engine.model.objective import Objective

_TOLERANCE = 1e-7
_ROWS_AT_A_TIME = 500


def separating_direction(objective: Objective) -> Job[Floats | None]:
    """A linear program: maximise the sum of the margins, with none below zero and |θⱼ| ≤ 1.

    Only θ = 0 is feasible unless the classes are separated, completely or quasi-completely.
    Most rows never bind, so rows join the program only when its answer puts them wrong.
    """
    from scipy.optimize import linprog  # slow to import, and most data never needs it

    model, y = objective.model, objective.y
    X = objective.standard[1]
    # Margins are linear in z, so those of each class's unit score give their coefficients.
    units = np.eye(objective.penalised.size // X.shape[1]).reshape(-1, *y.shape[:-1], 1)

    def coefficients(rows: Indices) -> Floats:
        signs = np.stack([model.margins(unit + 0 * y[..., rows], y[..., rows]) for unit in units])
        products: Floats = np.einsum("kci,ij->cikj", signs, X[rows])
        return products.reshape(-1, objective.penalised.size)

    total = np.ravel([model.margins(unit + 0 * y, y).sum(axis=0) @ X for unit in units])
    rows = np.arange(0, len(X), len(X) // _ROWS_AT_A_TIME + 1)
    while True:
        bounds = coefficients(rows)
        answer = linprog(-total, -bounds, np.zeros(len(bounds)), bounds=(-1, 1))
        if answer.x is None:
            return None
        direction = answer.x.reshape(objective.shape)
        margins = model.margins(scores(direction, X), y)
        worst = margins.min(axis=0)
        worst[rows] = 0.0
        if worst.min() >= -_TOLERANCE:
            return direction if margins.max() > 100 * _TOLERANCE else None
        wrong = np.flatnonzero(worst < -_TOLERANCE)
        rows = np.concatenate([rows, wrong[np.argsort(worst[wrong])[:_ROWS_AT_A_TIME]]])
        yield None
