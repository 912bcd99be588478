//! The engine's results, with their JSON.

use std::ops::Deref;

use habitude_core::{
    Explanation, Forecast, Forgotten, JobList, Pattern, Review, Skill, Trial, conversation::LearnedContext,
    profile::Profile,
};
use habitude_redb::{BackupSummary, Repair};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::json;

/// One of the engine's results. It dereferences to that result, and serializes as its command prints it.
#[derive(Clone, Debug, Default)]
pub struct Answer<T> {
    value: T,
    user: Option<String>,
    /// A skill that was approved by this very call says so in its JSON.
    pub(crate) is_approval: bool,
}

impl<T> Answer<T> {
    pub(crate) fn new(value: T, user: Option<&str>) -> Self {
        Self { value, user: user.map(String::from), is_approval: false }
    }

    /// The result itself.
    pub fn into_inner(self) -> T {
        self.value
    }
}

impl<T> Deref for Answer<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

macro_rules! forms {
    ($($result:ty => |$answer:ident| $form:expr,)+) => {$(
        impl Serialize for Answer<$result> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $answer = self;
                $form.serialize(serializer)
            }
        }
    )+};
}

forms! {
    BackupSummary => |answer| json::backup(answer),
    Explanation => |answer| json::explanation(answer),
    Forecast => |answer| json::forecast(answer, answer.user.as_deref()),
    Forgotten => |answer| json::forgotten(answer),
    JobList => |answer| json::jobs(answer),
    LearnedContext => |answer| json::context(answer),
    Option<Repair> => |answer| json::repair(answer.value.as_ref()),
    Pattern => |answer| json::pattern(answer),
    Profile => |answer| json::profile(answer),
    Review => |answer| json::review(answer),
    Skill => |answer| (if answer.is_approval { json::approved } else { json::skill })(answer, answer.user.as_deref()),
    Trial => |answer| json!({"guesses": answer.guesses}),
    Vec<Pattern> => |answer| json::patterns(answer),
    Vec<Skill> => |answer| json::skills(answer, answer.user.as_deref()),
}
