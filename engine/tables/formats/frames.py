"""Files that hold whole columns already, so that nothing about their layout is guessed."""

from collections.abc import Iterator, Sequence

from logitscope.engine.tables.formats.binary import Frames
from logitscope.engine.tables.formats.table_file import Block, Cell, TableFile
from logitscope.engine.tables.layout import Layout


class FrameFile(TableFile):
    """Several matrices in one file count as its sheets."""

    def __init__(self, name: str, frames: Frames) -> None:
        super().__init__(name, b"")
        self._frames, self.sheets = frames, tuple(frames)
        self.parts = ("sheet",) if len(frames) > 1 else ()

    def guess(self, **given: str) -> Layout:
        self.check_sheet(layout := Layout(sheet=given.get("sheet") or self.sheets[0]))
        return Layout(sheet=layout.sheet, header=bool(self._frames[layout.sheet].names))

    def rows(self, layout: Layout) -> Iterator[Sequence[Cell]]:
        self.check_sheet(layout)
        names, columns = self._frames[layout.sheet]
        if names:
            yield names
        yield from zip(*columns, strict=True)

    def blocks(self, layout: Layout, width: int, size: int) -> Iterator[tuple[float, Block]]:
        columns = self._frames[layout.sheet].columns
        for start in range(0, rows := len(columns[0]), size):
            yield min(start + size, rows) / rows, [each[start : start + size] for each in columns]
