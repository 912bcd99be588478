//! What a host can be told.

use habitude_core::{Moment, Proposal, Skill, Slot};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::{Error, json, when};

/// Something that a host should know, and whom it concerns.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Notice {
    /// What has happened.
    pub news: News,
    /// The member of the household; `None` is the owner.
    pub user: Option<String>,
}

/// What a [`Notice`] tells.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum News {
    /// A proposal awaits review.
    Proposal(Proposal),
    /// It is time for a habit that no scheduled skill does.
    Opened(Slot),
    /// A habit's time is over, and it wasn't done.
    Missed(Slot),
    /// The cue of a habit has just come, and no scheduled skill does that habit.
    Trigger(Slot),
    /// A scheduled skill is the host's to carry out now.
    #[non_exhaustive]
    Run {
        /// What [`Habitude::finish_run`](crate::Habitude::finish_run) takes.
        id: u64,
        /// The skill, with the steps for this slot that the person hasn't just done.
        skill: Skill,
        /// When it was due, or when its cue came.
        slot: Moment,
    },
    /// A scheduled skill's slot was not given out.
    #[non_exhaustive]
    Skipped {
        /// The skill's name.
        skill: String,
        /// When it was due.
        slot: Moment,
        /// Whether the person had just done it. Otherwise it was too late.
        done_by_hand: bool,
    },
    /// Something keeps notices or runs from coming. It is tried again every minute.
    /// A run that a power cut interrupted is told this way too, once.
    Problem(Error),
}

impl Serialize for Notice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let user = self.user.as_deref();
        let mut fields = match &self.news {
            News::Proposal(proposal) => json!({"notice": "proposal", "proposal": json::proposal(proposal)}),
            News::Opened(slot) => json!({"notice": "opened", "slot": json::slot(slot)}),
            News::Missed(slot) => json!({"notice": "missed", "slot": json::slot(slot)}),
            News::Trigger(slot) => json!({"notice": "trigger", "slot": json::slot(slot)}),
            News::Run { id, skill, slot } => {
                json!({"notice": "run", "id": id, "skill": json::skill(skill, user), "due": when::format(*slot)})
            }
            News::Skipped { skill, slot, done_by_hand } => {
                json!({"notice": "skipped", "name": skill, "due": when::format(*slot), "done_by_hand": done_by_hand})
            }
            News::Problem(error) => json!({"notice": "problem", "kind": error.kind_name(), "message": error}),
        };
        fields["user"] = user.into();
        fields.serialize(serializer)
    }
}
