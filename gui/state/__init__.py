"""What the window shows, each piece with one owner."""
