"""Quick readings of a file's first rows, under one layout after another."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from logitscope.engine.base.messages import InputError, Message
from logitscope.engine.tables.formats.table_file import TableFile
from logitscope.engine.tables.layout import Layout
from logitscope.engine.tables.reading import FileOrText, open_table_file, read_table
from logitscope.engine.tables.table import Table

PREVIEW_ROWS = 1000


@dataclass(frozen=True)
class Preview:
    """As much as could be found out: a table, or else the problem."""

    parts: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    layout: Layout | None = None
    table: Table | None = None
    problem: Message | None = None


class Previewer:
    def __init__(self, source: FileOrText, amend: Callable[[Layout], Layout] | None = None) -> None:
        """`amend` is applied to the first layout: it adds what the user has chosen so far."""
        self._source, self._amend = source, amend

    @cached_property
    def _file(self) -> TableFile:
        return open_table_file(self._source)

    def preview(self, layout: Layout | None, **given: str) -> Preview:
        """Without a layout, guess all of it that is not given."""
        found = Preview()
        try:
            found = Preview(self._file.parts, self._file.sheets)
            layout = layout or self._file.guess(**given)
            if self._amend:
                layout, self._amend = self._amend(layout), None
            found = replace(found, layout=layout)
            return replace(found, table=read_table(self._file, found.layout, PREVIEW_ROWS))
        except InputError as error:
            return replace(found, problem=error.message)
