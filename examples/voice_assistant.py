#!/usr/bin/env python3
"""A voice assistant with no language model, on one long-lived `habitude serve`.

    voice_assistant.py [HABITUDE [OPTION...]]

Each line of standard input is what speech-to-text heard, and each printed line is for text-to-speech.
Say "turn on the porch light", "I prefer concise responses", or "any suggestions?".
Passing on a yes needs `allow_approve = true` under `[serve]` in config.toml.
"""

import json
import re
import subprocess
import sys
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]

SWITCH = re.compile(r"(?:turn|switch) (on|off) the (.+?)[.!]?$", re.IGNORECASE)
DEVICES = ("porch light", "kitchen light", "heating")


class ToolError(Exception):
    """habitude refused a call, and said why."""


class Habitude:
    """The little of MCP that a client needs: one JSON-RPC message a line."""

    def __init__(self, command: list[str]) -> None:
        self.server = subprocess.Popen(
            [*command, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self.requests = 0

    def call(self, tool: str, **arguments: object) -> Json:
        assert self.server.stdin and self.server.stdout
        self.requests += 1
        meta = {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        }
        params = {"name": tool, "arguments": arguments, "_meta": meta}
        request = {"jsonrpc": "2.0", "id": self.requests, "method": "tools/call", "params": params}
        print(json.dumps(request), file=self.server.stdin, flush=True)
        reply = json.loads(self.server.stdout.readline())
        if "error" in reply:
            raise ToolError(reply["error"]["message"])
        if reply["result"]["isError"]:
            raise ToolError(reply["result"]["content"][0]["text"])
        answer: Json = reply["result"]["structuredContent"]
        return answer

    def close(self) -> None:
        self.server.communicate()


@dataclass
class Assistant:
    habitude: Habitude
    devices: dict[str, str] = field(default_factory=lambda: dict.fromkeys(DEVICES, "off"))
    last_reply: str = ""
    asked_about: str | None = None

    def hear(self, heard: str) -> str:
        if self.asked_about:
            self.last_reply = self.pass_on_answer(heard)
        elif "suggestion" in heard.lower():
            self.last_reply = self.ask_about_proposal()
        else:
            self.last_reply = self.take_turn(heard)
        return self.last_reply

    def take_turn(self, heard: str) -> str:
        prompt = "You are a voice assistant.\n\n" + self.habitude.call("context")["text"]
        action, outcome = None, None
        if request := SWITCH.search(heard):
            action = {"device": request[2].lower(), "state": request[1].lower()}
            outcome = "completed" if self.switch(action["device"], action["state"]) else "failed"
        reply = compose_reply(prompt, action, outcome)
        self.habitude.call(
            "record",
            event_type="message",
            channel="voice",
            description=heard,
            previous_assistant=self.last_reply,
            assistant=reply,
            action=action,
            outcome=outcome,
        )
        return reply

    def switch(self, device: str, state: str) -> bool:
        """Put your own devices here."""
        if device in self.devices:
            self.devices[device] = state
        return device in self.devices

    def ask_about_proposal(self) -> str:
        proposals = self.habitude.call("review")["proposals"]
        if not proposals:
            return "I have nothing to suggest yet."
        self.asked_about = proposals[0]["name"]
        return f"I could take this over: {proposals[0]['summary']} Shall I?"

    def pass_on_answer(self, heard: str) -> str:
        name, self.asked_about = self.asked_about, None
        if re.match(r"(yes|sure|please do)\b", heard, re.IGNORECASE):
            self.habitude.call("approve", name=name, schedule=True)
            return "Good, I will."
        if re.match(r"no\b", heard, re.IGNORECASE):
            self.habitude.call("review", action="dismiss", name=name)
            return "All right, I won't."
        return "I'll ask another time."


def compose_reply(prompt: str, action: dict[str, str] | None, outcome: str | None) -> str:
    """Where a language model would go. This one heeds a single thing in its prompt."""
    if action is None:
        return "Noted."
    if outcome == "failed":
        return f"I can't find the {action['device']}."
    return "Done." if "concise" in prompt else f"Certainly, the {action['device']} is now {action['state']}."


def main() -> None:
    habitude = Habitude(sys.argv[1:] or ["habitude"])
    assistant = Assistant(habitude)
    for heard in filter(None, map(str.strip, sys.stdin)):
        try:
            print(assistant.hear(heard), flush=True)
        except ToolError as error:
            print(f"Sorry: {error}", flush=True)
    habitude.close()


if __name__ == "__main__":
    main()
