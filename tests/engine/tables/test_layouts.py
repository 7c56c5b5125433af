"""Any table, written in any layout, reads back; and no input raises anything but InputError."""

import csv
import io
from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from logitscope.engine.base.messages import InputError
from logitscope.engine.tables.formats.delimited import Delimited
from logitscope.engine.tables.layout import ENCODINGS, SEPARATORS, Layout, Pasted
from logitscope.engine.tables.reading import read_table

quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)

LABELS = ["yes", "no", "not sure", "a, b", 'say "hi"', "<b>=1+1</b>"]


@quick
@given(
    seed=st.integers(0, 1000),
    shape=st.tuples(st.integers(6, 30), st.integers(1, 5)),
    scale=st.integers(-9, 12),
    separator=st.sampled_from(SEPARATORS),
    decimal=st.sampled_from(".,"),
    top=st.sampled_from(["nothing", "header", "title", "row names"]),
    missing=st.sampled_from(["NA", "?", ""]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf_8", "utf_8_sig", "utf_16"]),
)
def test_tables_read_back(
    seed, shape, scale, separator, decimal, top, missing, quoting, line_end, encoding
):
    random = np.random.default_rng(seed)
    numbers = random.normal(size=shape) * 10.0**scale
    numbers[random.integers(1, shape[0]), random.integers(shape[1])] = np.nan
    labels = random.choice(LABELS, shape[0]).tolist()
    names = [f"size {at}" for at in range(shape[1])] + ["label"]
    gap = missing or ("NA" if separator == " " else "")
    rows = [
        [gap if np.isnan(x) else repr(x).replace(".", decimal) for x in row] + [label]
        for row, label in zip(numbers.tolist(), labels, strict=True)
    ]
    if top == "row names":
        rows = [[f"r{at}", *row] for at, row in enumerate(rows)]
    above = {"nothing": [], "title": [["Results"], [], names]}.get(top, [names])
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=line_end)
    writer.writerows(above + rows)

    table = read_table(Delimited("table", text.getvalue().encode(encoding)))

    *features, classes = table.columns
    assert table.has_header == bool(above)
    assert not above or [column.name for column in table.columns] == names
    np.testing.assert_allclose(np.column_stack([c.values for c in features]), numbers, rtol=1e-12)
    assert [classes.text(row) for row in range(len(table))] == labels


PIECES = [
    *",,,;;\t  |\"\n\n\n\r#%'{}\0é是",
    *["1", "0", "2.5", "1,234", "-", "1e999", "9" * 30, "NA", "nan", "True", "id", "y", "Total"],
    *["2020-01-01", "sep=", "# ", "@relation r\n", "@attribute a ", "\n@data\n"],
]
junk = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)
layouts = st.builds(
    Layout,
    encoding=st.sampled_from([*ENCODINGS]),
    separator=st.sampled_from(SEPARATORS),
    decimal=st.sampled_from(".,"),
    skip=st.integers(0, 2),
    header=st.booleans(),
    row_names=st.booleans(),
)


def assert_sound(source, layout=None):
    with suppress(InputError):
        table = read_table(source, layout)
        assert {len(column.values) for column in table.columns} == {len(table)} != {0}
        assert not any(np.isinf(column.values).any() for column in table.columns)
        assert table.target in [column.name for column in table.columns]


@quick
@given(junk, st.none() | layouts)
def test_junk_is_read_or_refused(text, layout):
    assert_sound(Pasted(text), layout)


@quick
@given(st.binary(max_size=200))
def test_bytes_are_read_or_refused(data):
    assert_sound(Delimited("table", data))
