"""Files of more rows for the model on show: to test on, or to classify."""

from dataclasses import replace
from pathlib import Path

from logitscope.engine.analysis.predictions import NewRows, new_rows
from logitscope.engine.base.jobs import Job
from logitscope.engine.dataset.spec import Source
from logitscope.engine.dataset.testing import has_labels
from logitscope.engine.runs.problem import Problem
from logitscope.engine.tables.layout import Layout
from logitscope.engine.tables.table import Table
from logitscope.gui.base.language import tr, tr_message
from logitscope.gui.services.notices import Notices
from logitscope.gui.services.prompts import Prompts
from logitscope.gui.state.session import Session

_OF_CELLS = "missing_codes", "not_missing", "blank_class", "keep_case"


def _reading(
    problem: Problem, own: Layout | None, path: Path, to_test: bool
) -> Job[Table | NewRows]:
    """Its cells mean what the training file's do."""
    from logitscope.engine.tables.reading import open_table_file, reading_like

    file, table = open_table_file(path), problem.source.table
    layout = file.guess()
    layout = replace(
        layout, **{name: getattr(own, name) or getattr(layout, name) for name in _OF_CELLS if own}
    )
    other = yield from reading_like(table, problem.spec.target, file, layout)
    return other if to_test and has_labels(other, table, problem.spec) else new_rows(problem, other)


class OtherRows:
    def __init__(self, session: Session, notices: Notices, prompts: Prompts) -> None:
        self.session, self.notices, self.prompts = session, notices, prompts

    def browse_for_test(self) -> None:
        """A file with no labels is classified instead."""
        self._browse(tr("Open a test file"), to_test=True)

    def browse_to_classify(self) -> None:
        self._browse(tr("Open a file to classify"), to_test=False)

    def _browse(self, title: str, to_test: bool) -> None:
        session = self.session
        if not (path := self.prompts.table_to_open(title)):
            return
        problem = session.problem

        def use(rows: Table | NewRows) -> None:
            if isinstance(rows, Table):
                document = session.documents.current.but(test_share=0.0, test_classes=())
                session.documents.replace(
                    replace(document, source=Source(document.source.table, rows))
                )
                return
            if session.problem.reads_rows_as(problem):
                session.selection.classify(rows)
                session.display.show(session.stage.showing("predictions", "left"))
            notes = [tr("It has no labels to test by, so its rows are predicted.")] * to_test
            if notes := [*notes, *map(tr_message, rows.notes)]:
                self.notices.say(" ".join(notes))

        job = _reading(problem, session.runs.shown.origin.layout, path, to_test)
        self.notices.run("open", tr("Reading “{name}”…", name=path.name), job, use)
