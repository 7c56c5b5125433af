"""The runs side by side as models: how well each fits, how well it predicts, and its θ."""

from collections.abc import Iterator
from functools import partial

from logitscope.engine.analysis.cross_validation import Scores, cross_validated, standard_errors
from logitscope.engine.analysis.model_choice import (
    accuracy_on_test,
    best_figures,
    deviance,
    ratio_test,
    same_rows,
)
from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.formatting import number, short
from logitscope.engine.base.jobs import Job
from logitscope.engine.base.messages import InputError
from logitscope.engine.runs.problem import Problem
from logitscope.engine.runs.snapshot import Snapshot
from logitscope.gui.base.language import tr, tr_message
from logitscope.gui.state.labels import class_note, run_names
from logitscope.gui.state.session import Session
from logitscope.gui.views.view import View
from logitscope.gui.widgets.table_view import TableColumn, TableView

Line = tuple[str, list[str]]
Judged = tuple[list[Line], list[Scores | None], str]


def _judging(problems: list[Problem]) -> Job[Judged]:
    """The figures of each one's best fit, its cross-validation, and why one has none."""
    tests = (ratio_test(problems[0], other) for other in problems[1:])
    texts = [
        f"χ²({t.freedom}) = {t.chi_squared:.2f}, p = {short(t.p, 2)}" if t else "–" for t in tests
    ]
    deviances, aics = zip(*map(best_figures, problems), strict=True)
    lines = [
        (tr("Best fit’s deviance"), [*map(_figure, deviances)]),
        (tr("Its AIC"), [*map(_figure, aics)]),
        *[(tr("Likelihood ratio, against the first"), ["", *texts])] * bool(texts),
    ]
    found, reason = dict[Problem, Scores | None](), ""
    for problem in dict.fromkeys(problems):
        try:
            found[problem] = yield from cross_validated(problem)
        except InputError as error:
            found[problem], reason = None, tr_message(error.message)
    return lines, [found[each] for each in problems], reason


def _figure(value: float | None) -> str:
    return "–" if value is None else f"{value:,.2f}"


def _points(value: float, error: float, sign: str = "") -> str:
    return f"{100 * value:{sign}.1f} ± {100 * error:.1f}".replace("-", "−")


def _by_fold(values: Floats, sign: str = "") -> str:
    return f"{values.mean():{sign}.4f} ± {standard_errors(values)[0]:.4f}".replace("-", "−")


class ModelsView(View):
    wide = legend_on_top = True
    gives_away = ("race", "fit", "accuracy", "theta")

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.grid = TableView(self.theme, tr("Models side by side"))
        self._judged: Judged | None = None
        self.lay_out(self.grid)

    def draw(self) -> None:
        session, snapshots = self.session, self.session.cursor.snapshots
        problems = [each.problem for each in snapshots]
        if self.is_new("problems", problems):
            self._judged = None
            session.worker.start(self.lane(), _judging(problems), self._ready)
        lines = [
            (
                tr("Training observations"),
                [short(each.objective.observations, 9) for each in problems],
            ),
            *self._of_best_fits(problems),
            *self._at_cursor(snapshots),
            *self._thetas(snapshots),
        ]
        columns = [
            TableColumn("", lambda row: lines[row][0], 200, left=True, colour=lambda row: "muted")
        ]
        for at, name in enumerate(run_names([each.run for each in snapshots])):
            colour = partial(lambda at, row: self.theme.run_colour(at), at)
            columns.append(
                TableColumn(
                    name, partial(lambda at, row: lines[row][1][at], at), 160, colour=colour
                )
            )
        self.grid.fill(columns, len(lines))
        self.say(
            tr("Keep a run and change its features, to set another model beside it.")
            * (len(problems) == 1),
            tr("± is one standard error. A lead of less than two could well be luck."),
            self._judged[2] if self._judged else tr("Cross-validating…"),
            class_note(session),
        )

    def _ready(self, judged: Judged) -> None:
        self._judged = judged
        self.refresh()

    def _at_cursor(self, snapshots: list[Snapshot]) -> Iterator[Line]:
        first = snapshots[0]
        yield "", [""] * len(snapshots)
        yield tr("Now, at step"), [f"{each.step.number:,}" for each in snapshots]
        yield tr("Deviance"), [_figure(deviance(each)) for each in snapshots]
        if all(each.problem.data.tested for each in snapshots):
            yield tr("Test accuracy, %"), [_points(*accuracy_on_test(each)) for each in snapshots]
            leads = [
                _points(*accuracy_on_test(each, first), "+")
                if same_rows(first.problem, each.problem, tested=True)
                else "–"
                for each in snapshots[1:]
            ]
            yield from [("    " + tr("lead over the first"), ["", *leads])] * bool(leads)

    def _of_best_fits(self, problems: list[Problem]) -> Iterator[Line]:
        if self._judged is None:
            return
        lines, scores, _ = self._judged
        yield from lines
        yield (
            tr("Its cross-validated ℓ"),
            [_by_fold(each.fits) if each else "–" for each in scores],
        )
        leads = [
            _by_fold(each.fits - scores[0].fits, "+")
            if each and scores[0] and same_rows(problems[0], problem, tested=False)
            else "–"
            for each, problem in zip(scores[1:], problems[1:], strict=True)
        ]
        yield from [("    " + tr("lead over the first"), ["", *leads])] * bool(leads)
        yield (
            tr("Its cross-validated accuracy, %"),
            [
                _points(each.accuracies.mean(), standard_errors(each.accuracies)[0])
                if each
                else "–"
                for each in scores
            ],
        )

    def _thetas(self, snapshots: list[Snapshot]) -> Iterator[Line]:
        label = self.session.selection.class_shown
        thetas = [
            dict(
                zip(
                    each.problem.names,
                    each.own_theta.reshape(-1, len(each.problem.terms))[label].tolist(),
                    strict=True,
                )
            )
            for each in snapshots
        ]
        for name in dict.fromkeys(name for theta in thetas for name in theta):
            title = tr("intercept") if name == "intercept" else name
            yield f"θ  {title}", [number(theta[name]) if name in theta else "" for theta in thetas]
