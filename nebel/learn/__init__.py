"""The learning cycle: it runs the stages and keeps what they find in the store."""
