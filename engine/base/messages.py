"""What the engine has to say, kept as template and values so that it can be translated."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self


@dataclass(frozen=True)
class Remedy:
    """One click in the window, or an option on the command line."""

    title: "Message"
    option: str
    layout: Mapping[str, Any] = field(default_factory=dict)  # changes to how the file is read
    spec: Mapping[str, Any] = field(default_factory=dict)


class Message:
    """The English template is the message's code: translate it first, then fill it in."""

    def __init__(self, template: str, /, **values: object) -> None:
        self.template = template
        self.values = values
        self.remedy: Remedy | None = None

    def offering(self, remedy: Remedy) -> Self:
        self.remedy = remedy
        return self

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

    def offering(self, remedy: Remedy) -> Self:
        self.message.offering(remedy)
        return self

    def __reduce__(self) -> tuple[Callable[..., "InputError"], tuple[str]]:
        return partial(type(self), **self.message.values), (self.message.template,)


def translatable(text: str) -> str:
    """Mark a text for the catalogue; whoever shows it translates it."""
    return text


def listed(names: Iterable[str], most: int = 6) -> str:
    """The first few names, short enough for one line of a message."""
    every = list(names)
    return ", ".join(every[:most]) + (", …" if len(every) > most else "")


def for_shell(value: str) -> str:
    """An option's value, in the quotes that every shell takes if it needs any."""
    return value if re.fullmatch(r"[\w.,=+-]+", value) else f'"{value}"'
