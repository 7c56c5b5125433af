"""The arrangement: settings left, the data in the middle, numbers right, transport below."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget

from logitscope.gui.cards import Card, Tab
from logitscope.gui.controls.settings import Settings
from logitscope.gui.controls.transport import Transport
from logitscope.gui.desk import Desk
from logitscope.gui.language import tr
from logitscope.gui.panels.diagnosis import DiagnosisCard
from logitscope.gui.panels.figures import Figures
from logitscope.gui.panels.parameters import Parameters
from logitscope.gui.panels.race import RacePanel
from logitscope.gui.panels.step import StepPanel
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
from logitscope.gui.widgets import across, down, framed, in_layout_order, scrolling


def _cards(desk: Desk) -> dict[str, Card]:
    session = desk.session
    main = {
        "data": Tab(tr("Data"), tr("The points and the decision boundary."), DataView),
        "sigmoid": Tab(tr("Sigmoid"), tr("Every point at its score, on the S-curve."), SigmoidView),
        "coefficients": Tab(
            tr("Best fit"),
            tr("The optimum, with standard errors and odds ratios."),
            CoefficientsView,
        ),
    }
    left = {
        "likelihood": Tab(
            tr("Likelihood"),
            tr("The log-likelihood, or the cost, over time. Click to go there."),
            LikelihoodView,
        ),
        "thetas": Tab(
            tr("θ over time"), tr("Each parameter over time. Click to go there."), ThetasView
        ),
        "path": Tab(
            tr("λ path"),
            tr("The best fit at every strength of the penalty."),
            PathView,
            lambda: session.spec.penalty != "none",
        ),
        "predictions": Tab(
            tr("Predictions"),
            tr("Every row’s prediction at this step."),
            partial(PredictionsView, desk=desk),
        ),
        "walk": Tab("", "", WalkView),
    }
    right = {
        "landscape": Tab(
            tr("Landscape"),
            tr("The fit over two parameters, and the path across it."),
            LandscapeView,
        ),
        "evaluation": Tab(
            tr("Evaluation"),
            tr("The threshold, the confusion matrix and the ROC curve."),
            EvaluationView,
        ),
        "repeats": Tab(
            tr("Repeats"),
            tr("The test accuracy under other seeds."),
            RepeatsView,
            lambda: session.problem.data.tested,
        ),
    }
    side = {
        "step": Tab(
            tr("This step"), tr("The update rule with this step’s numbers in it."), StepPanel
        ),
        "race": Tab(
            tr("Race"), tr("The runs being compared."), RacePanel, lambda: session.work.pins
        ),
    }
    places = {"main": main, "left": left, "right": right, "side": side}
    return {
        place: Card(session, place, tabs, bare=place == "side") for place, tabs in places.items()
    }


class Workspace(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.session = session = desk.session
        self.settings = Settings(desk, self)
        self.cards = cards = _cards(desk)
        self.figures, self.parameters = Figures(session), Parameters(desk.playback)
        self.diagnosis = DiagnosisCard(session)
        self.transport = Transport(desk.playback)

        self.plots = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=8)
        self.plots.addWidget(cards["main"])
        self.plots.addWidget(framed(across(cards["left"], cards["right"])))
        for card in (cards["main"], cards["left"], cards["right"]):
            card.setMinimumSize(150, session.look.px(130))
        self.plots.setSizes([6000, 4000])

        numbers = down(
            self.figures, self.parameters, cards["side"], None, spacing=session.look.px(9)
        )
        numbers.setContentsMargins(12, 10, 10, 0)
        self.side = side = framed(
            down(scrolling(numbers), across(self.diagnosis, margin=10), spacing=0), "card"
        )
        side.setFixedWidth(session.look.px(306))
        columns = across(self.settings, self.plots, side)
        columns.setStretch(1, 1)
        rows = down(columns, self.transport, spacing=8, margin=8)
        rows.setContentsMargins(8, 8 if session.look.presenting else 2, 8, 8)
        rows.setStretch(0, 1)
        self.setLayout(rows)
        self._stops: list[QWidget] = []
        desk.tutor.turned.connect(self._order_tabs)
        self._arranged: tuple[object, ...] = ()
        session.changed.connect(self._arrange)
        session.moved.connect(self._arrange)
        self._arrange()
        self.diagnosis.refresh()

    @property
    def views(self) -> dict[str, View]:
        """Those on show, by the name of their tab."""
        every = (item for card in self.cards.values() for item in card.views.items())
        return {
            name: view for name, view in every if isinstance(view, View) and view.isVisibleTo(self)
        }

    def titled_views(self) -> list[tuple[str, View]]:
        titles = {
            name: tab.title for card in self.cards.values() for name, tab in card.tabs.items()
        }
        shown = self.views.items()
        return [
            (titles[name], view) for name, view in shown if titles[name] and not view.unavailable()
        ]

    def _order_tabs(self) -> None:
        """Qt would put a view that was built late, or a lesson's page, at the very end."""
        regions = self.settings, self.plots, self.side, self.transport
        every = [widget for region in regions for widget in in_layout_order(region)]
        stops = [
            w for w in every if w.focusPolicy() & Qt.FocusPolicy.TabFocus and not w.focusProxy()
        ]
        if stops != self._stops:
            self._stops = stops
            for first, second in pairwise(stops):
                QWidget.setTabOrder(first, second)

    def _arrange(self) -> None:
        session, view, cards = self.session, self.session.view, self.cards
        left = view.left if session.stage is None else "walk"
        side = view.side if session.work.pins and session.stage is None else "step"
        arranged = (
            view.descent,
            view.main,
            left,
            view.right,
            side,
            session.spec.penalty,
            session.problem.data,
            bool(session.work.pins),
        )
        if arranged == self._arranged:
            return
        self._arranged = arranged
        cards["left"].buttons["likelihood"].setText(
            tr("Cost") if view.descent else tr("Likelihood")
        )
        cards["main"].bring_up(view.main)
        cards["side"].bring_up(side)
        left_is_wide, right_is_wide = (
            getattr(cards[place].bring_up(name), "wide", False)
            for place, name in (("left", left), ("right", view.right))
        )
        self._order_tabs()
        cards["right"].setHidden(left_is_wide)
        cards["left"].setHidden(right_is_wide and not left_is_wide)
