"""SQL that several of the store's modules use."""

AMONG = "IN (SELECT value FROM json_each(?))"  # takes a JSON list, so one statement serves any length
