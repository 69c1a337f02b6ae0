"""Entities, roles, relations, coreference and summaries. Every stage is a function from data to data."""
