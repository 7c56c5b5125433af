"""The best fit along the penalty's strength: its coefficients, and its cross-validated ℓ."""

from functools import partial

import numpy as np
from PySide6.QtGui import QMouseEvent

from logitscope.engine.analysis import cross_validation
from logitscope.engine.analysis.cross_validation import Scores, cross_validated, standard_errors
from logitscope.engine.analysis.penalty_path import STRENGTHS, PenaltyPath, penalty_path
from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.formatting import short
from logitscope.engine.base.messages import InputError
from logitscope.engine.dataset.spec import ProblemSpec
from logitscope.engine.runs.problem import Problem
from logitscope.gui.base.language import tr, tr_message
from logitscope.gui.state.labels import class_note, objective_name
from logitscope.gui.state.session import Session
from logitscope.gui.views.curves import largest, parameter_keys
from logitscope.gui.views.theta_axes import of_one_class
from logitscope.gui.views.view import View
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.legend import Key
from logitscope.gui.widgets.parts import across, button, explained, framed
from logitscope.gui.widgets.plot import Drag, Plot, box_round

_MOST_FAINT = 100


class PathView(View):
    wide = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plots = [Plot(self.theme, name) for name in (tr("θ against λ"), tr("Fit against λ"))]
        self._layers = [(plot.layer(still=True), plot.layer()) for plot in self.plots]
        self.path: PenaltyPath | None = None
        for plot in self.plots:
            plot.set_scales("log", "linear")
            plot.on_press = self._press
            explained(plot, tr("The best fit at each λ. Click or drag to choose λ."))
        self.scores: Scores | None = None
        self._problem = ""  # why there are none
        self._use = button(
            "", tr("The λ with the best cross-validated fit."), self._use_best, "link"
        )
        self.lay_out(framed(across(*self.plots)), self._use)

    @staticmethod
    def inapplicable(session: Session) -> str | None:
        if session.problem.is_rival:
            return tr("The best fit is not known for this model.")
        if session.run.spec.penalty == "none":
            return tr("Choose an L1 or L2 penalty to see how the fit changes with λ.")
        return None

    def draw(self) -> None:
        session = self.session
        problem, spec = session.problem, session.run.spec
        if self.is_new("path", problem.source, spec.part(ProblemSpec) | {"strength": None}):
            self.path, self.scores, self._problem = None, None, tr("Cross-validating…")
            session.worker.cancel(self.lane("folds"))
            job = penalty_path(problem, spec.penalty)
            session.worker.start(self.lane(), job, partial(self._ready, problem))
        self._use.setVisible(self.scores is not None and session.display.shows("strength"))
        self._use.setEnabled(self.scores is not None and self.scores.best_strength != spec.strength)
        if self.is_new(
            "curves",
            self.path,
            self.scores,
            self._problem,
            session.stage.descent,
            session.selection.parameters,
        ):
            self._draw_curves()
        if self.is_new("strength", spec.strength):
            at, pen = np.log10(max(spec.strength, 1e-300)), self.theme.pen("accent", 1.6)
            for _, marker in self._layers:
                marker.draw(lambda canvas: canvas.upright(at, pen))

    def _ready(self, problem: Problem, path: PenaltyPath) -> None:
        self.path = path
        job = cross_validated(problem, every_strength=True)
        self.session.worker.start(self.lane("folds"), job, self._scored, failed=self._unscored)
        self.refresh()

    def _scored(self, scores: Scores) -> None:
        self.scores, self._problem = scores, ""
        self._use.setText(tr("Use this λ: {value}", value=short(scores.best_strength)))
        self.refresh()

    def _unscored(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            return self.session.messages.report(error)
        self._problem = tr_message(error.message)
        return self.refresh()

    def _use_best(self) -> None:
        if self.scores:
            self.session.documents.change(strength=self.scores.best_strength)

    def _draw_curves(self) -> None:
        path, theme, problem = self.path, self.theme, self.session.problem
        sign = -1 if self.session.stage.descent else 1
        self.plots[0].set_titles("λ", tr("θ, scaled") if problem.spec.scale != "none" else "θ")
        self.plots[1].set_titles("λ", objective_name(problem, self.session.stage.descent))
        if path is None or not len(path.strengths):
            words = tr("Fitting…") if path is None else tr("The optimum could not be found.")
            for curves, _ in self._layers:
                curves.draw(lambda canvas: canvas.notice(words))
            return
        first = int(problem.spec.intercept)  # which is never penalised
        weights = of_one_class(self.session, path.thetas)
        chosen = [first + j for j in largest(weights[:, first:])]
        keys = parameter_keys(self.session, chosen)
        rest = np.setdiff1d(np.arange(first, weights.shape[1]), chosen)[:_MOST_FAINT]
        thetas = [(weights[:, j], theme.pen("outline")) for j in rest]
        thetas += [
            (weights[:, j], theme.pen(key.colour, 1.6)) for j, key in zip(chosen, keys, strict=True)
        ]
        fits = [(sign * path.log_likelihoods, theme.pen("text", 2))]
        for plot, (curves, _), series in zip(self.plots, self._layers, (thetas, fits), strict=True):
            lines = [(np.column_stack([np.log10(path.strengths), y]), pen) for y, pen in series]
            plot.frame(box_round(np.vstack([places for places, _ in lines]), 0.04))
            curves.draw(partial(Canvas.lines, strokes=[([line], pen) for line, pen in lines]))
        if self.scores:
            self._draw_scores(
                self.scores, sign, np.column_stack([np.log10(path.strengths), fits[0][0]])
            )
        keys += [Key(tr("other θ"), "outline", "line")] * bool(len(rest))
        keys += [Key(tr("train"), "text", "line")]
        keys += [Key(tr("cross-validated, ± 1 s.e."), "good", "dashes")] * bool(self.scores)
        self.legend.show_keys(keys)
        self.say(class_note(self.session), self._problem)

    def _draw_scores(self, scores: Scores, sign: int, trained: Floats) -> None:
        x, theme = np.log10(cross_validation.STRENGTHS), self.theme
        mean, error = sign * scores.fits.mean(axis=0), standard_errors(scores.fits)
        band = np.column_stack(
            [np.append(x, x[::-1]), np.append(mean + error, (mean - error)[::-1])]
        )
        # A weak penalty can score so badly that the peak would be flattened.
        worst = 1.6 * np.abs(trained[:, 1]).max()
        self.plots[1].frame(
            box_round(np.vstack([trained, band.clip((-9, -worst), (9, worst))]), 0.04)
        )

        def draw(canvas: Canvas) -> None:
            canvas.polygon(band, theme.colour("good", 0.16))
            canvas.line(trained, theme.pen("text", 2))
            canvas.line(np.column_stack([x, mean]), theme.pen("good", 1.8, dashed=True))
            best = (sign * mean).argmax()
            canvas.markers([(x[best], mean[best])], "star", 14, "good")

        self._layers[1][0].draw(draw)

    def _press(self, place: Floats, event: QMouseEvent) -> Drag:
        gesture = object()

        def choose(at: Floats) -> None:
            strength = 10 ** np.clip(at[0], *np.log10(STRENGTHS[[-1, 0]]))
            self.session.documents.change(gesture, strength=float(f"{strength:.2g}"))

        choose(place)
        return choose
