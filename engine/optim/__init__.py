"""Climbing the objective: the update rules, the training loop and the optimum."""
