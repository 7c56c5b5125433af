"""Telling the user what is wrong with a request."""

import logging

from PySide6.QtCore import QObject, Signal

from logitscope.engine.base.messages import InputError
from logitscope.gui.base.language import tr, tr_message


class Messages(QObject):
    said = Signal(str)
    withdrawn = Signal()

    def say(self, text: str) -> None:
        self.said.emit(text)

    def withdraw(self) -> None:
        """The user has made a newer request, so what was said of the last one no longer holds."""
        self.withdrawn.emit()

    def report(self, error: BaseException) -> None:
        if isinstance(error, InputError):
            self.say(tr_message(error.message))
            return
        logging.getLogger("logitscope").error("Unexpected fault", exc_info=error)
        self.say(
            tr(
                "Something went wrong, and is in the log. Your work can still be saved. {fault}",
                fault=f"{type(error).__name__}: {error}"[:300],
            )
        )
