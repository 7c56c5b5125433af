"""Every loss's slope and curvature are the derivatives of its value."""

import numpy as np
import pytest

from logitscope.engine.model import logistic
from logitscope.engine.model.losses import LOSSES
from tests.engine.making import ending, noisy, table_of, trained

NUDGE = 1e-5


@pytest.mark.parametrize("name", LOSSES)
def test_by_finite_differences(name):
    loss, random = LOSSES[name], np.random.default_rng(0)
    z = 3 * random.normal(size=(3, 50))
    y = np.equal.outer(range(3), random.integers(3, size=50)).astype(float)
    blocks = {(j, k): values for j, k, values in loss.curvature(z, y)}
    for j, nudge in enumerate(NUDGE * np.eye(3)[:, :, None]):
        rise = (loss.value(z + nudge, y) - loss.value(z - nudge, y)).sum(axis=0)
        assert loss.slope(z, y)[j] == pytest.approx(rise / (2 * NUDGE), abs=1e-8)
        falls = (loss.slope(z - nudge, y) - loss.slope(z + nudge, y)) / (2 * NUDGE)
        for k, fall in enumerate(falls):
            assert fall == pytest.approx(blocks.get((min(j, k), max(j, k)), 0), abs=1e-8)
    assert all(np.abs(values).max() <= loss.max_curvature for values in blocks.values())


def test_the_short_file_of_mathematics_is_the_code_that_runs(monkeypatch):
    table, settings = table_of(*noisy()), {"stop": "steps", "limit": 1, "rate": 1.0}
    usual = ending(trained(table, **settings)).theta
    monkeypatch.setattr(logistic, "sigmoid", lambda z: np.full_like(z, 0.25))
    changed = trained(table, **settings)
    assert changed.history[1].theta[0] == pytest.approx(usual[0] + 0.25)
