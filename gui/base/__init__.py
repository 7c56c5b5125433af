"""The language, the theme, the preferences and the worker threads."""
