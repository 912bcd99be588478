#!/usr/bin/env python3
"""A voice assistant with no language model, on the `habitude` package.

    voice_assistant.py [DATA_DIR [NOW]]

Each line of standard input is what speech-to-text heard, and each printed line is for text-to-speech.
Say "turn on the porch light", "I prefer concise responses", or "any suggestions?".
"""

import re
import sys
from dataclasses import dataclass, field

from habitude import Habitude, HabitudeError, Notice, Run
from habitude.results import Proposal, Step

SWITCH = re.compile(r"(?:turn|switch) (on|off) the (.+?)[.!]?$", re.IGNORECASE)
DEVICES = ("porch light", "kitchen light", "heating")


@dataclass
class Assistant:
    habitude: Habitude
    devices: dict[str, str] = field(default_factory=lambda: dict.fromkeys(DEVICES, "off"))
    last_reply: str = ""
    asked_about: str | None = None

    def hear(self, heard: str) -> str:
        if self.asked_about:
            name, self.asked_about = self.asked_about, None
            self.last_reply = self.pass_on_answer(name, heard)
        elif "suggestion" in heard.lower():
            self.last_reply = self.ask_about_proposal()
        else:
            self.last_reply = self.take_turn(heard)
        return self.last_reply

    def take_turn(self, heard: str) -> str:
        prompt = self.habitude.inject("You are a voice assistant.", request=heard)
        request = SWITCH.search(heard)
        action = {"device": request[2].lower(), "state": request[1].lower()} if request else None
        worked = action is not None and self.switch(action["device"], action["state"])
        reply = compose_reply(prompt, action, worked)
        self.habitude.record(
            heard,
            event_type="message",
            channel="voice",
            previous_assistant=self.last_reply,
            assistant=reply,
            action=action,
            outcome=None if action is None else "completed" if worked else "failed",
        )
        return reply

    def switch(self, device: str, state: str) -> bool:
        """Put your own devices here."""
        if device in self.devices:
            self.devices[device] = state
        return device in self.devices

    def can_do(self, step: Step) -> bool:
        match step.action:
            case {"device": str(device), "state": "on" | "off"}:
                return device in self.devices
        return False

    def can_take_over(self, proposal: Proposal) -> bool:
        """A risky one is left to `habitude learn`, where the risk is shown and has a question of its own."""
        has_time = bool(proposal.starts or proposal.when)
        is_plain = proposal.kind == "task" and proposal.risk is None
        return is_plain and has_time and bool(proposal.steps) and all(map(self.can_do, proposal.steps))

    def ask_about_proposal(self) -> str:
        proposal = next(filter(self.can_take_over, self.habitude.learn().proposals), None)
        if proposal is None:
            return "I have nothing to suggest yet."
        self.asked_about = proposal.name
        return f"I could take this over: {proposal.summary} Shall I?"

    def pass_on_answer(self, name: str, heard: str) -> str:
        if re.match(r"(yes|sure|please do)\b", heard, re.IGNORECASE):
            self.habitude.approve(name, schedule=True)
            return "Good, I will."
        if re.match(r"no\b", heard, re.IGNORECASE):
            self.habitude.dismiss(name)
            return "All right, I won't."
        return "I'll ask another time."

    def heed(self, notice: Notice) -> None:
        if not isinstance(notice, Run):
            return
        # The person may have edited the skill, or scheduled one by other means.
        if not all(map(self.can_do, notice.skill.steps)):
            self.habitude.finish_run(notice, "failed", detail="the voice assistant can't do one of its steps")
            return
        for step in notice.skill.steps:
            self.switch(step.action["device"], step.action["state"])
        self.habitude.finish_run(notice)
        for step in notice.skill.steps:
            print(f"I have turned {step.action['state']} the {step.action['device']}.", flush=True)


def compose_reply(prompt: str, action: dict[str, str] | None, worked: bool) -> str:
    """Where a language model would go. This one heeds a single thing in its prompt."""
    if action is None:
        return "Noted."
    if not worked:
        return f"I can't find the {action['device']}."
    return "Done." if "concise" in prompt else f"Certainly, the {action['device']} is now {action['state']}."


def main(data_dir: str | None = None, now: str | None = None) -> None:
    with Habitude(data_dir, now=now) as habitude:
        assistant = Assistant(habitude)
        habitude.on_notice(assistant.heed, run_skills=True)
        for heard in filter(None, map(str.strip, sys.stdin)):
            try:
                print(assistant.hear(heard), flush=True)
            except HabitudeError as error:
                print(f"Sorry: {error}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
