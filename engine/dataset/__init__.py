"""From a table and a spec to labelled rows of numbers."""
