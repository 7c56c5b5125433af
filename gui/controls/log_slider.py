"""A setting that spans orders of magnitude: typed exactly, or dragged live."""

from collections.abc import Callable
from math import log10

from logitscope.engine.base.formatting import parse, parse_whole, short
from logitscope.gui.base.language import tr
from logitscope.gui.state.session import Session
from logitscope.gui.widgets.parts import Entry, Slider, explained

_PER_DECADE = 40


def number_entry(
    session: Session, entered: Callable[[float], object], whole: bool = False
) -> Entry:
    def read(text: str) -> None:
        try:
            value = parse_whole(text) if whole else parse(text)
        except ValueError:
            wanted = tr("“{text}” is not a whole number.", text=text)
            session.messages.say(wanted if whole else tr("“{text}” is not a number.", text=text))
        else:
            entered(value)

    return Entry(read)


class LogSlider:
    """Its owner lays out the entry and the slider."""

    def __init__(
        self,
        session: Session,
        name: str,
        title: str,
        tip: str,
        decades: tuple[int, int],
        value: Callable[[], float],
        factor: Callable[[], float] = lambda: 1.0,  # from the setting to the number that shows
    ) -> None:
        self.session, self.name, self.title, self.tip = session, name, title, tip
        self._value, self._factor, (self._low, high) = value, factor, decades
        entry = number_entry(
            session, lambda typed: session.documents.change(**{name: typed / factor()})
        )
        self.entry = explained(entry, tip, title)
        self.slider = explained(Slider((high - self._low) * _PER_DECADE, self._move), tip, title)
        self.slider.setSingleStep(2)

    def sync(self) -> None:
        px, value = self.session.theme.px, self._value()
        self.entry.show_text(text := short(value * self._factor(), 9))
        # A number that is cut off reads as another number.
        width = self.entry.fontMetrics().horizontalAdvance(text) + px(26)
        self.entry.setFixedWidth(max(width, px(66)))
        self.slider.show_value(round((log10(max(value, 1e-300)) - self._low) * _PER_DECADE))

    def _move(self, position: int) -> None:
        rounded = float(f"{10 ** (self._low + position / _PER_DECADE):.2g}")
        self.session.documents.change(self.slider.gesture, **{self.name: rounded})


def rate_in_force(session: Session) -> float:
    return session.spec.rate or session.run.schedule.safe_rate


def rate_slider(session: Session) -> LogSlider:
    tip = tr("The length of a step. Too small crawls; too large overshoots.")
    title = tr("Learning rate α")
    return LogSlider(session, "rate", title, tip, (-5, 3), lambda: rate_in_force(session))
