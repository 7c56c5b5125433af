"""The middle of the window: a large card over two small ones, and the views in them."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSplitter

from logitscope.engine.documents.stage import PLACES, Place, Stage, ViewName
from logitscope.gui.base.language import tr
from logitscope.gui.dialogs.new_point import NewPointDialog
from logitscope.gui.services.context import Context
from logitscope.gui.shell.tab_card import TabCard
from logitscope.gui.state.arrangement import Arrangement
from logitscope.gui.views.catalogue import Entry, Hooks, catalogue
from logitscope.gui.views.view import View
from logitscope.gui.views.walk import WalkView
from logitscope.gui.widgets.parts import Item, Option, button, menu_button, named, splitter


class Plots(QSplitter):
    """A view is built when it is first shown, which keeps the launch quick."""

    def __init__(self, context: Context) -> None:
        super().__init__(Qt.Orientation.Vertical, handleWidth=8)
        self.session = session = context.session
        hooks = Hooks(
            context.other_rows.browse_to_classify,
            context.exporter.predictions,
            partial(NewPointDialog, session),
            context.checker.ask,
            context.checker.is_watching,
            context.exporter.history,
        )
        self.catalogue = catalogue(hooks)
        self.wide = {name for name, entry in self.catalogue.items() if entry.kind.wide}
        self._built: dict[str, View] = {}
        self._arrangement = Arrangement(PLACES, False, True, True)
        self._shown: tuple[object, ...] = ()
        self._shares: tuple[float | None, ...] = ()
        self._more: dict[Place, QPushButton] = {}
        self._back = {
            place: button(
                tr("‹ All plots"), tr("Bring the other plots back (F)."), self.toggle, "link"
            )
            for place in PLACES
        }
        self.cards = {place: self._card(place) for place in PLACES}
        self._lower = splitter(self.cards["left"], self.cards["right"])
        self._lower.setChildrenCollapsible(False)
        self._lower.setSizes([5000, 5000])
        self.addWidget(self.cards["main"])
        self.addWidget(self._lower)
        self.setSizes([6000, 4000])
        named(self, tr("Plots"))
        named(self._lower, tr("Lower plots"))
        for card in self.cards.values():
            card.setMinimumSize(150, session.theme.px(130))
        self.splitterMoved.connect(self._note_height)
        self._lower.splitterMoved.connect(self._note_width)

    @property
    def views(self) -> dict[str, View]:
        """Those on show, the large one first."""
        fronts = (self._front(place) for place in self._arrangement.places)
        return {name: self._built[name] for name in fronts if name in self._built}

    def titled_views(self) -> list[tuple[str, View]]:
        shown = (view for name, view in self.views.items() if name in self.catalogue)
        return [(view.accessibleName(), view) for view in shown if not view.unavailable()]

    def toggle(self, place: Place | None = None) -> None:
        """Let a card fill the window, by default that under the mouse; or bring the rest back."""
        display = self.session.display
        if self._arrangement.bare:
            return
        if self._arrangement.enlarged:
            display.change(enlarged=False if self.session.theme.presenting else None)
            return
        pointed = (each for each, card in self.cards.items() if card.underMouse())
        place = place or next(pointed, display.stage.chosen or "main")
        display.change(enlarged=True, chosen=place)

    def arrange(self, arrangement: Arrangement) -> None:
        session, stage = self.session, self.session.stage
        self._arrangement = arrangement
        fronts = {place: self._front(place) for place in arrangement.places}
        shown = arrangement, fronts, stage.views, stage.descent, session.problem, session.run
        if shown != self._shown:
            self._shown = shown
            for place, card in self.cards.items():
                if place not in fronts:
                    card.hide()
            self._lower.setHidden(arrangement.places == ("main",))
            offered = self._offered()
            for place, name in fronts.items():
                self._back[place].setVisible(arrangement.enlarged)
                self._more[place].setVisible(not arrangement.bare)
                self.cards[place].bring_up(name, self._view(name), self._tabs(place, offered))
                self.cards[place].show()
        self.setCollapsible(0, False)
        if (shares := (stage.lower_share, stage.right_share)) != self._shares:
            self._shares = shares
            for divided, share in zip((self, self._lower), shares, strict=True):
                if share:
                    divided.setSizes([round(10_000 * (1 - share)), round(10_000 * share)])

    def _card(self, place: Place) -> TabCard:
        more = menu_button(
            tr("More"), tr("Put any view here, or enlarge this one."), partial(self._items, place)
        )
        self._more[place] = more
        more.setAccessibleName(tr("More views"))
        if place != "main":  # the large card's says what they are for
            more.setText("•••")
        card = TabCard(
            self.session.theme, partial(self._choose_tab, place), more, self._back[place]
        )
        card.double_clicked.connect(partial(self.toggle, place))
        return card

    def _front(self, place: Place) -> str:
        walking = place == "left" and self.session.cursor.phase is not None
        return "walk" if walking else self.session.stage.views[place]

    def _view(self, name: str) -> View:
        if name not in self._built:
            own = (entry for key, entry in self.catalogue.items() if key == name)
            view = self._built[name] = next(own, Entry(WalkView, None, "", "")).view(
                self.session, name
            )
            view.double_clicked.connect(partial(self._toggle_view, view))
        return self._built[name]

    def _toggle_view(self, view: View) -> None:
        self.toggle(next(place for place, card in self.cards.items() if card is view.parent()))

    def _offered(self) -> list[ViewName]:
        entries = self.catalogue.items()
        return [name for name, entry in entries if entry.kind.inapplicable(self.session) is None]

    def _title(self, name: ViewName) -> str:
        session = self.session
        if name == "likelihood" and (session.stage.descent or session.problem.is_rival):
            return tr("Cost") if session.stage.descent else tr("Fit")
        return self.catalogue[name].title

    def _tabs(self, place: Place, offered: list[ViewName]) -> list[Option]:
        """Its own and any guest. A card that is alone in its row stands for its neighbour too."""
        views, places = self.session.stage.views, self._arrangement.places
        homes = {place, *({"left", "right"} - {*places} if place != "main" else ())}
        names = [name for name in offered if self.catalogue[name].home in homes]
        names.sort(key=lambda name: PLACES.index(self.catalogue[name].home or place))
        names += [views[home] for home in PLACES if home in homes and views[home] not in names]
        if self._arrangement.enlarged:
            names = [*views.values()]
        if self._arrangement.bare:
            names = [views[place]]
        if self._front(place) == "walk":
            return []
        return [Option(name, self._title(name), tip=self.catalogue[name].tip) for name in names]

    def _items(self, place: Place) -> Iterator[Item]:
        if not self._arrangement.enlarged:
            tip = tr("A double-click does this too, and so does the key F.")
            yield Item(tr("Fill the window"), partial(self.toggle, place), tip=tip)
        for name in self._offered():
            here, tip = name == self._front(place), self.catalogue[name].tip
            yield Item(self._title(name), partial(self._put, name, place), here, tip)

    def _choose_tab(self, place: Place, name: ViewName) -> None:
        views, home = self.session.stage.views, self.catalogue[name].home
        hidden = (each for each in PLACES if each not in self._arrangement.places)
        own = next((each for each in hidden if views[each] == name), None)
        self._put(name, own or (home if home and "main" not in (home, place) else place))

    def _put(self, name: ViewName, place: Place) -> None:
        stage = self.session.stage.showing(name, place)
        if place != "main" and not self._arrangement.enlarged:
            other: Place = "left" if place == "right" else "right"
            usual = Stage().views[other]
            if stage.views[other] in self.wide and usual not in stage.views.values():
                stage = stage.but(**{str(other): usual})  # it gives its room back
        self.session.display.show(stage)

    def _note_height(self) -> None:
        display, (upper, lower) = self.session.display, self.sizes()
        if lower:
            display.prepare(display.stage.but(lower_share=round(lower / (upper + lower), 4)))
            self._shares = display.stage.lower_share, display.stage.right_share
        else:  # dragged shut
            self.setSizes([6000, 4000])
            display.change(lower_share=None, folded=sorted({*display.stage.folded, "lower"}))

    def _note_width(self) -> None:
        display, (left, right) = self.session.display, self._lower.sizes()
        display.prepare(display.stage.but(right_share=round(right / (left + right), 4)))
        self._shares = display.stage.lower_share, display.stage.right_share
