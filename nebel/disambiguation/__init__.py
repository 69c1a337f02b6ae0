"""Word senses in a workspace: its examples, its models and their use."""
