"""TeX to SVG."""

import re
import threading
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

from logitscope.engine.base.isolation import Stopped, isolated
from logitscope.engine.base.jobs import Job
from logitscope.engine.base.messages import InputError

FONT_SIZE = 30
_WORDS = "log", "exp", "max", "min", "sqrt"
_FONTS = "mathrm", "text", "left", "right", "quad", *_WORDS
_INK = "#010203"  # stands for any colour, so that a new theme need set no formula again
_one_at_a_time = threading.Lock()


class Symbol(NamedTuple):
    text: str
    box: tuple[float, float, float, float]  # left, top, width and height, in the SVG's units


class Typeset(NamedTuple):
    svg: bytes = b""  # nothing, for a line that is not valid TeX
    symbols: tuple[Symbol, ...] = ()


def typeset(lines: list[str], colour: str) -> list[Typeset]:
    coloured = _INK.encode(), colour.encode()
    return [Typeset(svg.replace(*coloured), symbols) for svg, symbols in map(_svg, lines)]


def typeset_untrusted(lines: list[str], colour: str) -> Job[list[Typeset]]:
    """For formulas from a file: each level of nesting doubles the typesetter's time."""
    try:
        return (yield from isolated(partial(typeset, lines, colour), 200_000_000, seconds=1.5))
    except Stopped:
        raise InputError(
            "A formula on this page is too large or too deeply nested to typeset, so the page’s "
            "formulas are shown as they were typed."
        ) from None


@lru_cache(maxsize=256)
def _svg(tex: str) -> Typeset:
    with _one_at_a_time:
        import ziamath

        ziamath.config.svg2 = False  # Qt reads SVG 1 only
        try:
            formula = ziamath.Latex(tex, size=FONT_SIZE, color=_INK, inline=True)
            return Typeset(str(formula.svg()).encode(), tuple(_symbols(formula.node, 0, 0)))
        except Exception:  # the parser has no one kind of error
            return Typeset()


def _symbols(node: Any, x: float, y: float) -> Iterator[Symbol]:
    """The letters, words and operators in ziamath's layout. A row of upright letters is a word."""
    children = getattr(node, "nodes", [])
    letters = [getattr(child, "string", "") for child in children]
    is_word = len(letters) > 2 and all(letter.isascii() and letter.isalpha() for letter in letters)
    is_word = is_word and not any(child.style.mathvariant.italic for child in children)
    if text := "".join(letters) if is_word else getattr(node, "string", "").strip():
        left, right, bottom, top = node.bbox
        yield Symbol(text, (x + left, y - top, right - left, top - bottom))
        return
    for child, (across, down) in zip(children, getattr(node, "nodexy", []), strict=False):
        yield from _symbols(child, x + across, y + down)


def spoken(tex: str) -> str:
    """A formula as one line of plain text, for a screen reader."""
    from latex2mathml.symbols_parser import convert_symbol

    def symbol(command: re.Match[str]) -> str:
        code = None if command[1] in _FONTS else convert_symbol(command[0])
        return chr(int(code, 16)) if code else command[1] * (command[1] in _WORDS)

    text, group = tex[:1000], r"\{((?:[^{}]|\{[^{}]*\})*)\}"
    for _ in range(3):
        text = re.sub(rf"\\d?frac{group}{group}", r"(\1) / (\2)", text)
    text = re.sub(r"\\([A-Za-z]+|.)", symbol, text)
    return " ".join(text.replace("{", "(").replace("}", ")").split())
