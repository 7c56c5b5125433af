"""Type in a point and see it classified, at whatever step the cursor is."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from logitscope.engine.analysis.predictions import Predictions, new_rows
from logitscope.engine.base.formatting import number, parse, short
from logitscope.engine.base.messages import InputError
from logitscope.engine.tables.table import Column, Table
from logitscope.gui.base.language import tr, tr_message
from logitscope.gui.state.labels import class_names
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.parts import Choice, Option, across, button, down, label, scrolling


class NewPointDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.session, data = session, session.problem.data
        self._problem = session.problem
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("New point"))
        self.inputs: list[QLineEdit | Choice] = []
        form = QFormLayout()
        terms = (term for feature in data.features for term in feature.terms)
        means, title = dict(zip(terms, data.means, strict=True)), session.problem.spec.title
        for feature in data.features:
            if feature.levels is None:
                self.inputs.append(entry := QLineEdit(short(means[feature.name], 4)))
                entry.textEdited.connect(self._classify)
            else:
                self.inputs.append(choice := Choice(self._classify))
                choice.offer([Option(level, level) for level in feature.levels], feature.levels[0])
            self.inputs[-1].setAccessibleName(title(feature.name))
            form.addRow(label(title(feature.name)[:40]), self.inputs[-1])
        self.answer = label(role="strong", wrap=True)
        close = button(tr("Close"), tr("The point stays on the plot."), self.close)
        self.setLayout(
            down(scrolling(form), self.answer, across(None, close), spacing=8, margin=14)
        )
        self.resize(session.theme.px(360), session.theme.px(min(130 + 36 * len(self.inputs), 480)))
        self._classify()
        session.moved.connect(self._answer)

    def _classify(self, _: object = None) -> None:
        session, columns = self.session, []
        try:
            for feature, given in zip(self._problem.data.features, self.inputs, strict=True):
                value = given.currentIndex() if isinstance(given, Choice) else parse(given.text())
                columns.append(Column(feature.name, np.array([value], float), feature.levels))
            session.selection.classify(new_rows(session.problem, Table("", tuple(columns), "")))
        except ValueError:
            session.selection.classify(None)
            self.answer.setText(tr("“{name}” needs a number.", name=feature.name))
        except InputError as error:
            session.selection.classify(None)
            self.answer.setText(tr_message(error.message))
        self._answer()

    def _answer(self) -> None:
        session = self.session
        if not session.problem.reads_rows_as(self._problem):
            self.close()
        elif session.selection.new_rows:
            point, names = (
                Predictions.of(session.snapshot, session.selection.new_rows),
                class_names(session.problem),
            )
            predicted = names[point.predicted[0]]
            answer = tr(
                "At step {step:,}: {name}. z = {z}.",
                step=session.snapshot.step.number,
                name=predicted,
                z=number(point.z[0]),
            )
            if point.probability is not None:
                answer += " " + tr(
                    "The probability of {positive} is {h}.",
                    positive=names[1] if session.problem.binary else predicted,
                    h=number(point.probability[0]),
                )
            self.answer.setText(answer)
