"""Cleaning, splitting, tokenising, tagging and lemmatising."""
