"""Small files that would take a library all the memory or all the time there is."""

import os
import subprocess
import sys
import time
import zipfile
from functools import partial

import openpyxl
import psutil
import pytest
import xlwt

from logitscope.engine.base.isolation import Stopped, isolated
from logitscope.engine.base.jobs import finish
from logitscope.engine.base.messages import InputError
from logitscope.engine.base.typesetting import typeset, typeset_untrusted
from logitscope.engine.tables.reading import read_table

MEASURE = """
import resource, subprocess, sys
print(subprocess.call(sys.argv[1:]), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def write_xlsx(path, row, column):
    book = openpyxl.Workbook()
    for at in range(50):
        book.active.append([at / 7, at % 2])
    book.active.cell(row, column, 1)
    book.save(path)


def write_xls(path, row, column):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for at in ((0, 0), (0, 1), (1, 0), (1, 1), (row - 1, column - 1)):
        sheet.write(*at, 1)
    book.save(path)


def write_ods(path, row, column):
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    gap = f'<table:table-cell table:number-columns-repeated="{column - 1}"/>'
    rows = f"<table:table-row>{cell}{cell}</table:table-row>"
    rows += f'<table:table-row table:number-rows-repeated="{row - 2}">{gap}</table:table-row>'
    rows += f"<table:table-row>{gap}{cell}</table:table-row>"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')


@pytest.mark.parametrize(
    ("write", "row", "column"),
    [
        (write_xlsx, 1_048_576, 95),
        (write_xlsx, 1_048_576, 16_384),
        (write_xlsx, 1_048_576, 3),
        (write_xls, 65_536, 256),
        (write_ods, 1_048_576, 90),
    ],
)
def test_a_stray_cell_far_from_the_data_is_refused_by_name(write, row, column, tmp_path):
    write(tmp_path / "book", row, column)
    with pytest.raises(InputError, match="stray cell"):
        read_table(tmp_path / "book")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak memory as Linux gives it")
def test_the_command_refuses_it_within_500_megabytes(tmp_path):
    write_xlsx(tmp_path / "book.xlsx", 1_048_576, 95)
    command = [sys.executable, "-m", "logitscope", "train", tmp_path / "book.xlsx"]
    # Through a small process, since a child's peak starts from the size of its parent.
    told = subprocess.check_output([sys.executable, "-c", MEASURE, *command])
    status, kilobytes = map(int, told.split())
    assert status == 2 and kilobytes < 500_000


@pytest.mark.parametrize(
    "tex", [r"\frac{1}{" * 22 + "x" + "}" * 22, r"\left(\rule{1em}{100000em}\right)"]
)
def test_a_formula_that_never_ends_is_refused(tex):
    with pytest.raises(InputError, match="too deeply nested"):
        finish(typeset_untrusted(["x", tex], "#000000"))


def test_an_ordinary_formula_comes_back_typeset():
    lines = [r"\frac{1}{1 + e^{-z}}", r"\left("]
    assert finish(typeset_untrusted(lines, "#000000")) == typeset(lines, "#000000")


def test_a_crash_is_contained_and_a_cancelled_child_is_ended():
    with pytest.raises(Stopped):
        finish(isolated(partial(os._exit, 134), 10**9))
    others = psutil.Process().children()  # under Wine, its desktop
    job = isolated(partial(time.sleep, 600), 10**9)
    next(job)
    assert psutil.Process().children() != others
    job.close()
    assert psutil.Process().children() == others
