"""Cards with tabs. A tab's view is built when it is first shown, which keeps the launch quick."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from logitscope.gui.base.language import tr
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.parts import (
    Choice,
    Option,
    across,
    button,
    down,
    explained,
    framed,
    styled,
)


class Tab(NamedTuple):
    place: str  # the card that shows it, and the setting of the view that brings it to the front
    title: str  # empty for a view that opens by other means
    tip: str
    build: Callable[[Session], QWidget]
    offered: Callable[[], object] = lambda: True


class TabCard(QFrame):
    """A view's `header`, if it has one, stands beside the tabs. Tabs with no room become a list."""

    def __init__(
        self, session: Session, tabs: dict[str, Tab], choose: Callable[[str], None], bare: bool
    ) -> None:
        super().__init__()
        self.session, self.tabs = session, tabs
        self.views: dict[str, QWidget] = {}
        self._front, self._listed = "", list[str]()
        self._metrics = QFontMetrics(session.theme.font(strong=True))
        self.buttons = {
            name: button(tab.title, tab.tip, partial(choose, name), "tab")
            for name, tab in tabs.items()
            if tab.title
        }
        for each in self.buttons.values():
            each.setCheckable(True)
            each.clicked.connect(self._show_tabs)  # a click on the front tab must not uncheck it
        self.list = explained(Choice(choose, quiet=True), tr("Choose a view."), tr("View"))
        self._beside = across(None)
        self._beside.setStretch(0, 0)
        header = across(
            *self.buttons.values(), self.list, self._beside, spacing=session.theme.px(12)
        )
        header.setStretchFactor(self._beside, 1)
        self._header = framed(header)
        self._header.setObjectName("tabs")
        self._body = down(self._header, spacing=2)
        self.setLayout(self._body)
        if not bare:
            self._body.setContentsMargins(12, 8, 12, 6)
            self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            styled(self, "card")

    def bring_up(self, name: str, listed: list[str]) -> None:
        """Show one view, under the tabs that are `listed`."""
        if name not in self.views:
            self.views[name] = view = self.tabs[name].build(self.session)
            view.hide()
            self._body.addWidget(view, 1)
            if header := getattr(view, "header", None):
                self._beside.addWidget(header, 1)
        for key, view in sorted(self.views.items(), key=lambda item: item[0] == name):
            if header := getattr(view, "header", None):
                header.setVisible(key == name)
            view.setVisible(key == name)
        if name in self.buttons:
            self.views[name].setAccessibleName(self.buttons[name].text())
        self._front, self._listed = name, listed
        self._header.setVisible(name in self.buttons)
        self._show_tabs()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_tabs()

    def _show_tabs(self) -> None:
        widths = {
            name: self._metrics.horizontalAdvance(each.text()) + 3
            for name, each in self.buttons.items()
        }
        needed = sum(widths[name] + self.session.theme.px(12) for name in self._listed)
        fits = needed + self.session.theme.px(12) <= self.width() or len(self._listed) < 3
        for name, each in self.buttons.items():
            each.setFixedWidth(widths[name])
            each.setChecked(name == self._front)
            each.setVisible(fits and name in self._listed)
        self.list.offer(
            [Option(name, self.buttons[name].text()) for name in self._listed], self._front
        )
        self.list.setVisible(not fits)
