"""The mathematics. Start with logistic.py."""
