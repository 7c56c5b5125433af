"""Watch logistic regression learn, one step at a time."""
