"""The interface's language. English is the source; other languages are gettext catalogues."""

from PySide6.QtCore import QLocale

from logitscope.engine.messages import Message
from logitscope.resources import FOLDER

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_language = "en"
_catalogue: dict[str, str] = {}


def current_language() -> str:
    return _language


def system_language() -> str:
    preferred = QLocale.system().uiLanguages()
    return "zh_CN" if preferred and preferred[0].startswith("zh") else "en"


def use_language(language: str) -> None:
    global _language
    _language = language
    _catalogue.clear()
    if language != "en":
        import polib

        entries = polib.pofile(str(FOLDER / "translations" / f"{language}.po"))
        _catalogue.update((entry.msgid, entry.msgstr) for entry in entries.translated_entries())


def tr(template: str, /, **values: object) -> str:
    """Translate, then fill in. The template must be a literal, or one marked `translatable`."""
    return _catalogue.get(template, template).format(**values)


def tr_message(message: Message) -> str:
    return message.render(lambda template: _catalogue.get(template, template))
