"""Scenes and lessons, and their files."""
