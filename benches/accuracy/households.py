"""Generated households, with habits of every kind that isn't weekly."""

import math
import random
from datetime import datetime, timedelta
from functools import partial
from statistics import mean
from zoneinfo import ZoneInfo

from .bench import START, Bench, Figures, each
from .history import Act, History, Slot
from .slots import all_slots

ZONE = ZoneInfo("Europe/Lisbon")
LATITUDE, LONGITUDE = 38.72, -9.14
LEARN_DAYS, TEST_DAYS = 300, 42
ARRIVAL = "person.rui home"
OTHERS = ("play the radio", "add milk to the list", "how is the traffic", "set a tea timer", "read my messages")


def calendar(bench: Bench) -> Figures:
    """Generated households: which monthly, interval, sun and trigger habits are found, and how many false ones?"""
    runs = each(partial(found, bench), range(10))
    figures = {job: mean(run[job] for run in runs) for job in runs[0]}
    shown = each(lambda number: bool(forecast(bench, number, has_habits=False)[1]), range(40))
    return {**figures, "found": mean(figures.values()), "people with no routine shown one": mean(shown)}


def found(bench: Bench, number: int) -> dict[str, bool]:
    """A habit is found if its slots foresee 70% of its acts, and half of them are kept."""
    later, slots = forecast(bench, number, has_habits=True)
    results = {}
    for job in habits(random.Random(0), START):
        own, acts = [slot for slot in slots if slot.label == job], [act for act in later if act.label == job]
        kept = sum(any(map(slot.holds, acts)) for slot in own)
        results[job] = bool(own) and (not acts or kept >= max(0.7 * len(acts), 0.5 * len(own)))
    return results


def forecast(bench: Bench, number: int, *, has_habits: bool) -> tuple[list[Act], list[Slot]]:
    """The acts after the cut, and the slots that are claimed for that time."""
    rng = bench.random("household", number, has_habits)
    first, log = START + timedelta(rng.randrange(365)), []
    for day in (first + timedelta(n) for n in range(LEARN_DAYS + TEST_DAYS)):
        arrival = rng.uniform(13 * 60, 21 * 60)
        log.append(Act(day + timedelta(minutes=arrival), ARRIVAL, ARRIVAL, "state"))
        for job, minute in habits(bench.random("rules", number), day, arrival).items():
            if minute and rng.random() < 0.92:
                at = day + timedelta(minutes=minute + rng.gauss(0, 2 if job == "start the kettle" else 10))
                log.append(Act(at if has_habits else anytime(rng, first), job, job))
        log += [Act(anytime(rng, first), job, job) for job in rng.sample(OTHERS, 3)]
    log.sort()
    cut = first + timedelta(LEARN_DAYS)
    place = f"[place]\nlatitude = {LATITUDE}\nlongitude = {LONGITUDE}\n"
    history = History(bench, [act for act in log if act.at < cut], cut, ZONE.key, place)
    later = [act for act in log if act.at >= cut]
    return later, all_slots(history, TEST_DAYS, later)


def habits(rules: random.Random, day: datetime, arrival: float = 0) -> dict[str, float]:
    """The minute of `day` at which each habit is due, or 0."""
    date, weekday, every = rules.randint(1, 28), rules.randrange(5), rules.choice((3, 5, 6, 9))
    monday_after_date = day.weekday() == 0 and 0 < day.day - date <= 2
    on_weekday = day.weekday() == weekday
    return {
        "pay the card bill": 600 * ((day.day == date and day.weekday() < 5) or monday_after_date),
        "file the expenses": 930 * (on_weekday and 8 <= day.day <= 14),
        "change the sheets": 1140 * (on_weekday and day.toordinal() // 7 % 2 == 0),
        "clean the filter": 480 * (day.toordinal() % every == 0),
        "shut the hen house": sunset(day) + 25,
        "start the kettle": arrival + 8,
    }


def anytime(rng: random.Random, first: datetime) -> datetime:
    return first + timedelta(rng.randrange(LEARN_DAYS + TEST_DAYS), minutes=rng.uniform(7 * 60, 23 * 60))


def sunset(day: datetime) -> float:
    """In minutes on the local clock, to within a few."""
    season = 2 * math.pi * (day.timetuple().tm_yday - 81) / 365
    tilt, north = math.radians(23.44) * math.sin(season), math.radians(LATITUDE)
    height = math.sin(math.radians(-0.83)) - math.sin(north) * math.sin(tilt)
    half_day = math.degrees(math.acos(height / (math.cos(north) * math.cos(tilt))))
    equation_of_time = 9.87 * math.sin(2 * season) - 7.53 * math.cos(season) - 1.5 * math.sin(season)
    offset = ZONE.utcoffset(day + timedelta(hours=12)) or timedelta()
    return 720 + 4 * (half_day - LONGITUDE) - equation_of_time + offset.total_seconds() / 60
