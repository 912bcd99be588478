"""OMEGA's behavioural analysis: `load DATABASE LOG` fills its tables, and `analyse DATABASE` times one pass.

The time covers its extractors alone: neither starting Python nor storing what they find.
"""

import importlib.util
import json
import sqlite3
import sys
import time
from contextlib import closing
from importlib.metadata import distribution

SCHEMA = """
CREATE TABLE coord_sessions (session_id TEXT PRIMARY KEY, project TEXT, started_at TEXT, last_heartbeat TEXT);
CREATE TABLE coord_audit (id INTEGER PRIMARY KEY, session_id TEXT, tool_name TEXT, created_at TEXT);
CREATE TABLE coord_git_events (session_id TEXT, event_type TEXT, branch TEXT, message TEXT);
CREATE TABLE coord_file_claims (session_id TEXT, file_path TEXT);
CREATE TABLE coord_handoffs (
    session_id TEXT, completed_tasks TEXT, blocked_items TEXT, next_steps TEXT, decisions_made TEXT
);
CREATE TABLE coord_tasks (session_id TEXT, status TEXT, claimed_at TEXT, completed_at TEXT);
CREATE INDEX audit_by_session ON coord_audit (session_id);
"""


def load(database: sqlite3.Connection, path: str) -> None:
    database.executescript(SCHEMA)
    sessions: dict[str, list[str]] = {}
    with open(path, encoding="utf-8") as log, database:
        for call in map(json.loads, log):
            session, when = call["session"], call["timestamp"]
            sessions.setdefault(session, [session, call["project"], when, when])[3] = when
            database.execute("INSERT INTO coord_audit VALUES (NULL, ?, ?, ?)", (session, call["description"], when))
        database.executemany("INSERT INTO coord_sessions VALUES (?, ?, ?, ?)", sessions.values())


def analyse(database: sqlite3.Connection) -> None:
    # The one file is loaded alone, since the package would bring in its memory store and embedder.
    source = str(distribution("omega-memory").locate_file("omega/behavioral.py"))
    spec = importlib.util.spec_from_file_location("behavioral", source)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    analyzer = module.BehavioralAnalyzer(database)
    extractors = [name for name in dir(analyzer) if name.startswith("analyze_") and name != "analyze_and_store"]
    start = time.perf_counter()
    patterns = [pattern for name in extractors for pattern in getattr(analyzer, name)()]
    seconds = time.perf_counter() - start
    if not patterns:
        raise SystemExit("OMEGA found nothing, so its tables aren't as it expects them")
    print(json.dumps({"seconds": seconds}))


def main() -> None:
    action, path, *log = sys.argv[1:]
    with closing(sqlite3.connect(path)) as database:
        if action == "load":
            load(database, *log)
        else:
            analyse(database)


if __name__ == "__main__":
    main()
