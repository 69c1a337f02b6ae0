"""People's verdicts. Only this module writes them, so the machine can never overturn one."""

from collections.abc import Iterable

from nebel.identity import SOURCE, TARGET, pair_id, term_id
from nebel.lexicon import kind_of
from nebel.store.database import Database

_EVENTS = {True: "accepted", False: "rejected", None: "undone"}


def save_verdicts(database: Database, verdicts: Iterable[tuple[str, str, bool | None]]) -> int:
    """Accept, reject or (with None) undo each pair of tidy terms. Returns how many changed."""
    changed = 0
    with database.transaction() as connection:
        for source, target, accepted in verdicts:
            source_id, target_id = term_id(source, SOURCE), term_id(target, TARGET)
            entry = pair_id(source_id, target_id)
            if database.value("SELECT verdict FROM entries WHERE id = ?", [entry]) == accepted:
                continue
            ((score,),) = connection.execute(
                "INSERT INTO entries (id, source_id, target_id, source, target, kind, verdict)"
                " VALUES (?, ?, ?, ?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET verdict = excluded.verdict RETURNING score",
                (entry, source_id, target_id, source, target, kind_of(source, target), accepted),
            )
            connection.execute(
                "DELETE FROM entries WHERE id = ? AND verdict IS NULL AND sightings = 0", [entry]
            )
            connection.execute(
                "INSERT INTO history VALUES (NULL, ?, strftime('%s'), ?, ?, '')",
                (entry, _EVENTS[accepted], score),
            )
            changed += 1
        database.add_to_fact("verdicts_given", changed)
    return changed
