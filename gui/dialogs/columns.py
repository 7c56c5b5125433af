"""Which of the unused columns a scene may carry. None does unless it is ticked."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QWidget

from logitscope.engine.scene import Scene
from logitscope.gui.language import tr
from logitscope.gui.widgets import across, button, down, label


def ask_for_columns(scene: Scene, parent: QWidget) -> tuple[str, ...] | None:
    """None if the user cancels."""
    unused = [c.name for c in scene.source.table.columns if c.name not in scene.columns_in_use]
    if not unused:
        return ()
    dialog = QDialog(parent)
    dialog.setWindowTitle(tr("Save the scene"))
    ticks = QListWidget()
    ticks.setAccessibleName(tr("Other columns"))
    items = [QListWidgetItem(name, ticks) for name in unused]
    for item in items:
        item.setCheckState(Qt.CheckState.Unchecked)
    words = tr(
        "A scene holds its data, so whoever gets it sees the columns in use. Tick any others to "
        "include."
    )
    save = button(tr("Save…"), tr("Choose where to save."), dialog.accept, "primary")
    save.setDefault(True)
    cancel = button(tr("Cancel"), tr("Save nothing."), dialog.reject)
    dialog.setLayout(
        down(label(words, wrap=True), ticks, across(None, cancel, save), spacing=10, margin=16)
    )
    dialog.resize(380, 300)
    accepted = dialog.exec()
    dialog.deleteLater()
    return (
        tuple(i.text() for i in items if i.checkState() == Qt.CheckState.Checked)
        if accepted
        else None
    )
