"""Themes, fonts, icons, translations and lessons."""

from pathlib import Path

FOLDER = Path(__file__).parent
