"""What became of the rows and what was guessed, each guess with a click that overrules it."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from logitscope.engine.base.formatting import short
from logitscope.engine.base.messages import Remedy
from logitscope.engine.dataset.defaults import class_notes, target_notes
from logitscope.gui.base.language import tr, tr_message
from logitscope.gui.services.opening import Opener
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.parts import button, down, explained, label, literal, named

_MOST_OFFERS = 4


class RowNotes(QWidget):
    def __init__(self, session: Session, opener: Opener) -> None:
        super().__init__()
        self.session, self._opener = session, opener
        self._text = named(label(role="note", wrap=True), tr("Rows in use"))
        self._notes: list[str] = []
        self._remedies: list[Remedy] = []
        self._shown: object = None
        self._offers: list[QPushButton] = [
            button(
                "", tr("Make this change. Undo takes it back."), partial(self._apply, at), "link"
            )
            for at in range(_MOST_OFFERS)
        ]
        for offer in self._offers:
            named(offer, tr("Overrule the guess")).setMinimumWidth(1)
        self.setLayout(down(self._text, *self._offers, spacing=0))

    def sync(self) -> None:
        if (subject := (self.session.problem, self.session.runs.shown.origin)) != self._shown:
            self._shown = subject
            self._gather()
        # Edits are counted at once, so that this grows together with the offer to save them.
        edits = len(self.session.spec.edits)
        counts = " ".join(
            self._counts() + [tr("Edited by hand: {count:,}.", count=edits)] * bool(edits)
        )
        self._text.setText((" " if len(self._notes) < 2 else "\n").join([counts, *self._notes]))

    def _gather(self) -> None:
        document, notes = self.session.runs.shown, self.session.problem.notes
        if has_file := document.origin.file is not None:
            table = document.source.table
            notes += target_notes(table, document.spec) + class_notes(table, document.spec)
        self._notes = [*map(tr_message, notes)]
        remedies = (note.remedy for note in notes if note.remedy)
        self._remedies = [
            *{each.option: each for each in remedies if each.spec or has_file}.values()
        ]
        for at, offer in enumerate(self._offers):
            offer.setVisible(at < len(self._remedies))
            if at < len(self._remedies):
                offer.setText(literal(title := tr_message(self._remedies[at].title)))
                explained(offer, title, title)

    def _counts(self) -> list[str]:
        problem = self.session.problem
        data, total, edits = problem.data, len(problem.source.table), problem.spec.edits
        if data.rows.weights is not None:
            trained, tested = (
                short(data.observations(rows), 12) for rows in (data.train, data.test)
            )
            parts = [tr("Observations: {count}", count=trained) + "."]
            parts += [tr("To test on: {count}.", count=tested)] * bool(data.tested)
        elif data.tested:
            parts = [
                tr(
                    "{train:,} training and {test:,} test rows.",
                    train=data.trained,
                    test=data.tested,
                )
            ]
        elif data.trained == total or edits:
            parts = [tr("{count:,} rows.", count=data.trained)]
        else:
            parts = [tr("{count:,} of {total:,} rows.", count=data.trained, total=total)]
        return parts + [tr("Gaps filled: {count:,}.", count=data.filled)] * bool(data.filled)

    def _apply(self, at: int) -> None:
        if not self.session.runs.pending:
            self._opener.apply(self._remedies[at])
