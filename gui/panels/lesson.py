"""A lesson's page: read, predict, try, see."""

import html
import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QLabel, QRadioButton, QWidget

from logitscope.engine.lesson import Text, in_language
from logitscope.gui.formula import Formula
from logitscope.gui.language import current_language, tr
from logitscope.gui.tutor import Tutor
from logitscope.gui.widgets import across, button, down, framed, label, reached_by_tab


class _Caption(QLabel):
    """A radio button's own text cannot wrap."""

    def __init__(self, text: str, choice: QRadioButton) -> None:
        super().__init__(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self._choice = choice

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._choice.click()


class LessonPage(QWidget):
    """Made afresh for each page."""

    def __init__(self, tutor: Tutor) -> None:
        super().__init__()
        assert tutor.lesson
        self.tutor, page = tutor, tutor.page
        self.choices = [reached_by_tab(QRadioButton()) for _ in page.choices]
        rows = []
        for number, (choice, text) in enumerate(zip(self.choices, page.choices, strict=True), 1):
            choice.setAutoExclusive(False)
            choice.setAccessibleName(self._words(text))
            choice.clicked.connect(lambda _=False, number=number: tutor.predict(number))
            rows.append(across(choice, _Caption(self._words(text), choice), spacing=2))
            rows[-1].setStretch(1, 1)
        self.show_me = button(
            tr("Show me"), tr("Make the change and see what happens."), tutor.show_me
        )
        self.tried = button(
            tr("I have tried it"), tr("Go on to the explanation."), tutor.reveal, "link"
        )
        self._trying = framed(
            down(
                *self._prose(page.task),
                across(self.show_me, self.tried, None, spacing=12),
                spacing=6,
            )
        )
        self.verdict = label(role="strong", wrap=True)
        self._revealed = framed(down(self.verdict, *self._prose(page.reveal), margin=10), "tinted")
        question = [label(self._words(page.question), "strong", wrap=True)] if page.question else []
        self.setLayout(
            down(
                label(self._words(tutor.lesson.title), "note", wrap=True),
                label(self._words(page.title), "title", wrap=True),
                *self._prose(page.text),
                *question,
                *rows,
                self._trying,
                self._revealed,
                spacing=7,
            )
        )
        tutor.progressed.connect(self.refresh)
        self.refresh()

    @property
    def latest(self) -> QWidget:
        """The part that the student should look at now."""
        return self._revealed if self.tutor.revealed else self._trying

    def refresh(self) -> None:
        tutor, page = self.tutor, self.tutor.page
        for number, choice in enumerate(self.choices, 1):
            choice.setChecked(number == tutor.prediction)
        may_try = bool(page.reveal) and (tutor.prediction is not None or not page.choices)
        self._trying.setVisible(may_try and not tutor.revealed)
        self._revealed.setVisible(tutor.revealed)
        self.verdict.setVisible(bool(page.choices))
        if page.choices:
            answer = self._words(page.choices[page.answer - 1])
            right = tutor.prediction == page.answer
            self.verdict.setText(
                tr("As you predicted.") if right else tr("The answer: {answer}", answer=answer)
            )

    def _words(self, text: Text) -> str:
        return in_language(text, current_language()).strip()

    def _prose(self, text: Text) -> list[QWidget]:
        """Paragraphs with **bold** in them, and formulas between $$ and $$. Nothing else is markup."""
        parts: list[QWidget] = []
        for at, piece in enumerate(self._words(text).split("$$")):
            if at % 2:
                parts.append(formula := Formula(self.tutor.session, centred=True))
                formula.set_lines([piece.strip()])
                continue
            for paragraph in filter(str.strip, re.split(r"\n\s*\n", piece)):
                marked = re.sub(
                    r"\*\*(.+?)\*\*", r"<b>\1</b>", html.escape(paragraph.strip()), flags=re.DOTALL
                )
                parts.append(words := label(marked, wrap=True))
                words.setTextFormat(Qt.TextFormat.RichText)
        return parts


class LessonBar(QWidget):
    def __init__(self, tutor: Tutor) -> None:
        super().__init__()
        assert tutor.lesson
        last = tutor.number == len(tutor.lesson.pages) - 1
        self.leave = button(
            tr("Leave"), tr("Go back to your own work, just as you left it."), tutor.leave, "quiet"
        )
        self.back = button(
            tr("‹ Back"), tr("The page before."), lambda: tutor.turn_to(tutor.number - 1)
        )
        self.back.setEnabled(tutor.number > 0)
        self.next = button(
            tr("Finish") if last else tr("Next ›"),
            tr("Go back to your own work, just as you left it.") if last else tr("The next page."),
            tutor.leave if last else lambda: tutor.turn_to(tutor.number + 1),
        )
        count = label(f"{tutor.number + 1} / {len(tutor.lesson.pages)}", "muted")
        self.setLayout(across(self.leave, None, count, self.back, self.next))
