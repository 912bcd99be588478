"""An assistant's whole turn: record a new message, get the context, ask what is next."""

import json
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle
from pathlib import Path

from .bench import Bench
from .habitude import Habitude
from .process import Command, median_seconds, overwriting, seconds, status_mib
from .row import Row, duration

FULL_TABLES = 50_000
"""A year of this many events fills every table."""
LONGEST_BACKLOG = 256
"""A read that finds more events than this in the inbox drains it."""
TIMED_TURNS = 32
HOUSEHOLD = 5
ALLOWANCE_SECONDS = 0.002
DAEMON_SETTLES_SECONDS = 2

Process = subprocess.Popen[bytes]


def request(tool: str, **arguments: str) -> bytes:
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    return json.dumps(call).encode() + b"\n"


@contextmanager
def running(command: Command) -> Iterator[Process]:
    with subprocess.Popen(command.words, env=command.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.terminate()


def served_turn(server: Process, message: str, user: str = "") -> None:
    assert server.stdin and server.stdout
    record = request("record", event_type="message", description=message, user=user)
    for line in [record, request("context", user=user), request("next", user=user)]:
        server.stdin.write(line)
        server.stdin.flush()
        reply = json.loads(server.stdout.readline())
        if "result" not in reply or reply["result"].get("isError"):
            raise SystemExit(f"`serve` answered {reply}")


def command_turn(habitude: Habitude, message: str) -> None:
    habitude.run("record", message, "--type=message")
    habitude.run("context")
    habitude.run("next")


def sync_seconds(folder: Path) -> float:
    with overwriting(folder) as overwrite:
        return median_seconds(overwrite, 101)


def rows(bench: Bench) -> Iterator[Row]:
    habitude = bench.lived_in(FULL_TABLES, model=True)
    messages = bench.new_messages(2 * LONGEST_BACKLOG + 1)
    with running(habitude.command("daemon")) as daemon, running(habitude.command("serve")) as server:
        time.sleep(DAEMON_SETTLES_SECONDS)
        turns = [seconds(partial(served_turn, server, message)) for message in messages[: LONGEST_BACKLOG + 1]]
        serving, waiting = status_mib(server.pid, "VmHWM"), status_mib(daemon.pid, "VmRSS")
    ours = statistics.median(turns[LONGEST_BACKLOG - TIMED_TURNS : LONGEST_BACKLOG])
    embedding, sync = bench.criterion_seconds("embedding", "embed/12", model=True), sync_seconds(bench.folder())
    bar = f"{duration(embedding)} to embed + {duration(sync)} to sync + {duration(ALLOWANCE_SECONDS)}"
    holds = ours <= embedding + sync + ALLOWANCE_SECONDS
    yield Row("A turn through `serve`, at the longest backlog", duration(ours), "", bar, holds)
    yield Row("Its first turn / the turn that drains", f"{duration(turns[0])} / {duration(turns[-1])}")
    yield household_row(bench, messages)

    backlog = messages[LONGEST_BACKLOG + 1 :]
    for message in backlog[:-TIMED_TURNS]:
        habitude.run("record", message, "--type=message")
    habitude.run("next")
    by_command = statistics.median(
        seconds(partial(command_turn, habitude, message)) for message in backlog[-TIMED_TURNS:]
    )
    yield Row("The same turn as three commands, loading the model", duration(by_command))
    yield Row(
        "`serve` at its peak, and an idle `daemon`", f"{serving:.1f} + {waiting:.1f} = {serving + waiting:.1f} MiB"
    )

    hooked = [hook_only_seconds(bench, events) for events in [bench.events // 100, bench.events // 10]]
    measure = f"`context` after {bench.events // 100:,} / {bench.events // 10:,} events that no model has seen"
    yield Row(measure, f"{duration(hooked[0])} / {duration(hooked[1])}", "", "1.5x", hooked[1] <= 1.5 * hooked[0])


def household_row(bench: Bench, messages: list[str]) -> Row:
    """Users with full tables take turns on one server, in step with one user on another."""
    alone, household = bench.lived_in(FULL_TABLES, model=True), bench.empty(model=True)
    users = [f"user{number}" for number in range(HOUSEHOLD)]
    for user in users:
        shutil.copytree(alone.data_dir, household.data_dir / "users" / user)
    with running(alone.command("serve")) as for_one, running(household.command("serve")) as for_all:
        pairs = [
            (seconds(partial(served_turn, for_one, message)), seconds(partial(served_turn, for_all, message, user)))
            for message, user in zip(messages[:LONGEST_BACKLOG], cycle(users))
        ]
        peak = status_mib(for_all.pid, "VmHWM")
    one, several = map(statistics.median, zip(*pairs, strict=True))
    measure, ours = f"A turn with {HOUSEHOLD} users taking turns", f"{several / one:.2f}x, in {peak:.1f} MiB"
    return Row(measure, ours, f"One user: {duration(one)}", "1.5x", several <= 1.5 * one)


def hook_only_seconds(bench: Bench, events: int) -> float:
    """The time of `context` for someone who has the model, and has long run no command that loads it."""
    habitude = bench.lived_in(FULL_TABLES, model=True)
    habitude.run("record", bench.new_messages(1)[0])
    habitude, log = habitude.later(24 * 60), bench.folder() / "since.jsonl"
    call = {"timestamp": habitude.later(-60).now.isoformat(), "event_type": "tool", "description": "Read"}
    log.write_text(f"{json.dumps(call)}\n" * events, encoding="utf-8")
    # From before the events, so that the import mines none of them.
    habitude.later(-25 * 60).run("ingest", log)
    return median_seconds(partial(habitude.run, "context"), 21)
