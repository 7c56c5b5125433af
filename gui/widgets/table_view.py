"""A light table that asks only for the cells on screen, so a million rows cost no more than ten."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRect,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from logitscope.engine.base.arrays import Floats, Indices
from logitscope.gui.base.theme import Theme
from logitscope.gui.widgets.parts import as_tip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_INDENT = 14  # between a column of numbers and one of words
_Role = Qt.ItemDataRole
# Combined once, because flags are slow to combine and every cell of every frame needs them.
_LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
_WRAPPED = int(_LEFT | Qt.TextFlag.TextWordWrap)
_ENABLED = Qt.ItemFlag.ItemIsEnabled
_EDITABLE = _ENABLED | Qt.ItemFlag.ItemIsEditable


@dataclass(frozen=True)
class TableColumn:
    """A column. Its functions take a row's place on screen."""

    title: str
    text: Callable[[int], str]
    width: int = 70  # the least; spare room is shared out in proportion
    left: bool = False
    strong: bool = False
    colour: Callable[[int], str] = lambda row: "text"
    bar: Callable[[int], float] | None = None  # from −1 to 1
    edit: Callable[[int, str], None] | None = None


class _Cell(NamedTuple):
    text: str
    colour: str
    bar: float | None
    is_marked: bool


def sorted_order(
    keys: Sequence[Floats | Indices], by: tuple[int, bool] | None, rows: Indices
) -> Indices:
    if by is None or by[0] >= len(keys):
        return rows
    return rows[np.argsort(keys[by[0]][rows] * (-1 if by[1] else 1), kind="stable")]


class _Model(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.fields: Sequence[TableColumn] = ()
        self.rows = 0
        self.sorted_by: tuple[int, bool] | None = None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.fields)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> str | None:
        field = self.fields[index.column()]
        if role in (_Role.DisplayRole, _Role.EditRole):
            return field.text(index.row())
        return as_tip(field.text(index.row())) if role == _Role.ToolTipRole and field.left else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.fields):
            return None
        field = self.fields[section]
        if role == _Role.DisplayRole:
            arrow = {(section, False): " ↑", (section, True): " ↓"}.get(
                self.sorted_by or (-1, False), ""
            )
            return "   " * bool(field.left and section) + field.title + arrow
        return (_LEFT if field.left else _RIGHT) if role == _Role.TextAlignmentRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE if index.isValid() and self.fields[index.column()].edit else _ENABLED

    def setData(self, index: Index, value: str, role: int = _Role.EditRole) -> bool:
        field = self.fields[index.column()]
        if field.edit and value != field.text(index.row()):
            field.edit(index.row(), value)
        return True


class TableView(QTableView):
    picked = Signal(int)
    pointed = Signal(int)  # the row under the mouse, or −1
    sorted = Signal()

    def __init__(self, theme: Theme, name: str, sortable: bool = False) -> None:
        super().__init__()
        self._theme = theme
        self._model = _Model(self)
        self._fonts = [theme.font("small"), theme.font("small", strong=True)]
        self._metrics = [QFontMetrics(font) for font in self._fonts]
        self._shown: list[dict[int, _Cell]] = []  # in each column, as last filled
        self.is_marked: Callable[[int], bool] = lambda row: False
        self.named_rows: dict[str, int] = {}  # for pointers
        self.setAccessibleName(name)
        self.setModel(self._model)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        rows, header = self.verticalHeader(), self.horizontalHeader()
        rows.hide()
        rows.setMinimumSectionSize(1)
        self.set_lines(1)
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setFixedHeight(theme.px(20))
        header.setMinimumSectionSize(1)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setSectionsClickable(sortable)
        header.sectionClicked.connect(self._sort)
        self.clicked.connect(lambda index: self.picked.emit(index.row()))
        self.activated.connect(lambda index: self.picked.emit(index.row()))
        self.entered.connect(lambda index: self.pointed.emit(index.row()))

    @property
    def fields(self) -> Sequence[TableColumn]:
        return self._model.fields

    @property
    def rows(self) -> int:
        return self._model.rows

    @property
    def sorted_by(self) -> tuple[int, bool] | None:
        """The column that the user sorted by, and whether downwards. The owner does the sorting."""
        return self._model.sorted_by

    def order(self, keys: Sequence[Floats | Indices]) -> Indices:
        """The rows as the user has sorted them, given a key for each column."""
        return sorted_order(keys, self.sorted_by, np.arange(len(keys[0])))

    def fill(self, fields: Sequence[TableColumn], rows: int) -> None:
        model = self._model
        reshaped = [(f.title, f.width) for f in fields] != [
            (f.title, f.width) for f in model.fields
        ]
        if reshaped or rows != model.rows:
            scrolled = self.verticalScrollBar().value()
            model.beginResetModel()
            if len(fields) != len(model.fields):
                model.sorted_by = None
            model.fields, model.rows = fields, rows
            model.endResetModel()
            self._share_width()
            self.verticalScrollBar().setValue(scrolled)
        model.fields = fields
        first = max(self.rowAt(0), 0)
        count = self.viewport().height() // self.verticalHeader().defaultSectionSize() + 2
        in_sight = range(first, min(first + count, rows))
        shown = [{row: self._cell(field, row) for row in in_sight} for field in fields]
        for column, (now, before) in enumerate(zip_longest(shown, self._shown)):
            if now != before:  # a column of names is the same in every frame
                left, width = self.columnViewportPosition(column), self.columnWidth(column)
                self.viewport().update(left, 0, width, self.viewport().height())
        self._shown = shown

    def row_box(self, row: int) -> QRect:
        box = QRect(0, self.rowViewportPosition(row), self.viewport().width(), self.rowHeight(row))
        return box.translated(self.viewport().pos())

    def set_lines(self, lines: int) -> None:
        """Of text in each row."""
        self.verticalHeader().setDefaultSectionSize(self._theme.px(4 + 15 * lines))

    def fit_height(self, most_rows: int) -> None:
        """For a table in a panel, which has no room to scroll sideways."""
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        header = 0 if self.horizontalHeader().isHidden() else self._theme.px(20)
        self.setFixedHeight(
            header + min(self.rows, most_rows) * self.verticalHeader().defaultSectionSize()
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        """All the cells in one go, where a delegate would be called several times for each."""
        area, height = event.rect(), self.verticalHeader().defaultSectionSize()
        if (first := self.rowAt(area.top())) < 0:
            return
        top, current = self.rowViewportPosition(first), self.currentIndex()
        focused = (current.row(), current.column()) if self.hasFocus() else None
        tops = range(top, area.bottom() + 1, height)
        with QPainter(self.viewport()) as painter:
            for column, field in enumerate(self.fields):
                left, width = self.columnViewportPosition(column), self.columnWidth(column)
                if not event.region().intersects(QRect(left, area.top(), width, area.height())):
                    continue
                for row, top in zip(range(first, self.rows), tops, strict=False):
                    box, cell = QRect(left, top, width, height), self._cell(field, row)
                    if cell.is_marked or (row, column) == focused:
                        painter.fillRect(box, self._theme.colour("tint"))
                    self._paint_cell(painter, box, field, cell, _INDENT * bool(column))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(-1)

    def _cell(self, field: TableColumn, row: int) -> _Cell:
        bar = field.bar(row) if field.bar else None
        return _Cell(field.text(row), field.colour(row), bar, self.is_marked(row))

    def _paint_cell(
        self, painter: QPainter, box: QRect, field: TableColumn, cell: _Cell, indent: int
    ) -> None:
        theme, text = self._theme, cell.text
        font, metrics = self._fonts[field.strong], self._metrics[field.strong]
        if cell.bar is not None:
            reach = cell.bar * (box.width() / 2 - 3)
            bar = QRectF(box.center().x(), box.center().y() - 3, reach, 8).normalized()
            painter.fillRect(bar, theme.colour("accent", 0.55))
            painter.fillRect(box.center().x(), box.top(), 1, box.height(), theme.colour("edge"))
        box.adjust(indent * field.left, 0, -4, 0)
        # A name may be cut short, but a number is only ever made smaller.
        flags = _LEFT if field.left else _RIGHT
        if field.left and box.height() > theme.px(30):
            flags = _WRAPPED
        elif field.left:
            text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, box.width())
        elif len(text) > 7:
            excess = max(map(metrics.horizontalAdvance, text.split("\n"))) / box.width()
            if excess > 1:
                font = QFont(font)
                font.setPixelSize(max(int(font.pixelSize() / excess), 6))
        painter.setFont(font)
        painter.setPen(theme.colour(cell.colour))
        painter.drawText(box, flags, text)

    def _share_width(self) -> None:
        least = [self._theme.px(field.width) for field in self.fields]
        # Where it cannot scroll, squeeze it: a number that is cut off reads as another.
        can_scroll = self.horizontalScrollBarPolicy() != Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        stretch = max(self.viewport().width() / max(sum(least), 1), 1 if can_scroll else 0.5)
        for column, width in enumerate(least):
            self.setColumnWidth(column, int(width * stretch))

    def _sort(self, column: int) -> None:
        """Down, then up, then back to the natural order."""
        cycle = {(column, True): (column, False), (column, False): None}
        self._model.sorted_by = cycle.get(self.sorted_by or (-1, False), (column, True))
        self.horizontalHeader().viewport().update()
        self.sorted.emit()
