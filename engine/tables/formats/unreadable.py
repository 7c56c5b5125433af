"""Formats that are known and not read. Each is named, with a way to convert it."""

import re

from logitscope.engine.base.messages import InputError, Message, translatable

_PANDAS = translatable("Convert it in Python: pandas.{reader}(FILE).to_csv(NEW, index=False)")
_BINARY = (
    (rb"PAR1", "Parquet", Message(_PANDAS, reader="read_parquet")),
    (rb"ARROW1|FEA1", "Feather", Message(_PANDAS, reader="read_feather")),
    (rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*+LIB", "SAS", Message(_PANDAS, reader="read_sas")),
    (rb"MATLAB 7\.3", "MATLAB 7.3", Message("In MATLAB, save it again with the option -v7.")),
    (rb"\x89HDF\r\n", "HDF5", Message("Write its arrays with numpy.savez, or its table as CSV.")),
    (
        rb"RD[AXB][23]\n|X\n\0\0\0[\2\3]",
        "R",
        Message("In R, load it and call write.csv on the table."),
    ),
    (rb"SQLite format 3\0", "SQLite", Message("Export one table as CSV.")),
    (
        rb"\x80[\2-\5]",
        "pickle",
        Message(
            "Opening one can run code. If you trust it, load it in Python and save its table as "
            "CSV."
        ),
    ),
    (rb"7z\xbc\xaf", "7z", Message("Unpack it first.")),
    (rb"Rar!\x1a", "RAR", Message("Unpack it first.")),
    (rb"(?s:.){257}ustar[\0 ]", "tar", Message("Unpack it first.")),
    (rb"%PDF-", "PDF", Message("Copy its table into a spreadsheet, and save that.")),
    (
        rb"\x89PNG|\xff\xd8\xff",
        "PNG / JPEG",
        Message("A picture of a table has to be typed into a spreadsheet."),
    ),
)
_TEXT = (
    (r'\{\s*"|\[\s*[\[{]', "JSON", Message(_PANDAS, reader="read_json")),
    (
        r"<(?:!doctype|html|table|meta|head|body|div)\b",
        "HTML",
        Message("Open it in a spreadsheet, and save it as CSV or xlsx."),
    ),
    (r"<\?xml", "XML", Message("Open it in a spreadsheet, and save it as CSV or xlsx.")),
    (r"\{\\rtf", "RTF", Message("Copy its table into a spreadsheet, and save that.")),
)
_ZIPPED = {  # by a member that gives them away
    "word/document.xml": ("Word", Message("Copy its table into a spreadsheet, and save that.")),
    "ppt/presentation.xml": (
        "PowerPoint",
        Message("Copy its table into a spreadsheet, and save that."),
    ),
    "Index/Document.iwa": ("Numbers", Message("Export one table as CSV.")),
}


def refuse_binary_formats(data: bytes) -> None:
    for signature, name, advice in _BINARY:
        if re.match(signature, data):
            raise _refusal(name, advice)


def refuse_text_formats(opening: str) -> None:
    for signature, name, advice in _TEXT:
        if re.match(signature, opening.lstrip(), re.IGNORECASE):
            raise _refusal(name, advice)


def refuse_zipped_formats(members: list[str]) -> None:
    for member in _ZIPPED.keys() & members:
        raise _refusal(*_ZIPPED[member])


def _refusal(name: str, advice: Message) -> InputError:
    return InputError(
        "The file’s format is {name}, which is not read. {advice}", name=name, advice=advice
    )
