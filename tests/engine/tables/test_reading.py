"""Files as people save them, each read correctly or refused with its cause."""

import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from packaging.requirements import Requirement

from logitscope.engine.base.messages import InputError
from logitscope.engine.tables import layout as limits
from logitscope.engine.tables import reading as reader
from logitscope.engine.tables.layout import Pasted
from logitscope.engine.tables.reading import open_table_file, read_table, reading

HEADER = "x,z,y\n"
ROWS = [[1.5 * at + 0.5, at * 7 % 5 - 1.25, at % 2] for at in range(12)]
BODY = "".join(f"{x},{z},{y}\n" for x, z, y in ROWS)


def read(text, **overruled):
    source = Pasted(text)
    return read_table(source, replace(open_table_file(source).guess(), **overruled))


def names(table):
    return [column.name for column in table.columns]


def cells(table):
    return np.column_stack([column.values for column in table.columns]).tolist()


def notes(table):
    every = [*table.notes, *(note for column in table.columns for note in column.notes)]
    return "\n".join(map(str, every))


def lines(header, *columns):
    return "\n".join([header, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("Report,,\n,,\n" + HEADER + BODY, "starts at row 3"),
        ("# Source: a, b, c\n# Year: 2020\n" + HEADER + BODY, "starts at row 3"),
        ("Exported,2024-01-01\nRows,12\n\n" + HEADER + BODY, "starts at row 4"),
        ("Measured,,Class\n" + HEADER + BODY, "starts at row 2"),
        ("sep=;\n" + (HEADER + BODY).replace(",", ";"), "starts at row 2"),
        ("```csv\n" + HEADER + BODY + "```\n", "Row 15"),
        ("# " + HEADER + BODY, ""),
        ("# " + (HEADER + BODY).replace(",", " "), ""),
        (HEADER + "cm,kg,\n" + BODY, "Row 2 is no data"),
        (HEADER + BODY + "Total,10,6\n", "Row 14 is no data"),
        (HEADER + BODY + ",".join(map(str, np.sum(ROWS, axis=0))), "Row 14 is no data"),
        (HEADER + BODY + "\nSource: A, B, C, D, E\n", "Row 15 is no data"),
        (HEADER + BODY.replace("\n", "\n# checked\n", 1), "Row 3 is no data"),
        (HEADER + BODY.replace("\n", "\n" + HEADER, 1), "Row 3 is no data"),
        (HEADER + BODY.replace("\n", "\n  \n,,\n"), ""),
        (HEADER + BODY.replace("\n", ",\n"), ""),
        ("".join(f",{line},\n" for line in (HEADER + BODY).split()), ""),
    ],
)
def test_what_surrounds_the_data_is_left_out(text, note):
    table = read(text)
    assert (names(table), cells(table)) == (["x", "z", "y"], ROWS)
    assert note in notes(table)


@pytest.mark.parametrize(
    ("text", "has_header", "rows"),
    [
        ("1.5,2.5", False, 1),
        ("a,b\n1.5,2.5", True, 1),
        ("a\n1.5\n2", True, 2),
        ("My data\n\n1 2 0\n2 3 1\n4 5 0", False, 3),
        ("1,,\n2,3,1\n3,4,1\n4,5,0", False, 4),
        ("oops,1.5,0\n" + BODY, False, 13),
        ("0,1,2\n" + BODY, True, 12),
        ("2019,2020,label\n" + BODY, True, 12),
        ("1,2,a\n2,3,b\n3,4,b\n4,5,b\n5,6,b\n7,7,b", False, 6),
        ("p,x,s\ne,x,y\ne,b,s\np,x,y", False, 4),
        ("colour,size\nred,big\nblue,big", True, 2),
    ],
)
def test_the_header_is_told_from_the_data(text, has_header, rows):
    table = read(text)
    assert (table.has_header, len(table)) == (has_header, rows)


def test_names_are_made_distinct():
    assert names(read("a,a,,A\n1,2,3,x\n2,3,4,y")) == ["a", "a (2)", "Column 3", "A (3)"]


def test_spellings_of_a_label_are_merged_and_sorted():
    labels = ["yes ", "None", "YES", "Yes", "no", "Yes", "Ｙｅｓ.", "NA"]
    column = read(lines("x,y", range(8), labels)).column("y")
    assert column.levels == ("no", "None", "Yes")
    np.testing.assert_array_equal(column.values, [2, 1, 2, 2, 0, 2, 2, np.nan])


@pytest.mark.parametrize("stray", ["about 3", "inf", "#DIV/0!", "None"])
def test_a_stray_cell_is_missing_and_named(stray):
    table = read(HEADER + BODY + f"\n1,{stray},0\n" + BODY)
    assert table.column("z").role == "number"
    assert np.flatnonzero(np.isnan(table.column("z").values)).tolist() == [12]
    assert f"Row 15 of “z” holds “{stray}”" in notes(table)


def test_numbers_can_be_labels_and_dashes_can_be_either():
    table = read(lines("kids,sign,x", ["10", "2", "3+"] * 4, "+-" * 6, ["-", *range(11)]))
    assert table.column("kids").levels == ("2", "10", "3+")
    assert table.column("sign").levels == ("+", "-")
    assert np.isnan(table.column("x").values[0])


def test_a_number_with_two_readings_is_pointed_out_and_can_be_overruled():
    text = "x\ty\n1,234\ta\n2,345\tb\n"
    assert "“1,234” is read as 1234" in notes(read(text))
    assert read(text, decimal=",").column("x").values.tolist() == [1.234, 2.345]


def test_a_column_may_have_its_own_decimal_mark():
    table = read("a;b;c\n1,5;2,5;3.61\n2,5;3,5;3.612\n3,5;4,5;3.7")
    assert table.column("c").values.tolist() == [3.61, 3.612, 3.7]


def test_doubtful_rows_are_pointed_out():
    assert "first row 14" in notes(read(HEADER + BODY + "1,2\n" + BODY))
    swallowed = 'x,y\n1,a\n2,b\n3,"a\n4,b\n5,a"\n6,b\n'
    assert "row 4 holds what look like more rows" in notes(read(swallowed))


@pytest.mark.parametrize(
    ("header", "first", "role"),
    [
        ("PassengerId", [7, 3, 9, 1, 12, 15, 2, 8], "ignored"),
        ("", range(8), "ignored"),
        ("student", range(1, 9), "ignored"),
        ("when", [f"2020-01-0{1 + day % 2}" for day in range(8)], "ignored"),
        ("who", [f"person {at}" for at in range(8)], "ignored"),
        ("same", [4] * 8, "ignored"),
        ("nothing", [""] * 8, "ignored"),
        ("dose", range(1, 9), "number"),
        ("paid", range(50_000, 58_000, 1001), "number"),
        ("stamp", range(1_700_000_000, 1_700_000_480, 60), "number"),
        ("town", "abcabcab", "category"),
    ],
)
def test_roles(header, first, role):
    column = read(lines(f"{header},x,y", first, np.linspace(0, 1, 8), [0, 1] * 4)).columns[0]
    assert (column.role, bool(column.notes)) == (role, role == "ignored")


def test_the_only_feature_is_never_a_row_number():
    assert read(lines("mg,dead", range(1, 9), [0, 1] * 4)).column("mg").role == "number"


@pytest.mark.parametrize(
    ("text", "target"),
    [
        (lines("won,x,rank", [0, 1] * 4, np.linspace(0, 1, 8), [1, 2, 3, 4] * 2), "won"),
        (lines("won,x,sex", [0, 1] * 4, np.linspace(0, 1, 8), "mf" * 4), "won"),
        (lines("x,y,kind", range(8), np.linspace(0, 1, 8), "aabbccaa"), "kind"),
        (lines("smokes,x,passed", [0, 1] * 4, np.linspace(0, 1, 8), [1] * 8), "passed"),
    ],
)
def test_the_target(text, target):
    assert read(text).target == target


def test_roles_and_the_target_can_be_overruled():
    text = lines("id,rank,x,y", range(8), [1, 2] * 4, np.linspace(0, 1, 8), [0, 1] * 4)
    table = read(text, target="rank", roles={"id": "number", "x": "ignored", "y": "category"})
    assert table.target == "rank"
    assert [column.role for column in table.columns] == ["number", "number", "ignored", "category"]
    assert table.column("y").labels == ("0", "1")


def test_blocks_of_different_types_make_one_column(monkeypatch):
    monkeypatch.setattr(reader, "BLOCK_ROWS", 4)
    x, y = [1, 2, 3, 4, 5, "6%", 7, 8], ["True", "False"] * 2 + ["TRUE", "maybe", "", "false"]
    table = read(lines("x,y", x, y))
    assert table.column("x").values.tolist() == [1, 2, 3, 4, 5, 0.06, 7, 8]
    np.testing.assert_array_equal(table.column("y").values, [2, 0, 2, 0, 2, 1, np.nan, 0])


def test_endless_free_text_is_not_kept():
    count = 12_000
    table = read(lines("note,x", (f"text {at}" for at in range(count)), range(count)))
    assert (len(table), table.columns[0].role, table.columns[0].levels) == (count, "ignored", ())


def test_progress_rises_to_one(monkeypatch):
    monkeypatch.setattr(reader, "BLOCK_ROWS", 4)
    progress = list(reading(Pasted(HEADER + BODY)))
    assert progress == sorted(progress)
    assert (progress[0], progress[-1], len(progress)) == (0, 1, 5)


@pytest.mark.parametrize(
    ("encoding", "label"),
    [
        ("utf_8", "Doë Sîfö-Fiçrümâ"),
        ("utf_8_sig", "瓜"),
        ("utf_16", "Größe"),
        ("gbk", "好瓜"),
        ("cp1252", "décédé"),
    ],
)
def test_encodings(tmp_path, encoding, label):
    path = tmp_path / "table.csv"
    path.write_bytes(f"{HEADER}{BODY}1,2,{label}\n3,4,{label}\n".encode(encoding))
    table = read_table(path)
    assert (names(table), table.column("y").text(13)) == (["x", "z", "y"], label)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no rows"),
        (HEADER.encode(), "no rows"),
        (bytes(range(256)) * 4, "neither a workbook nor text"),
        (b'[{"x": 1}]', "JSON"),
        (b"PK\x03\x04 and no more", "damaged"),
        (f"{HEADER}{BODY}1,2,3,4\n{BODY}".encode(), "Row 14 has more values"),
        (f"{HEADER}{BODY * 40}1,2,3,4,5,6\n{BODY * 40}".encode(), "Row 482 has more values"),
        (b"x,z,y\n1,5,2,5,0\n2,5,3,5,1\n", "Row 2 has more values"),
        (f'{HEADER}{BODY}1,"2,3\n{BODY}'.encode(), "Row 14 opens a quotation mark"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_their_cause(tmp_path, content, cause):
    path = tmp_path / "table.csv"
    path.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_table(path)


def test_paths_that_cannot_be_read(tmp_path):
    for path in (tmp_path, tmp_path / "absent.csv"):
        with pytest.raises(InputError, match="cannot be opened"):
            read_table(path)


@pytest.mark.parametrize(
    ("module", "limit"),
    [(reader, "MAX_BYTES"), (limits, "MAX_ROWS"), (limits, "MAX_COLUMNS"), (limits, "MAX_CELLS")],
)
def test_limits(tmp_path, monkeypatch, module, limit):
    path = tmp_path / "table.csv"
    path.write_text(HEADER + BODY)
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(InputError, match="the limit"):
        read_table(path)


def test_numbers_are_read_to_the_last_digit():
    random = np.random.default_rng(0)
    x = random.normal(size=2000) * 10.0 ** random.integers(-20, 20, 2000)
    table = read(lines("x,y", map(repr, x.tolist()), [0, 1] * 1000))
    assert table.column("x").values.tolist() == x.tolist()


def test_no_pandas_that_misreads_last_digits_can_be_installed():
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text("utf-8"))
    (pandas,) = (
        r for r in map(Requirement, project["project"]["dependencies"]) if r.name == "pandas"
    )
    assert "3.0.6" not in pandas.specifier
