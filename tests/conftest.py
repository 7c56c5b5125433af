import json
import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

SHARED = Path(__file__).parents[2] / "shared"


def _shared(name):
    if not (SHARED / name).exists():
        pytest.skip(f"../shared/{name} is not part of the project, and is absent")
    return SHARED / name


@pytest.fixture(scope="session")
def samples():
    return _shared("samples")


@pytest.fixture(scope="session")
def cases():
    return _shared("cases")


@pytest.fixture(scope="session")
def released():
    return _shared("released")


@pytest.fixture(scope="session")
def reference():
    return json.loads(_shared("reference.json").read_text(encoding="utf-8"))
