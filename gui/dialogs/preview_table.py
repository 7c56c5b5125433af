"""The first rows of a table, with a choice of role above each column."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QTableView

from logitscope.engine.base.messages import translatable
from logitscope.engine.tables.table import Column, Table
from logitscope.gui.base.language import tr
from logitscope.gui.widgets.parts import Choice, Option, explained

Index = QModelIndex | QPersistentModelIndex

TARGET = "target"
_ROLES = {
    TARGET: translatable("Target"),
    "number": translatable("Number"),
    "category": translatable("Category"),
    "ignored": translatable("Ignored"),
    "weight": translatable("Weight"),
    "trials": translatable("Trials"),
    "failures": translatable("Failures"),
}
_ROOT = QModelIndex()
_Data = Qt.ItemDataRole


class _Model(QAbstractTableModel):
    """Row 0 is left empty for the roles."""

    table: Table | None = None

    @property
    def columns(self) -> tuple[Column, ...]:
        return () if self.table is None else self.table.columns

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if self.table is None else len(self.table) + 1

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = _Data.DisplayRole) -> object:
        column = self.columns[index.column()]
        if role == _Data.DisplayRole and index.row():
            return column.text(index.row() - 1)
        if role == _Data.TextAlignmentRole:
            side = Qt.AlignmentFlag.AlignLeft if column.levels else Qt.AlignmentFlag.AlignRight
            return side | Qt.AlignmentFlag.AlignVCenter
        if role == _Data.ForegroundRole and column.role == "ignored":
            return QApplication.palette().color(QPalette.ColorRole.PlaceholderText)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        is_name = role == _Data.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.columns[section].name if is_name else None


class PreviewTable(QTableView):
    def __init__(self, role_chosen: Callable[[str, str], None]) -> None:
        super().__init__()
        self._role_chosen = role_chosen
        self._model = _Model(self)
        self.setModel(self._model)
        self.setAccessibleName(tr("The file's first rows"))
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        self.horizontalScrollBar().valueChanged.connect(self._show_roles)
        self.horizontalScrollBar().rangeChanged.connect(self._show_roles)

    def show_table(self, table: Table) -> None:
        model = self._model
        old = [column.name for column in model.columns]
        if old == [column.name for column in table.columns] and len(table) + 1 == model.rowCount():
            model.table = table  # the scrolling and the focus stay where they are
            self.viewport().update()
        else:
            model.beginResetModel()
            model.table = table
            model.endResetModel()
            self._fit_columns(table)
        self._show_roles()

    def role_choice(self, position: int) -> Choice:
        index = self._model.index(0, position)
        if isinstance(choice := self.indexWidget(index), Choice):
            return choice
        name = self._model.columns[position].name
        choice = explained(
            Choice(partial(self._role_chosen, name)),
            tr(
                "The target holds the classes. A category becomes one term for each value but one. "
                "A weight counts its row so many times. Beside trials or failures, the target "
                "holds successes."
            ),
            tr("Role of {column}", column=name),
        )
        self.setIndexWidget(index, choice)
        return choice

    def _fit_columns(self, table: Table) -> None:
        width = self.fontMetrics().horizontalAdvance
        least = max(width(tr(title)) for title in _ROLES.values()) + 48
        for position, column in enumerate(table.columns):
            widest = max(width(column.name), width(column.text(0))) + 24
            self.setColumnWidth(position, min(max(widest, least), 2 * least))
        self.setRowHeight(0, self.role_choice(0).sizeHint().height() + 2)

    def _show_roles(self) -> None:
        """Only near the columns on screen, of which there may be thousands more."""
        if (table := self._model.table) is None:
            return
        options = [Option(role, tr(title)) for role, title in _ROLES.items()]
        first = max(0, self.columnAt(0))
        for position, column in enumerate(table.columns[first : first + 40], first):
            role = TARGET if column.name == table.target else column.role
            self.role_choice(position).offer(options, role)
