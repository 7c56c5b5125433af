"""Small parts used everywhere. Text given to them stays text: none of it is read as markup."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QIcon, QKeyEvent, QMouseEvent, QPaintEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSlider,
    QSplitter,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
)

T = TypeVar("T")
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


def named(widget: W, name: str) -> W:
    """What it is. A label's accessible name must stay its text, so a label gets a description."""
    (widget.setAccessibleDescription if isinstance(widget, QLabel) else widget.setAccessibleName)(
        name
    )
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


def reached_by_tab(widget: W) -> W:
    """A click does not take the focus, so Space and the arrows go on driving playback."""
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return widget


def tab_stops(region: QWidget) -> list[QWidget]:
    return [
        widget
        for widget in region.findChildren(QWidget)
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and widget.isVisible()
        and widget.isEnabled()
        and not widget.focusProxy()
    ]


def button(text: str, tip: str, act: Callable[[], object] | None, role: str = "") -> QPushButton:
    made = reached_by_tab(explained(styled(QPushButton(literal(text)), role), tip))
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


def splitter(*widgets: QWidget) -> QSplitter:
    """Side by side, with dividers to drag."""
    made = QSplitter(handleWidth=8)
    for widget in widgets:
        made.addWidget(widget)
    return made


def pointable(widget: W, name: str) -> W:
    """The name by which a lesson or a pointer knows it."""
    widget.setProperty("control", name)
    return widget


def placed(pair: Sequence[T], axis: int, choice: T) -> list[T]:
    """Two axes after a choice for one. Choosing what the other has swaps them."""
    chosen = list(reversed(pair) if choice == pair[1 - axis] else pair)
    chosen[axis] = choice
    return chosen


class Item(NamedTuple):
    text: str
    act: Callable[[], object]
    checked: bool | None = None
    tip: str = ""


def menu_button(
    text: str, tip: str, items: Callable[[], Iterable[Item]], role: str = "quiet"
) -> QPushButton:
    """A button whose menu is made as it opens, and so is never out of date."""
    made = button(f"{text} ▾", tip, None, role)
    made.setMenu(menu := live_menu(made, items))
    # The mouse leaves the button while its menu has the grab, and Qt does not notice.
    menu.aboutToHide.connect(lambda: made.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
    return made


def live_menu(parent: QWidget, items: Callable[[], Iterable[Item]]) -> QMenu:
    menu = QMenu(parent, toolTipsVisible=True)

    def fill() -> None:
        menu.clear()
        for item in items():
            action = menu.addAction(literal(item.text))
            action.setCheckable(item.checked is not None)
            action.setChecked(bool(item.checked))
            action.setToolTip(as_tip(item.tip or item.text))
            action.triggered.connect(lambda _=False, act=item.act: act())

    menu.aboutToShow.connect(fill)
    return menu


class Option(NamedTuple):
    value: Any
    text: str
    icon: QIcon | None = None
    tip: str = ""
    short: str = ""  # for the closed list, if `text` does not fit there


class Choice(QComboBox):
    """A drop-down list that reports the user's choices only, never the program's."""

    def __init__(self, chosen: Callable[[Any], object], quiet: bool = False) -> None:
        super().__init__()
        self._options: list[Option] = []
        styled(self, "quiet" if quiet else "")
        reached_by_tab(self)
        self.setMaxVisibleItems(24)
        self._quiet, self._has_buddy = quiet, False
        self.setMinimumContentsLength(3)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.currentTextChanged.connect(self.updateGeometry)
        self.activated.connect(lambda index: chosen(self._options[index].value))

    def showEvent(self, event: QShowEvent) -> None:
        """On Unix a screen reader takes a list's name only from a label beside it, seen or not."""
        if not self._has_buddy:
            self._has_buddy, buddy = (
                True,
                QLabel(literal(self.accessibleName()), self.parentWidget()),
            )
            buddy.setTextFormat(Qt.TextFormat.PlainText)
            buddy.setBuddy(self)
            buddy.hide()
        super().showEvent(event)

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

    def sizeHint(self) -> QSize:
        """A quiet one is as wide as its current text, so that its arrow stays beside it."""
        size = super().sizeHint()
        if self._quiet:
            metrics, has_icon = self.fontMetrics(), not self.itemIcon(self.currentIndex()).isNull()
            size.setWidth(
                metrics.horizontalAdvance(self.currentText())
                + metrics.height() * (4 + 3 * has_icon) // 2
            )
        return size

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        """As usual, but a long text loses its middle, where Qt would cut off its end."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        field = QStyle.SubControl.SC_ComboBoxEditField
        room = (
            self.style()
            .subControlRect(QStyle.ComplexControl.CC_ComboBox, option, field, self)
            .width()
        )
        room -= (option.iconSize.width() + 4) * (not option.currentIcon.isNull())
        if not self._quiet:
            if self.fontMetrics().horizontalAdvance(option.currentText) > room:
                option.currentText = self._options[self.currentIndex()].short or option.currentText
            option.currentText = self.fontMetrics().elidedText(
                option.currentText, Qt.TextElideMode.ElideMiddle, room
            )
        painter = QStylePainter(self)
        painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """An arrow opens the list: passing over an entry must not load or download it."""
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down) or event.text().isalnum():
            self.showPopup()
        else:
            super().keyPressEvent(event)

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
        self.gesture: object = None  # the same for all the moves of one drag
        self.setRange(0, steps)
        reached_by_tab(self)
        self.actionTriggered.connect(lambda _: moved(self.sliderPosition()))

    def show_value(self, value: int) -> None:
        if not self.isSliderDown():
            self.setValue(value)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.gesture = object()
        self.setSliderDown(True)
        self._follow(event.position().toPoint())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self._follow(event.position().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)
        self.gesture = None

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _follow(self, point: QPoint) -> None:
        handle = 16
        self.setSliderPosition(
            QStyle.sliderValueFromPosition(
                0, self.maximum(), point.x() - handle // 2, self.width() - handle
            )
        )
