"""The arrangement: settings left, the data in the middle, numbers right, transport below."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QSplitter, QWidget

from logitscope.engine.documents.scene import Stage
from logitscope.gui.base.language import tr
from logitscope.gui.controls.settings import Settings
from logitscope.gui.controls.transport import Transport
from logitscope.gui.dialogs.new_point import NewPointDialog
from logitscope.gui.panels.diagnosis import DiagnosisCard
from logitscope.gui.panels.figures import Figures
from logitscope.gui.panels.parameters import Parameters
from logitscope.gui.panels.race import RacePanel
from logitscope.gui.panels.step import StepPanel
from logitscope.gui.services.context import Context
from logitscope.gui.shell.tab_card import Tab, TabCard
from logitscope.gui.views.coefficients import CoefficientsView
from logitscope.gui.views.curves import LikelihoodView, ThetasView
from logitscope.gui.views.data import DataView
from logitscope.gui.views.evaluation import EvaluationView
from logitscope.gui.views.landscape import LandscapeView
from logitscope.gui.views.path import PathView
from logitscope.gui.views.predictions import PredictionsView
from logitscope.gui.views.repeats import RepeatsView
from logitscope.gui.views.sigmoid import SigmoidView
from logitscope.gui.views.view import View
from logitscope.gui.views.walk import WalkView
from logitscope.gui.widgets.parts import across, down, framed, named, scrolling

_LOWER = ("left", "right")  # two cards, or where there is room for one, one with both's tabs


def _tabs(context: Context) -> dict[str, Tab]:
    session = context.session
    return {
        "data": Tab("main", tr("Data"), tr("The points and the decision boundary."), DataView),
        "sigmoid": Tab(
            "main", tr("Sigmoid"), tr("Every point at its score, on the S-curve."), SigmoidView
        ),
        "coefficients": Tab(
            "main",
            tr("Best fit"),
            tr("The optimum, with standard errors and odds ratios."),
            CoefficientsView,
        ),
        "likelihood": Tab(
            "left",
            tr("Likelihood"),
            tr("The log-likelihood, or the cost, over time. Click to go there."),
            LikelihoodView,
        ),
        "thetas": Tab(
            "left",
            tr("θ over time"),
            tr("Each parameter over time. Click to go there."),
            ThetasView,
        ),
        "path": Tab(
            "left",
            tr("λ path"),
            tr("The best fit at every strength of the penalty."),
            PathView,
            lambda: session.spec.penalty != "none",
        ),
        "predictions": Tab(
            "left",
            tr("Predictions"),
            tr("Every row’s prediction at this step."),
            partial(
                PredictionsView,
                classify_file=context.opener.browse_to_classify,
                export=context.exporter.predictions,
                new_point=partial(NewPointDialog, session),
            ),
        ),
        "walk": Tab("left", "", "", WalkView),
        "landscape": Tab(
            "right",
            tr("Landscape"),
            tr("The fit over two parameters, and the path across it."),
            LandscapeView,
        ),
        "evaluation": Tab(
            "right",
            tr("Evaluation"),
            tr("The threshold, the confusion matrix and the ROC curve."),
            EvaluationView,
        ),
        "repeats": Tab(
            "right",
            tr("Repeats"),
            tr("The test accuracy under other seeds."),
            RepeatsView,
            lambda: session.problem.data.tested,
        ),
        "step": Tab(
            "side",
            tr("This step"),
            tr("The update rule with this step’s numbers in it."),
            StepPanel,
        ),
        "race": Tab(
            "side",
            tr("Race"),
            tr("The runs being compared."),
            RacePanel,
            lambda: session.documents.current.pins,
        ),
    }


class Workspace(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.session = session = context.session
        self.settings = Settings(context, self)
        self.tabs = _tabs(context)
        self.cards = cards = {place: self._card(place) for place in ("main", *_LOWER, "side")}
        self.figures, self.parameters = Figures(session), Parameters(session)
        self.diagnosis = DiagnosisCard(session)
        self.transport = Transport(session)

        self.plots = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        self.plots.addWidget(cards["main"])
        self.plots.addWidget(framed(across(cards["left"], cards["right"])))
        for card in (cards["main"], cards["left"], cards["right"]):
            card.setMinimumSize(150, session.theme.px(130))
        self.plots.setSizes([6000, 4000])

        numbers = down(
            self.figures, self.parameters, cards["side"], None, spacing=session.theme.px(9)
        )
        numbers.setContentsMargins(12, 10, 10, 0)
        self._footer = framed(across(self.diagnosis, margin=10))
        self.side = side = framed(down(scrolling(numbers), self._footer, spacing=0), "card")
        named(side, tr("Numbers"))
        named(self.plots, tr("Plots"))
        side.setFixedWidth(session.theme.px(306))
        columns = across(self.settings, self.plots, side)
        columns.setStretch(1, 1)
        rows = down(columns, self.transport, spacing=8, margin=8)
        rows.setContentsMargins(8, 8 if session.theme.presenting else 2, 8, 8)
        rows.setStretch(0, 1)
        self.setLayout(rows)
        self._arranged: tuple[object, ...] = ()
        session.changed.connect(self._arrange)
        session.moved.connect(self._arrange)
        self._arrange()
        self.plots.installEventFilter(self)
        self.diagnosis.refresh()

    @property
    def views(self) -> dict[str, View]:
        """Those on show, by the name of their tab."""
        every = (item for card in self.cards.values() for item in card.views.items())
        return {
            name: view for name, view in every if isinstance(view, View) and view.isVisibleTo(self)
        }

    def titled_views(self) -> list[tuple[str, View]]:
        titled = ((self.tabs[name].title, view) for name, view in self.views.items())
        return [(title, view) for title, view in titled if title and not view.unavailable()]

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Tab goes region by region, where Qt would put a view that was built late at the end."""
        plots = (self.cards[place] for place in ("main", *_LOWER))
        stops = [
            widget
            for region in (self.settings, *plots, self.side, self.transport)
            for widget in region.findChildren(QWidget)
            if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            and widget.isVisible()
            and widget.isEnabled()
            and not widget.focusProxy()
        ]
        stops, now = stops[:: 1 if forwards else -1], self.window().focusWidget()
        following = stops[(stops.index(now) + 1) % len(stops) if now in stops else 0]
        following.setFocus(Qt.FocusReason.TabFocusReason)
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._arrange()
        return False

    def _card(self, place: str) -> TabCard:
        places = _LOWER if place in _LOWER else (place,)
        tabs = {name: tab for name, tab in self.tabs.items() if tab.place in places}
        return TabCard(self.session, tabs, self._choose, bare=place == "side")

    def _is_wide(self, name: str) -> bool:
        build = self.tabs[name].build
        return bool(getattr(getattr(build, "func", build), "wide", False))

    def _choose(self, name: str) -> None:
        place, view = self.tabs[name].place, self.session.stage
        changes = {place: name}
        if place in _LOWER:  # a wide view next door gives its room back
            wide = (other for other in _LOWER if self._is_wide(getattr(view, other)))
            changes = (
                {other: getattr(Stage(), other) for other in wide} | changes | {"lower": place}
            )
        self.session.display.change(**changes)

    def _arrange(self) -> None:
        session, view = self.session, self.session.stage
        walking = session.cursor.phase is not None
        fronts = {
            "main": view.main,
            "left": "walk" if walking else view.left,
            "right": view.right,
            "side": view.side if session.documents.current.pins and not walking else "step",
        }
        narrow = self.plots.testAttribute(
            Qt.WidgetAttribute.WA_Resized
        ) and self.plots.width() < session.theme.px(560)
        alone = next(
            (p for p in _LOWER if self._is_wide(fronts[p])), view.lower if narrow else None
        )
        offered = [
            name
            for name, tab in self.tabs.items()
            if tab.title and (tab.offered() or name in fronts.values())
        ]
        if (fronts, alone, offered, view.descent) == self._arranged:
            return
        self._arranged = fronts, alone, offered, view.descent
        for place, card in self.cards.items():
            if place in _LOWER:
                card.buttons["likelihood"].setText(tr("Cost") if view.descent else tr("Likelihood"))
            places = _LOWER if place == alone else (place,)
            if shown := place not in _LOWER or alone in (None, place):
                card.bring_up(fronts[place], [n for n in offered if self.tabs[n].place in places])
            card.setHidden(not shown)
        self._footer.setHidden(walking or (session.theme.presenting and fronts["side"] == "race"))
