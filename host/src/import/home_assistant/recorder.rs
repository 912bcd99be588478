//! The query that gives the states in Home Assistant's recorder database, each with what caused it.

use super::{acts, cues};

/// Rows like the logbook's entries, for cues and the things that can be controlled. A state shares its context with
/// the event that began it: a service call, or the start of an automation or script. A database that records no
/// events still has each state's user. Where each state `has_links` to the one before, a restart breaks that chain.
pub fn query(has_events: bool, has_links: bool) -> String {
    let domains = acts::domains().chain(cues::DOMAINS).chain(["binary_sensor"]);
    let domains: Vec<_> = domains.map(|domain| format!("'{domain}'")).collect();
    let restart = if has_links { ", nullif(states.old_state_id IS NULL, 0) AS follows_restart" } else { "" };
    let (columns, joins) = if has_events {
        (
            ", types.event_type AS context_event_type, data.shared_data AS context_data",
            "LEFT JOIN events ON events.event_id = (SELECT event_id FROM events WHERE context_id_bin = states.context_id_bin \
                ORDER BY time_fired_ts, event_id LIMIT 1) \
            LEFT JOIN event_types AS types ON types.event_type_id = events.event_type_id \
            LEFT JOIN event_data AS data ON data.data_id = events.data_id",
        )
    } else {
        ("", "")
    };
    format!(
        "SELECT meta.entity_id, states.state, states.last_updated_ts, attributes.shared_attrs, \
            lower(hex(states.context_user_id_bin)) AS context_user_id, \
            nullif(hex(states.context_parent_id_bin), '') AS context_parent_id{columns}{restart} \
        FROM states_meta AS meta JOIN states ON states.metadata_id = meta.metadata_id \
        LEFT JOIN state_attributes AS attributes ON attributes.attributes_id = states.attributes_id {joins} \
        WHERE substr(meta.entity_id, 1, instr(meta.entity_id, '.') - 1) IN ({})",
        domains.join(", ")
    )
}
