"""What the engine has to say, kept as template and values so that it can be translated."""

from collections.abc import Callable, Iterable
from functools import partial


class Message:
    """The English template is the message's code: translate it first, then fill it in."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values

    def render(self, translate: Callable[[str], str]) -> str:
        values = {
            name: value.render(translate) if isinstance(value, Message) else value
            for name, value in self.values.items()
        }
        return translate(self.template).format(**values)

    def __str__(self) -> str:
        return self.render(str)

    def __repr__(self) -> str:
        return f"Message({str(self)!r})"


class InputError(Exception):
    """The data or the settings cannot be used; the message names the cause."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.message = Message(template, **values)
        super().__init__(str(self.message))

    def __reduce__(self) -> tuple[Callable[..., "InputError"], tuple[str]]:
        return partial(type(self), **self.message.values), (self.message.template,)


def translatable(text: str) -> str:
    """Mark a text for the catalogue; whoever shows it translates it."""
    return text


def listed(names: Iterable[str], most: int = 6) -> str:
    """The first few names, short enough for one line of a message."""
    every = list(names)
    return ", ".join(every[:most]) + (", …" if len(every) > most else "")
