"""The best fit as a statistician reports it."""

import numpy as np

from logitscope.engine.digits import number, short
from logitscope.engine.inference import Inference, infer
from logitscope.engine.jobs import job_of
from logitscope.engine.messages import Message
from logitscope.gui.grid import Field, Grid
from logitscope.gui.language import tr, tr_message
from logitscope.gui.session import Session
from logitscope.gui.views.view import View
from logitscope.gui.wording import class_names, parameter_name


def _odds(theta: float) -> str:
    return (
        short(np.exp(theta), 4 if abs(theta) > 0.01 else 8)
        if abs(theta) < 700
        else f"exp({short(theta, 4)})"
    )


class CoefficientsView(View):
    legend_on_top = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid = Grid(self.look, tr("Coefficients of the best fit"))
        self.lay_out(self.grid)

    def draw(self) -> None:
        problem = self.session.problem
        if self.is_new("fit", problem):
            self.grid.fill([], 0)
            job = job_of(infer, problem)
            self.session.worker.cancel(self.lane())
            self.session.worker.keep_up(
                self.lane(), job, self._show, cheap=len(problem.terms) < 200
            )

    def unavailable(self) -> str | None:
        if self.session.problem.optimum.separation and self.session.problem.data.trained:
            return tr("The data is separable, so there is no best fit to report.")
        if not self.session.problem.optimum.found:
            return tr("The optimum could not be found.")
        return super().unavailable()

    def _show(self, inference: Inference | Message) -> None:
        problem = self.session.problem
        theta = problem.scaling.unscale(problem.optimum.theta).ravel()
        terms = len(problem.terms)
        fields = [
            Field(tr("term"), lambda j: parameter_name(problem, j % terms), 130, left=True),
            Field("θ", lambda j: number(theta[j], 6), 84, strong=True),
        ]
        if not problem.binary:
            fields.insert(
                0, Field(tr("class"), lambda j: problem.data.classes[j // terms], 80, left=True)
            )
        if isinstance(inference, Message):
            self.say(tr("The optimum, in the data’s own units."), tr_message(inference))
        else:
            errors, (low, high), p = (
                inference.standard_errors,
                inference.intervals,
                inference.p_values,
            )
            fields += [
                Field(tr("std. error"), lambda j: number(errors[j], 6), 84),
                Field(
                    tr("95% interval for θ"),
                    lambda j: f"{short(low[j], 4)} … {short(high[j], 4)}",
                    150,
                ),
                Field(tr("odds ratio"), lambda j: _odds(theta[j]) if problem.terms[j] else "", 76),
                Field("p", lambda j: short(p[j], 3) if p[j] > 1e-16 else "< 1e−16", 64),
            ]
            self.say(
                tr(
                    "The optimum, in the data’s own units, wherever the cursor is. One more unit "
                    "of a "
                    "term multiplies the odds of {name} by its odds ratio. Intervals and p are "
                    "Wald’s.",
                    name=class_names(problem)[1],
                )
            )
        self.grid.fill(fields, len(theta))
