"""Value labels name a category's levels, but leave a number a number."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from logitscope.engine.tables.formats.binary import frames
from logitscope.engine.tables.parsing.cells import is_date


@pytest.mark.parametrize(
    ("kind", "write"), [("SPSS", pyreadstat.write_sav), ("Stata", pyreadstat.write_dta)]
)
def test_a_scale_with_labelled_ends_keeps_its_numbers(tmp_path, kind, write):
    labels = {"health": {1: "Poor", 7: "Excellent", 9: "Refused"}, "y": {0: "no", 1: "yes"}}
    frame = pd.DataFrame({"health": [1, 4, 7, 9], "y": [0, 1, 1, 0]})
    write(frame, str(tmp_path / "t"), variable_value_labels=labels)
    health, y = frames(kind, (tmp_path / "t").read_bytes())[""].columns
    assert np.array_equal(health, [1, 4, 7, np.nan], equal_nan=True)
    assert y.tolist() == ["no", "yes", "yes", "no"]


@pytest.mark.parametrize("zone", ["EST", "CEST", "GMT+8", "UTC"])
def test_a_time_may_name_its_zone(zone):
    assert is_date(f"2024/03/01 10:01:11 AM {zone}")
