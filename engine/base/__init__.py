"""What every layer uses: arrays, messages, jobs, numbers as text, and files."""
