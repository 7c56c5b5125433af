"""Runs as scripts, pictures and tables."""
