"""Stores events in OpenKoi's table with Python's sqlite3: `import DATABASE LOG`, or `record DATABASE TEXT`.

An import is one transaction with rising ids, which is SQLite's best case.
"""

import json
import sqlite3
import sys
import uuid
from contextlib import closing
from datetime import UTC, datetime

SCHEMA = """
PRAGMA journal_mode = WAL;
CREATE TABLE usage_events (
    id TEXT PRIMARY KEY, event_type TEXT NOT NULL, channel TEXT, description TEXT, category TEXT, skills_used TEXT,
    score REAL, timestamp TEXT NOT NULL, day TEXT NOT NULL, hour INTEGER, day_of_week INTEGER
);
CREATE INDEX idx_events_day ON usage_events(day);
"""
INSERT = "INSERT INTO usage_events VALUES (?, ?, ?, ?, ?, NULL, NULL, ?, ?, ?, ?)"


def row(key: str, event: dict[str, str]) -> tuple[str | int | None, ...]:
    written = event["timestamp"]
    time = datetime.fromisoformat(written)
    fields = event["event_type"], event.get("channel"), event["description"], event.get("category")
    return key, *fields, written, written[:10], time.hour, time.weekday()


def main() -> None:
    action, path, argument = sys.argv[1:]
    with closing(sqlite3.connect(path)) as database, database:
        if action == "import":
            database.executescript(SCHEMA)
            with open(argument, encoding="utf-8") as log:
                database.executemany(INSERT, (row(f"{n:09}", json.loads(line)) for n, line in enumerate(log)))
        else:
            event = {"timestamp": datetime.now(UTC).isoformat(), "event_type": "task", "description": argument}
            database.execute(INSERT, row(str(uuid.uuid4()), event))


if __name__ == "__main__":
    main()
