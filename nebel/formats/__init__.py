"""Bytes to timed cues, verses or sentence pairs."""
