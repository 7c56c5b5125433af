"""Other names for the columns in use, and for the classes. The table keeps its own."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from logitscope.gui.base.language import tr
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.parts import across, button, down, explained, label, scrolling

_MOST = 200


class NamesDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.session, self._problem = session, session.problem
        spec, data = self._problem.spec, self._problem.data
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Rename"))
        columns = [
            self._problem.source.table.column(spec.target).name,
            *(each.name for each in data.features),
        ]
        classes = [label for labels in data.members for label in labels]
        self._form = QFormLayout()
        self._fields = {
            "class_names": self._section(tr("Classes"), classes, dict(spec.class_names)),
            "column_names": self._section(tr("Columns"), columns, dict(spec.column_names)),
        }
        done = button(
            tr("Rename"),
            tr("Use these names in plots, scenes and exports."),
            self.accept,
            "primary",
        )
        done.setDefault(True)
        cancel = button(tr("Cancel"), tr("Leave everything as it is."), self.reject)
        self.setLayout(
            down(scrolling(self._form), across(None, cancel, done), spacing=8, margin=14)
        )
        self.resize(
            session.theme.px(400), session.theme.px(min(80 + 34 * self._form.rowCount(), 520))
        )
        self.accepted.connect(self._apply)

    def _section(self, title: str, names: list[str], given: dict[str, str]) -> dict[str, QLineEdit]:
        self._form.addRow(label(title, "title"))
        fields = {}
        for name in names[:_MOST]:
            field = QLineEdit(given.get(name, ""), placeholderText=name, maxLength=200)
            fields[name] = explained(field, tr("Leave it empty to keep the table’s name."), name)
            self._form.addRow(label(name[:30]), field)
        return fields

    def _apply(self) -> None:
        session, changes = self.session, {}
        for setting, fields in self._fields.items():
            typed = {name: " ".join(field.text().split()) for name, field in fields.items()}
            names = dict(getattr(session.spec, setting)) | typed
            changes[setting] = [(old, new) for old, new in names.items() if new]
        if session.documents.current.source.table is self._problem.source.table:
            session.documents.change(**changes)
