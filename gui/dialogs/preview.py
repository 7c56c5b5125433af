"""The import preview: how a file is being read, with every guess open to correction."""

import codecs
import re
from collections.abc import Callable
from dataclasses import replace
from encodings.aliases import aliases
from functools import cache, partial
from itertools import starmap
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QLayout,
    QSpinBox,
    QStackedWidget,
    QWidget,
)

from logitscope.engine.base.jobs import job_of
from logitscope.engine.base.messages import Message, translatable
from logitscope.engine.tables.layout import ENCODINGS, SPACES, FileOrText, Layout
from logitscope.engine.tables.preview import Preview, Previewer
from logitscope.engine.tables.table import COUNT_ROLES
from logitscope.gui.base.language import tr, tr_message
from logitscope.gui.base.worker import Worker
from logitscope.gui.dialogs.preview_table import TARGET, PreviewTable
from logitscope.gui.widgets.parts import (
    Choice,
    Entry,
    Option,
    across,
    button,
    down,
    explained,
    framed,
    label,
    scrolling,
)

_SEPARATORS = {
    ",": translatable("Comma"),
    ";": translatable("Semicolon"),
    "\t": translatable("Tab"),
    SPACES: translatable("Spaces"),
    "|": translatable("Vertical bar"),
}
_DECIMALS = {".": translatable("Point: 1.5"), ",": translatable("Comma: 1,5")}


class PreviewDialog(QDialog):
    """`chosen` carries the Layout, target and roles included, that `reading` takes."""

    chosen = Signal(Layout)

    def __init__(
        self,
        source: FileOrText,
        parent: QWidget | None = None,
        layout: Layout | None = None,
        *,
        worker: Worker,
        problem: Message | None = None,  # why the whole file failed, perhaps below the rows shown
        amend: Callable[[Layout], Layout] | None = None,
        browse: Callable[[], Path | None] = lambda: None,  # for a file of labels
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Check the reading"))
        self.resize(980, 600)
        self.file_layout = layout or Layout()
        self._previewer = Previewer(source, amend)
        self._worker, self._browse = worker, browse
        self._lane = f"preview {id(self)}"
        self._problems = [problem] if problem else []
        self._build()
        self._refresh(layout)

    def done(self, result: int) -> None:
        self._worker.cancel(self._lane)
        super().done(result)
        if result == QDialog.DialogCode.Accepted:
            self.chosen.emit(self.file_layout)

    def _build(self) -> None:
        self.member = Choice(lambda member: self._guess_again(member=member))
        self.sheet = Choice(lambda sheet: self._guess_again(sheet=sheet))
        self.encoding = Choice(lambda encoding: self._guess_again(encoding=encoding))
        self.separator = Choice(
            lambda mark: self._guess_again(encoding=self.file_layout.encoding, separator=mark)
        )
        self.decimal = Choice(lambda mark: self._change(decimal=mark))
        self.skip = QSpinBox(maximum=1_000_000)
        self.skip.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.skip.valueChanged.connect(lambda rows: self._change(skip=rows))
        self.header = QCheckBox(tr("Header"))
        self.header.clicked.connect(lambda on: self._change(header=on))
        self.row_names = QCheckBox(tr("Row names"))
        self.row_names.clicked.connect(lambda on: self._change(row_names=on))
        self._parts = {
            "member": _titled(self.member, tr("File"), tr("The file to read in this archive.")),
            "sheet": _titled(self.sheet, tr("Sheet"), tr("The sheet that holds the table.")),
            "encoding": _titled(
                self.encoding, tr("Encoding"), tr("Change this if letters look garbled.")
            ),
            "separator": _titled(
                self.separator, tr("Separator"), tr("What stands between the values of a row.")
            ),
            "decimal": _titled(
                self.decimal, tr("Decimal mark"), tr("The other mark may group the thousands.")
            ),
            "skip": _titled(
                self.skip, tr("Rows to skip"), tr("Titles and empty rows above the table.")
            ),
            "header": explained(self.header, tr("The table's first row names the columns.")),
            "row_names": explained(
                self.row_names, tr("Each row starts with its own name, which is no column.")
            ),
        }
        for control in (self.skip, self.header, self.row_names):
            control.setFixedHeight(self.decimal.sizeHint().height())
        controls = across(spacing=12)
        for part in self._parts.values():
            controls.addWidget(part, alignment=Qt.AlignmentFlag.AlignBottom)
            part.hide()
        controls.addStretch()

        cells = self._build_cell_controls()
        self.table = PreviewTable(self._set_role)
        self.message = label(tr("Reading…"), wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.message)
        self._pages.addWidget(self.table)
        self.notes = label(role="muted", wrap=True)
        notes = scrolling(down(self.notes, None))
        notes.setFixedHeight(5 * self.notes.fontMetrics().lineSpacing())

        self.summary = label(role="muted")
        self.use = button(
            tr("Use this reading"), tr("Read the whole file this way."), self.accept, "primary"
        )
        self.use.setDefault(True)
        cancel = button(tr("Cancel"), tr("Leave everything as it is."), self.reject)
        footer = across(self.summary, None, cancel, self.use)
        self.setLayout(down(controls, cells, self._pages, notes, footer, spacing=10, margin=14))

    def _build_cell_controls(self) -> QLayout:
        """These hold for every format."""
        self._lists = {
            name: explained(Entry(partial(self._set_list, name)), tip, title)
            for name, title, tip in (
                (
                    "missing_codes",
                    tr("Also missing"),
                    tr("Codes for a gap, such as 999 or age=999, with commas between."),
                ),
                (
                    "not_missing",
                    tr("Not missing"),
                    tr("Marks such as NA that are labels here, with commas between."),
                ),
            )
        }
        self._switches: dict[str, QCheckBox] = {}
        for name, title, tip in (
            (
                "blank_class",
                tr("Blank is a class"),
                tr("A blank in the target is a class, not a gap."),
            ),
            ("keep_case", tr("Keep letter case"), tr("Keep labels such as Aa and aa apart.")),
            ("counts", tr("Counts"), tr("A row may stand for many observations.")),
        ):
            self._switches[name] = switch = explained(QCheckBox(title), tip)
            switch.clicked.connect(lambda on, name=name: self._change(**{name: on}))
        self.labels = button(
            "", tr("For a target that is kept in a file of its own."), self._toggle_labels, "link"
        )
        titled = (
            part
            for each in self._lists.values()
            for part in (label(each.accessibleName(), "muted"), each)
        )
        return across(*titled, *self._switches.values(), self.labels, spacing=10)

    def _set_list(self, name: str, text: str) -> None:
        self._change(**{name: tuple(filter(None, map(str.strip, re.split("[,，]", text))))})

    def _toggle_labels(self) -> None:
        self._change(labels_file=None if self.file_layout.labels_file else self._browse())

    def _change(self, **parts: Any) -> None:
        self.file_layout = replace(self.file_layout, **parts)
        self._refresh(self.file_layout)

    def _guess_again(self, **given: Any) -> None:
        """What was true of the old cells says nothing about the new ones."""
        self.file_layout = replace(self.file_layout, **given)
        self._refresh(None, **{"member": self.file_layout.member} | given)

    def _set_role(self, name: str, role: str) -> None:
        roles: dict[str, Any] = dict(self.file_layout.roles)
        if role in COUNT_ROLES:  # one column at a time holds the counts
            roles = {other: each for other, each in roles.items() if each not in COUNT_ROLES}
            self.file_layout = replace(self.file_layout, counts=True)
        roles[name] = role
        if role == TARGET:
            del roles[name]
            self._change(target=name, roles=roles)
        else:
            target = self.file_layout.target
            self._change(target=None if target == name else target, roles=roles)

    def _refresh(self, layout: Layout | None, **given: str) -> None:
        self.use.setEnabled(False)
        self._worker.start(self._lane, job_of(self._previewer.preview, layout, **given), self._show)

    def _show(self, preview: Preview) -> None:
        self.file_layout = preview.layout or self.file_layout
        self._show_controls(preview)
        table = preview.table
        self.use.setEnabled(table is not None and preview.problem is None)
        self._pages.setCurrentWidget(self.message if table is None else self.table)
        self.message.setText(tr_message(preview.problem) if preview.problem else "")
        if table is None:
            self.notes.clear()
            self.summary.clear()
            return
        self.table.show_table(table)
        notes = [*table.notes, *(note for column in table.columns for note in column.notes)]
        problems = [preview.problem] if preview.problem else self._problems
        self._problems = [] if preview.problem else self._problems  # it will show while it lasts
        self.notes.setText("\n".join(map(tr_message, problems + notes)))
        self.summary.setText(
            tr(
                "Columns: {columns:,}. Rows shown: {rows:,}.",
                columns=len(table.columns),
                rows=len(table),
            )
        )

    def _show_controls(self, preview: Preview) -> None:
        layout = self.file_layout
        for name, part in self._parts.items():
            part.setVisible(name in preview.parts)
        self.sheet.offer([Option(sheet, sheet) for sheet in preview.sheets], layout.sheet)
        members = sorted(preview.members)
        self.member.offer([Option(each, each) for each in members], [*preview.members, ""][0])
        self.encoding.offer(_encodings(), layout.encoding)
        for name, entry in self._lists.items():
            entry.show_text(", ".join(getattr(layout, name)))
        for name, switch in self._switches.items():
            switch.setChecked(getattr(layout, name))
        self.labels.setText(
            tr("Remove the labels file") if layout.labels_file else tr("Labels file…")
        )
        self.separator.offer(_options(_SEPARATORS), layout.separator)
        self.decimal.offer(_options(_DECIMALS), layout.decimal)
        with QSignalBlocker(self.skip):
            self.skip.setValue(layout.skip)
        self.header.setChecked(layout.header)
        self.row_names.setChecked(layout.row_names)


@cache
def _encodings() -> list[Option]:
    """The usual ones, and then every other that Python knows on all systems."""
    usual = {codecs.lookup(name).name for name in ENCODINGS}
    others = {name.replace("_", "-") for name in aliases.values() if not name.endswith("_codec")}
    others -= {*usual, "rot-13", "mbcs", "oem", "tactis"}
    return [
        *starmap(Option, ENCODINGS.items()),
        *(Option(name, name.upper()) for name in sorted(others)),
    ]


def _options(titles: dict[str, str]) -> list[Option]:
    return [Option(value, tr(title)) for value, title in titles.items()]


def _titled(control: QWidget, title: str, tip: str) -> QWidget:
    control.setMinimumWidth(control.fontMetrics().horizontalAdvance("Windows-1252") + 44)
    return framed(down(label(title, "muted"), explained(control, tip, title)))
