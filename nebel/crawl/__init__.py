"""Runs the sources: when each is due, how much it may fetch, and what a failure means."""
