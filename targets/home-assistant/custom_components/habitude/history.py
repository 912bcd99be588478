"""Reads states with their causes from the recorder, whatever its database. All of it runs in the recorder's executor.

The recorder's own history calls give no contexts, and the logbook's no values.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import batched
from typing import Any, NamedTuple

from homeassistant.components.recorder.db_schema import (
    EventData,
    Events,
    EventTypes,
    StateAttributes,
    States,
    StatesMeta,
)
from homeassistant.const import EVENT_CALL_SERVICE, STATE_UNAVAILABLE
from homeassistant.core import HomeAssistant
from homeassistant.helpers.recorder import session_scope
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

Row = dict[str, Any]

MOST_STATES = 50_000
"""Of one entity. The latest are taken."""
STATES_BEFORE = 4
"""Enough to reach past an outage or a state in passing to the state that a change left."""
SLOWEST_ANSWER_SECONDS = 30
"""Home Assistant forgets a call's context after five seconds, and a device behind a cloud may take longer."""
CAUSES = (EVENT_CALL_SERVICE, "automation_triggered", "script_started")
PROGRAMS = ('"domain":"automation"', '"domain":"script"', '"domain":"scene"')


class Cause(NamedTuple):
    time: float
    context: bytes
    user: bytes | None
    parent: bytes | None
    kind: str
    data: str | None

    def calls(self, entity: str) -> bool:
        return self.kind == EVENT_CALL_SERVICE and f'"{entity}"' in (self.data or "")


def changed_entities(hass: HomeAssistant, since: float, until: float) -> set[str]:
    recent = select(States.metadata_id).where(States.last_updated_ts > since, States.last_updated_ts <= until)
    with session_scope(hass=hass, read_only=True) as session:
        found = session.scalars(select(StatesMeta.entity_id).where(StatesMeta.metadata_id.in_(recent)))
        return {entity for entity in found if entity}


def changes(hass: HomeAssistant, entity: str, since: float) -> list[tuple[float, str]]:
    """The times and the states of `entity`, from a little before `since`."""
    with session_scope(hass=hass, read_only=True) as session:
        states = _read(session, select(*_BARE), entity, since)
    rows = []
    for time, state, earlier in states:
        rows += [(time, STATE_UNAVAILABLE)] * (earlier is None) + [(time, state or "")]
    return rows


def traced_states(hass: HomeAssistant, entity: str, since: float) -> list[Row]:
    """The states of `entity` from a little before `since`, as habitude's importer takes them."""
    contexts = (States.context_id_bin, States.context_user_id_bin, States.context_parent_id_bin)
    query = select(*_BARE, StateAttributes.shared_attrs, *contexts).outerjoin(
        StateAttributes, States.attributes_id == StateAttributes.attributes_id
    )
    with session_scope(hass=hass, read_only=True) as session:
        states = _read(session, query, entity, since)
        if not states:
            return []
        answered = {state.context_id_bin for state in states}
        causes = _by_context(session, answered - {None})
        asked = _causes(
            session,
            _CAUSES.where(
                Events.time_fired_ts > max(since, states[0].last_updated_ts) - SLOWEST_ANSWER_SECONDS,
                EventTypes.event_type == EVENT_CALL_SERVICE,
                EventData.shared_data.contains(f'"{entity}"', autoescape=True),
            ),
        )
        waiting = [call for call in asked if call.context not in answered]
        causes |= _by_context(session, {call.context for call in waiting})

    rows: list[Row] = []
    for time, state, earlier, attributes, context, user, parent in states:
        late = None
        while waiting and waiting[0].time <= time:
            late = waiting.pop(0)
        if late and time - late.time <= SLOWEST_ANSWER_SECONDS and not (user or parent or context in causes):
            context, user, parent = late.context, late.user, late.parent
        cause = _chosen(causes.get(context, []), entity, time)
        rows.append(
            {
                "entity_id": entity,
                "state": state,
                "last_updated_ts": time,
                "follows_restart": earlier is None or None,
                "shared_attrs": attributes,
                "context_user_id": user and user.hex(),
                "context_parent_id": parent and parent.hex(),
                "context_event_type": cause and cause.kind,
                "context_data": cause and cause.data,
            }
        )
    return rows


_BARE = (States.last_updated_ts, States.state, States.old_state_id)
"""An entity's first state after a restart has no old one. What it finds then is nobody's doing, as after an outage."""
_CAUSES = (
    select(
        Events.time_fired_ts,
        Events.context_id_bin,
        Events.context_user_id_bin,
        Events.context_parent_id_bin,
        EventTypes.event_type,
        EventData.shared_data,
    )
    .join(EventTypes, Events.event_type_id == EventTypes.event_type_id)
    .outerjoin(EventData, Events.data_id == EventData.data_id)
    .order_by(Events.time_fired_ts, Events.event_id)
)


def _read(session: Session, query: Select[Any], entity: str, since: float) -> list[Any]:
    own = select(StatesMeta.metadata_id).where(StatesMeta.entity_id == entity).scalar_subquery()
    latest_first = query.where(States.metadata_id == own).order_by(
        States.last_updated_ts.desc(), States.state_id.desc()
    )
    rows = list(session.execute(latest_first.where(States.last_updated_ts > since).limit(MOST_STATES)))
    if len(rows) < MOST_STATES:
        rows += session.execute(latest_first.where(States.last_updated_ts <= since).limit(STATES_BEFORE))
    return rows[::-1]


def _causes(session: Session, query: Select[Any]) -> list[Cause]:
    return [Cause(*row) for row in session.execute(query)]


def _by_context(session: Session, contexts: Iterable[bytes]) -> dict[bytes, list[Cause]]:
    found = defaultdict(list)
    for some in batched(contexts, 500, strict=False):
        for cause in _causes(session, _CAUSES.where(Events.context_id_bin.in_(some))):
            if cause.kind in CAUSES:
                found[cause.context].append(cause)
    return dict(found)


def _chosen(causes: Sequence[Cause], entity: str, time: float) -> Cause | None:
    """What began a context. One request may make several calls, and then the values are in the one for `entity`."""
    if not causes:
        return None
    first = causes[0]
    if first.kind != EVENT_CALL_SERVICE or any(program in (first.data or "") for program in PROGRAMS):
        return first
    return next((cause for cause in reversed(causes) if cause.time <= time and cause.calls(entity)), first)
