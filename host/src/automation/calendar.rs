//! The Jinja that says whether today is a monthly or an interval skill's day. It holds only numbers of ours.

use habitude_core::{LocalDay, Occasion};
use jiff::{Span, civil};

pub(super) fn number(when: &Occasion, name: &str) -> Option<i32> {
    when.numbers().into_iter().find_map(|(own, number)| (own == name).then_some(number))
}

pub(super) fn template(when: &Occasion, counted_from: Option<LocalDay>) -> Option<String> {
    let test = match counted_from {
        Some(day) => interval(when, day)?,
        None => monthly(when)?,
    };
    Some(format!("{{{{ {test} }}}}"))
}

fn interval(when: &Occasion, counted_from: LocalDay) -> Option<String> {
    let first = civil::date(1970, 1, 1).checked_add(Span::new().try_days(counted_from.number()).ok()?).ok()?;
    let days_since = |time: &str| format!("(now().date() - as_local(as_datetime({time})).date()).days");
    Some(match number(when, "every_days") {
        Some(days) => {
            let since = days_since(&format!("'{first}'"));
            format!("{since} >= 0 and {since} % {days} == 0")
        }
        None => {
            let since = days_since(&format!("this.attributes.last_triggered or '{first}'"));
            format!("{since} >= {}", number(when, "days_after_last")?)
        }
    })
}

fn monthly(when: &Occasion) -> Option<String> {
    let is_its_day = |ahead: i32| {
        let day = |more: i32| match ahead + more {
            0 => "now()".to_owned(),
            days => format!("(now() + timedelta(days={days}))"),
        };
        let (it, is_last) = (day(0), format!("{}.day == 1", day(1)));
        Some(match (number(when, "day"), number(when, "week"), number(when, "weekday")) {
            (Some(-1), ..) => is_last,
            (Some(date @ ..=28), ..) => format!("{it}.day == {date}"),
            (Some(date), ..) => format!("({it}.day == {date} or {it}.day < {date} and {is_last})"),
            (_, Some(-1), weekday) => format!("{it}.isoweekday() == {} and {}.day <= 7", weekday?, day(7)),
            (_, week, weekday) => format!("{it}.isoweekday() == {} and ({it}.day + 6) // 7 == {}", weekday?, week?),
        })
    };
    let Some(shift) = number(when, "weekend_shift") else { return is_its_day(0) };
    Some(format!(
        "now().isoweekday() < 6 and {} or now().isoweekday() == {} and ({} or {})",
        is_its_day(0)?,
        if shift > 0 { 1 } else { 5 },
        is_its_day(-shift)?,
        is_its_day(-2 * shift)?
    ))
}
