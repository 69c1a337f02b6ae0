"""SQLite: all SQL and all migrations."""
