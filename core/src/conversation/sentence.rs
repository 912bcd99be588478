//! The sentences of a turn, as the reader judges them, and how sure it is that each is the person's own.

use alloc::vec::Vec;

use super::{
    features, mood,
    prior::Prior,
    reading::{Cues, OWN_WORDS, Span, Turn, cues},
};
use crate::{
    Error,
    reader::{Quality, Reader, Reading, Scores},
};

const MAX_SENTENCES: usize = 12;
/// From this chance that a sentence hands text over, the rest of its turn needs review.
const MAY_HAND_OVER: f32 = 0.25;
/// Fewer words than this after a hand-over are a signature, and the text came before it.
const PASTE_WORDS: usize = 4;

/// These leave no doubt, whatever the reader makes of the rest.
const DECLARES_A_RULE: Cues = cues!["always|never @verb _", "dont ever _ _", "from now|here on", "going forward"];
const ASKS_FOR_TEXT: Cues =
    cues!["paste", "send|share|forward|show|provide ... text|email|message|page|log|output|contents|draft|prompt"];
const ABOUT_ONESELF: Cues = cues!["i|im|ive|my|we|weve|being", "as a|an|someone", "given my"];
const JOINS: Cues = cues!["and|but|so|because|since|though|although"];

/// A sentence, or a clause that stands apart in one.
pub struct Sentence<'a> {
    pub words: Span<'a>,
    pub reading: Reading,
    /// Whether nothing in the turn suggests that it was pasted.
    pub is_surely_own: bool,
}

impl Sentence<'_> {
    pub fn is(&self, quality: Quality) -> bool {
        self.reading.scores.is(quality)
    }
}

/// The sentences of `turn`. A remark about oneself beside a request, or beside another remark, is one of its own.
pub fn split(turn: Span) -> Vec<Span> {
    let mut parts = Vec::new();
    for mut rest in turn.sentences() {
        while let Some(at) = (2..rest.len().saturating_sub(1)).find(|&at| stands_apart(rest, at)) {
            parts.push(rest.before(at));
            rest = rest.after(at + usize::from(JOINS.start(rest.after(at))));
        }
        parts.push(rest);
    }
    parts.truncate(MAX_SENTENCES);
    parts
}

fn stands_apart(sentence: Span, at: usize) -> bool {
    let is_joined = JOINS.start(sentence.slice(at..at + 1));
    if !is_joined && !sentence.starts_clause(at) {
        return false;
    }
    let (head, tail) = (sentence.before(at).trimmed(), sentence.after(at + usize::from(is_joined)));
    let is_personal = ABOUT_ONESELF.start(head) || cues!["since|because i|im|my|we"].start(head);
    let is_request = |words: Span| mood::asks(words.first_clause());
    // "My wife and I" is one subject, and "when I cook, I use grams" one thought.
    let is_whole = head.len() >= 2 && !cues!["my _ $", "when|whenever|if|unless|before|after"].start(head);
    is_whole
        && (is_personal
            && (is_request(tail) && !is_joined || mood::inquires(tail) || cues!["so"].start(sentence.after(at)))
            || ABOUT_ONESELF.start(tail) && (is_personal || is_request(head)))
}

/// The sentences of `turn` that aren't somebody else's. `text` is all that was sent.
pub fn read<'a>(
    text: &str,
    turn: Span<'a>,
    prior: &Prior,
    reader: &mut dyn Reader,
) -> Result<Vec<Sentence<'a>>, Error> {
    let parts = split(turn);
    let mut judge = |words: Span| reader.read(words.as_written(), &features::of(words, parts.len(), prior));
    let mut sentences = Vec::with_capacity(parts.len());
    for &words in &parts {
        let mut reading = judge(words)?;
        if DECLARES_A_RULE.start(words.trimmed()) && !mood::inquires(words) {
            reading.scores.assume(Quality::Plain);
        }
        sentences.push(Sentence { words, reading, is_surely_own: false });
    }
    let Some(last) = parts.last() else { return Ok(sentences) };
    let unread = &text[last.range().end..];
    let is_whole = !unread.contains(char::is_alphanumeric);

    let hand_over = sentences.iter().position(|own| own.is(Quality::HandsOver) || points_at_a_passage(text, own.words));
    if let Some(at) = hand_over {
        let follows = !is_whole || parts[at + 1..].iter().map(|words| words.len()).sum::<usize>() >= PASTE_WORDS;
        sentences.truncate(at + 1);
        if !follows {
            let start = parts[at].range().start;
            sentences.retain(|own| !text[own.words.range().end.min(start)..start].contains(['.', '!', '?', '\n']));
        }
    } else if !is_whole {
        // The question about a long paste comes after the part that was read.
        let ending = Turn::verbatim(unread.trim_end().rsplit(['\n']).next().unwrap_or_default());
        if let Some(words) = ending.span().sentences().next_back()
            && judge(words)?.scores.is(Quality::HandsOver)
        {
            sentences.clear();
        }
    }
    if !ASKS_FOR_TEXT.occur_in(prior.span()) && !text.contains("</") && (is_whole || hand_over.is_some()) {
        vouch(text, &mut sentences, prior);
    }
    Ok(sentences)
}

/// Whether `words` are a line of their own, beside others, that asks something about "this".
fn points_at_a_passage(text: &str, words: Span) -> bool {
    let (before, after) = (&text[..words.range().start], &text[words.range().end..]);
    let is_blank = |rest: Option<&str>| !rest.unwrap_or_default().contains(char::is_alphanumeric);
    let is_alone = is_blank(before.rsplit('\n').next()) && is_blank(after.split('\n').next());
    is_alone
        && !(is_blank(Some(before)) && is_blank(Some(after)))
        && mood::asks(words)
        && cues!["this|these|above|below|following !repo|project|codebase|time"].occur_in(words)
}

/// Marks the sentences as the person's own, up to the first sign of a paste.
fn vouch(text: &str, sentences: &mut [Sentence], prior: &Prior) {
    let is_talk = |own: &Sentence| {
        let tells = [Quality::Stated, Quality::Need, Quality::Changes].into_iter().any(|quality| own.is(quality));
        tells || mood::is_social(own.words) || OWN_WORDS.occur_in(own.words)
    };
    let end = sentences.last().map_or(0, |last| last.words.range().end);
    let lines = text[..end].lines().filter(|line| !line.trim().is_empty()).count();
    let is_answer = prior.question().is_some() && lines <= 3;
    let doubts =
        |own: &Sentence| !own.is(Quality::HandsOver) && own.reading.scores[Quality::HandsOver] >= MAY_HAND_OVER;
    // Nobody writes many lines to say what they like, unless that is all they say.
    if sentences.iter().any(doubts) || lines > 2 && !is_answer && !sentences.iter().all(is_talk) {
        return;
    }
    let (mut from, mut only_talk, mut only_social) = (0, true, true);
    for sentence in sentences {
        let (words, range) = (sentence.words, sentence.words.range());
        let gap = &text[from..range.start];
        // One word may be the "and" between two clauses.
        let was_left_out =
            gap.trim_matches(|c: char| !c.is_alphanumeric()).contains(' ') || gap.contains(['"', '“', '«']);
        let is_set_off = gap.matches('\n').count() > 1;
        let is_own_line =
            is_answer || if is_set_off { only_talk && !only_social } else { only_talk || sentence.is(Quality::Need) };
        let labels = words.pieces().position(|(gap, _)| gap.starts_with(':'));
        let is_labelled = labels.is_some_and(|at| !OWN_WORDS.occur_in(words.before(at)));
        if was_left_out || from > 0 && gap.contains('\n') && !is_own_line || is_labelled {
            return;
        }
        (sentence.is_surely_own, from) = (true, range.end);
        only_talk &= is_talk(sentence);
        only_social &= mood::is_social(words);
    }
}

/// How `reader` scores `text` as one sentence that follows nothing.
pub(crate) fn read_alone(text: &str, reader: &mut dyn Reader) -> Result<Scores, Error> {
    Ok(reader.read(text, &features::of(Turn::verbatim(text).span(), 1, &Prior::new(None)))?.scores)
}
