"""Looking words up, and reviewing what the machine believes."""
