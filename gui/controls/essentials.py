"""What stays within reach while the columns are folded away: the headline figures, θ and α."""

from PySide6.QtWidgets import QFrame

from logitscope.engine.base.formatting import number, percent
from logitscope.gui.base.language import tr
from logitscope.gui.controls.log_slider import rate_slider
from logitscope.gui.panels.theta_sliders import ThetaSliders
from logitscope.gui.state.labels import fit_text, run_keys
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.legend import Legend
from logitscope.gui.widgets.parts import across, down, explained, framed, label, named, pointable


class Essentials(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, theme = session, session.theme
        self._fit = pointable(named(label(role="title"), tr("Fit")), "fit")
        self._accuracy = pointable(named(label(), tr("Accuracy")), "accuracy")
        self._theta = pointable(named(label(role="muted"), "θ"), "theta")
        self._theta.setMinimumWidth(1)
        explained(self._accuracy, tr("The share of the training rows that it gets right."))
        named(self._accuracy, tr("Accuracy"))
        self._runs = Legend(theme, to_the_right=False)
        self._sliders = ThetaSliders(session, columns=3)
        self._figures = framed(
            across(self._fit, self._accuracy, self._theta, None, spacing=theme.px(18))
        )
        self._rate = rate_slider(session)
        self._rate.slider.setFixedWidth(theme.px(150))
        alpha = across(label("α", "title"), self._rate.slider, self._rate.entry)
        self._alpha = pointable(framed(alpha), "rate")
        row = across(self._figures, None, self._alpha)
        row.setStretch(0, 100)
        self.setLayout(down(self._sliders, self._runs, row))
        self._for_settings = self._for_numbers = False
        session.changed.connect(self._sync)
        session.moved.connect(self._show_figures)

    def stand_in(self, for_settings: bool, for_numbers: bool) -> None:
        self._for_settings, self._for_numbers = for_settings, for_numbers
        self.setVisible(for_settings or for_numbers)
        self._sync()
        self._show_figures()

    def _sync(self) -> None:
        if self.isHidden():
            return
        keys = run_keys(self.session) if self._for_numbers else []
        self._runs.show_keys(keys)
        self._runs.setVisible(bool(keys))
        self._figures.setVisible(self._for_numbers)
        self._sliders.setVisible(self._for_numbers and self.session.stage.sliders)
        self._alpha.setVisible(self._for_settings)
        self._rate.sync()

    def _show_figures(self) -> None:
        if not self._for_numbers:
            return
        session, snapshot = self.session, self.session.snapshot
        figure, trained = session.display.figure, bool(snapshot.problem.data.trained)
        self._fit.setText(fit_text(session) * trained)
        share = figure("accuracy", percent(snapshot.accuracy)) if trained else "–"
        self._accuracy.setText(tr("{share} correct", share=share))
        theta = "θ = " + figure(
            "theta", f"({', '.join(number(x, 3) for x in snapshot.own_theta.flat[:4])})"
        )
        fits = self.width() > session.theme.px(520 + 260 * self._for_settings)
        self._theta.setText(theta * (snapshot.theta.size <= 4 and fits))
