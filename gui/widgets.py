"""Small parts used everywhere. Text given to them stays text: none of it is read as markup."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QIcon, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSlider,
    QStyle,
    QVBoxLayout,
    QWidget,
)

W = TypeVar("W", bound=QWidget)
Part = QWidget | QLayout | None  # None is a stretch


def styled(widget: W, role: str) -> W:
    """The roles are those of resources/themes/style.qss."""
    widget.setProperty("role", role)
    return widget


def as_tip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so make it HTML, which also lets it wrap."""
    return f"<p>{html.escape(text)}</p>"


def explained(widget: W, tip: str, name: str = "") -> W:
    widget.setToolTip(as_tip(tip))
    widget.setAccessibleDescription(tip)
    if name:
        widget.setAccessibleName(name)
    return widget


def literal(text: str) -> str:
    """For buttons and menus, where a lone & would mark a shortcut."""
    return text.replace("&", "&&")


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = styled(QLabel(text), role)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setWordWrap(wrap)
    if wrap:
        made.setMinimumWidth(1)  # one long word must not widen its panel
    return made


def button(text: str, tip: str, act: Callable[[], object] | None, role: str = "") -> QPushButton:
    made = explained(styled(QPushButton(literal(text)), role), tip)
    # A click does not take the focus, so Space and the arrows go on driving playback.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    if act:
        made.clicked.connect(lambda: act())
    return made


def _filled(layout: QBoxLayout, parts: Iterable[Part], spacing: int, margin: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def across(*parts: Part, spacing: int = 8, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margin)


def down(*parts: Part, spacing: int = 4, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin)


def framed(layout: QLayout, role: str = "clear") -> QFrame:
    frame = styled(QFrame(), role)
    frame.setLayout(layout)
    return frame


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidget(framed(layout))
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


class Option(NamedTuple):
    value: Any
    text: str
    icon: QIcon | None = None
    tip: str = ""


class Choice(QComboBox):
    """A drop-down list that reports the user's choices only, never the program's."""

    def __init__(self, chosen: Callable[[Any], object], quiet: bool = False) -> None:
        super().__init__()
        self._options: list[Option] = []
        styled(self, "quiet" if quiet else "")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMaxVisibleItems(24)
        self.setMinimumContentsLength(3)
        policy = QComboBox.SizeAdjustPolicy
        self.setSizeAdjustPolicy(
            policy.AdjustToContents if quiet else policy.AdjustToMinimumContentsLengthWithIcon
        )
        self.activated.connect(lambda index: chosen(self._options[index].value))

    @property
    def values(self) -> list[Any]:
        return [option.value for option in self._options]

    def offer(self, options: Sequence[Option], current: object) -> None:
        if list(options) != self._options:
            self._options = list(options)
            self.clear()
            for at, option in enumerate(options):
                self.addItem(option.icon or QIcon(), option.text)
                if option.tip:
                    self.setItemData(at, as_tip(option.tip), Qt.ItemDataRole.ToolTipRole)
        values = self.values
        self.setCurrentIndex(values.index(current) if current in values else -1)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 28, 600))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the panel must not change a setting


class Entry(QLineEdit):
    """A text field that reports when the user has finished, and is not overwritten meanwhile."""

    def __init__(self, entered: Callable[[str], object]) -> None:
        super().__init__()
        self._shown = ""
        self._entered = entered
        self.setMinimumWidth(40)
        self.editingFinished.connect(self._finish)
        self.returnPressed.connect(self.clearFocus)

    def show_text(self, text: str) -> None:
        self._shown = text
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def _finish(self) -> None:
        typed = self.text().strip()
        self.setText(self._shown)  # stays if the new text is refused
        if typed != self._shown:
            self._entered(typed)


class Slider(QSlider):
    """Jumps to a click, and reports the user's moves only."""

    def __init__(self, steps: int, moved: Callable[[int], object]) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, steps)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.actionTriggered.connect(lambda _: moved(self.sliderPosition()))

    def show_value(self, value: int) -> None:
        if not self.isSliderDown():
            self.setValue(value)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self._follow(event.position().toPoint())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self._follow(event.position().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _follow(self, point: QPoint) -> None:
        handle = 16
        self.setSliderPosition(
            QStyle.sliderValueFromPosition(
                0, self.maximum(), point.x() - handle // 2, self.width() - handle
            )
        )
