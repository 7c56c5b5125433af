"""Tables that need no file from the user."""
