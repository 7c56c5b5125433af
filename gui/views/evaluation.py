"""The threshold, and all that it moves: the confusion matrix, its rates, the ROC and PR curves."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from logitscope.engine.analysis.evaluation import Rates, Sweep, calibration, confusion, sweep
from logitscope.engine.base.arrays import Floats
from logitscope.engine.base.formatting import parse, short
from logitscope.engine.base.jobs import job_of
from logitscope.engine.runs.snapshot import Snapshot
from logitscope.gui.base.language import tr
from logitscope.gui.state.labels import class_names
from logitscope.gui.state.session import Session
from logitscope.gui.views.view import View
from logitscope.gui.widgets.canvas import Canvas
from logitscope.gui.widgets.parts import (
    Choice,
    Entry,
    Option,
    Slider,
    across,
    explained,
    framed,
    label,
)
from logitscope.gui.widgets.plot import Plot
from logitscope.gui.widgets.table_view import TableColumn, TableView

_NAMES_SHARE = 0.48  # of the matrix's width
_UNIT = np.array([[-0.05, -0.05], [1.05, 1.05]])


@dataclass(frozen=True, eq=False)
class _Verdict:
    snapshot: Snapshot
    rows: slice
    matrix: Floats
    sweep: Sweep | None
    areas: tuple[float, float] | None
    calibration: tuple[Floats, Floats, Floats] | None = None


def _judge(snapshot: Snapshot, rows: slice) -> _Verdict:
    problem = snapshot.problem
    actual, weights = problem.data.rows.labels[rows], problem.data.weights(rows)
    matrix = confusion(actual, snapshot.predicted[rows], problem.model.classes, weights)
    curves = sweep(snapshot.scores[rows], actual, weights) if problem.binary else None
    if curves is None:
        return _Verdict(snapshot, rows, matrix, None, None)
    model, areas = problem.model, (curves.roc_area, curves.average_precision)
    bins = (
        calibration(model.probability(snapshot.scores[rows]), actual, weights)
        if model.has_probability
        else None
    )
    return _Verdict(snapshot, rows, matrix, curves.thinned(), areas, bins)


def _rate(value: float | None) -> str:
    return "–" if value is None else f"{value:.3f}"


class EvaluationView(View):
    wide = legend_on_top = True
    gives_away = ("accuracy",)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        theme = self.theme
        self.verdict: _Verdict | None = None
        self.matrix = Plot(theme, tr("Confusion matrix"))
        self.matrix.hide_axes()
        self._cells = self.matrix.layer()
        self.matrix.clicked.connect(self._pick)
        explained(self.matrix, tr("Click a cell to select its points."))
        self.rates = TableView(theme, tr("Rates"))
        self.rates.setMinimumWidth(theme.px(112))
        self.matrix.setMinimumWidth(theme.px(150))
        self.roc, self.pr = Plot(theme, tr("ROC curve")), Plot(theme, tr("Precision-recall curve"))
        self.roc.set_titles(tr("False positive rate"), tr("Recall"))
        self._curves = [plot.layer() for plot in (self.roc, self.pr)]
        for plot in (self.roc, self.pr):
            plot.frame(_UNIT)

        self.threshold = Slider(98, lambda at: session.display.change(threshold=(at + 1) / 100))
        self.threshold.setFixedWidth(theme.px(130))
        tip = tr(
            "Predict y = 1 where h is at least this. It moves the boundary, and leaves θ alone."
        )
        explained(self.threshold, tip, tr("Threshold"))
        self._typed = explained(Entry(self._type_threshold), tip, tr("Threshold"))
        self._typed.setFixedWidth(theme.px(58))
        self._threshold_text = framed(across(label(tr("Threshold"), "note"), self._typed))
        self._second = Choice(lambda curve: session.display.change(curve=curve), quiet=True)
        explained(self._second, tr("The curve beside the ROC curve."), tr("Second curve"))
        self.judged = Choice(lambda rows: session.display.change(judged=rows), quiet=True)
        explained(self.judged, tr("The rows that are judged."), tr("Rows judged"))
        self._counts = across(self.matrix, self.rates, spacing=4)
        self._pair = across(self.roc, self.pr, spacing=4)
        self._plots_beside = framed(self._pair)
        self._halves = across(framed(self._counts), self._plots_beside, spacing=4)
        self.lay_out(
            framed(self._halves), self._second, self.judged, self._threshold_text, self.threshold
        )

    def draw(self) -> None:
        session = self.session
        data, view, binary = session.problem.data, session.stage, session.problem.binary
        testing = bool(data.tested) and view.judged == "test"
        if self.is_new("verdict", session.snapshot, testing, view.curve):
            job = job_of(_judge, session.snapshot, data.test if testing else data.train)
            self.keep_up(job, self._show, cheap=len(data.rows) < 20_000)
        if self.is_new("controls", session.problem, view, self.body.size()):
            self.threshold.show_value(round(view.threshold * 100) - 1)
            self._typed.show_text(short(view.threshold, 4))
            curves = [
                Option("precision", tr("Precision and recall")),
                Option("calibration", tr("Calibration")),
            ]
            self._second.offer(curves, view.curve)
            has_room = self.width() > self.theme.px(530)
            self._second.setVisible(binary and has_room and session.problem.model.has_probability)
            self.judged.offer(
                [Option("test", tr("Test rows")), Option("train", tr("Training rows"))], view.judged
            )
            self.judged.setVisible(bool(data.tested))
            for widget in (self.threshold, self._threshold_text):
                widget.setVisible(binary and session.problem.model.has_probability)
            self._plots_beside.setVisible(binary)
            self.rates.setVisible(not binary or self.width() > self.theme.px(400))
            self.pr.setVisible(binary and has_room)
            self._arrange(has_room)
            self.say(
                tr("Positive class: {name}.", name=class_names(session.problem)[1])
                if binary
                else tr(
                    "With many classes the likeliest wins, so there is no threshold and no ROC "
                    "curve."
                ),
                "" if data.tested else tr("Judged on the training rows."),
            )

    def _arrange(self, has_both_curves: bool) -> None:
        """Two by two in a tall card, so that the curves stay near to square."""
        is_tall = self.body.height() > max(0.5 * self.width(), self.theme.px(340))
        way = QBoxLayout.Direction
        self._halves.setDirection(way.TopToBottom if is_tall else way.LeftToRight)
        halves = (2, 3) if is_tall else (17, 18 if has_both_curves else 9)
        for layout, shares in (
            (self._halves, halves),
            (self._counts, (5, 3)),
            (self._pair, (1, 1)),
        ):
            for at, share in enumerate(shares):
                layout.setStretch(at, share)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.refresh_soon()

    def _show(self, verdict: _Verdict) -> None:
        self.verdict = verdict
        self._cells.draw(lambda canvas: self._paint_matrix(canvas, verdict))
        self.matrix.frame(np.array([[0.0, 0.0], [1.0, 1.0]]))
        problem = verdict.snapshot.problem
        if not problem.binary:
            names = class_names(problem)
            each = [Rates.of(verdict.matrix, k) for k in range(len(names))]
            fields = [
                TableColumn(tr("class"), names.__getitem__, 70, left=True),
                TableColumn(tr("Precision"), lambda k: _rate(each[k].precision), 62),
                TableColumn(tr("Recall"), lambda k: _rate(each[k].recall), 50),
                TableColumn("F1", lambda k: _rate(each[k].f1), 45),
            ]
            self.rates.fill(fields, len(names))
            return
        rates = Rates.of(verdict.matrix)
        titles = [
            tr("Precision"),
            tr("Recall"),
            tr("Specificity"),
            "F1",
            "AUC",
            tr("PR area"),
        ]
        specificity = None if rates.false_alarms is None else 1 - rates.false_alarms
        values = [
            rates.precision,
            rates.recall,
            specificity,
            rates.f1,
            *(verdict.areas or (None, None)),
        ]
        names_field = TableColumn("", titles.__getitem__, 70, left=True, colour=lambda row: "muted")
        self.rates.fill(
            [names_field, TableColumn("", lambda row: _rate(values[row]), 42, strong=True)], 6
        )
        self._draw_curves(verdict, rates)

    def _draw_curves(self, verdict: _Verdict, rates: Rates) -> None:
        curves, theme = verdict.sweep, self.theme
        if curves is None:
            for layer in self._curves:
                layer.draw(lambda canvas: canvas.notice(tr("Needs both classes.")))
            return
        chance = theme.pen("outline", 1, dashed=True)

        def roc(canvas: Canvas) -> None:
            area = np.column_stack([np.append(curves.false_alarms, 1), np.append(curves.recall, 0)])
            canvas.polygon(area, theme.colour("accent", 0.14))
            canvas.line([(0, 0), (1, 1)], chance)
            canvas.line(
                np.column_stack([curves.false_alarms, curves.recall]), theme.pen("text", 1.6)
            )
            canvas.markers([(rates.false_alarms or 0.0, rates.recall or 0.0)], "o", 10, "accent")

        def pr(canvas: Canvas) -> None:
            canvas.level(curves.precision[-1], chance)
            # Steps, because a straight line between two points of this curve cannot be attained.
            steps = np.repeat(curves.recall, 2)[1:-1], np.repeat(curves.precision[1:], 2)
            canvas.line(np.column_stack(steps), theme.pen("text", 1.6))
            if rates.precision is not None:
                canvas.markers([(rates.recall or 0.0, rates.precision)], "o", 10, "accent")

        self._curves[0].draw(roc)
        bins = verdict.calibration if self.session.stage.curve == "calibration" else None
        self.pr.set_titles(
            *((tr("Mean h"), tr("Share of y = 1")) if bins else (tr("Recall"), tr("Precision")))
        )

        def calibrated(canvas: Canvas, means: Floats, shares: Floats, counts: Floats) -> None:
            canvas.line([(0, 0), (1, 1)], chance)
            radii = theme.px(2.5) + theme.px(6) * np.sqrt(counts / counts.max())
            canvas.discs(np.column_stack([means, shares]), radii, theme.colour("accent", 0.7))

        self._curves[1].draw((lambda canvas: calibrated(canvas, *bins)) if bins else pr)

    def _type_threshold(self, text: str) -> None:
        try:
            self.session.display.change(threshold=parse(text))
        except ValueError:
            self.session.messages.say(tr("“{text}” is not a number.", text=text))

    def cell(self, actual: int, predicted: int) -> QRectF:
        """In the matrix's pixels. Of two classes, the positive one comes first."""
        count = len(self.verdict.matrix) if self.verdict else 2
        row, column = (1 - actual, 1 - predicted) if count == 2 else (actual, predicted)
        area = self.matrix.box.rect()
        area = area.adjusted(area.width() * _NAMES_SHARE, self.theme.px(32), 0, 0)
        width, height = area.width() / count, area.height() / count
        return QRectF(area.left() + column * width, area.top() + row * height, width, height)

    def _paint_matrix(self, canvas: Canvas, verdict: _Verdict) -> None:
        painter, theme, matrix = canvas.painter, self.theme, verdict.matrix
        names, line = class_names(verdict.snapshot.problem), theme.px(16)
        painter.setFont(theme.font("small"))

        def write(box: QRectF, text: str, colour: str, side: Qt.AlignmentFlag) -> None:
            if box.height() > theme.px(10):
                painter.setPen(theme.colour(colour))
                text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, int(box.width()))
                painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter, text)

        centre, right = Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight
        left, metrics = canvas.area.width() * _NAMES_SHARE, painter.fontMetrics()
        write(QRectF(left, 0, canvas.area.width() - left, line), tr("predicted"), "muted", centre)
        write(QRectF(0, line, left - 5, line), tr("actual"), "muted", right)
        # A class's marker heads its row and its column; only the row has room for its name too.
        in_pixels = Canvas(painter, theme, canvas.area, lambda places: places)
        for k, name in enumerate(names):
            own, (colour, shape) = self.cell(k, k), theme.class_style(k, len(names))
            heads = [(own.center().x(), 1.5 * line), (left - line / 2, own.center().y())]
            in_pixels.markers(heads, shape, min(10, own.height() / theme.zoom), colour)
            write(QRectF(0, own.top(), left - line, own.height()), name, "text", right)
        for (actual, predicted), count in np.ndenumerate(matrix):
            box = self.cell(actual, predicted).adjusted(1, 1, -1, -1)
            share = count / max(matrix[actual].sum(), 1)
            colour = ("good" if actual == predicted else "bad") if count else "muted"
            painter.fillRect(box, theme.blend(colour, 0.07 + 0.33 * share))
            write(box.adjusted(-1, -1, 1, 1), f"{count:,.0f}", "text", centre)

    def _pick(self, place: Floats, adding: bool) -> None:
        verdict, session = self.verdict, self.session
        if verdict is None or verdict.snapshot.problem.data is not session.problem.data:
            return
        x, y = self.matrix.to_pixels(place)
        labels, rows = session.problem.data.rows.labels[verdict.rows], verdict.rows
        points = session.selection.points[:0]
        for actual, predicted in np.ndindex(verdict.matrix.shape):
            if self.cell(actual, predicted).contains(x, y):
                inside = (labels == actual) & (verdict.snapshot.predicted[rows] == predicted)
                points = rows.start + np.flatnonzero(inside)
        session.selection.select(np.union1d(session.selection.points, points) if adding else points)
