"""The proposals that can be automations, each with its evidence."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import time
from hashlib import sha256

import yaml
from habitude import BadInputError, Habitude, results
from homeassistant.core import HomeAssistant, callback

from .calls import async_calls
from .const import DOMAIN, LOGGER
from .existing import Existing
from .timing import Config, async_triggers
from .watched import Watched


@dataclass(frozen=True)
class Offer:
    store: str | None
    name: str
    automations: list[Config]
    evidence: list[str]
    risk: str | None

    @property
    def id(self) -> str:
        return offer_id(self.store, self.name)


def offer_id(store: str | None, name: str) -> str:
    """It names the repair and starts the ids of the automations. Diagnostics show it, so it has none of the words."""
    return f"{DOMAIN}_{sha256(f'{store}/{name}'.encode()).hexdigest()[:12]}"


def learn(engine: Habitude, stores: Iterable[str | None]) -> list[Offer]:
    """Mines every store. It blocks."""
    offers = []
    for store in stores:
        member = engine.for_user(store)
        review = member.learn()
        for proposal in review.proposals:
            if proposal.kind != "task" or not (proposal.starts or proposal.when):
                continue
            try:
                made = member.automations(proposal.name)
            except BadInputError as refusal:
                LOGGER.debug("%s", refusal)
                continue
            evidence = _evidence(proposal, review.patterns)
            offers.append(Offer(store, proposal.name, yaml.safe_load(made.yaml), evidence, made.risk))
    return offers


def _evidence(proposal: results.Proposal, patterns: list[results.Pattern]) -> list[str]:
    """A job with several weekly times is one proposal, and each time has a pattern."""
    own = [pattern for pattern in patterns if pattern.id == proposal.pattern]
    if own and proposal.starts:
        own = [pattern for pattern in patterns if pattern.schedule and pattern.tasks == own[0].tasks] or own
        own.sort(key=lambda pattern: pattern.schedule.start if pattern.schedule else time.min)
    return [f"{pattern.evidence} (confidence {pattern.confidence:.0%})" for pattern in own]


@callback
def async_worth_showing(hass: HomeAssistant, offers: Iterable[Offer], watched: Watched) -> list[Offer]:
    """`offers`, less what is no longer watched and what an automation or an earlier offer already does."""
    existing, shown = Existing(hass), []
    for offer in offers:
        if existing.has_id_with(offer.id):
            continue
        wanted = (config for config in offer.automations if async_is_watched(hass, config, watched))
        if left := [rest for config in wanted if (rest := existing.async_remainder(config))]:
            shown.append(replace(offer, automations=left))
            for config in left:
                existing.async_add(config)
    return shown


@callback
def async_is_watched(hass: HomeAssistant, config: Config, watched: Watched) -> bool:
    targets = (next(async_calls(hass, action), None) for action in config["actions"] if "action" in action)
    cues = {trigger.entity for trigger in async_triggers(hass, config) if trigger.entity}
    return cues <= watched.entities and all(call and call.entity in watched.devices for call in targets)
