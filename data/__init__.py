"""Bundled data sets and their credits."""

from pathlib import Path

FOLDER = Path(__file__).parent
