"""Learns a person's habits and preferences offline, and proposes skills for their approval.

with Habitude("data") as habitude:
    habitude.record("Always answer in French", event_type="message")
    prompt = habitude.inject("You are a helpful assistant.")
"""

from . import results
from ._habitude import Habitude
from ._native import VERSION
from .errors import (
    BadInputError,
    ConflictError,
    DamagedError,
    FullDiskError,
    HabitudeError,
    NeedsConsentError,
    NewerFormatError,
    NotFoundError,
)
from .notices import NewProposal, Notice, Polled, Problem, Run, RunSkipped, SlotMissed, SlotOpened, Triggered

__version__ = VERSION
__all__ = [
    "BadInputError",
    "ConflictError",
    "DamagedError",
    "FullDiskError",
    "Habitude",
    "HabitudeError",
    "NeedsConsentError",
    "NewProposal",
    "NewerFormatError",
    "NotFoundError",
    "Notice",
    "Polled",
    "Problem",
    "Run",
    "RunSkipped",
    "SlotMissed",
    "SlotOpened",
    "Triggered",
    "results",
]
