//! What was learned, and the person's word on it.

use habitude_core::{Explanation, Pattern, conversation::LearnedContext, profile::Profile};

use crate::{Answer, Habitude, Result, household::Embeds};

impl Habitude {
    /// The patterns that are strong enough to show.
    pub fn patterns(&mut self) -> Result<Answer<Vec<Pattern>>> {
        self.ask(Embeds::Maybe, |engine, now| engine.patterns(now))
    }

    /// The patterns, with the weak and the denied ones.
    pub fn all_patterns(&mut self) -> Result<Answer<Vec<Pattern>>> {
        self.ask(Embeds::Maybe, |engine, now| engine.all_patterns(now))
    }

    /// The evidence for one pattern, and why it is or isn't proposed.
    pub fn explain(&mut self, id: &str) -> Result<Answer<Explanation>> {
        self.ask(Embeds::Maybe, |engine, now| engine.explain(id, now))
    }

    /// The person says that a pattern is true.
    pub fn confirm(&mut self, id: &str) -> Result<Answer<Pattern>> {
        self.ask(Embeds::Maybe, |engine, now| engine.confirm(id, now))
    }

    /// The person says that a pattern is false; it stays away until confirmed.
    pub fn deny(&mut self, id: &str) -> Result<Answer<Pattern>> {
        self.ask(Embeds::Maybe, |engine, now| engine.deny(id, now))
    }

    /// How the person works, with insights and recommendations.
    pub fn profile(&mut self) -> Result<Answer<Profile>> {
        self.ask(Embeds::Maybe, |engine, now| engine.profile(now))
    }

    /// The block for a system prompt in `project`, in at most `budget` bytes or else
    /// [`LearnedContext::DEFAULT_BUDGET`].
    pub fn context(&mut self, project: Option<&str>, budget: Option<usize>) -> Result<Answer<LearnedContext>> {
        let budget = budget.unwrap_or(LearnedContext::DEFAULT_BUDGET);
        let project = project.map(crate::project::in_main_checkout);
        self.ask(Embeds::Maybe, |engine, now| engine.context(project.as_deref(), budget, now))
    }

    /// [`Self::context`], with the lines that bear on `request` first. The request is not stored.
    pub fn context_for(
        &mut self,
        request: &str,
        project: Option<&str>,
        budget: Option<usize>,
    ) -> Result<Answer<LearnedContext>> {
        let budget = budget.unwrap_or(LearnedContext::DEFAULT_BUDGET);
        let project = project.map(crate::project::in_main_checkout);
        self.ask(Embeds::Maybe, |engine, now| engine.context_for(request, project.as_deref(), budget, now))
    }
}
