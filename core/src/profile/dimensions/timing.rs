//! Session timing: the hours, the days and the length of sessions, on the person's own clock.

use alloc::{format, vec::Vec};

use super::{Reading, require};
use crate::{
    DaySet, MinuteOfDay, Moment,
    profile::{
        history::{History, Session},
        measure::{Mean, Rate},
        observation::{Claim, HourRange, Observation, Support},
        wording,
    },
    stats::binomial_tail,
};

const MIN_SESSIONS: usize = 5;
const MIN_PEAK_SHARE: f32 = 0.4;
/// What any four hours get from someone who starts at random in a 16-hour day.
const PEAK_BY_CHANCE: f64 = 0.25;
/// Strict, because the window tested is the best of many.
const PEAK_SIGNIFICANCE: f64 = 0.002;

/// The recent dated sessions: those of work alone, if there are enough of them.
pub fn sessions(history: &History) -> Vec<&Session> {
    let mut sessions = history.recent(|session| session.start.is_some());
    if sessions.iter().filter(|session| session.is_work).count() >= MIN_SESSIONS {
        sessions.retain(|session| session.is_work);
    }
    sessions
}

pub fn began_on(days: DaySet, session: &Session) -> bool {
    session.start.is_some_and(|start| days.contains(start.day().weekday()))
}

pub fn began_in(window: HourRange, session: &Session) -> bool {
    session.start.is_some_and(|start| window.holds(start))
}

pub fn extract(history: &History) -> Reading {
    let sessions = sessions(history);
    require(sessions.len(), MIN_SESSIONS, "dated sessions")?;
    let is_work = sessions.iter().all(|session| session.is_work);
    let timed: Vec<_> =
        sessions.iter().copied().filter(|session| !session.start.is_some_and(Moment::is_bare_date)).collect();
    let hours = (timed.len() >= MIN_SESSIONS).then(|| peak_hours(&timed, is_work)).flatten();
    Ok([hours, days(&sessions, is_work), length(&sessions)].into_iter().flatten().collect())
}

fn peak_hours(sessions: &[&Session], is_work: bool) -> Option<Observation> {
    let share_of = |window| Rate::share(sessions.iter().map(|session| began_in(window, session)));
    // Only an hour in which a session began opens a window, so none starts needlessly early.
    let starts = || sessions.iter().filter_map(|session| session.start);
    let hours = (0..24).filter(|hour| starts().any(|start| start.minute().hour() == *hour));
    let window = hours.filter_map(|hour| MinuteOfDay::new(hour, 0)).map(HourRange).max_by_key(|w| share_of(*w).hits)?;
    let share = share_of(window);
    if share.get() < MIN_PEAK_SHARE {
        return None;
    }
    // Named by the start a third of the way in: one early session doesn't turn evenings into afternoons.
    let mut inside: Vec<_> = starts().filter(|start| window.holds(*start)).map(|start| start.minute()).collect();
    inside.sort_by_key(|minute| minute.minutes_after(window.0));
    let part_of_day = inside[inside.len() / 3].part_of_day();
    let when = if part_of_day == "night" { "at night".into() } else { format!("in the {part_of_day}") };
    let hours = format!("{}-{}", window.0, MinuteOfDay::wrapping((window.0.get() + HourRange::MINUTES).into()));
    let (verb, phrase) = match (is_work, share.get() > 0.5) {
        (true, true) => ("Works mostly", format!("{part_of_day} worker")),
        (true, false) => ("Works most often", format!("{part_of_day} worker")),
        (false, _) => ("Most active", format!("most active {when}")),
    };
    let observation = Observation::new(
        format!("hours:{part_of_day}"),
        format!("{verb} {when} ({hours})"),
        format!("{} of {} sessions began in those hours, local time", share.hits, share.trials),
        Support::new(sessions, |session| began_in(window, session), share.trials, 2.0 * share.interval().0)
            .proven_if(binomial_tail(share.hits, share.trials, PEAK_BY_CHANCE) < PEAK_SIGNIFICANCE),
    );
    Some(observation.phrase(phrase).claim(Claim::PeakHours { window, part_of_day }))
}

fn days(sessions: &[&Session], is_work: bool) -> Option<Observation> {
    let share_of = |days| Rate::share(sessions.iter().map(|session| began_on(days, session)));
    let (days, kind, claim) = match share_of(DaySet::WEEKDAYS).get() {
        0.8.. => (DaySet::WEEKDAYS, "weekday", Some(Claim::Weekdays)),
        ..=0.4 => (DaySet::WEEKENDS, "weekend", is_work.then_some(Claim::WeekendWork)),
        _ => return None,
    };
    let share = share_of(days);
    // A busy Monday to Friday says nothing until a weekend has passed.
    let span = sessions.last()?.start?.day().number() - sessions.first()?.start?.day().number();
    let (verb, phrase) = match is_work {
        true => ("Works mostly", format!("{kind} worker")),
        false => ("Most active", format!("most active on {days}")),
    };
    let observation = Observation::new(
        format!("days:{days}"),
        format!("{verb} on {days} ({share} of sessions)"),
        format!("{} of {} sessions began on {days}", share.hits, share.trials),
        Support::new(sessions, |session| began_on(days, session), share.trials, share.consistency())
            .proven_if(span >= 7 && share.beats(days.len() as f32 / 7.0)),
    );
    Some(observation.phrase(phrase).claim(claim).usual_if(days == DaySet::WEEKDAYS))
}

fn length(sessions: &[&Session]) -> Option<Observation> {
    // Requests that merely fall within half an hour of each other are no sitting with a length.
    let sittings = sessions.iter().filter(|session| session.is_observed && (session.is_work || session.name.is_some()));
    let timed: Vec<&Session> = sittings.clone().filter(|session| session.minutes() >= 1.0).copied().collect();
    if timed.len() < MIN_SESSIONS || 2 * timed.len() < sittings.count() {
        return None;
    }
    let class = |minutes: f32| match minutes {
        ..20.0 => "short",
        ..=60.0 => "medium",
        _ => "long",
    };
    let mean = Mean::pooled(timed.iter().map(|session| (session.minutes(), 1)));
    let typical = class(mean.value);
    let observation = Observation::new(
        format!("length:{typical}"),
        format!("Sessions last {} on average", wording::duration(mean.value)),
        format!("first to last event of {} sessions", mean.count),
        Support::new(&timed, |session| class(session.minutes()) == typical, mean.count, mean.steadiness),
    );
    let claim = (typical == "long").then_some(Claim::LongSessions);
    Some(observation.phrase(format!("keeps {typical} sessions")).claim(claim).usual_if(typical == "medium"))
}
