"""TeX to SVG."""

import threading
from functools import lru_cache, partial

from logitscope.engine.base.isolation import Stopped, isolated
from logitscope.engine.base.jobs import Job
from logitscope.engine.base.messages import InputError

FONT_SIZE = 30
_one_at_a_time = threading.Lock()


def typeset(lines: list[str], colour: str) -> list[bytes]:
    """An SVG for each line, or nothing for one that is not valid TeX."""
    return [_svg(line, colour) for line in lines]


def typeset_untrusted(lines: list[str], colour: str) -> Job[list[bytes]]:
    """For formulas from a file: each level of nesting doubles the typesetter's time."""
    try:
        return (yield from isolated(partial(typeset, lines, colour), 200_000_000, seconds=1.5))
    except Stopped:
        raise InputError(
            "A formula on this page is too large or too deeply nested to typeset, so the page’s "
            "formulas are shown as they were typed."
        ) from None


@lru_cache(maxsize=256)
def _svg(tex: str, colour: str) -> bytes:
    with _one_at_a_time:
        import ziamath

        ziamath.config.svg2 = False  # Qt reads SVG 1 only
        try:
            return str(ziamath.Latex(tex, size=FONT_SIZE, color=colour, inline=True).svg()).encode()
        except Exception:  # the parser has no one kind of error
            return b""
