"""The shortcut sheet and the credits."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QLayout, QWidget

from logitscope.engine.tables.sources.bundled import BUNDLED
from logitscope.gui.base.language import tr
from logitscope.gui.widgets.parts import across, button, down, label


def _show(parent: QWidget, title: str, content: QLayout) -> None:
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    close = button(tr("Close"), tr("Close this window."), dialog.close)
    dialog.setLayout(
        down(label(title, "title"), content, across(None, close), spacing=12, margin=20)
    )
    dialog.show()


def show_shortcuts(parent: QWidget, actions: list[QAction]) -> None:
    keyed = [action for action in actions if action.shortcuts()]
    grid, half = QGridLayout(), (len(keyed) + 1) // 2
    grid.setHorizontalSpacing(22)
    for at, action in enumerate(keyed):
        keys = ", ".join(
            k.toString(QKeySequence.SequenceFormat.NativeText) for k in action.shortcuts()[:2]
        )
        column, row = divmod(at, half)
        grid.addWidget(label(action.iconText()), row, 2 * column)
        grid.addWidget(label(keys, "muted"), row, 2 * column + 1)
    _show(parent, tr("Keyboard shortcuts"), grid)


def show_credits(parent: QWidget) -> None:
    lines = [tr("Watch logistic regression learn, one step at a time. MIT licence.")]
    lines += [f"{tr(each.title)}: {tr(each.credit)}" for each in BUNDLED.values()]
    lines.append(tr("Horse colic: McLeish and Cecile, UCI Machine Learning Repository."))
    lines.append(
        tr(
            "The typeface is Inter, under the SIL Open Font License. The Chinese text is "
            "model-written."
        )
    )
    from importlib.metadata import version  # slow to import

    _show(parent, f"LogitScope {version('logitscope')}", down(*map(label, lines), spacing=6))
