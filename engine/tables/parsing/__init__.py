"""From cells of text to columns of numbers and labels."""
