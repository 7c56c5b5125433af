"""A lesson's page: read, predict, try, see."""

import html
import re
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QRadioButton, QWidget

from logitscope.engine.base.jobs import job_of
from logitscope.engine.base.typesetting import Typeset, typeset, typeset_untrusted
from logitscope.engine.documents.lesson import Setup, in_language
from logitscope.engine.documents.stage import Text
from logitscope.gui.base.language import current_language, tr
from logitscope.gui.base.theme import Theme
from logitscope.gui.state.tutor import Tutor
from logitscope.gui.widgets.formula import Formula
from logitscope.gui.widgets.parts import across, button, down, framed, label, reached_by_tab, styled


def _words(text: Text) -> str:
    """An equation such as y = 1 is kept on one line."""
    return in_language(text, current_language()).strip().replace(" = ", "\u00a0=\u00a0")


def _choice_style(theme: Theme) -> str:
    edge, muted, accent, tint = (
        theme.colour(n).name() for n in ("edge", "muted", "accent", "tint")
    )
    radius = theme.px(7)
    return f"""
        QFrame[role="choice"] {{ border: 1px solid {edge}; border-radius: 7px; }}
        QFrame[role="choice"]:hover {{ border-color: {accent}; }}
        QRadioButton {{ spacing: 0; outline: none; }}
        QRadioButton:focus {{ background: {tint}; }}
        QRadioButton::indicator {{
            width: {2 * radius - 2}px; height: {2 * radius - 2}px;
            border: 1px solid {muted}; border-radius: {radius}px;
        }}
        QRadioButton::indicator:focus {{ border-color: {accent}; }}
        QRadioButton::indicator:checked {{
            width: {2 * radius - 8}px; height: {2 * radius - 8}px; border: 4px solid {accent};
        }}
    """


class _Choice(QFrame):
    """A radio button with words that wrap, which its own cannot. All of it can be clicked."""

    def __init__(self, text: str, theme: Theme) -> None:
        super().__init__()
        self.radio = reached_by_tab(QRadioButton())
        self.radio.setAccessibleName(text)
        row = across(self.radio, label(text, wrap=True), spacing=theme.px(7))
        row.setContentsMargins(8, theme.px(4), 6, theme.px(4))
        row.setStretch(1, 1)
        self.setLayout(row)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        styled(self, "choice").setStyleSheet(_choice_style(theme))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.radio.click()


class LessonPage(QWidget):
    """Made afresh for each page."""

    def __init__(self, tutor: Tutor) -> None:
        super().__init__()
        assert tutor.lesson
        self.tutor, page, theme = tutor, tutor.page, tutor.session.theme
        self.setAccessibleName(tr("Lesson page"))
        self._formulas: list[Formula] = []
        self.choices = [_Choice(_words(text), theme) for text in page.choices]
        for number, choice in enumerate(self.choices, 1):
            choice.radio.clicked.connect(partial(self._predict, number))
        tip = tr("Make the change and see what happens.")
        self.show_me = button(tr("Show me"), tip, tutor.show_me)
        self.again = button(tr("Show me"), tip, tutor.show_me, "link")
        self.tried = button(
            tr("I have tried it"), tr("Go on to the explanation."), tutor.reveal, "link"
        )
        buttons = across(self.show_me, self.tried, None, spacing=12)
        self.task = framed(down(*self._prose(page.task), buttons, spacing=7, margin=9), "tinted")
        self.verdict = label(role="strong", wrap=True)
        heading = across(self.verdict, self.again)
        heading.setStretch(0, 1)
        heading.setAlignment(self.again, Qt.AlignmentFlag.AlignTop)
        self.explanation = framed(down(heading, *self._prose(page.reveal), margin=9), "tinted")
        question = [label(_words(page.question), "strong", wrap=True)] if page.question else []
        self.setLayout(
            down(
                down(
                    label(_words(tutor.lesson.title), "note", wrap=True),
                    label(_words(page.title), "title", wrap=True),
                    spacing=1,
                ),
                *self._prose(page.text),
                *question,
                down(*self.choices),
                self.task,
                self.explanation,
                spacing=theme.px(9),
            )
        )
        for each in (self.show_me, self.again):
            each.setVisible(page.show != Setup())
        tutor.progressed.connect(self.refresh)
        self.refresh()
        if self._formulas:
            self._typeset()

    @property
    def latest(self) -> QWidget:
        """The part that the student should look at now."""
        return self.explanation if self.tutor.revealed else self.task

    def refresh(self) -> None:
        tutor, page = self.tutor, self.tutor.page
        for number, choice in enumerate(self.choices, 1):
            choice.radio.setChecked(number == tutor.prediction)
            # The others make room for the explanation.
            choice.setVisible(number == tutor.prediction or not tutor.revealed)
        has_more = bool(page.task or page.reveal or page.show != Setup())
        may_try = tutor.prediction is not None if page.choices else has_more
        self.task.setVisible(may_try and not tutor.revealed)
        self.explanation.setVisible(tutor.revealed)
        if page.choices:
            answer = _words(page.choices[page.answer - 1])
            right = tutor.prediction == page.answer
            self.verdict.setText(
                tr("As you predicted.") if right else tr("The answer: {answer}", answer=answer)
            )

    def _typeset(self) -> None:
        session, lines = self.tutor.session, [formula.lines[0] for formula in self._formulas]
        colour = session.theme.colour("text").name()
        job = (
            job_of(typeset, lines, colour)
            if self.tutor.is_bundled
            else typeset_untrusted(lines, colour)
        )
        session.worker.start("view:formulas", job, self._show_formulas, failed=self._show_as_typed)

    def _show_formulas(self, lines: list[Typeset]) -> None:
        for formula, line in zip(self._formulas, lines, strict=True):
            formula.show_typeset([line])

    def _show_as_typed(self, error: Exception) -> None:
        self._show_formulas([Typeset()] * len(self._formulas))
        self.tutor.session.messages.report(error)

    def _predict(self, number: int, checked: bool = True) -> None:
        self.tutor.predict(number)

    def _prose(self, text: Text) -> list[QWidget]:
        """Paragraphs with **bold** in them, and formulas between $$. Nothing else is markup."""
        session, parts = self.tutor.session, list[QWidget]()
        for at, piece in enumerate(in_language(text, current_language()).split("$$")):
            if at % 2:
                parts.append(formula := Formula(session.theme, session.worker, centred=True))
                formula.lines = [piece.strip()]
                if not self.tutor.is_bundled:  # its author may use the letters in other ways
                    formula.meanings = {}
                self._formulas.append(formula)
                continue
            for paragraph in filter(str.strip, re.split(r"\n\s*\n", piece)):
                marked = re.sub(
                    r"\*\*(.+?)\*\*", r"<b>\1</b>", html.escape(_words(paragraph)), flags=re.DOTALL
                )
                words = label(f'<p style="line-height: 112%">{marked}</p>', wrap=True)
                parts.append(words)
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
            tr("‹ Previous"), tr("The page before."), lambda: tutor.turn_to(tutor.number - 1)
        )
        self.back.setEnabled(tutor.number > 0)
        self.next = button(
            tr("Finish") if last else tr("Next ›"),
            tr("Go back to your own work, just as you left it.") if last else tr("The next page."),
            tutor.leave if last else lambda: tutor.turn_to(tutor.number + 1),
        )
        count = label(f"{tutor.number + 1} / {len(tutor.lesson.pages)}", "muted")
        self.setLayout(across(self.leave, None, count, self.back, self.next))
