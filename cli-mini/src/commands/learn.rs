//! `habitude learn`: mines, proposes and reviews.

use anyhow::Result;
use console::style;
use habitude_core::{Engine, Error, Proposal, embed::LEXICAL};
use habitude_redb::DataDir;
use serde_json::json;

use super::patterns;
use crate::{
    json,
    output::{self, say},
    session::Session,
};

/// More would push the proposals off the screen.
const LISTED_PATTERNS: usize = 15;

#[derive(Default, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Move a proposal among your skills
    Approve { name: String },
    /// Drop a proposal; it returns only if the habit grows much stronger
    Dismiss { name: String },
    /// Print a skill's SKILL.md
    View { name: String },
    /// Propose a skill for a pattern now; this also undoes a dismissal
    Propose { id: String },
}

pub fn run(args: Args, session: &Session) -> Result<()> {
    let mut reviewer = Reviewer { engine: session.engine()?, session };
    match args.action {
        None => reviewer.review(),
        Some(Action::Approve { name }) => reviewer.approve(&name),
        Some(Action::Dismiss { name }) => reviewer.dismiss(&name),
        Some(Action::View { name }) => reviewer.view(&name),
        Some(Action::Propose { id }) => reviewer.propose(&id),
    }
}

struct Reviewer<'s> {
    engine: Engine<DataDir>,
    session: &'s Session,
}

impl Reviewer<'_> {
    fn review(&mut self) -> Result<()> {
        let review = self.engine.learn(self.session.now())?;
        if self.session.json {
            return output::print_json(&json::review(&review));
        }
        if self.engine.embedder() == LEXICAL && !review.patterns.is_empty() {
            output::warn("using the lexical embedder; `habitude model fetch` groups better");
        }
        if !review.patterns.is_empty() {
            output::heading(&format!("Patterns detected (last {} days):", self.engine.settings().lookback_days))?;
            let mut listed = review.patterns.clone();
            listed.sort_by_key(|pattern| pattern.key.is_some());
            patterns::print_brief(&listed[..listed.len().min(LISTED_PATTERNS)])?;
            if listed.len() > LISTED_PATTERNS {
                say!("  and {} more; `habitude patterns` lists them all.", listed.len() - LISTED_PATTERNS);
            }
            say!();
        }
        if let Some(missing) = &review.missing {
            return output::paragraph("", &format!("No skill to propose. {missing}"));
        }
        output::heading("Proposed skills:")?;
        let interactive = output::is_interactive();
        for (index, proposal) in review.proposals.iter().enumerate() {
            say!("  {}. {} (conf: {})", index + 1, style(&proposal.name).bold(), proposal.confidence);
            output::paragraph("     ", &format!("\"{}\"", proposal.summary))?;
            if interactive && !self.ask_about(proposal)? {
                break;
            }
            say!();
        }
        if !interactive {
            say!("Answer with `habitude learn approve|dismiss|view NAME`.");
        }
        Ok(())
    }

    /// Prompts until the proposal is settled or skipped. Returns false to end the review.
    fn ask_about(&mut self, proposal: &Proposal) -> Result<bool> {
        loop {
            let answer = output::ask("     [a]pprove  [d]ismiss  [v]iew  [s]kip  [q]uit > ")?;
            let settled = match answer.as_deref() {
                Some("a" | "approve") => self.approve(&proposal.name),
                Some("d" | "dismiss") => self.dismiss(&proposal.name),
                Some("v" | "view") => match self.view(&proposal.name) {
                    Ok(()) => continue,
                    failed => failed,
                },
                Some("s" | "skip") => Ok(()),
                Some("q" | "quit") | None => return Ok(false),
                Some(_) => {
                    say!("     Type a, d, v, s or q, then Enter.");
                    continue;
                }
            };
            // Another process may have settled it while the prompt waited.
            match settled {
                Err(error) if matches!(error.downcast_ref(), Some(Error::Conflict(_) | Error::NotFound(_))) => {
                    output::warn(error)
                }
                settled => settled?,
            }
            return Ok(true);
        }
    }

    fn approve(&mut self, name: &str) -> Result<()> {
        let path = self.engine.approve(name, &Default::default(), self.session.now())?.location;
        if self.session.json {
            return output::print_json(&json!({"name": name, "status": "approved", "path": path}));
        }
        say!("Approved: {name}");
        output::paragraph("  Saved to ", &path)
    }

    fn dismiss(&mut self, name: &str) -> Result<()> {
        self.engine.dismiss(name, self.session.now())?;
        if self.session.json {
            return output::print_json(&json!({"name": name, "status": "dismissed"}));
        }
        say!("Dismissed: {name}");
        Ok(())
    }

    fn view(&mut self, name: &str) -> Result<()> {
        let document = self.engine.view(name)?;
        if self.session.json {
            output::print_json(&json!({"name": name, "document": document}))
        } else {
            output::document(&document)
        }
    }

    fn propose(&mut self, id: &str) -> Result<()> {
        let name = self.engine.propose(id, self.session.now())?;
        if self.session.json {
            return output::print_json(&json!({"name": name, "status": "proposed"}));
        }
        say!("Proposed: {name}");
        Ok(())
    }
}
