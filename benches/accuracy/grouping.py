"""Whether requests are grouped by job."""

from datetime import timedelta
from functools import partial
from pathlib import Path
from statistics import mean

from .bench import START, Bench, Figures, each
from .history import Act, History, waking_time
from .scores import BCubed, b_cubed

JOBS_A_PERSON = 20
DAYS = 28


def tasks(bench: Bench) -> Figures:
    """Requests worded by different people, among one-offs: are they grouped by job?"""
    figures, everyone = {}, []
    for name in ("clinc", "hwu", "banking"):
        people = each(partial(score_person, bench, f"requests/{name}.tsv", one_offs=True), range(4))
        figures[f"F1 {name}"] = mean(person.f1 for person in people)
        everyone += people
    figures["F1"] = mean(person.f1 for person in everyone)
    figures["precision"] = mean(person.precision for person in everyone)
    return figures


def languages(bench: Bench) -> Figures:
    """Languages that the model does not know: do the jobs stay apart?"""
    figures = {}
    for name in bench.data.names("languages/*.tsv"):
        people = each(partial(score_person, bench, name, one_offs=False), range(2))
        figures[f"precision {Path(name).stem}"] = mean(person.precision for person in people)
        figures[f"F1 {Path(name).stem}"] = mean(person.f1 for person in people)
    return figures


def pairs(bench: Bench) -> Figures:
    """Two wordings, each used four times: do opposites stay apart, and paraphrases join?"""
    joined = partial(is_joined, bench)
    return {
        "kept apart": 1 - mean(each(joined, bench.data.table("pairs/apart.tsv"))),
        "joined": mean(each(joined, bench.data.table("pairs/together.tsv"))),
    }


def score_person(bench: Bench, name: str, person: int, *, one_offs: bool) -> BCubed:
    """The person asks for their commonest job 30 times, and for their rarest 6."""
    rng, texts = bench.random(name, person), bench.data.texts_by_label(name)
    labels = sorted(label for label in texts if len(texts[label]) >= 10)
    said: list[tuple[str, str]] = []
    for rank, label in enumerate(rng.sample(labels, min(JOBS_A_PERSON, len(labels)))):
        times = min(len(texts[label]), max(6, 30 - 2 * rank))
        said += [(text, label) for text in rng.sample(texts[label], times)]
    if one_offs:
        said += [(text, text) for _, text in rng.sample(bench.data.table("requests/one-offs.tsv"), len(said) // 4)]
    acts = sorted(Act(waking_time(rng, rng.randrange(DAYS)), text, label) for text, label in said)
    return b_cubed([act.label for act in acts], History(bench, acts, START + timedelta(DAYS)).tasks())


def is_joined(bench: Bench, pair: list[str]) -> bool:
    rng = bench.random(*pair)
    acts = [Act(waking_time(rng, day), text, text) for day, text in enumerate(pair * 4)]
    first, second, *_ = History(bench, acts, START + timedelta(len(acts))).tasks()
    return first == second
