"""Weka's ARFF: a list of attributes, then the rows, dense or sparse."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from logitscope.engine.base.messages import InputError
from logitscope.engine.tables.formats.table_file import TableFile, guess_encoding
from logitscope.engine.tables.layout import Layout
from logitscope.engine.tables.parsing.cells import excerpt
from logitscope.engine.tables.table import Role

OPENING = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@(?:relation|attribute)\s", re.I)

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.I)
_WEIGHT = re.compile(r",\s*\{\s*([\d.eE+-]+)\s*\}\s*(?:%.*)?$")
_WEIGHTS = "{weight}"
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^,\s{{}}]+")


@dataclass(frozen=True)
class _Attribute:
    name: str
    levels: list[str]  # none unless it is nominal

    @property
    def default(self) -> str:
        """What a sparse row means by leaving the attribute out."""
        return self.levels[0] if self.levels else "0"


class Arff(TableFile):
    parts = ("encoding",)
    missing = frozenset("?")

    def guess(self, **given: str) -> Layout:
        encoding = given.get("encoding") or guess_encoding(self.data)
        _, declarations = _declarations(self._lines(encoding))
        return Layout(encoding=encoding, skip=declarations - 1, keep_case=True)

    def declared_roles(self, layout: Layout) -> Mapping[str, Role]:
        attributes, declarations = _declarations(lines := self._lines(layout.encoding))
        roles: dict[str, Role] = {each.name: "category" for each in attributes if each.levels}
        return roles | (
            {_WEIGHTS: "weight"} if any(map(_WEIGHT.search, lines[declarations:])) else {}
        )

    def rows(self, layout: Layout) -> Iterator[list[str]]:
        """The names stand where `@data` does, so that rows keep the numbers of their lines."""
        lines = self._lines(layout.encoding)
        attributes, declarations = _declarations(lines)
        yield from ([] for _ in range(declarations - 1))
        has_weights = any(map(_WEIGHT.search, lines[declarations:]))
        yield [attribute.name for attribute in attributes] + [_WEIGHTS] * has_weights
        for at, whole in enumerate(lines[declarations:], declarations + 1):
            line, weight, *_ = *_WEIGHT.split(whole), "1"
            row = _sparse_row(line, at, attributes) if line.startswith("{") else _values(line)
            yield row + [weight] * (has_weights and len(row) >= len(attributes))

    def _lines(self, encoding: str) -> list[str]:
        text = self.data.decode(encoding, errors="replace").removeprefix("\ufeff")
        return [line.strip() for line in text.splitlines()]


def _declarations(lines: list[str]) -> tuple[list[_Attribute], int]:
    """The attributes, and the number of lines up to and including `@data`."""
    attributes: list[_Attribute] = []
    for at, line in enumerate(lines, 1):
        if line.lower().startswith("@data"):
            return attributes, at
        if found := _ATTRIBUTE.match(line):
            name, declared = found.groups()
            levels = _values(declared) if declared.startswith("{") else []
            attributes.append(_Attribute(_unquoted(name), levels))
    raise InputError("The ARFF file has no @data line.")


def _values(text: str) -> list[str]:
    return [_unquoted(value) for value in _VALUE.findall(text) if not value.startswith("%")]


def _unquoted(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if value[0] in "'\"" else value


def _sparse_row(line: str, at: int, attributes: list[_Attribute]) -> list[str]:
    row = [attribute.default for attribute in attributes]
    pairs = _values(line)
    try:
        for position, value in zip(pairs[::2], pairs[1::2], strict=True):
            row[int(position)] = value
    except (ValueError, IndexError):
        raise InputError(
            "Row {row} is not a list of attribute numbers and values: {text}",
            row=at,
            text=excerpt(line),
        ) from None
    return row
