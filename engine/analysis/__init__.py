"""What can be worked out about a run or a fit."""
