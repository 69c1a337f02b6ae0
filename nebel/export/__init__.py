"""The lexicon in the formats of other tools."""
