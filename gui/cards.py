"""Cards with tabs. A tab's view is built when it is first shown, which keeps the launch quick."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from logitscope.gui.session import Session
from logitscope.gui.views.view import View
from logitscope.gui.widgets import across, button, down, framed, styled


class Tab(NamedTuple):
    title: str  # empty for a view that opens by other means
    tip: str
    build: Callable[[Session], QWidget]
    offered: Callable[[], object] = lambda: True


class Card(QFrame):
    """`place` is the setting of the session's view that says which tab is in front."""

    def __init__(
        self, session: Session, place: str, tabs: dict[str, Tab], bare: bool = False
    ) -> None:
        super().__init__()
        self.session, self.place, self.tabs = session, place, tabs
        self.views: dict[str, QWidget] = {}
        self.buttons = {
            name: button(tab.title, tab.tip, partial(self._choose, name), "tab")
            for name, tab in tabs.items()
            if tab.title
        }
        for each in self.buttons.values():
            each.setCheckable(True)
            each.setMinimumWidth(
                QFontMetrics(session.look.font(strong=True)).horizontalAdvance(each.text()) + 2
            )
        self._legends = across(None)
        self._legends.setStretch(0, 0)
        header = across(*self.buttons.values(), self._legends, spacing=session.look.px(12))
        header.setStretchFactor(self._legends, 1)
        self._header = framed(header)
        self._body = down(self._header, spacing=2)
        self.setLayout(self._body)
        if not bare:
            self._body.setContentsMargins(12, 8, 12, 6)
            self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            styled(self, "card")

    def bring_up(self, name: str) -> QWidget:
        if name not in self.views:
            self.views[name] = view = self.tabs[name].build(self.session)
            view.hide()
            self._body.addWidget(view, 1)
            if isinstance(view, View) and view.legend_on_top:
                self._legends.addWidget(view.legend, 1)
        for key, view in sorted(self.views.items(), key=lambda item: item[0] == name):
            view.setVisible(key == name)
            if isinstance(view, View) and view.legend_on_top:
                view.legend.setVisible(key == name)
        for key, each in self.buttons.items():
            each.setChecked(key == name)
            each.setVisible(key == name or bool(self.tabs[key].offered()))
        self._header.setVisible(name in self.buttons)
        self.front = self.views[name]
        return self.front

    def _choose(self, name: str) -> None:
        self.buttons[name].setChecked(True)
        self.session.look_at(**{self.place: name})
