"""How the workspace spells terms, for putting right what a spreadsheet changed."""

from nebel.identity import term_id
from nebel.store.database import Database


def terms_of(database: Database, entry: int) -> tuple[str, str] | None:
    rows = database.rows("SELECT source, target FROM entries WHERE id = ?", [entry])
    return rows[0] if rows else None


def usual_spelling(database: Database, term: str, side: int) -> str | None:
    """The term with the capitals that the text gives it, if the text has it."""
    column = ("source", "target")[side]
    sql = f"SELECT {column} FROM contenders WHERE {column}_id = ? ORDER BY weight DESC LIMIT 1"
    return database.value(sql, [term_id(term, side)])
