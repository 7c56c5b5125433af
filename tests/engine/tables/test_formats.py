"""Workbooks and ARFF."""

from dataclasses import replace
from datetime import date

import pandas as pd
import pytest
import xlwt

from logitscope.engine.base.messages import InputError
from logitscope.engine.tables.layout import Pasted
from logitscope.engine.tables.reading import open_table_file, read_table

SHEETS = {
    "Notes": [["Collected by", "the class"]],
    "Data": [
        ["Exam results", None, None, None],
        [None, None, None, None],
        ["day", "hours", 2020, "passed"],
        *([date(2020, 1, at + 1), at + 0.125, f"{at},5", at > 3] for at in range(8)),
    ],
}


def write_workbook(path):
    if path.suffix != ".xls":
        with pd.ExcelWriter(path) as book:
            for name, rows in SHEETS.items():
                pd.DataFrame(rows).to_excel(book, sheet_name=name, header=False, index=False)
        return
    book = xlwt.Workbook()
    for name, rows in SHEETS.items():
        sheet = book.add_sheet(name)
        for at, row in enumerate(rows):
            for column, cell in enumerate(row):
                style = xlwt.easyxf(num_format_str="YYYY-MM-DD" if column == 0 else "General")
                sheet.write(at, column, cell, style)
    book.save(path)


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_workbooks(tmp_path, suffix):
    path = tmp_path / f"book{suffix}"
    write_workbook(path)
    layout, table = open_table_file(path).guess(), read_table(path)
    assert (layout.sheet, layout.skip, table.target) == ("Data", 2, "passed")
    assert [column.role for column in table.columns] == ["ignored", "number", "number", "category"]
    assert table.column("hours").values.tolist() == [at + 0.125 for at in range(8)]
    assert table.column("2020").values.tolist() == [at + 0.5 for at in range(8)]
    assert table.column("passed").values.tolist() == [0] * 4 + [1] * 4
    with pytest.raises(InputError, match="Notes, Data"):
        read_table(path, replace(layout, sheet="Other"))


ARFF = """% A comment, with a comma
@RELATION demo
@attribute 'body mass' REAL
@attribute grade {1, 2, 3}
@attribute class{'not ok', "it's ok"}
@data
1.5, 2, 'not ok' % why not
% another comment
?,3,"it's ok"
{0 2.5, 2 'it\\'s ok'}
"""


def test_arff():
    table = read_table(Pasted(ARFF))
    assert {column.name: [column.text(row) for row in range(3)] for column in table.columns} == {
        "body mass": ["1.5", "", "2.5"],
        "grade": ["2", "3", "1"],
        "class": ["not ok", "it's ok", "it's ok"],
    }
    assert table.column("grade").role == "category"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ARFF.replace("@data", ""), "no @data"),
        (ARFF + "{7 1}", "Row 11 is not a list"),
        (ARFF + "1,2,ok,4", "Row 11 has more values"),
    ],
)
def test_broken_arff(text, cause):
    with pytest.raises(InputError, match=cause):
        read_table(Pasted(text))
