"""What every view has: a body, a legend, a caption, and a reason for when it cannot be shown.

To add a view, subclass View, write `draw`, and give it a tab in gui/shell/workspace.py.
"""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from logitscope.gui.base.language import tr
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.legend import Legend
from logitscope.gui.widgets.parts import across, down, framed, label


class View(QWidget):
    legend_on_top = False  # beside the card's tabs, which leaves the footer to the caption
    wide = False  # a wide view takes its neighbour's room too

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.theme = session, session.theme
        self.legend = Legend(self.theme, to_the_right=self.legend_on_top)
        self.header = self.legend if self.legend_on_top else None
        self.facts = ""  # the caption, less any hint about the mouse
        self.caption = label(role="note", wrap=True)
        self._reason = label(role="muted", wrap=True)
        self._reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._keys: dict[str, tuple[object, ...]] = {}
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self.refresh)
        session.moved.connect(self.refresh)
        session.selection.marked.connect(self._remark)

    def lay_out(self, body: QWidget, *options: QWidget) -> None:
        self.body = body
        self.options = framed(across(*options, spacing=12))
        if self.theme.presenting and not self.wide and self.session.display.controls is None:
            self.options.hide()
        self._footer = footer = across(
            self.caption if self.legend_on_top else self.legend, self.options
        )
        footer.setStretch(0, 1)
        rows = down(body, *([] if self.legend_on_top else [self.caption]), footer, spacing=2)
        rows.setStretch(0, 1)
        self._content = framed(rows)
        self.setLayout(down(self._reason, self._content))
        self.say()

    def unavailable(self) -> str | None:
        """Why there is nothing to show, if so."""
        return None if self.session.problem.data.trained else tr("Add some points first.")

    def draw(self) -> None:
        raise NotImplementedError

    def mark(self) -> None:
        """Show the hovered and selected points."""

    def refresh(self) -> None:
        if not self.isVisible():
            return
        reason = self.unavailable()
        self._reason.setText(reason or "")
        self._reason.setVisible(reason is not None)
        self._content.setVisible(reason is None)
        if reason is None:
            self.draw()
        else:
            self.legend.show_keys([])
            self._keys.clear()

    def refresh_soon(self) -> None:
        """For a change that drawing itself may have caused."""
        self._soon.start()

    def is_new(self, name: str, *key: object) -> bool:
        """Has what a part of the picture depends on changed since it last asked?"""
        if self._keys.get(name) == key:
            return False
        self._keys[name] = key
        return True

    def say(self, *sentences: str, hint: str = "") -> None:
        self.facts = " ".join(filter(None, sentences))
        self.caption.setText(f"{hint} {self.facts}".strip())
        self.caption.setVisible(self.legend_on_top or any(sentences))

    def lane(self, name: str = "") -> str:
        return f"view:{type(self).__name__}:{name}"

    def resizeEvent(self, event: QResizeEvent) -> None:
        crowded = (
            not self.options.isHidden() and self.options.sizeHint().width() > 0.6 * self.width()
        )
        directions = QBoxLayout.Direction
        self._footer.setDirection(directions.TopToBottom if crowded else directions.LeftToRight)

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _remark(self) -> None:
        if self.isVisible() and not self.unavailable():
            self.mark()
