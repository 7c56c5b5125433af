import pytest

from logitscope.engine.tables.parsing.cells import is_date, number


@pytest.mark.parametrize(
    ("text", "decimal", "expected"),
    [
        ("1e-9", ".", 1e-9),
        ("1,234,567.5", ".", 1234567.5),
        ("1.234,5", ",", 1234.5),
        ("1\u00a0234,5", ",", 1234.5),
        ("1'234.5", ".", 1234.5),
        ("−0.5", ".", -0.5),
        ("0.5-", ".", -0.5),
        ("($12.00)", ".", -12),
        ("-$3", ".", -3),
        ("12,5 €", ",", 12.5),
        ("50 %", ".", 0.5),
        ("２２．５", ".", 22.5),
        ("1,5", ".", None),
        ("0,125", ".", None),
        ("1_000", ".", None),
        ("10-19", ".", None),
        ("3+", ".", None),
    ],
)
def test_numbers(text, decimal, expected):
    assert number(text, decimal) == expected


def test_dates():
    assert all(map(is_date, ["4/12/1981", "2020-01-31T10:00:00Z", "3 Mar 2021", "2020年1月2日"]))
    assert not any(map(is_date, ["May", "10-19", "1.5", "A/5 21171"]))
