//! What a correction teaches: a fact that stays true, or a passing amendment of the task at hand.

use alloc::{format, string::String};

use super::{
    correction::VERDICT,
    detection::{Claim, Nature, Reach, Strength},
    mood,
    prior::{Move, Prior},
    reading::{Class, Cues, Span, cues},
    signature::{Signature, Stems},
    wish::Wish,
    wording::{QUOTED_CHARS, about_addressee, about_user},
};
use crate::text;

/// Leads up to the right answer.
const LEAD_IN: Cues = cues![
    "i|we @degree* said|meant|mean|wanted to? say?",
    "i|we asked for",
    "correction|typo $",
    "ive? i? changed my mind",
    "on second thought|thoughts",
    "not that|this one $",
    "im? pretty|fairly|quite sure",
    "i think|believe you? mean|meant?",
];
const IT_IS: Cues = cues!["its|thats|theyre actually?", "it|that is|was actually?", "it|that should be"];
const LINK: Cues = cues!["is|are"];

/// What is said of these will not be true for long.
const FLEETING: Cues = cues![
    "today|tonight|tomorrow|yesterday|currently|timer|alarm|reminder|reservation|booking|table|ticket|tickets|playing",
    "this|next morning|afternoon|evening|week|weekend|one|time",
    "right now",
    "meeting|appointment|flight|delivery|parcel|volume|brightness|thermostat|light|lights",
    "the answer|result|total|time|date|weather|temperature is",
    "is|are|its still? on|off|open|closed|locked|unlocked|raining|running|empty $",
];

/// The assistant reports an act, not a belief.
const ACTS: Cues =
    cues!["i|ive|ill|im|heres|here|done|@gerund", "_ set|added|sent|booked|started|scheduled|created|turned"];

/// A correction is taken as a fact only in a short exchange. After a report of work, it is about that work.
const BELIEF_BYTES: usize = 200;
const FACT_WORDS: usize = 20;

/// A fact about the person holds in every project.
const PERSONAL: Cues = cues!["my|your|i|im|timezone|zone"];

/// What the correction in `turn` teaches.
pub fn claim(turn: Span, prior: &Prior, strength: Strength) -> Option<Claim> {
    let answer = answer_in(turn);
    let said = corrected_sentence(answer, prior);
    let may_last = prior.did != Move::Confirmation
        && prior.did != Move::Offer
        && !FLEETING.occur_in(turn)
        && !FLEETING.occur_in(said);
    let lasting = || {
        let is_short = prior.text.len() <= BELIEF_BYTES && turn.len() <= FACT_WORDS;
        // A remark on something that the assistant never spoke of corrects no belief.
        let corrects = |(_, signature): &(String, Signature)| {
            let is_disputed = !signature.topic.shared_with(&Stems::of(said)).is_empty() && !ACTS.start(said);
            is_short && !signature.negated && (is_disputed || said.is_empty() || cues!["my|our"].start(answer))
        };
        let (draft, signature) =
            timezone(answer, said).or_else(|| style(answer)).or_else(|| fact(answer, said).filter(corrects))?;
        let is_personal =
            PERSONAL.occur_in(answer) || PERSONAL.occur_in(said) && !ACTS.start(said) || draft.starts_with("Timezone");
        Some(Claim::new(Nature::Fact, &draft, signature, strength)?.reaching(if is_personal {
            Reach::Everywhere
        } else {
            Reach::WhereSaid
        }))
    };
    let passing = || {
        let (draft, signature) = quoted(if answer.content().next().is_none() { turn } else { answer }, said);
        Some(Claim::new(Nature::Passing, &draft, signature, strength)?.reaching(Reach::WhereSaid))
    };
    may_last.then(lasting).flatten().or_else(passing)
}

/// `turn` from where it starts to give the right answer, to the end of that sentence.
fn answer_in(turn: Span) -> Span {
    let mut rest = turn.trimmed();
    loop {
        let clause = rest.first_clause();
        let is_verdict = clause.len() < rest.len() && (VERDICT.occur_in(clause) || cues!["typo"].start(clause));
        match LEAD_IN.prefix_of(rest).or(is_verdict.then_some(clause.len())) {
            Some(len) => rest = rest.after(len).trimmed(),
            None => return rest.sentences().next().filter(|first| first.len() > 1).unwrap_or(rest).trimmed(),
        }
    }
}

/// The sentence of the assistant's that `answer` has most in common with.
fn corrected_sentence<'a>(answer: Span, prior: &'a Prior) -> Span<'a> {
    let likeness = |sentence: &Span| {
        let shared = sentence.content().filter(|word| answer.contains(word)).count();
        (shared + usize::from(sentence.has(Class::Value) && answer.has(Class::Value)), sentence.len())
    };
    prior.span().sentences().max_by_key(likeness).unwrap_or(prior.span()).trimmed()
}

/// `answer` as what is right, and what follows its "not".
fn sides(answer: Span) -> (Span, Span) {
    let not = cues!["not", "instead of", "you said"]
        .find(answer)
        .filter(|not| not.start > 0 && !answer.words[not.start - 1].is(Class::Be));
    let not = not.unwrap_or(answer.len()..answer.len());
    (answer.before(not.start).trimmed(), answer.after(not.end))
}

fn timezone(answer: Span, said: Span) -> Option<(String, Signature)> {
    const ZONE: Cues = cues!["timezone", "time zone"];
    let right = sides(answer).0;
    let is_offset = |word: &str| {
        word.get(..3).is_some_and(|name| ["utc", "gmt"].contains(&&*name.to_ascii_lowercase()))
            && word[3..].starts_with(['+', '-'])
    };
    let zone = match right.pieces().position(|(_, word)| is_offset(word)) {
        Some(at) => right.slice(at..at + 1),
        None if ZONE.occur_in(right) => right.after(LINK.find(right)?.end),
        None if ZONE.occur_in(said) => right.after(IT_IS.prefix_of(right)?),
        None => return None,
    };
    let signature = Signature { topic: Stems::named("timezone"), choice: Stems::of(zone), ..Signature::default() };
    (!zone.is_empty() && !right.has(Class::Negation)).then(|| (format!("Timezone is {}", zone.text()), signature))
}

/// "No, use pnpm" settles the same matter as "I prefer npm".
fn style(answer: Span) -> Option<(String, Signature)> {
    cues!["we|i? use|prefer"].start(answer).then(|| Wish::new(answer).styles()?.pop())?
}

/// A statement with a subject of its own, or with the one that the assistant's sentence lends it.
fn fact(answer: Span, said: Span) -> Option<(String, Signature)> {
    let (right, wrong) = sides(answer);
    let believed = subject_and_value(said).filter(|_| !ACTS.start(said));
    let about = |subject: Span, value: Span| {
        let negated = value.has(Class::Negation);
        Signature { topic: Stems::of(subject), choice: Stems::of(value), negated, ..Signature::default() }
    };
    if let Some(it_is) = right.clauses().next_back().and_then(|last| Some(last.after(IT_IS.prefix_of(last)?).trimmed()))
    {
        if let Some(swapped) = swap(it_is, wrong, said) {
            return Some(swapped);
        }
        // "It's memcached" can't finish "the cache is stored in Redis".
        let is_plain =
            |value: Span| !cues!["in|on|at|by|to|with"].start(value.after(1)) || value.starts_with(Class::Value);
        let (subject, link, value) = believed.filter(|(.., value)| !it_is.is_empty() && is_plain(*value))?;
        // After "Sydney is the capital", "it's Canberra" is about the capital.
        let is_inverted = cues!["the|your"].start(value)
            && !subject.starts_with(Class::Determiner)
            && !it_is.starts_with(Class::Determiner);
        let subject = if is_inverted { value } else { subject };
        return Some((
            format!("{} {} {}", about_addressee(subject), link.text(), about_user(it_is)),
            about(subject, it_is),
        ));
    }
    // "It returns a generator", after "The function returns a list".
    if cues!["it|they !@function _ _"].start(right) && !ACTS.start(said) && !said.starts_with(Class::Pointer) {
        let verb = said.words.iter().position(|word| word.id() == right.words[1].id()).filter(|&at| at > 0)?;
        let draft = format!("{} {}", about_addressee(said.before(verb)), about_user(right.after(1)));
        return Some((draft, about(said.before(verb + 1), right.after(2))));
    }
    if mood::asks(right)
        || cues!["i|im|ive|id|we"].occur_in(right)
        || ACTS.start(said)
            && !cues!["is|are called|named|spelled|spelt"].occur_in(right)
            && !cues!["my|our"].start(right)
        || right.starts_with(Class::Pointer)
        || cues!["he|she|hes|shes|they|you|not"].start(right)
    {
        return None;
    }
    if let Some((mut subject, link, mut value)) = subject_and_value(right) {
        // "Canberra is the capital" puts the value first.
        if value.starts_with(Class::Determiner)
            && believed.is_some_and(|(theirs, ..)| value.content().all(|word| theirs.contains(word)))
        {
            core::mem::swap(&mut subject, &mut value);
        }
        // "The capital is Manila", after "The capital of the Philippines is Cebu".
        let fuller = believed
            .map(|(theirs, ..)| theirs)
            .filter(|_| subject.starts_with(Class::Determiner))
            .filter(|theirs| theirs.len() > subject.len() && subject.content().all(|word| theirs.contains(word)));
        let named = fuller.map_or_else(|| about_user(subject), about_addressee);
        return Some((
            format!("{named} {} {}", link.text(), about_user(value)),
            about(fuller.unwrap_or(subject), value),
        ));
    }
    // "Bins go out on Wednesday", after "The bins go out on Monday".
    let (ours, theirs) = (Stems::of(right), Stems::of(said));
    let topic = ours.shared_with(&theirs);
    let same_subject = right.content().next().zip(said.content().next()).is_some_and(|(a, b)| a.id() == b.id());
    let signature =
        Signature { choice: ours.without(&topic), topic, negated: right.has(Class::Negation), ..Signature::default() };
    (same_subject && right.content().count() >= 3 && !ACTS.start(said)).then(|| (about_user(right), signature))
}

/// The assistant's sentence with its one wrong number or date replaced by the one in `right`.
fn swap(right: Span, wrong: Span, said: Span) -> Option<(String, Signature)> {
    fn only_value(span: Span, among: impl Fn(&super::reading::Word) -> bool) -> Option<usize> {
        let mut values = span.words.iter().enumerate().filter(|(_, word)| word.is(Class::Value) && among(word));
        values.next().filter(|_| values.next().is_none()).map(|(at, _)| at)
    }
    let new = only_value(right, |_| true)?;
    let old = only_value(said, |word| wrong.is_empty() || wrong.contains(word))?;
    let says_no_more = right.content().all(|word| word.is(Class::Value) || said.contains(word));
    if ACTS.start(said) || !says_no_more || said.starts_with(Class::Pointer) || right.has(Class::Negation) {
        return None;
    }
    let (head, value, tail) = (said.before(old), right.slice(new..new + 1), said.after(old + 1));
    let signature =
        Signature { topic: Stems::of(head).with(&Stems::of(tail)), choice: Stems::of(value), ..Signature::default() };
    Some((format!("{} {} {}", about_addressee(head), value.text(), about_addressee(tail)), signature))
}

/// The three parts of "the capital is Manila".
fn subject_and_value(sentence: Span) -> Option<(Span, Span, Span)> {
    let link = LINK.find(sentence.first_clause())?;
    let (subject, value) = (sentence.before(link.start), sentence.after(link.end));
    let names_something = subject.content().next().is_some() && !subject.starts_with(Class::Pointer);
    (names_something && !value.is_empty()).then(|| (subject, sentence.slice(link), value))
}

/// Both sides in their own words, for want of a statement.
fn quoted(answer: Span, said: Span) -> (String, Signature) {
    let quote = |span: Span| text::excerpt(span.text(), QUOTED_CHARS);
    let draft = match said.is_empty() {
        true => format!("Corrected you: \"{}\"", quote(answer)),
        false => format!("Corrected \"{}\": \"{}\"", quote(said), quote(answer)),
    };
    let choice: Stems = answer.words.iter().map(|word| word.id()).collect();
    let topic = if said.is_empty() { choice.clone() } else { Stems::of(said) };
    (draft, Signature { topic, choice, ..Signature::default() })
}
