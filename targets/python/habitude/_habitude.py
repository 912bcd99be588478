"""The class that every call belongs to."""

import copy
import os
import threading
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from . import _json, results
from ._connection import Connection, logger
from .notices import Notice, Polled, Run, _polled

T = TypeVar("T")
AnyPath = str | os.PathLike[str]
Moment = datetime | date | str
"""A `datetime` with no zone is read in habitude's zone, and text as an event's `timestamp` is."""
Outcome = Literal["completed", "failed", "canceled"]
EventType = Literal[
    "task",
    "command",
    "skill_use",
    "integration",
    "message",
    "tool",
    "file_edit",
    "commit",
    "handoff",
    "task_start",
    "task_end",
    "session_start",
    "session_end",
    "state",
]
TimesOfDay = time | Sequence[time]
Days = str | Iterable[int]
"""Words such as `weekdays` or `mon,wed`, or ISO weekdays: Monday is 1."""


class Habitude:
    """One data directory. Keep it for as long as the program runs: it holds the model and what was mined.

    Calls release the GIL, and any thread may make them; they take turns. Other processes may use the same directory.
    Trouble that fails no call is logged to the logger `habitude`.
    """

    def __init__(
        self,
        data_dir: AnyPath | None = None,
        *,
        user: str | None = None,
        tz: tzinfo | str | None = None,
        model_dir: AnyPath | None = None,
        now: Moment | None = None,
        place: tuple[float, float] | None = None,
        max_proposals: int | None = None,
    ) -> None:
        """The defaults are those of the `habitude` command. `tz` is a `ZoneInfo` or its name.

        `now` acts as if it were that time, for tests.

        `place` is a latitude and a longitude, for habits that follow the sun. `max_proposals` may await review at once.
        """
        zone = None if tz is None else str(tz)
        options = {"data_dir": data_dir, "user": user, "tz": zone, "model_dir": model_dir, "now": now}
        self._connection = Connection(options | {"place": place, "max_proposals": max_proposals})
        self._user: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends all waiting, stores unfinished runs as canceled and frees the model."""
        self._connection.close()

    def for_user(self, user: str | None) -> Self:
        """The same directory for a member of the household, or with `None` for whom it was opened.

        The two share one model and one stream of notices, and closing either closes both.
        """
        other = copy.copy(self)
        other._user = user
        return other

    def _call(self, name: str, /, **arguments: object) -> dict[str, Any]:
        return self._connection.call(name, arguments | {"user": self._user})

    def _ask(self, kind: type[T], name: str, /, **arguments: object) -> T:
        return _json.read(kind, self._call(name, **arguments))

    # Recording

    def record(
        self,
        description: str = "",
        *,
        event_type: EventType = "task",
        timestamp: Moment | None = None,
        id: str | None = None,
        action: object = None,
        actor: Literal["human", "agent", "automation"] | None = None,
        outcome: Outcome | None = None,
        previous_assistant: str | None = None,
        assistant: str | None = None,
        channel: str | None = None,
        category: str | None = None,
        skills_used: Sequence[str] | None = None,
        score: float | None = None,
        session: str | None = None,
        project: AnyPath | None = None,
        branch: str | None = None,
        ref: str | None = None,
        completed_tasks: Sequence[str] | None = None,
        blocked_items: Sequence[str] | None = None,
        next_steps: Sequence[str] | None = None,
        decisions_made: Sequence[str] | None = None,
    ) -> str | None:
        """Stores one event durably, and returns its id; `None` if the config or a pause keeps it out.

        `action` is the call that carried the request out, as anything that JSON can hold.
        """
        fields = {name: value for name, value in locals().items() if name != "self"}
        recorded: str | None = self._call("record", **fields)["id"]
        return recorded

    def ingest(
        self,
        *files: AnyPath,
        format: str | None = None,
        dry_run: bool = False,
        columns: Mapping[str, str] | None = None,
        date_order: str | None = None,
        author: str | None = None,
    ) -> results.Imported:
        """Imports logs, histories, transcripts and repositories. `columns` gives the column for each field."""
        mapped = [f"{field}={column}" for field, column in (columns or {}).items()]
        options = {"format": format, "dry_run": dry_run, "date_order": date_order, "author": author}
        return self._ask(results.Imported, "ingest", files=files, columns=mapped, **options)

    def ingest_events(self, events: Iterable[Mapping[str, object]]) -> results.Imported:
        """Imports events that are in no file, each with the fields of a line of JSON. A known `id` adds nothing."""
        return self._ask(results.Imported, "ingest_events", events=list(events))

    def home_assistant_acts(self, states: Iterable[Mapping[str, object]]) -> list[dict[str, Any]]:
        """The events that an import would make of these rows of a recorder, with an account's id as `user`."""
        events: list[dict[str, Any]] = self._call("home_assistant_acts", states=list(states))["events"]
        return events

    def events(self) -> list[results.Event]:
        """The whole log, in time order."""
        return _json.read(list[results.Event], self._call("events")["events"])

    def pause_recording(self, length: timedelta | None = None, *, session: str | None = None) -> results.Recording:
        """Records nothing for `length` or until it is resumed, or else nothing more of one `session`."""
        return self._ask(results.Recording, "pause_recording", length=length, session=session)

    def resume_recording(self) -> results.Recording:
        return self._ask(results.Recording, "resume_recording")

    # What was learned

    def context(
        self, *, request: str | None = None, project: AnyPath | None = None, budget: int | None = None
    ) -> results.Context:
        """The block for a system prompt, in `budget` bytes. The lines that bear on `request` go first."""
        return self._ask(results.Context, "context", project=project, budget=budget, **{"for": request})

    def inject(
        self, prompt: str, *, request: str | None = None, project: AnyPath | None = None, budget: int | None = None
    ) -> str:
        """`prompt` with the `context` after it, in place of any that it already holds."""
        return str(self._call("inject", prompt=prompt, project=project, budget=budget, **{"for": request})["text"])

    def next(self, *, days: int | None = None) -> results.Forecast:
        """What is due within three hours or in the next `days`, what was missed today and what is likely next."""
        return self._ask(results.Forecast, "next", days=days)

    def icalendar(self, days: int) -> str:
        """What is due in the next `days`, as an iCalendar file."""
        return str(self._call("icalendar", days=days)["text"])

    def patterns(self, *, all: bool = False) -> list[results.Pattern]:
        """What was learned; with `all`, the weak and the denied patterns too."""
        return _json.read(list[results.Pattern], self._call("patterns", all=all)["patterns"])

    def explain(self, id: str) -> results.Explanation:
        return _json.read(results.Explanation, self._call("patterns", id=id)["patterns"][0])

    def confirm(self, id: str) -> results.Pattern:
        return self._ask(results.Pattern, "confirm", id=id)

    def deny(self, id: str) -> results.Pattern:
        """The person says that a pattern is false; it stays away until confirmed."""
        return self._ask(results.Pattern, "deny", id=id)

    def profile(self) -> results.Profile:
        return self._ask(results.Profile, "profile")

    def jobs(self, id: str | None = None) -> results.Jobs:
        """The jobs that were done more than once, or one job with all its wordings."""
        return self._ask(results.Jobs, "jobs", id=id)

    def split_job(self, id: str, wording: str) -> results.Jobs:
        return self._ask(results.Jobs, "correct_job", action="split", id=id, wording=wording)

    def join_jobs(self, id: str, other: str) -> results.Jobs:
        return self._ask(results.Jobs, "correct_job", action="join", id=id, other=other)

    def rename_job(self, id: str, name: str) -> results.Jobs:
        return self._ask(results.Jobs, "correct_job", action="rename", id=id, name=name)

    def undo_correction(self, number: int) -> results.Jobs:
        return self._ask(results.Jobs, "correct_job", action="undo", number=number)

    def preferences(self) -> list[results.Pattern]:
        """The preferences and the approved rules that are in force."""
        return _json.read(list[results.Pattern], self._call("preferences")["patterns"])

    def add_preference(self, text: str, *, project: AnyPath | None = None) -> results.Pattern:
        return self._ask(results.Pattern, "add_preference", text=text, project=project)

    def reword_preference(self, id: str, text: str) -> results.Pattern:
        return self._ask(results.Pattern, "reword_preference", id=id, text=text)

    def remove_preference(self, id: str) -> results.Pattern:
        return self._ask(results.Pattern, "remove_preference", id=id)

    def write_rules(self, file: AnyPath, *, project: AnyPath | None = None) -> results.WrittenRules:
        """Writes the approved rules to a marked section of a file such as `AGENTS.md`."""
        return self._ask(results.WrittenRules, "write_rules", file=file, project=project)

    # Review and skills

    def learn(self) -> results.Review:
        """Mines, proposes skills, and returns what awaits review."""
        return self._ask(results.Review, "review")

    def plan(self) -> None:
        """Has the config's planner, if there is one, write the instructions of new proposals."""
        self._call("plan")

    def view(self, name: str) -> results.Document:
        return self._ask(results.Document, "review", action="view", name=name)

    def approve(
        self,
        name: str,
        *,
        schedule: bool = False,
        accept_risk: bool = False,
        new_name: str | None = None,
        at: TimesOfDay = (),
        days: Days | None = None,
        when: str | None = None,
    ) -> results.Skill:
        """The person says yes to a proposal, and with `schedule` to its running by itself.

        `at`, `days` and `when`, such as `monthly on the 1st`, mend its times.
        """
        answer = {"name": name, "schedule": schedule, "accept_risk": accept_risk, "new_name": new_name}
        return self._ask(results.Skill, "approve", **answer, **_times(at, days, when))

    def dismiss(self, name: str) -> None:
        self._call("review", action="dismiss", name=name)

    def undismiss(self, name: str) -> None:
        self._call("undismiss", name=name)

    def propose(self, id: str) -> str:
        """Proposes a skill for a pattern however weak it is, and returns its name."""
        return str(self._call("propose", id=id)["name"])

    def skills(self, query: str | None = None) -> list[results.Skill]:
        """The approved skills, or those that match `query` with the best first."""
        return _json.read(list[results.Skill], self._call("skills", query=query)["skills"])

    def schedule(
        self,
        name: str,
        *,
        at: TimesOfDay = (),
        days: Days | None = None,
        when: str | None = None,
        accept_risk: bool = False,
    ) -> results.Skill:
        """Has a skill run by itself, at its own times or at those given."""
        return self._ask(results.Skill, "schedule", name=name, accept_risk=accept_risk, **_times(at, days, when))

    def pause(self, name: str) -> results.Skill:
        return self._ask(results.Skill, "pause", name=name)

    def resume(self, name: str) -> results.Skill:
        return self._ask(results.Skill, "resume", name=name)

    def unschedule(self, name: str) -> results.Skill:
        return self._ask(results.Skill, "unschedule", name=name)

    def retire(self, name: str) -> None:
        """Takes a skill out of use; its files are kept."""
        self._call("retire", name=name)

    def reinstate(self, name: str) -> None:
        self._call("reinstate", name=name)

    def install(self, name: str, to: AnyPath, *, nested: bool = False) -> Path:
        """Copies a skill into an agent's skills folder, and returns its SKILL.md there."""
        return Path(self._call("install", name=name, to=to, nested=nested)["path"])

    def automations(self, name: str) -> results.Automations:
        """A proposal or a skill whose steps are service calls, as Home Assistant automations."""
        return self._ask(results.Automations, "automations", name=name)

    def try_skill(self, name: str) -> None:
        """Starts a skill through the config's runner now, and waits for it."""
        self._call("run", name=name)

    def tick(self) -> results.Tick:
        """One round of the daemon, with the config's runner."""
        return self._ask(results.Tick, "tick")

    # Being told

    def notices(self, *, run_skills: bool = False, timeout: float | None = None) -> Iterator[Notice]:
        """Yields each notice once, sleeping in between, until this is closed or none comes for `timeout` seconds.

        With `run_skills` this program is the runner, and gets a `Run` for each scheduled skill that is due.
        """
        connection = self._connection
        with connection.stop() as stop:
            while True:
                connection.wait(run_skills, timeout, stop)
                if not connection.untold or connection.is_closed:
                    return
                yield from connection.take_untold()

    async def async_notices(self, *, run_skills: bool = False) -> AsyncIterator[Notice]:
        """`notices`, for asyncio. It may be canceled at any time, and loses none."""
        # Here, since it would cost a program that doesn't use it 7 MiB.
        import asyncio

        connection = self._connection
        while not connection.is_closed:
            with connection.stop() as stop:
                await asyncio.to_thread(connection.wait, run_skills, None, stop)
            for notice in connection.take_untold():
                yield notice

    def on_notice(self, hear: Callable[[Notice], object], *, run_skills: bool = False) -> threading.Thread:
        """Calls `hear` with each of the `notices`, from a thread that ends when this is closed."""

        def listen() -> None:
            for notice in self.notices(run_skills=run_skills):
                try:
                    hear(notice)
                except Exception:  # noqa: BLE001 - one failure must not end the listening
                    logger().exception("a notice was not handled")

        thread = threading.Thread(target=listen, name="habitude notices", daemon=True)
        thread.start()
        return thread

    def poll(self, *, run_skills: bool = False) -> Polled:
        """The `notices` that there are now, and when to ask again, for a program with timers of its own."""
        found = _polled(self._connection.call("poll", {"run_skills": run_skills}))
        return Polled(notices=[*self._connection.take_untold(), *found.notices], wake_at=found.wake_at)

    def finish_run(self, run: Run, outcome: Outcome = "completed", *, detail: str | None = None) -> None:
        """Stores how a run ended. `detail` may say why it failed."""
        self._call("finish_run", id=run.id, outcome=outcome, detail=detail)

    # Looking after the data

    def forget(
        self,
        text: str | None = None,
        *,
        since: Moment | None = None,
        before: Moment | None = None,
        project: AnyPath | None = None,
        pattern: str | None = None,
        keep_preferences: bool = False,
    ) -> results.Forgotten:
        """Erases the events that meet every given condition and all that came of them, for good and without asking."""
        selection = {"text": text, "since": since, "before": before, "project": project, "pattern": pattern}
        return self._ask(results.Forgotten, "forget", keep_preferences=keep_preferences, **selection)

    def redact_stored(self) -> results.Forgotten:
        """Removes the secrets that today's rules find in what is stored."""
        return self._ask(results.Forgotten, "redact_stored")

    def status(self, *, check: bool = False) -> results.Status:
        """Counts, sizes and health; with `check`, after reading the whole store."""
        return self._ask(results.Status, "status", check=check)

    def clear_problems(self) -> None:
        self._call("clear_problems")

    def backup(self, file: AnyPath, *, force: bool = False) -> results.Backup:
        return self._ask(results.Backup, "backup", file=file, force=force)

    def restore(self, file: AnyPath) -> results.Backup:
        """Brings a backup into the data directory, which must be empty."""
        return self._ask(results.Backup, "restore", file=file)

    def repair(self) -> results.Repair | None:
        """Saves all that is readable of a damaged store; `None` if it is sound."""
        answer = self._call("repair")
        return _json.read(results.Repair, answer) if answer["repaired"] else None

    def rebuild(self) -> int:
        """Learns everything again from the log, and returns how many events that has."""
        return int(self._call("rebuild")["events"])

    def rest(self) -> None:
        """Frees the model and what was mined, until a call needs them."""
        self._call("rest")

    def fetch_model(self) -> results.Model:
        """Downloads the sentence model. Nothing else uses the network."""
        return self._ask(results.Model, "model_fetch")

    def verify_model(self) -> results.Model:
        return self._ask(results.Model, "model_verify")

    # Dry runs

    def signal(self, text: str, *, previous_assistant: str | None = None) -> results.Signal:
        """What a turn would teach. It is not stored."""
        return self._ask(results.Signal, "signals", text=text, previous_assistant=previous_assistant)

    def backtest(self, events: Iterable[Mapping[str, object]]) -> list[list[str]]:
        """Replays events through a blank engine, and returns the guesses that were made before each."""
        return [trial["guesses"] for trial in self._call("backtest", events=list(events))["trials"]]

    def load_demo(self, seed: int = 1) -> int:
        """Fills an empty store with a generated person's log, and returns how many events that has."""
        return int(self._call("demo", seed=seed)["events"])


def _times(at: TimesOfDay, days: Days | None, when: str | None) -> dict[str, object]:
    if days is not None and not isinstance(days, str):
        days = ",".join(map(str, days))
    return {"at": [at] if isinstance(at, time | str) else at, "days": days, "when": when}
