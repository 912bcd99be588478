//! What the server tells a client about its tools and its prompt.

use std::sync::LazyLock;

use habitude_core::{Actor, EventKind, Outcome};
use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Reads,
    Adds,
    Destroys,
}

fn text(description: &str) -> Value {
    json!({"type": "string", "description": description})
}

fn flag(description: &str) -> Value {
    json!({"type": "boolean", "description": description})
}

fn list(description: &str) -> Value {
    json!({"type": "array", "items": {"type": "string"}, "description": description})
}

fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> Value {
    json!({"type": "string", "enum": names.into_iter().collect::<Vec<_>>()})
}

fn tool(name: &str, effect: Effect, description: &str, mut properties: Value, required: &[&str]) -> Value {
    properties["user"] = text("Another member of the household");
    json!({
        "name": name,
        "description": description,
        "inputSchema": {"type": "object", "properties": properties, "required": required},
        "annotations": {"readOnlyHint": effect == Effect::Reads, "destructiveHint": effect == Effect::Destroys, "openWorldHint": false},
    })
}

fn event_fields() -> Value {
    json!({
        "description": text("What was asked or done. Only session and handoff events may leave it out"),
        "event_type": one_of(EventKind::ALL.iter().map(|kind| kind.name())),
        "id": text("Your own key; the same key and description again is stored once"),
        "timestamp": text("RFC 3339; now by default"),
        "utc_offset": {"type": "integer", "description": "Minutes east of UTC"},
        "actor": one_of(Actor::ALL.iter().map(|actor| actor.name())),
        "channel": text("Where it came from"),
        "category": text("What sort of work it is"),
        "skills_used": list("The skills that took part"),
        "score": {"type": "number", "minimum": 0, "maximum": 1, "description": "How well it went"},
        "session": text("The conversation or sitting"),
        "project": text("The project or working folder"),
        "action": {"description": "The call that carried the request out, as any JSON"},
        "previous_assistant": text("A message: the assistant's turn before it"),
        "assistant": text("A message: the assistant's turn after it"),
        "branch": text("A commit's branch"),
        "completed_tasks": list("A handoff's finished work"),
        "blocked_items": list("A handoff's blockers"),
        "next_steps": list("A handoff's next steps"),
        "decisions_made": list("A handoff's decisions"),
        "ref": text("Ties a task_start to its task_end"),
        "outcome": one_of(Outcome::ALL.iter().map(|outcome| outcome.name())),
    })
}

pub fn tools() -> Vec<Value> {
    use Effect::{Adds, Destroys, Reads};
    let pattern_id = || json!({"id": text("The pattern's id")});
    let budget = json!({"type": "integer", "minimum": 0, "description": "The most bytes"});
    let review =
        json!({"action": one_of(["list", "view", "dismiss"]), "name": text("The proposal to view or dismiss")});
    let with_times = |mut properties: Value| {
        properties["at"] = list("Other times of day, such as 07:30");
        properties["days"] = text("Other days, such as weekdays or mon,wed");
        properties["when"] = text("A time of another kind, such as: monthly on the 1st");
        properties["accept_risk"] =
            flag("The user was told its risk and said yes to that too. Off unless the config allows it");
        properties
    };
    let skill = || json!({"name": text("The skill")});
    let approval = with_times(json!({"name": text("The proposal"), "new_name": text("Another name for it"),
            "schedule": flag("The user also said yes to running it at its times")}));
    let at_their_word = |name: &str, effect: Effect, does: &str, properties: Value, required: &[&str]| {
        let description = format!("{does}, only at the user's word. Off unless the config allows it.");
        tool(name, effect, &description, properties, required)
    };
    let pause =
        json!({"length": text("Such as 2h; until resumed by default"), "session": text("Or all of this session")});
    let ending = json!({
        "id": {"type": "integer", "description": "The run's id"},
        "outcome": one_of(Outcome::ALL.iter().map(|outcome| outcome.name())),
        "detail": text("Why it failed"),
    });
    let selection = json!({
        "text": text("Events that hold this text"),
        "since": text("Events from this time on"),
        "before": text("Events before this time"),
        "project": text("Events of this project"),
        "pattern": text("The events behind this pattern's id"),
        "keep_preferences": flag("Spare the turns that standing preferences rest on"),
    });
    vec![
        tool(
            "record",
            Adds,
            "Store one event: a turn, a request, a tool call, an outcome or a handoff.",
            event_fields(),
            &[],
        ),
        tool(
            "context",
            Reads,
            "The user's preferences, corrections and routines, as a block for the system prompt.",
            json!({"project": text("Add what holds in this project"), "budget": budget, "for": text("The user's request; lines that bear on it go first")}),
            &[],
        ),
        tool(
            "next",
            Reads,
            "What is due soon, what was missed today, and the likely next step.",
            json!({"days": {"type": "integer", "minimum": 1, "maximum": 366, "description": "List all that is due in so many days"}}),
            &[],
        ),
        tool(
            "patterns",
            Reads,
            "What was learned, or with an id the evidence for one pattern.",
            json!({"id": text("One pattern's id"), "all": flag("Add the weak and the denied ones")}),
            &[],
        ),
        tool("profile", Reads, "How the user works, with insights and recommendations.", json!({}), &[]),
        tool(
            "skills",
            Reads,
            "The approved skills with their steps, ranked for the query if there is one.",
            json!({"query": text("What the user asked for")}),
            &[],
        ),
        tool(
            "review",
            Adds,
            "List the proposed skills (the default), view one, or dismiss one at the user's word.",
            review,
            &[],
        ),
        tool("confirm", Adds, "The user said that a pattern is true.", pattern_id(), &["id"]),
        tool(
            "deny",
            Adds,
            "The user said that a pattern is false; it stays away until confirmed.",
            pattern_id(),
            &["id"],
        ),
        tool(
            "jobs",
            Reads,
            "Which wordings count as one job, and the user's corrections to that.",
            json!({"id": text("One job's id, or its pattern's, for all its wordings")}),
            &[],
        ),
        tool(
            "correct_job",
            Adds,
            "At the user's word: split a wording off a job, join two jobs, rename one, or undo such a correction.",
            json!({
                "action": one_of(["split", "join", "rename", "undo"]),
                "id": text("The job to split, join or rename"),
                "wording": text("The wording to split off"),
                "other": text("The job to join it to"),
                "name": text("Its new name"),
                "number": {"type": "integer", "minimum": 1, "description": "The correction to undo"},
            }),
            &["action"],
        ),
        at_their_word("approve", Destroys, "Approve a proposed skill", approval, &["name"]),
        tool(
            "forget",
            Destroys,
            "Erase for good the events that meet every given condition. Off unless the config allows it.",
            selection,
            &[],
        ),
        at_their_word("schedule", Destroys, "Have an approved skill run by itself", with_times(skill()), &["name"]),
        at_their_word("pause", Adds, "Suspend a skill's schedule", skill(), &["name"]),
        at_their_word("resume", Destroys, "Let a paused skill run by itself again", skill(), &["name"]),
        at_their_word("unschedule", Destroys, "Drop a skill's schedule", skill(), &["name"]),
        at_their_word("pause_recording", Adds, "Record nothing for a while", pause, &[]),
        at_their_word("resume_recording", Adds, "Record again", json!({}), &[]),
        tool("finish_run", Adds, "Say how a run from habitude://runs ended.", ending, &["id", "outcome"]),
    ]
}

/// The library has more calls than a client may make.
pub fn offers(name: &str) -> bool {
    static NAMES: LazyLock<Vec<Value>> = LazyLock::new(|| tools().iter().map(|tool| tool["name"].clone()).collect());
    NAMES.iter().any(|offered| offered == name)
}

pub fn prompts() -> Value {
    json!([{
        "name": "learn",
        "description": "Review what habitude has learned and the skills that it proposes",
        "arguments": [{"name": "user", "description": "Another member of the household", "required": false}],
    }])
}
