"""LogitScope against its baselines, timed in one run. See docs/performance.md."""
