"""The peak memory of each command, with every table full."""

import json
from collections.abc import Iterator

from .bench import Bench
from .habitude import Habitude
from .process import Command
from .row import Row, within_mib
from .turn import FULL_TABLES, request

HOOK_PAYLOAD = {"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": "/", "prompt": "fix the build"}
PLAIN_COMMANDS = ["context", "next", "profile", "patterns", "patterns --all", "learn", "skills", "status"]


def everyday(habitude: Habitude) -> dict[str, Command]:
    """Every command that reads or adds to a store, but for the bulk ones."""
    pattern = habitude.habit_ids()[0]
    plain = [*PLAIN_COMMANDS, "status --check", "events", "daemon --once"]
    calls = [request("record", description="water the plants"), request("context"), request("next"), request("review")]
    return {words: habitude.command(*words.split()) for words in plain} | {
        "record": habitude.command("record", "book a table for two"),
        "hook": habitude.command("hook", stdin=json.dumps(HOOK_PAYLOAD).encode()),
        "patterns ID": habitude.command("patterns", pattern),
        "skills QUERY": habitude.command("skills", "what happened on slack"),
        "deny": habitude.command("deny", pattern),
        "confirm": habitude.command("confirm", pattern),
        "serve": habitude.command("serve", stdin=b"".join(calls)),
        "backup": habitude.command("backup", habitude.data_dir.with_suffix(".backup")),
    }


def highest(measure: str, commands: dict[str, Command], bar: int) -> Iterator[Row]:
    peaks = {name: command.peak_mib() for name, command in commands.items()}
    ranked = sorted(peaks, key=lambda name: -peaks[name])
    yield within_mib(f"{measure} (highest of {len(peaks)}: `{ranked[0]}`)", peaks[ranked[0]], bar)
    yield Row("The others, in MiB", ", ".join(f"`{name}` {peaks[name]:.1f}" for name in ranked[1:]))


def rows(bench: Bench) -> Iterator[Row]:
    habitude = bench.lived_in(bench.events, model=False)
    yield from highest(f"Peak memory, no model, {bench.events:,} events", everyday(habitude), 12)
    bulk = {
        "ingest": bench.empty(model=False).command("ingest", bench.log("year", bench.events)),
        "rebuild": habitude.command("rebuild"),
        "restore": bench.empty(model=False).command("restore", habitude.data_dir.with_suffix(".backup")),
        "repair": habitude.command("repair"),
        "forget": habitude.command("forget", "dentist", "--yes"),
    }
    yield from highest("Peak memory of bulk work, no model", bulk, 24)

    habitude = bench.lived_in(FULL_TABLES, model=True)
    habitude.run("record", bench.new_messages(1)[0])
    commands = {name: habitude.command(name) for name in ["learn", "rebuild"]}
    yield from highest("Peak memory with the model", commands, 32)
