"""What the calls return. Each class has the fields of its command's JSON; later releases may add to them."""

from dataclasses import dataclass
from datetime import datetime, time
from pathlib import Path
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Window:
    """A span of the day."""

    start: time
    minutes: int


@dataclass(frozen=True, kw_only=True)
class Schedule(Window):
    """A weekly window."""

    days: list[int]
    """The ISO weekdays on which it opens: Monday is 1."""


@dataclass(frozen=True, kw_only=True)
class Start:
    """A weekly time at which a skill starts."""

    days: list[int]
    at: time


@dataclass(frozen=True, kw_only=True)
class Recurrence:
    """A time of another kind than the weekly. Of the numbers, those that apply are set."""

    kind: str
    """`monthly`, `interval`, `days`, `sunrise` or `sunset`, and for a skill or a proposal also `trigger`."""
    description: str
    days: list[int]
    window: Window | None
    day: int | None
    """Of the month; the last is -1."""
    week: int | None
    weekday: int | None
    weekend_shift: int | None
    slack_days: int | None
    every_days: int | None
    days_after_last: int | None
    offset_minutes: int | None
    within_minutes: int | None


@dataclass(frozen=True, kw_only=True)
class Trigger:
    """What sets a habit off."""

    after: str
    """The id of the job or the state that it follows."""
    description: str
    within_minutes: int
    between: Window | None
    days: list[int]


@dataclass(frozen=True, kw_only=True)
class Pattern:
    """Something that was learned."""

    id: str
    kind: str
    description: str
    confidence: float
    samples: int
    status: str
    tasks: list[str]
    """The ids of its jobs, in step order."""
    schedule: Schedule | None
    recurrence: Recurrence | None
    trigger: Trigger | None
    frequency: str | None
    key: str | None
    dimension: str | None
    actor: str | None
    project: str | None
    evidence: str
    examples: list[str]


@dataclass(frozen=True, kw_only=True)
class Explanation(Pattern):
    """A pattern, with why it is or isn't proposed."""

    heat_map: list[list[int]] | None
    """Its recent occurrences by weekday, Monday first, and hour."""
    standing: str


@dataclass(frozen=True, kw_only=True)
class Step:
    """One thing that a skill does."""

    event_type: str | None
    wording: str
    action: Any
    """The call that was recorded for it, or `None`."""
    varies: bool
    """Whether its values vary, so that the assistant must choose them."""
    starts: list[Start]


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """A skill, a rule or an adjustment that awaits the person's answer."""

    name: str
    kind: str
    confidence: float
    pattern: str
    summary: str
    starts: list[Start]
    when: Recurrence | None
    note: str | None
    adjusts: str | None
    diff: str | None
    steps: list[Step]
    procedure: list[str]
    quotes: list[str]
    project: str | None
    risk: str | None
    """Why scheduling it needs a consent of its own."""


@dataclass(frozen=True, kw_only=True)
class Review:
    """What was learned, and what awaits an answer."""

    patterns: list[Pattern]
    proposals: list[Proposal]
    missing: str | None
    """With no proposal, what evidence is lacking."""


@dataclass(frozen=True, kw_only=True)
class Skill:
    """An approved skill."""

    name: str
    user: str | None
    kind: str
    description: str
    path: Path
    pattern: str | None
    category: str | None
    steps: list[Step]
    procedure: list[str]
    project: str | None
    risk: str | None
    starts: list[Start]
    when: Recurrence | None
    timing: str
    next_run: datetime | None
    last_missed: datetime | None
    uses: int
    last_used: datetime | None
    effectiveness: float | None
    relevance: float | None
    problem: str | None


@dataclass(frozen=True, kw_only=True)
class Document:
    """The SKILL.md of a proposal or a skill, and its scripts by their names."""

    name: str
    document: str
    scripts: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Automations:
    """A skill as a list for Home Assistant's `automations.yaml`, and the times of it that aren't in that list."""

    name: str
    yaml: str
    risk: str | None
    left_out: list[str]


@dataclass(frozen=True, kw_only=True)
class Context:
    """The block for a system prompt, and its parts."""

    preferences: str
    patterns: str
    recent_corrections: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Expected:
    """A job in the person's own words."""

    task: str
    description: str
    wording: str
    action: Any


@dataclass(frozen=True, kw_only=True)
class Likely(Expected):
    """An act that may come next."""

    probability: float
    skill: str | None


@dataclass(frozen=True, kw_only=True)
class Slot:
    """One occasion of a habit."""

    pattern: str | None
    description: str
    probability: float
    skill: str | None
    scheduled: bool
    opens: datetime
    closes: datetime
    schedule: Schedule
    recurrence: Recurrence | None
    trigger: Trigger | None
    steps: list[Expected]


@dataclass(frozen=True, kw_only=True)
class Forecast:
    """What is due, what was missed today and what is likely next."""

    user: str | None
    due: list[Slot]
    missed: list[Slot]
    likely: list[Likely]


@dataclass(frozen=True, kw_only=True)
class Wording:
    """One way in which a job was asked for."""

    text: str
    count: int


@dataclass(frozen=True, kw_only=True)
class Job:
    """Wordings that count as one thing to do."""

    id: str
    name: str
    samples: int
    wordings: list[Wording]
    action: Any


@dataclass(frozen=True, kw_only=True)
class JobCorrection:
    """A split, a join or a name that the person gave."""

    number: int
    kind: str
    wordings: list[str]
    name: str | None


@dataclass(frozen=True, kw_only=True)
class Jobs:
    """Jobs, and the corrections to them."""

    jobs: list[Job]
    corrections: list[JobCorrection]


@dataclass(frozen=True, kw_only=True)
class Recommendation:
    """Advice that follows from the profile."""

    key: str
    category: str
    suggestion: str
    evidence: str
    patterns: list[str]


@dataclass(frozen=True, kw_only=True)
class FollowThrough:
    """How often tasks are completed in a project."""

    project: str | None
    actor: str
    completed: int
    resolved: int
    chance: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class ProfileTotals:
    """What a profile rests on."""

    patterns: int
    mean_confidence: float
    sessions: int


@dataclass(frozen=True, kw_only=True)
class Profile:
    """How the person works."""

    summary: str
    distinctive: list[Pattern]
    dimensions: dict[str, Pattern]
    insights: list[Pattern]
    recommendations: list[Recommendation]
    follow_through: list[FollowThrough]
    totals: ProfileTotals
    needs: dict[str, str]


@dataclass(frozen=True, kw_only=True)
class Event:
    """Something that was said, done or observed."""

    id: str | None
    timestamp: datetime | None
    utc_offset: int | None
    date_only: bool | None
    event_type: str
    description: str
    actor: str
    channel: str | None
    category: str | None
    skills_used: list[str]
    score: float | None
    session: str | None
    project: str | None
    action: Any
    previous_assistant: str | None
    assistant: str | None
    branch: str | None
    completed_tasks: list[str]
    blocked_items: list[str]
    next_steps: list[str]
    decisions_made: list[str]
    ref: str | None
    outcome: str | None
    task: str | None
    """The id of the job that it now belongs to."""


@dataclass(frozen=True, kw_only=True)
class Imported:
    """The totals of an import. Each rejection is also logged as a warning."""

    stored: int
    duplicates: int
    rejected: int
    skipped: dict[str, int]
    users: dict[str, int]
    formats: list[str]
    preview: list[Event]
    """In a dry run, the first events that would be stored."""


@dataclass(frozen=True, kw_only=True)
class Signal:
    """What one turn would teach."""

    signal: str
    confidence: float
    learned: str | None


@dataclass(frozen=True, kw_only=True)
class WrittenRules:
    """What the marked section of a file now holds."""

    path: Path
    rules: list[str]
    changed: bool


@dataclass(frozen=True, kw_only=True)
class Forgotten:
    """How many events were erased, and the approved skills that still hold their text."""

    events: int
    skills: list[str]


@dataclass(frozen=True, kw_only=True)
class Recording:
    """Whether a pause keeps events out, and until when."""

    paused: bool
    until: datetime | None


@dataclass(frozen=True, kw_only=True)
class RiskySkill:
    """A skill that runs by itself and can do harm."""

    name: str
    risk: str


@dataclass(frozen=True, kw_only=True)
class Checkup:
    """The damage that reading the whole store found."""

    damage: list[str]
    cache_damage: list[str]


@dataclass(frozen=True, kw_only=True)
class Status:
    """Counts, sizes and health. The counts are `None` if the store can't be read."""

    events: int | None
    embedder: str
    ok: bool
    version: str
    enabled: bool
    recording: Recording
    data_dir: Path
    model_dir: Path | None
    backlog: int | None
    skills: dict[str, int] | None
    conversation: dict[str, int] | None
    bytes: dict[str, int]
    users: list[str]
    problems: list[str]
    risky: list[RiskySkill]
    check: Checkup | None
    errors: list[str]


@dataclass(frozen=True, kw_only=True)
class Backup:
    """What a backup holds."""

    events: int
    decisions: int
    files: int
    users: int
    skipped: list[str]


@dataclass(frozen=True, kw_only=True)
class Repair:
    """What was saved of a damaged store."""

    damage: list[str]
    events: int
    decisions: int
    losses: list[str]
    kept_in: Path


@dataclass(frozen=True, kw_only=True)
class Model:
    """A sentence model whose files are sound."""

    folder: Path
    kernel: str


@dataclass(frozen=True, kw_only=True)
class DaemonReport:
    """Something that the daemon did: `run`, `missed`, `skipped` or `mined`."""

    event: str
    user: str | None
    skill: str | None
    slot: datetime | None
    outcome: str | None
    detail: str | None
    proposals: list[str]


@dataclass(frozen=True, kw_only=True)
class Tick:
    """What one round of the daemon did, and what kept it from doing more."""

    reports: list[DaemonReport]
    problems: list[str]
