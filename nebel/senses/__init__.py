"""Word-sense disambiguation, as functions from data to data (Specia, 2007)."""
