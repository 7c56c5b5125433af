"""What the window does for the user: opening, saving, exporting and telling."""
