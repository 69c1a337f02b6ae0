"""Dependency parsing of sentences that are already tokenised and tagged."""
