"""Which unused columns and rows a scene may carry. None does unless it is ticked."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QListWidget, QListWidgetItem, QWidget

from logitscope.engine.documents.scene import Scene
from logitscope.engine.documents.withholding import Extras, possible_extras
from logitscope.gui.base.language import tr
from logitscope.gui.widgets.parts import across, button, down, label


def ask_for_extras(scene: Scene, parent: QWidget) -> Extras | None:
    """None if the user cancels."""
    possible = possible_extras(scene)
    if possible == Extras():
        return possible
    dialog = QDialog(parent)
    dialog.setWindowTitle(tr("Save the scene"))
    columns = QListWidget()
    columns.setAccessibleName(tr("Other columns"))
    items = [QListWidgetItem(name, columns) for name in possible.columns]
    for item in items:
        item.setCheckState(Qt.CheckState.Unchecked)
    heading = label(tr("Other columns"), "muted")
    deleted = QCheckBox(tr("Deleted rows, and edited rows as they were"))
    others = QCheckBox(tr("Rows of the classes that are left out"))
    words = tr(
        "A scene holds its data, so whoever gets it sees the rows and columns in use. Tick "
        "anything else to include."
    )
    save = button(tr("Save…"), tr("Choose where to save."), dialog.accept, "primary")
    save.setDefault(True)
    cancel = button(tr("Cancel"), tr("Save nothing."), dialog.reject)
    parts = label(words, wrap=True), deleted, others, heading, columns, across(None, cancel, save)
    dialog.setLayout(down(*parts, spacing=10, margin=16))
    deleted.setVisible(possible.deleted_rows)
    others.setVisible(possible.other_classes)
    for part in (heading, columns):
        part.setVisible(bool(items))
    dialog.resize(400, 340 if items else 0)
    accepted = dialog.exec()
    dialog.deleteLater()
    ticked = tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)
    return Extras(ticked, deleted.isChecked(), others.isChecked()) if accepted else None
