"""Whether the rules learned from a coding agent's sessions are ones that the person meant to last."""

from collections import Counter, defaultdict
from functools import partial

from . import sessions
from .bench import Bench, Figures, each
from .scores import share
from .store import Record
from .text import squeezed

REPEATED_IN_SESSIONS = 3


def rules(bench: Bench) -> Figures:
    """Agent sessions: was what enters the prompt, or is offered for review, meant to last?"""
    people = each(partial(score_person, bench), sessions.names(bench))
    return figures(sum(people, Counter[str]()), len(people))


def figures(total: Counter[str], people: int) -> Figures:
    return {
        "lines in the block a person": total["lines"] / people,
        "lines meant to last": share(total["right_lines"], total["lines"], if_empty=1.0),
        "rules offered a person": total["offers"] / people,
        "offers meant to last": share(total["right_offers"], total["offers"]),
        "repeated rules found": share(total["found"], total["repeated"]),
    }


def score_person(bench: Bench, name: str) -> Counter[str]:
    person = sessions.Person(bench, name)
    store = person.store_after(len(person.sessions))
    proposals, patterns = store.json("learn")["proposals"], store.json("patterns", "--all")
    by_text = {squeezed(pattern["description"]): pattern for pattern in patterns}
    by_id = {pattern["id"]: pattern for pattern in patterns}

    def judge(place: str, pattern: Record) -> set[str]:
        found = rules_behind(pattern["examples"], person.turns)
        bench.show(f"{name} {place} {'right' if found else 'WRONG'} {pattern['description'][:100]}")
        return found

    lines = [
        judge("block", by_text.get(squeezed(line), {"description": line, "examples": []}))
        for line in store.prompt_lines("--project", main_project(person))
    ]
    offers = [judge("review", by_id[proposal["pattern"]]) for proposal in proposals if proposal["kind"] == "rule"]
    repeated = repeated_rules(person.turns)
    return Counter(
        lines=len(lines),
        right_lines=sum(map(bool, lines)),
        offers=len(offers),
        right_offers=sum(map(bool, offers)),
        repeated=len(repeated),
        found=len(repeated & set[str]().union(*lines, *offers)),
    )


def main_project(person: sessions.Person) -> str:
    folders: Counter[str] = Counter(
        record["cwd"] for session in person.sessions for record in session[:5] if "cwd" in record
    )
    return folders.most_common(1)[0][0]


def rules_behind(examples: list[str], turns: list[Record]) -> set[str]:
    """The labelled rules that a pattern's examples state, if at least half of them state one."""
    stated = [(squeezed(turn["text"]), turn["rule"]) for turn in turns if turn["rule"]]
    sources = [next((rule for text, rule in stated if squeezed(example)[:80] in text), None) for example in examples]
    found = [rule for rule in sources if rule]
    return set(found) if 2 * len(found) >= len(examples) else set()


def repeated_rules(turns: list[Record]) -> set[str]:
    """The rules that were stated in several sessions, and at least once beyond argument."""
    said_in = defaultdict(set)
    for turn in turns:
        said_in[turn["rule"]].add(turn["session"])
    certain = {turn["rule"] for turn in turns if turn["rule"] and turn["label"] == "rule"}
    return {rule for rule in certain if len(said_in[rule]) >= REPEATED_IN_SESSIONS}
