"""What the calls return. Each class has the fields of its command's JSON; later releases may add to them."""

from datetime import datetime, time
from pathlib import Path
from typing import Any

from ._result import Result


class Window(Result):
    """A span of the day."""

    start: time
    minutes: int


class Schedule(Window):
    """A weekly window."""

    days: list[int]
    """The ISO weekdays on which it opens: Monday is 1."""


class Start(Result):
    """A weekly time at which a skill starts."""

    days: list[int]
    at: time


class Recurrence(Result):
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


class Trigger(Result):
    """What sets a habit off."""

    after: str
    """The id of the job or the state that it follows."""
    description: str
    within_minutes: int
    between: Window | None
    days: list[int]


class Pattern(Result):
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


class Explanation(Pattern):
    """A pattern, with why it is or isn't proposed."""

    heat_map: list[list[int]] | None
    """Its recent occurrences by weekday, Monday first, and hour."""
    standing: str


class Step(Result):
    """One thing that a skill does."""

    event_type: str | None
    wording: str
    action: Any
    """The call that was recorded for it, or `None`."""
    varies: bool
    """Whether its values vary, so that the assistant must choose them."""
    starts: list[Start]


class Proposal(Result):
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


class Review(Result):
    """What was learned, and what awaits an answer."""

    patterns: list[Pattern]
    proposals: list[Proposal]
    missing: str | None
    """With no proposal, what evidence is lacking."""


class Skill(Result):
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


class Document(Result):
    """The SKILL.md of a proposal or a skill, and its scripts by their names."""

    name: str
    document: str
    scripts: dict[str, str]


class Automations(Result):
    """A skill as a list for Home Assistant's `automations.yaml`, and the times of it that aren't in that list."""

    name: str
    yaml: str
    risk: str | None
    left_out: list[str]


class Context(Result):
    """The block for a system prompt, and its parts."""

    preferences: str
    patterns: str
    recent_corrections: str
    text: str


class Expected(Result):
    """A job in the person's own words."""

    task: str
    description: str
    wording: str
    action: Any


class Likely(Expected):
    """An act that may come next."""

    probability: float
    skill: str | None


class Slot(Result):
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


class Forecast(Result):
    """What is due, what was missed today and what is likely next."""

    user: str | None
    due: list[Slot]
    missed: list[Slot]
    likely: list[Likely]


class Wording(Result):
    """One way in which a job was asked for."""

    text: str
    count: int


class Job(Result):
    """Wordings that count as one thing to do."""

    id: str
    name: str
    samples: int
    wordings: list[Wording]
    action: Any


class JobCorrection(Result):
    """A split, a join or a name that the person gave."""

    number: int
    kind: str
    wordings: list[str]
    name: str | None


class Jobs(Result):
    """Jobs, and the corrections to them."""

    jobs: list[Job]
    corrections: list[JobCorrection]


class Recommendation(Result):
    """Advice that follows from the profile."""

    key: str
    category: str
    suggestion: str
    evidence: str
    patterns: list[str]


class FollowThrough(Result):
    """How often tasks are completed in a project."""

    project: str | None
    actor: str
    completed: int
    resolved: int
    chance: float
    low: float
    high: float


class ProfileTotals(Result):
    """What a profile rests on."""

    patterns: int
    mean_confidence: float
    sessions: int


class Profile(Result):
    """How the person works."""

    summary: str
    distinctive: list[Pattern]
    dimensions: dict[str, Pattern]
    insights: list[Pattern]
    recommendations: list[Recommendation]
    follow_through: list[FollowThrough]
    totals: ProfileTotals
    needs: dict[str, str]


class Event(Result):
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


class Imported(Result):
    """The totals of an import. Each rejection is also logged as a warning."""

    stored: int
    duplicates: int
    rejected: int
    skipped: dict[str, int]
    users: dict[str, int]
    formats: list[str]
    preview: list[Event]
    """In a dry run, the first events that would be stored."""


class Signal(Result):
    """What one turn would teach."""

    signal: str
    confidence: float
    learned: str | None


class WrittenRules(Result):
    """What the marked section of a file now holds."""

    path: Path
    rules: list[str]
    changed: bool


class Forgotten(Result):
    """How many events were erased, and the approved skills that still hold their text."""

    events: int
    skills: list[str]


class Recording(Result):
    """Whether a pause keeps events out, and until when."""

    paused: bool
    until: datetime | None


class RiskySkill(Result):
    """A skill that runs by itself and can do harm."""

    name: str
    risk: str


class Checkup(Result):
    """The damage that reading the whole store found."""

    damage: list[str]
    cache_damage: list[str]


class Status(Result):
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


class Backup(Result):
    """What a backup holds."""

    events: int
    decisions: int
    files: int
    users: int
    skipped: list[str]


class Repair(Result):
    """What was saved of a damaged store."""

    damage: list[str]
    events: int
    decisions: int
    losses: list[str]
    kept_in: Path


class Model(Result):
    """A sentence model whose files are sound."""

    folder: Path
    kernel: str


class DaemonReport(Result):
    """Something that the daemon did: `run`, `missed`, `skipped` or `mined`."""

    event: str
    user: str | None
    skill: str | None
    slot: datetime | None
    outcome: str | None
    detail: str | None
    proposals: list[str]


class Tick(Result):
    """What one round of the daemon did, and what kept it from doing more."""

    reports: list[DaemonReport]
    problems: list[str]
