"""What a label means: yes, no, or the opposite of another."""

import re

from logitscope.engine.tables.table import label_key

_YES = {"1", "yes", "y", "true", "t", "是", "ja", "oui", "sí", "si", "sim", "да"}
_NO = {"0", "no", "n", "false", "f", "否", "nein", "non", "não", "нет"}
# The event that is modelled, and its absence.
_EVENTS = {"+", "positive", "pos", "success", "successes", "case", "cases", "ncases", "阳性"}
_ABSENCES = {
    "-",
    "−",
    "negative",
    "neg",
    "failure",
    "failures",
    "control",
    "controls",
    "ncontrols",
    "阴性",
}
_NEGATION = re.compile(
    r"\b(?:not|no|non|never|none|without|nicht|kein|не)\b|n['’]t\b|[不未非无没無]"
)
_PREFIXES = "not", "non", "no", "un", "in", "dis"


def truth(label: str) -> bool | None:
    """Of a word for yes or for no."""
    key = label_key(label)
    return True if key in _YES else False if key in _NO else None


def words_of(name: str) -> list[str]:
    """PassengerId, passenger_id and “Passenger ID” have the same words."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def affirmative(first: str, second: str) -> str | None:
    """Of two labels, the one that is y = 1 by its meaning, if their meanings say."""
    one, other = _leaning(first, second), _leaning(second, first)
    return first if one > other else second if other > one else None


def _leaning(label: str, other: str) -> int:
    key, words = label_key(label), " ".join(words_of(label.replace("'", "").replace("’", "")))
    if key in _YES | _EVENTS:
        return 1
    if key in _NO | _ABSENCES:
        return -1
    is_prefixed = any(key == prefix + label_key(other) for prefix in _PREFIXES)
    return -int(is_prefixed or bool(_NEGATION.search(key) or _NEGATION.search(words)))
