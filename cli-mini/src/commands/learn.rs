//! `habitude learn`: mines, proposes and reviews.

use anyhow::Result;
use console::style;
use habitude_core::{Approval, MinuteOfDay, Pattern, Proposal, SkillKind, Times, Timing};
use habitude_host::{Error, ErrorKind, Stop};

use super::{
    patterns, preferences, proposal,
    skills::{self, TimesArgs, print_move},
};
use crate::{
    advice::{ACCEPT_RISK, Advise, LIST_PATTERNS},
    output::{self, say},
    session::Session,
};

/// More would push the proposals off the screen.
const LISTED_PATTERNS: usize = 15;
const PROPOSALS: &str = "`habitude learn` lists the proposals";

#[derive(Default, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Move a proposal among your skills, or make a proposed adjustment
    Approve {
        /// The proposal, as `habitude learn` names it
        name: String,
        /// Give the skill another name
        #[arg(long = "name", value_name = "NEW_NAME")]
        new_name: Option<String>,
        #[command(flatten)]
        times: TimesArgs,
        /// Have the daemon start it at its times
        #[arg(long)]
        schedule: bool,
        /// Don't ask whether to schedule it
        #[arg(long, conflicts_with = "schedule")]
        no_schedule: bool,
        /// Let it run by itself although it has a risk
        #[arg(long)]
        accept_risk: bool,
    },
    /// Drop a proposal; it returns only if the habit grows much stronger
    Dismiss {
        /// The proposal, as `habitude learn` names it
        name: String,
    },
    /// Undo a dismissal
    Undismiss {
        /// The proposal, as `habitude learn` names it
        name: String,
    },
    /// Print a skill's SKILL.md
    View {
        /// The proposal, as `habitude learn` names it
        name: String,
    },
    /// Propose a skill for a pattern now, however weak it is
    Propose {
        /// The pattern's id, as `habitude patterns` lists it
        id: String,
    },
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let mut reviewer = Reviewer { session };
    match args.action {
        None => reviewer.review(),
        Some(Action::Approve { name, new_name, times, schedule, no_schedule, accept_risk }) => {
            let mut approval = Approval::default();
            (approval.name, approval.times, approval.schedule) = (new_name, times.into(), schedule);
            approval.accept_risk = accept_risk;
            (reviewer.approve(&name, &approval, !no_schedule && output::is_interactive()))
                .advise(ErrorKind::NotFound, PROPOSALS)
                .advise(ErrorKind::NeedsConsent, ACCEPT_RISK)
                .advise(ErrorKind::Conflict, "see --name, `habitude learn undismiss` and `habitude skills`")
                .advise(ErrorKind::BadInput, "see --name, --at, --days and --when in `habitude learn approve --help`")
        }
        Some(Action::Undismiss { name }) => reviewer.undismiss(&name),
        Some(Action::Dismiss { name }) => reviewer.dismiss(&name).advise(ErrorKind::NotFound, PROPOSALS),
        Some(Action::View { name }) => reviewer.view(&name).advise(ErrorKind::NotFound, PROPOSALS),
        Some(Action::Propose { id }) => reviewer.propose(&id).advise(ErrorKind::NotFound, LIST_PATTERNS),
    }
}

struct Reviewer<'s> {
    session: &'s mut Session,
}

impl Reviewer<'_> {
    fn review(&mut self) -> Result<()> {
        let review = self.session.habitude.learn()?;
        if self.session.habitude.config().planner.is_some() {
            self.session.habitude.plan(&Stop::on_signals()?)?;
        }
        if self.session.json {
            return output::print_json(&review);
        }
        if !self.session.habitude.has_model()? && !review.patterns.is_empty() {
            output::warn("using the lexical embedder; `habitude model fetch` groups better");
        }
        if !self.session.habitude.config().settings.enabled && review.missing.is_none() {
            output::warn("learning is off (`enabled` is false), so these proposals are from before");
        }
        self.print_patterns(&review.patterns)?;
        if let Some(missing) = &review.missing {
            output::paragraph("", &format!("No skill to propose. {missing}"))?;
            if review.patterns.is_empty() {
                say!("`habitude ingest FILE` imports history, and `habitude record` adds one event.");
            }
            return Ok(());
        }
        output::heading("Proposed skills:")?;
        let interactive = output::is_interactive();
        for (index, proposal) in review.proposals.iter().enumerate() {
            say!("  {}. {} (conf: {})", index + 1, style(&proposal.name).bold(), proposal.confidence);
            output::paragraph("     ", &format!("\"{}\"", proposal.summary))?;
            proposal::print_details(proposal)?;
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

    /// Lists the habits, which is what skills come of, and only counts the rest.
    fn print_patterns(&self, found: &[Pattern]) -> Result<()> {
        if found.is_empty() {
            return Ok(());
        }
        let habits = found.iter().filter(|pattern| pattern.key.is_none());
        let listed: Vec<&Pattern> = habits.take(LISTED_PATTERNS).collect();
        output::heading(&format!(
            "Patterns detected (last {} days):",
            self.session.habitude.config().settings.lookback_days
        ))?;
        patterns::print_brief(&listed)?;
        match found.len() - listed.len() {
            0 => {}
            rest if listed.is_empty() => {
                say!("  {rest} about what you want and how you work; `habitude patterns` lists them.")
            }
            rest => say!("  and {rest} more; `habitude patterns` lists them all."),
        }
        say!();
        Ok(())
    }

    /// Prompts until the proposal is settled or skipped. Returns false to end the review.
    fn ask_about(&mut self, proposal: &Proposal) -> Result<bool> {
        loop {
            let reword = if proposal.kind == SkillKind::Rule { "[r]eword  " } else { "" };
            let answer = output::ask(&format!("     [a]pprove  {reword}[d]ismiss  [v]iew  [s]kip  [q]uit > "))?;
            let settled = match answer.as_deref() {
                Some("a" | "approve") => {
                    let (mut approval, is_new) = (Approval::default(), proposal.kind != SkillKind::Adjustment);
                    approval.accept_risk = !is_new && proposal.risk.as_deref().map_or(Ok(false), ask_for_consent)?;
                    self.approve(&proposal.name, &approval, is_new)
                }
                Some("d" | "dismiss") => self.dismiss(&proposal.name),
                Some("v" | "view") => match self.view(&proposal.name) {
                    Ok(()) => continue,
                    failed => failed,
                },
                Some("r" | "reword") if !reword.is_empty() => {
                    preferences::ask_for_words(&proposal.name, self.session)?;
                    continue;
                }
                Some("s" | "skip") => Ok(()),
                Some("q" | "quit") | None => return Ok(false),
                Some(_) => {
                    say!("     Type a, d, v, s or q, then Enter.");
                    continue;
                }
            };
            // Another process may have settled it while the prompt waited, and an edit may have spoilt it.
            match settled {
                Err(error)
                    if matches!(
                        error.downcast_ref().map(Error::kind),
                        Some(ErrorKind::Conflict | ErrorKind::NotFound | ErrorKind::BadInput | ErrorKind::NeedsConsent)
                    ) =>
                {
                    output::warn(error)
                }
                settled => settled?,
            }
            return Ok(true);
        }
    }

    /// With `may_ask`, a timed skill that is not scheduled yet is offered a schedule.
    fn approve(&mut self, name: &str, approval: &Approval, may_ask: bool) -> Result<()> {
        let mut skill = self.session.habitude.approve(name, approval)?;
        if self.session.json {
            return output::print_json(&skill);
        }
        say!("Approved: {}", approval.name.as_deref().unwrap_or(name));
        output::paragraph("  Saved to ", &skill.location)?;
        if skills::times(&skill).is_empty() {
            return Ok(());
        }
        if may_ask
            && skill.timing == Timing::Unscheduled
            && let Some(times) = ask_for_times(&skills::times(&skill))?
            && (approval.accept_risk || skill.risk.as_deref().map_or(Ok(true), ask_for_consent)?)
        {
            self.session.habitude.accept_risk(&skill.name)?;
            skill = self.session.habitude.schedule(&skill.name, &times)?;
        }
        skills::print_timing(&skill, self.session)
    }

    fn undismiss(&mut self, name: &str) -> Result<()> {
        print_move("Proposed", &self.session.habitude.undismiss(name)?, self.session)
    }

    fn dismiss(&mut self, name: &str) -> Result<()> {
        print_move("Dismissed", &self.session.habitude.dismiss(name)?, self.session)
    }

    fn propose(&mut self, id: &str) -> Result<()> {
        print_move("Proposed", &self.session.habitude.propose(id)?, self.session)
    }

    fn view(&mut self, name: &str) -> Result<()> {
        let viewed = self.session.habitude.view(name)?;
        if self.session.json {
            return output::print_json(&viewed);
        }
        output::document(&viewed.document)?;
        viewed.scripts.iter().try_for_each(|(file, text)| output::document(&format!("\n--- scripts/{file}\n{text}")))
    }
}

/// `None` unless the answer is yes, or another time of day.
fn ask_for_times(proposed: &str) -> Result<Option<Times>> {
    let mut times = Times::default();
    loop {
        match output::ask(&format!("  Schedule it {proposed}? [y/N] "))?.as_deref() {
            Some("y" | "yes") => return Ok(Some(times)),
            Some("" | "n" | "no" | "q") | None => return Ok(None),
            // A bare number is more likely a slip than an hour.
            Some(other) => times.at.extend(other.parse::<MinuteOfDay>().ok().filter(|_| other.parse::<u8>().is_err())),
        }
        if !times.at.is_empty() {
            return Ok(Some(times));
        }
        say!("  Type y, n or another time such as 08:30, then Enter.");
    }
}

/// A whole word, so that a run of quick yeses doesn't answer it.
fn ask_for_consent(risk: &str) -> Result<bool> {
    output::paragraph("  ", risk)?;
    Ok(output::ask("  Type \"accept\" to let it do that by itself > ")?.as_deref() == Some("accept"))
}
