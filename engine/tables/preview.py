"""Quick readings of a file's first rows, under one layout after another."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache, partial

from logitscope.engine.base.jobs import finish
from logitscope.engine.base.messages import InputError, Message
from logitscope.engine.tables.counts import weighted
from logitscope.engine.tables.layout import FileOrText, Layout
from logitscope.engine.tables.reading import open_table_file, reading_as_written
from logitscope.engine.tables.table import Table

PREVIEW_ROWS = 1000


@dataclass(frozen=True)
class Preview:
    """As much as could be found out: a table, a problem with it, or only the problem."""

    parts: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    layout: Layout | None = None
    table: Table | None = None
    problem: Message | None = None


class Previewer:
    def __init__(self, source: FileOrText, amend: Callable[[Layout], Layout] | None = None) -> None:
        """`amend` is applied to the first layout: it adds what the user has chosen so far."""
        self._amend = amend
        self._open = lru_cache(maxsize=1)(partial(open_table_file, source))

    def preview(self, layout: Layout | None, **given: str) -> Preview:
        """Without a layout, guess all of it that is not given."""
        found = Preview()
        try:
            member = layout.member if layout else given.get("member", "")
            file = self._open(member)
            found = Preview(
                file.parts + ("member",) * (len(file.members) > 1), file.sheets, file.members
            )
            layout = layout or replace(file.guess(**given), member=member)
            if self._amend:
                layout, self._amend = self._amend(layout), None
            found = replace(found, layout=layout)
            table, question = finish(reading_as_written(file, layout, PREVIEW_ROWS))
            found = replace(found, table=table, problem=question)
            counted = weighted(table)
            return replace(found, table=replace(table, notes=counted.notes))
        except InputError as error:
            return replace(found, problem=error.message)
