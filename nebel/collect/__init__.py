"""Sources: find and fetch document pairs."""
