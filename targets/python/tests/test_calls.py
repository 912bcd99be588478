"""Every call takes Python's own values and gives all of its command's JSON."""

import json
import os
import resource
import subprocess
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import habitude as package
import pytest
from habitude import Habitude

NOW = "2026-12-29T09:20"


def assert_holds(typed, printed, where):
    """Each field of the JSON is in the typed result, with the same value."""
    if isinstance(printed, dict):
        typed = typed if isinstance(typed, dict) else vars(typed)
        for key, value in printed.items():
            assert key in typed, f"{where}.{key} has no field"
            assert_holds(typed[key], value, f"{where}.{key}")
    elif isinstance(printed, list):
        for ours, theirs in zip(typed, printed, strict=True):
            assert_holds(ours, theirs, where)
    elif isinstance(typed, datetime | time):
        assert typed == type(typed).fromisoformat(printed), where
    else:
        assert (str(typed) if isinstance(typed, Path) else typed) == printed, where


def test_results_hold_all_that_the_commands_print(at, data):
    def command(*words):
        options = ["--data-dir", data, "--now", NOW, "--json"]
        output = subprocess.run([os.environ["HABITUDE_BIN"], *options, *words], capture_output=True, check=True).stdout
        return [json.loads(line) for line in output.splitlines()]

    habitude = at(NOW)
    assert habitude.load_demo() > 1000
    proposals = habitude.learn().proposals
    for proposal in proposals[:-2]:
        habitude.approve(proposal.name, schedule=bool(proposal.starts or proposal.when), accept_risk=True)
    habitude.rename_job(habitude.jobs().jobs[0].id, "my job")
    for words, result in [
        (["learn"], habitude.learn()),
        (["learn", "view", proposals[0].name], habitude.view(proposals[0].name)),
        (["patterns", "--all"], habitude.patterns(all=True)),
        (["skills"], habitude.skills()),
        (["next", "--days", "40"], habitude.next(days=40)),
        (["context"], habitude.context()),
        (["profile"], habitude.profile()),
        (["preferences"], habitude.preferences()),
        (["jobs"], habitude.jobs()),
        (["model", "verify"], habitude.fetch_model()),
    ]:
        assert_holds(result, command(*words)[0], words[0])
    assert_holds(habitude.events(), command("events"), "events")
    printed = command("status", "--check")[0]
    assert_holds(habitude.status(check=True), printed | {"bytes": {}}, "status")
    assert printed["embedder"] == "minilm" and printed["version"] == package.__version__


def test_times_and_paths_are_pythons_own(data):
    with Habitude(data, tz=ZoneInfo("Asia/Tokyo"), now=datetime(2026, 3, 9, 3, tzinfo=UTC)) as habitude:
        habitude.record("a date", timestamp=date(2026, 3, 1))
        habitude.record("local", timestamp=datetime.fromisoformat("2026-03-02T08:45:01.123456"))
        habitude.record("abroad", timestamp=datetime(2026, 3, 3, 7, tzinfo=ZoneInfo("America/New_York")))
        habitude.record("now 😀", project=Path("/src/shop"), skills_used=("a", "b"), action={"n": [1, None]})
        events = habitude.events()
        assert [event.timestamp.isoformat(timespec="seconds") for event in events] == [
            "2026-03-01T00:00:00+09:00",
            "2026-03-02T08:45:01+09:00",
            "2026-03-03T07:00:00-05:00",
            "2026-03-09T12:00:00+09:00",
        ]
        assert [bool(event.date_only) for event in events] == [True, False, False, False]
        last = events[-1]
        assert (last.description, last.project, last.skills_used) == ("now 😀", "/src/shop", ["a", "b"])
        assert last == habitude.events()[-1] != events[0] and "description='now" in repr(last)
        with pytest.raises(AttributeError):
            last.description = "changed"
        assert last.action == {"n": [1, None]}
        assert habitude.pause_recording(timedelta(hours=2)).until == last.timestamp + timedelta(hours=2)
        assert habitude.record("unheard") is None
        assert not habitude.resume_recording().paused
        assert habitude.forget(before=date(2026, 3, 3)).events == 2


def test_a_skill_goes_through_its_whole_life(house, data, tmp_path):
    [proposal] = house.learn().proposals
    house.dismiss(proposal.name)
    assert house.learn().proposals == []
    house.undismiss(proposal.name)
    assert house.explain(proposal.pattern).heat_map
    skill = house.approve(proposal.name, new_name="warmth", at=time(6, 30), days=[6, 7], schedule=True)
    assert (skill.next_run.isoformat(), skill.path.name) == ("2027-01-02T06:30:00+01:00", "SKILL.md")
    assert [house.pause("warmth").timing, house.resume("warmth").timing] == ["paused", "scheduled"]
    assert house.schedule("warmth", at=[time(6), time(22)], days="daily").next_run.hour == 6
    assert "BEGIN:VEVENT" in house.icalendar(2)
    assert house.install("warmth", tmp_path / "agent").is_file()
    (data / "config.toml").write_text('[runner]\ncommand = ["false"]')
    with pytest.raises(package.HabitudeError, match="warmth failed"):
        house.try_skill("warmth")
    assert house.tick().problems == []
    assert house.unschedule("warmth").next_run is None
    house.retire("warmth")
    assert house.skills() == []
    house.reinstate("warmth")
    assert house.backup(tmp_path / "backup").events == house.rebuild() == 28
    with Habitude(tmp_path / "restored") as restored:
        restored.restore(tmp_path / "backup")
        assert [skill.name for skill in restored.skills()] == ["warmth"]
        assert restored.repair() is None


def test_members_are_kept_apart_and_the_block_is_injected_once(at, tmp_path):
    habitude = at(NOW)
    anna = habitude.for_user("anna")
    anna.record("I prefer concise responses", event_type="message")
    added = anna.add_preference("Use tabs")
    anna.reword_preference(added.id, "Use spaces")
    prompt = anna.inject(anna.inject("Be kind."), request="write a function")
    assert prompt.startswith("Be kind.") and prompt.count("concise") == prompt.count("Use spaces") == 1
    assert habitude.inject("Be kind.") == anna.for_user(None).inject("Be kind.") == "Be kind."
    assert habitude.signal("I prefer metric units").signal == "preference"
    assert habitude.backtest([{"description": "make tea"}] * 3)[-1] == ["make tea"]


def test_an_import_counts_and_logs_what_it_rejects(at, tmp_path, caplog):
    log = tmp_path / "log.csv"
    log.write_text("Zeit;Aufgabe\n16.02.2026 09:00;Wetter\nsoon;Radio\n")
    columns = {"timestamp": "Zeit", "description": "Aufgabe"}
    assert at(NOW).ingest(log, columns=columns, dry_run=True).preview[0].description == "Wetter"
    imported = at(NOW).ingest(log, columns=columns)
    assert (imported.stored, imported.rejected, imported.formats) == (1, 1, ["csv"])
    assert "log.csv" in caplog.text and "soon" in caplog.text


def test_each_kind_of_error_has_its_exception(at, data, checkout):
    habitude = at("2026-12-29T01:00")
    habitude.record("one", id="1")
    habitude.ingest(checkout / "tests/fixtures/acting/logbook-lock.json")
    risky = next(proposal for proposal in habitude.learn().proposals if proposal.risk)
    for error, call in [
        (package.NotFoundError, lambda: habitude.view("nothing")),
        (package.ConflictError, lambda: habitude.record("another", id="1")),
        (package.NeedsConsentError, lambda: habitude.approve(risky.name, schedule=True)),
        (package.BadInputError, lambda: habitude.record("x", score=float("nan"))),
        (package.BadInputError, lambda: habitude.next(days=-1)),
        (package.BadInputError, lambda: habitude.forget()),
        (package.BadInputError, lambda: Habitude(data, tz="Mars/Olympus")),
        (TypeError, lambda: habitude.record("x", action=object())),
    ]:
        with pytest.raises(error):
            call()
    habitude.close()
    with pytest.raises(package.BadInputError, match="closed"):
        habitude.status()

    (data / "store.redb").write_bytes(b"not a store" * 1000)
    with pytest.raises(package.DamagedError):
        at(NOW).patterns()
    (data / "format").write_bytes(newer_frame((data / "format").read_bytes()))
    with pytest.raises(package.NewerFormatError):
        at(NOW).patterns()


def crc(data, width, polynomial, reflected):
    check = (1 << width) - 1 if reflected else 0
    for byte in data:
        check ^= byte
        for _ in range(8):
            carry, check = (check & 1, check >> 1) if reflected else (check >> 7, check << 1 & 0xFF)
            check ^= polynomial * carry
    return (check ^ 0xFFFFFFFF if reflected else check).to_bytes(width // 8, "little")


def newer_frame(frame):
    """The same frame in the next version, with its CRC-8 and CRC-32C mended."""
    header = bytes([frame[0], frame[1] + 1, *frame[2:6]])
    body = header + crc(header, 8, 0x07, reflected=False) + frame[7:-5]
    return body + crc(body, 32, 0x82F63B78, reflected=True) + b"\n"


def test_a_full_disk_is_an_error_of_its_own_and_passes(at):
    habitude, usual = at(NOW), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, usual[1]))
    try:
        with pytest.raises(package.FullDiskError):
            habitude.record("one")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert habitude.record("two") and [event.description for event in habitude.events()] == ["two"]
