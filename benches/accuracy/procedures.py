"""Whether the procedures learned from a coding agent's sessions say what it goes on to run.

To weigh a constant of the procedure search or the skill selector, build with each value and compare:

    benches/accuracy/run.py BINARY --data DIR procedures --cuts 0.4,0.5,0.6,0.7 --show
"""

from collections import Counter
from functools import partial
from typing import NamedTuple

from . import sessions
from .bench import Bench, Figures, each
from .scores import share
from .shell import commands_in
from .store import Record, Store


class Request(NamedTuple):
    text: str
    ran: set[str]
    """The commands that the agent ran before the next turn."""


def procedures(bench: Bench) -> Figures:
    """Agent sessions: with the early skills approved, does the agent later run what they say?

    The counts of every person and cut are pooled.
    """
    names = sessions.names(bench)
    total: Counter[str] = Counter()
    for cut in bench.cuts:
        people = each(partial(score_person, bench, cut), names)
        for name, counts in zip(names, people, strict=True):
            bench.show(f"{name} at {cut}: {describe(counts)}")
        everyone = sum(people, Counter[str]())
        bench.show(f"everyone at {cut}: {describe(everyone)}")
        total += everyone
    return {
        "skills a person": total["skills"] / (len(names) * len(bench.cuts)),
        "skills with commands": share(total["with commands"], total["skills"]),
        "their commands then run": share(total["ran"], total["advised"]),
        "later requests helped": share(total["helped"], total["requests"]),
    }


def describe(counts: Counter[str]) -> str:
    def fraction(part: str, whole: str) -> str:
        return f"{counts[part]}/{counts[whole]} ({share(counts[part], counts[whole]):.3f})"

    return (
        f"skills with commands {fraction('with commands', 'skills')}, "
        f"their commands then run {fraction('ran', 'advised')}, "
        f"later requests helped {fraction('helped', 'requests')}"
    )


def score_person(bench: Bench, cut: float, name: str) -> Counter[str]:
    """A request is helped if the agent ran at least half of the commands of the skill that was picked for it."""
    person = sessions.Person(bench, name)
    learned = round(len(person.sessions) * cut)
    store = person.store_after(learned)
    skills = approve_skills(store)
    for skill, commands in skills.items():
        bench.show(f"{name} at {cut} learned {skill}: {sorted(commands)}")

    typed = {turn["text"] for turn in person.turns}
    later = [request for session in person.sessions[learned:] for request in requests(session) if request.text in typed]
    picks = store.call_tool("skills", [{"query": request.text} for request in later])
    counts = Counter({"skills": len(skills), "with commands": sum(map(bool, skills.values()))})
    for request, pick in zip(later, picks, strict=True):
        advised = skills[pick["skills"][0]["name"]] if pick["skills"] else set()
        ran = advised & request.ran
        counts["requests"] += bool(request.ran)
        counts["advised"] += len(advised)
        counts["ran"] += len(ran)
        counts["helped"] += bool(advised) and 2 * len(ran) >= len(advised)
    return counts


def approve_skills(store: Store) -> dict[str, set[str]]:
    """Approves each proposed task, and returns its commands by its name."""
    skills = {}
    for proposal in store.json("learn")["proposals"]:
        if proposal["kind"] == "task":
            store.run("learn", "approve", proposal["name"], "--no-schedule")
            lines = proposal.get("procedure") or []
            skills[proposal["name"]] = {command for line in lines for command in commands_in(line)}
    return skills


def requests(session: list[Record]) -> list[Request]:
    found: list[Request] = []
    for record in session:
        content = record.get("message", {}).get("content", "")
        blocks: list[Record] = [{"type": "text", "text": content}] if isinstance(content, str) else content
        said = "\n".join(block["text"] for block in blocks if block["type"] == "text").strip()
        if record["type"] == "user" and said and not record.get("isMeta") and not record.get("isSidechain"):
            found.append(Request(said, set()))
        for block in blocks:
            if block["type"] == "tool_use" and found:
                found[-1].ran.update(commands_in(block["input"].get("command", "")))
    return found
