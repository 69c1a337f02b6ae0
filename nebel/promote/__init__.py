"""Naive Bayes: from measures to beliefs."""
