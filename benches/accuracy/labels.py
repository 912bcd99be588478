"""Whether acts that are picked from a list stay apart. The lists are model-written."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from statistics import mean

from .bench import START, Bench, Figures, each
from .history import Act, History, logged_acts

DAYS = 56
PEOPLE = 3

GROCERIES = """milk, cheese, yogurt, butter, eggs, cream, margarine, ice cream, frozen pizza, frozen vegetables,
frozen potatoes, frozen dinners, frozen desserts, bread, rolls, bagels, cakes, cookies, crackers, potato chips, popcorn,
nuts, candy, chocolate, chewing gum, cold cereal, hot cereal, rice, pasta, pasta sauce, canned soup, canned beans,
canned fruit, canned fish, dried fruit, flour, sugar, baking mixes, spices, cooking oil, salad dressing, pickles,
condiments, jam, peanut butter, coffee, tea, soft drinks, fruit juice, bottled water, beer, wine, beef, pork, chicken,
turkey, bacon, sausages, lunch meat, hot dogs, fresh fish, apples, bananas, citrus, berries, grapes, melons, tomatoes,
potatoes, onions, carrots, peppers, salad mix, mushrooms, paper towels, bath tissue, laundry detergent, dish detergent,
household cleaners, trash bags, shampoo, soap, toothpaste, vitamins, cold and flu, baby food, diapers, cat food,
dog food, cat litter"""

DAY_PLAN = """wake up 6:40, morning meds 7:10, cook breakfast 7:20, eat breakfast 7:40, wash breakfast dishes 8:00,
take a shower 8:20, get dressed 8:35, leave home 9:00, work at the desk 10:00, cook lunch 12:10, eat lunch 12:30,
wash lunch dishes 13:00, take a nap 14:00, enter home 16:30, read a book 17:00, cook dinner 18:10, eat dinner 18:40,
wash dinner dishes 19:10, watch television 20:00, evening meds 21:30, brush teeth 22:00, go to sleep 22:20"""
ANY_TIME = ["use the toilet", "personal hygiene", "groom", "drink water", "phone call", "relax", "wash dishes", "cook"]


def labels(bench: Bench) -> Figures:
    """Shoppers, activity logs and a diary's last words: does each label keep a job of its own?"""
    kinds: dict[str, Callable[[random.Random], list[Act]]] = {
        "shopper": partial(shopper, "{}"),
        "shopper with a verb": partial(shopper, "buy {}"),
        "resident": resident,
        "diary": partial(diarist, bench),
    }
    figures = {}
    for name, person in kinds.items():
        scores = each(partial(score, bench), [sorted(person(bench.random(name, number))) for number in range(PEOPLE)])
        figures[f"purity {name}"] = mean(purity for purity, _ in scores)
        figures[f"jobs a label {name}"] = mean(jobs for _, jobs in scores)
    return figures


def score(bench: Bench, acts: list[Act]) -> tuple[float, float]:
    history = History(bench, acts, acts[-1].at + timedelta(hours=2))
    members: dict[str, Counter[str]] = defaultdict(Counter)
    for act, task in zip(acts, history.tasks(), strict=True):
        members[task][act.label] += 1
    for merged in (job for job in members.values() if len(job) > 1):
        bench.show(f"one job: {dict(merged)}")
    return history.purity(), len(members) / len({act.label for act in acts})


def items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


def shopper(wording: str, rng: random.Random) -> list[Act]:
    """Two trips a week for half a year, with some things bought far more often than others."""
    goods, acts = rng.sample(items(GROCERIES), 80), []
    for day in (day for day in range(3 * DAYS) if rng.random() < 2 / 7):
        at = START + timedelta(day, minutes=rng.gauss(17 * 60, 90))
        basket = set(rng.choices(goods, [1 / (rank + 5) for rank in range(len(goods))], k=rng.randint(2, 16)))
        acts += [Act(at, wording.format(good), good) for good in basket]
    return acts


def resident(rng: random.Random) -> list[Act]:
    """Each step of the day is kept on some share of the days, so neighbours often seem to take turns."""
    acts = []
    for step in items(DAY_PLAN):
        text, clock = step.rsplit(" ", 1)
        hour, minute = map(int, clock.split(":"))
        kept = rng.uniform(0.3, 0.95)
        days = (day for day in range(DAYS) if rng.random() < kept)
        acts += [Act(START + timedelta(day, minutes=rng.gauss(60 * hour + minute, 25)), text, text) for day in days]
    for text in rng.choices(ANY_TIME, k=5 * DAYS):
        acts.append(Act(START + timedelta(rng.randrange(DAYS), minutes=rng.uniform(400, 1350)), text, text))
    return acts


def diarist(bench: Bench, rng: random.Random) -> list[Act]:
    """Eight weeks of a real diary, with only the last level of each label, so that nothing marks it as one."""
    log = logged_acts(bench.data.records(bench.data.names("activity/*.jsonl")[0]))
    begin = rng.choice(log[: len(log) * 3 // 4]).at
    acts = (act for act in log if begin <= act.at < begin + timedelta(DAYS))
    return [Act(act.at, word, word) for act in acts for word in [act.text.split(" - ")[-1].lower()]]
