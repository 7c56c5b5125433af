import pytest
from PySide6.QtCore import Qt

from logitscope.engine.base.messages import Message
from logitscope.engine.tables.layout import Pasted
from logitscope.engine.tables.reading import read_table
from logitscope.gui.base.worker import Worker
from logitscope.gui.dialogs.preview import PreviewDialog

SOURCE = Pasted("rank;<b>x</b>;y\n1;1,234;0\n2;2,345;1\n1;3,456;1\n2;0,5;0\n")


class User:
    """Works the dialog's controls, and waits for each new reading."""

    def __init__(self, qtbot):
        self.qtbot, self.worker = qtbot, Worker()

    def open(self, source, **options):
        dialog = PreviewDialog(source, worker=self.worker, **options)
        self.qtbot.addWidget(dialog)
        dialog.show()
        self.wait()
        return dialog

    def wait(self):
        self.qtbot.waitUntil(lambda: not self.worker.lanes, timeout=20_000)

    def pick(self, choice, value):
        choice.activated.emit(choice.values.index(value))
        self.wait()

    def accept(self, dialog):
        with self.qtbot.waitSignal(dialog.chosen) as chosen:
            dialog.use.click()
        return chosen.args[0]


@pytest.fixture
def user(qtbot):
    user = User(qtbot)
    yield user
    user.worker.close()


def names(dialog):
    model = dialog.table.model()
    across = Qt.Orientation.Horizontal
    shown = Qt.ItemDataRole.DisplayRole
    return [model.headerData(at, across, shown) for at in range(model.columnCount())]


def test_it_opens_on_the_guess(user):
    dialog = user.open(SOURCE)
    assert (dialog.separator.currentText(), dialog.header.isChecked()) == ("Semicolon", True)
    assert names(dialog) == ["rank", "<b>x</b>", "y"]
    assert dialog.table.model().index(1, 1).data() == "1.234"
    assert dialog.table.role_choice(2).currentText() == "Target"
    assert not dialog.sheet.isVisible()


def test_the_layout_can_be_overruled(user):
    dialog = user.open(SOURCE)
    dialog.header.click()
    dialog.skip.setValue(2)
    dialog.row_names.click()
    user.wait()
    assert names(dialog) == ["Column 1", "Column 2"]
    assert read_table(SOURCE, user.accept(dialog)).columns[0].values.tolist() == [2.345, 3.456, 0.5]


def test_roles_reach_the_full_reading(user):
    dialog = user.open(SOURCE)
    user.pick(dialog.table.role_choice(2), "category")
    user.pick(dialog.table.role_choice(1), "ignored")
    user.pick(dialog.table.role_choice(0), "target")
    table = read_table(SOURCE, user.accept(dialog))
    assert table.target == "rank"
    assert [column.role for column in table.columns] == ["number", "ignored", "category"]


def test_a_failing_layout_shows_its_message_until_it_is_mended(user):
    dialog = user.open(SOURCE)
    user.pick(dialog.encoding, "utf-16")
    assert dialog.message.isVisible() and not dialog.table.isVisible()
    assert dialog.message.text() and not dialog.use.isEnabled()
    user.pick(dialog.encoding, "utf-8")
    assert dialog.table.isVisible() and dialog.use.isEnabled()


def test_a_missing_file_is_explained(user, tmp_path):
    assert "cannot be opened" in user.open(tmp_path / "gone.csv").message.text()


def test_a_problem_below_the_rows_shown_is_still_told(user):
    dialog = user.open(SOURCE, problem=Message("Row {row} is wrong.", row=5000))
    assert "Row 5000" in dialog.notes.text()
