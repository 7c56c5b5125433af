"""The numbers and words on the right."""
