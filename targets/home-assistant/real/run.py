"""The run against a real instance. `run.sh` starts it, with the archive and a folder to work in."""

import re
import shutil
import socket
import subprocess
import sys
import time
from datetime import datetime, timedelta
from pathlib import Path
from zipfile import ZipFile

import yaml
from astral import Observer
from astral.sun import sunset

from tests.house import BINS, BLINDS, GARAGE, HALL, LAMP_1, LAMP_2, PORCH, STUDY, ZONE, at

from .browser import browsing
from .instance import Instance, wait_for

PROPOSALS = "sensor.habitude_proposals"
SERVER = """
http: {server_host: 127.0.0.1}
recorder: {purge_keep_days: 60}
sun:
conversation:
"""


def check(what: str, found: object, expected: object) -> None:
    if found != expected:
        sys.exit(f"{what}: expected {expected!r}, found {found!r}")
    print(f"ok: {what}", flush=True)


def furnish(folder: Path, archive: Path) -> None:
    folder.mkdir(parents=True)
    database = f"--dburl=sqlite:///{folder}/home-assistant_v2.db"
    subprocess.run([sys.executable, "-m", "pytest", "--quiet", "real/seed.py", database], check=True)
    (folder / "configuration.yaml").write_text(Path("tests/configuration.yaml").read_text() + SERVER)
    (folder / "automations.yaml").write_text(PORCH)
    with ZipFile(archive) as packed:
        packed.extractall(folder / "custom_components/habitude")


def set_up_and_review(home: Instance, shots: Path) -> None:
    home.api("states/person.ben", {"state": "home", "attributes": {"friendly_name": "Ben"}})
    # The recorder first compiles statistics for the weeks that it was given.
    home.api("states/sensor.marker", {"state": "1"})
    wait_for("the recorder", lambda: home.has_recorded("sensor.marker"))
    with browsing(shots) as browser:
        browser.log_in()
        before = home.resident_megabytes()
        browser.set_up()
        began = time.monotonic()
        wait_for("the proposals", lambda: home.state(PROPOSALS).isdigit())
        print(f"The proposals came {time.monotonic() - began:.1f} s after set-up.")
        print(
            "Added megabytes:", {key: round(size - before[key], 1) for key, size in home.resident_megabytes().items()}
        )
        check("the archive's own wheel runs", home.has_loaded(home.folder / "custom_components/habitude/lib"), True)
        check("the proposals", browser.proposals(), {LAMP_1, LAMP_2, HALL, STUDY, BLINDS, GARAGE, BINS})
        browser.show("config/dashboard", "Automate this?", "settings")
        for title in (HALL, STUDY, BLINDS, GARAGE, LAMP_1):
            browser.review(title)
            browser.approve(is_risky=title == GARAGE)
        browser.review(LAMP_2)
        browser.rename("Reading lamp")
        browser.approve()
        browser.open_automation("Reading lamp")
        browser.review(BINS)
        browser.dismiss()
    check("no proposal waits", home.state(PROPOSALS), "0")
    check(
        "the hand-written automation is untouched", (home.folder / "automations.yaml").read_text()[: len(PORCH)], PORCH
    )


def live_on(home: Instance) -> None:
    def diagnostics() -> dict[str, object]:
        [entry] = home.api("config/config_entries/entry?domain=habitude")
        found = home.api(f"diagnostics/config_entry/{entry['entry_id']}")
        return {"events": sum(store["events"] for store in found["data"]["stores"]), "text": str(found).lower()}

    wait_for("the first round", lambda: home.state(PROPOSALS).isdigit())
    check("the answers outlast a restart", home.state(PROPOSALS), "0")
    before = diagnostics()
    check("diagnostics name nothing", re.findall("lamp|hall|study|anna|blind", str(before["text"])), [])
    home.call("turn_on", "light.porch")
    home.set_clock(at(0, "23:55"))
    wait_for("a missed habit", lambda: home.state("event.habitude_missed_habit", "habit"))
    check("only the bins were missed", home.state("event.habitude_missed_habit", "habit"), BINS)
    check("the live call was learned, once", diagnostics()["events"], int(str(before["events"])) + 1)
    days = home.api("calendars/calendar.habitude_expected_habits?start=2026-03-24T00:00:00Z&end=2026-04-01T00:00:00Z")
    check("the calendar", [(each["start"]["dateTime"][:10], each["summary"]) for each in days], [("2026-03-30", BINS)])


def run_without_habitude(home: Instance) -> None:
    made = {
        each["alias"]: each["triggers"][0] for each in yaml.safe_load((home.folder / "automations.yaml").read_text())
    }

    def house() -> dict[str, object]:
        lamps = {f"lamp {number}": home.state(f"light.lamp_{number}", "brightness") for number in (1, 2)}
        rooms = {room: home.state(f"climate.{room}", "temperature") for room in ("hall", "study")}
        return lamps | rooms | {cover: home.state(f"cover.{cover}") for cover in ("blinds", "shelly_3")}

    def come_to(moment: datetime) -> None:
        home.set_clock(moment - timedelta(seconds=10))
        # Timers count by another clock, so they are set anew.
        for service in ("turn_off", "turn_on"):
            home.api(f"services/automation/{service}", {"entity_id": "all"})

    def expect(what: str, change: dict[str, object]) -> None:
        wait_for(what, lambda: house() != expected, 40)
        expected.update(change)
        check(what, house(), expected)

    for entity in ("cover.blinds", "cover.shelly_3"):
        home.call("open_cover", entity)
    for room in ("hall", "study"):
        home.call("set_temperature", f"climate.{room}", temperature=15)
    expected = house()
    timed: list[tuple[str, dict[str, object]]] = [
        ("Set Hall to 21 degrees", {"hall": 21}),
        (LAMP_1, {"lamp 1": 102}),
        ("Reading lamp", {"lamp 2": 204}),
        (GARAGE, {"shelly_3": "closed"}),
        ("Set Hall to 17 degrees", {"hall": 17}),
    ]
    for alias, change in timed:
        come_to(at(1, made[alias]["at"]))
        expect(f"{alias}, at {made[alias]['at']}", change)

    home.api("states/person.ben", {"state": "not_home"})
    come_to(at(2, "16:00"))
    home.api("states/person.ben", {"state": "home"})
    expect("the study, when Ben comes home", {"study": 20})

    minutes = int(made[BLINDS]["offset"][3:5])
    come_to(sunset(Observer(52.52, 13.40), at(2, "12:00").date(), ZONE) + timedelta(minutes=minutes))
    expect(f"the blinds, {minutes} minutes after sunset", {"blinds": "closed"})


def main() -> None:
    if [name for _, name in socket.if_nameindex() if name != "lo"]:
        sys.exit("run this through run.sh, which gives it a network with loopback alone")
    archive, work = (Path(path).resolve() for path in sys.argv[1:])
    shutil.rmtree(work, ignore_errors=True)
    home = Instance(work / "config")
    furnish(home.folder, archive)
    home.set_clock(at(0, "00:30"))
    with home.running(work / "1.log"):
        print("Home Assistant", home.api("config")["version"])
        set_up_and_review(home, work)
    with home.running(work / "2.log"):
        live_on(home)
    logs = "".join(log.read_text() for log in work.glob("*.log"))
    complaints = re.findall(r".*(?:ERROR|WARNING|blocking).*habitude.*", logs)
    check("nothing is logged", [line for line in complaints if "has not been tested" not in line], [])
    for folder in ("custom_components", "habitude"):
        shutil.rmtree(home.folder / folder)
    with home.running(work / "3.log"):
        run_without_habitude(home)


if __name__ == "__main__":
    main()
