"""Candidates and their measures."""
