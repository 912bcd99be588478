"""The binary, on a fresh data directory."""

import json
import pathlib
import shutil
import subprocess
import tempfile
import weakref
from collections.abc import Sequence
from datetime import datetime
from typing import Any, Self

from .errors import BenchError

Record = dict[str, Any]
"""A JSON object."""

PROMPT_PARTS = ("preferences", "patterns", "recent_corrections")


class Store:
    """A data directory that is read as of `now`, and lasts as long as this object."""

    def __init__(self, binary: str, now: datetime, zone: str, config: str = "") -> None:
        folder = tempfile.mkdtemp()
        pathlib.Path(folder, "config.toml").write_text(config, encoding="utf-8")
        weakref.finalize(self, shutil.rmtree, folder)
        self._command = [binary, "--data-dir", folder, "--tz", zone, "--now", now.isoformat(), "--json"]

    def run(self, *words: str, feed: Sequence[Record] = ()) -> str:
        text = "".join(json.dumps(record) + "\n" for record in feed)
        try:
            done = subprocess.run(
                [*self._command, *words], input=text, encoding="utf-8", capture_output=True, check=False
            )
        except OSError as error:
            raise BenchError(f"can't run {self._command[0]}: {error.strerror}") from error
        if done.returncode:
            raise BenchError(f"`{' '.join(words)}` exited with {done.returncode}: {done.stderr.strip()[-300:]}")
        return done.stdout

    def json(self, *words: str) -> Any:  # noqa: ANN401 (each command has a shape of its own)
        return json.loads(self.run(*words))

    def lines(self, *words: str, feed: Sequence[Record] = ()) -> list[Record]:
        return [json.loads(line) for line in self.run(*words, feed=feed).split("\n") if line]

    def answers(self, command: str, feed: Sequence[Record]) -> list[Record]:
        """Runs a command that answers each line of its input with a line."""
        answers = self.lines(command, "-", feed=feed)
        if len(answers) != len(feed):
            raise BenchError(f"`{command}` answered {len(feed)} lines with {len(answers)}")
        return answers

    def ingest(self, events: Sequence[Record]) -> Self:
        self.run("ingest", "-", feed=events)
        return self

    def call_tool(self, tool: str, calls: Sequence[Record]) -> list[Record]:
        """One `serve` answers every call, so the model loads once."""
        client = {"name": "accuracy", "version": "1"}
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
        messages: list[Record] = [
            {"id": 0, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
        ]
        for number, call in enumerate(calls, start=1):
            messages.append({"id": number, "method": "tools/call", "params": {"name": tool, "arguments": call}})
        replies = self.lines("serve", feed=[{"jsonrpc": "2.0", **message} for message in messages])
        return [json.loads(reply["result"]["content"][0]["text"]) for reply in replies if reply.get("id")]

    def prompt_lines(self, *flags: str) -> list[str]:
        """The learned lines of the prompt block."""
        context = self.json("context", *flags)
        return [line[2:] for part in PROMPT_PARTS for line in context[part].splitlines() if line.startswith("- ")]

    def signals(self, turns: Sequence[Record]) -> list[str]:
        feed = [{"text": turn["text"], "previous_assistant": turn.get("previous_assistant", "")} for turn in turns]
        return [answer["signal"] for answer in self.answers("signals", feed)]
