"""Numbers as they are printed and typed."""

import re
import unicodedata
from math import ceil, floor, isfinite, log10


def number(value: float, decimals: int = 4) -> str:
    """Fixed decimals where they say enough, and as many digits in powers of ten where not."""
    size = abs(value)
    if not isfinite(value):  # as an odds ratio can be
        return "∞" if value > 0 else "−∞" if value < 0 else "–"
    if size >= 1e6 or 0 < size < 10.0 ** -min(decimals - 1, 3):
        mantissa, exponent = f"{value:.{max(decimals - 2, 2)}e}".split("e")
        text = f"{mantissa}e{int(exponent)}"
    else:
        spare_digits = max(floor(log10(size)) - 1, 0) if size else 0
        text = f"{value + 0.0:.{max(decimals - spare_digits, 0)}f}"
    return text.replace("-", "−")


def short(value: float, digits: int = 6) -> str:
    """A setting or a measurement, without trailing zeros."""
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".partition("e")
    return (f"{mantissa}e{int(exponent)}" if exponent else mantissa).replace("-", "−")


def percent(share: float) -> str:
    """Never 100% or 0% unless it is exactly that."""
    for decimals in range(1, 7):
        text = f"{share:.{decimals}%}"
        if float(text[:-1]) not in (0, 100):
            return text
    return f"{share:.0%}"


def _plain(text: str) -> str:
    """A Chinese keyboard gives full-width digits and marks, and 。 for the full stop."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("。", ".")


def parse(text: str) -> float:
    """Reads what this module prints, a decimal comma, and a fraction such as 1/118."""
    above, slash, below = _plain(text).replace(",", ".").partition("/")
    if slash and not float(below):
        raise ValueError(text)
    return float(above) / float(below) if slash else float(above)


def parse_whole(text: str) -> int:
    """Commas may group the thousands."""
    value = float(_plain(text).replace(",", ""))
    if not value.is_integer():
        raise ValueError(text)
    return int(value)


def parse_list(text: str) -> list[float]:
    words = _plain(re.sub("[，、]", ", ", text)).strip("()[]【】").replace(";", " ")
    # "1,5 2,5" has decimal commas; in "1, 2" and "1,2" they separate.
    decimal_commas = " " in words and not re.search(r",\s|,[^\s]*[,.]|\.[^\s]*,", words)
    return [parse(word) for word in (words if decimal_commas else words.replace(",", " ")).split()]


def subscript(index: int) -> str:
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def round_spacing(least: float, multiples: tuple[int, ...] = (1, 2, 5, 10)) -> float:
    unit = 10.0 ** floor(log10(least))
    return next(unit * times for times in multiples if unit * times >= least)


def round_values(low: float, high: float, most: float) -> list[float]:
    """Evenly spaced, for ticks."""
    spacing = round_spacing((high - low) / max(most, 2))
    return [k * spacing for k in range(ceil(low / spacing), floor(high / spacing + 1e-9) + 1)]
