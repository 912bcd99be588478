"""What a host can be told. Later releases may add kinds, so a `match` over them should let others pass."""

from datetime import datetime
from typing import Any

from . import _json
from ._result import Result
from .results import Proposal, Skill, Slot


class Notice(Result):
    """Something that a host should know."""

    user: str | None
    """The member of the household whom it concerns; `None` is the owner."""


class NewProposal(Notice):
    """A proposal awaits review."""

    proposal: Proposal


class SlotOpened(Notice):
    """It is time for a habit that no scheduled skill does."""

    slot: Slot


class SlotMissed(Notice):
    """A habit's time is over, and it wasn't done."""

    slot: Slot


class Triggered(Notice):
    """The cue of a habit has just come, and no scheduled skill does that habit."""

    slot: Slot


class Run(Notice):
    """A scheduled skill is the host's to carry out now, and then to pass to `Habitude.finish_run`."""

    id: int
    skill: Skill
    """With the steps for this slot that the person hasn't just done."""
    due: datetime


class RunSkipped(Notice):
    """A scheduled skill's slot was not given out: the person had just done it, or it was too late."""

    name: str
    due: datetime
    done_by_hand: bool


class Problem(Notice):
    """Something keeps notices or runs from coming. It is tried again every minute."""

    kind: str
    message: str


class Polled(Result):
    """What is new, and when to poll again if nothing is stored meanwhile."""

    notices: list[Notice]
    wake_at: datetime


_KINDS: dict[str, type[Notice]] = {
    "proposal": NewProposal,
    "opened": SlotOpened,
    "missed": SlotMissed,
    "trigger": Triggered,
    "run": Run,
    "skipped": RunSkipped,
    "problem": Problem,
}


def _polled(found: dict[str, Any]) -> Polled:
    notices = [_json.read(_KINDS[notice["notice"]], notice) for notice in found["notices"]]
    return Polled(notices=notices, wake_at=_json.read(datetime, found["wake_at"]))
