"""A spec trained on a problem, and ways to look at one step of it."""
