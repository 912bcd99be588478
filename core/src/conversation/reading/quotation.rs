//! Leaving out what the person only passes on: pasted text, reported speech and dictation.

use alloc::vec::Vec;

use super::{Cues, Span, Turn, cues, word::Pause};
use crate::text;

/// The rest of the sentence is somebody else's words, or words meant for somebody else.
const REPORTS: Cues = cues![
    "he|she|they|someone|somebody|everyone|people|@name said|says|say|wrote|writes|told|thinks|asked|replied",
    "who said|says|wrote|sang|sings",
    "my|our|the|his|her _ said|says|wrote|writes|told|thinks|replied|insists",
    "note|sign|message|error|label|email|text|line reads",
    "if|suppose|imagine|pretend i|we|someone said|say|told|asked",
    "^ translate|spell|define|proofread|rephrase|paraphrase|suppose|imagine|pretend|hypothetically|tweet",
    "^ tell|text|email|message|ask|thank !me|us|you|for|is|was|goodness|god|format|@plural _",
    "you|and tell|text|email|message !me|us _",
    "^ reply|respond to !me|my|us|all|every _",
    "^ send|write|draft|compose|post|leave ... saying|says|say|that|telling",
    "^ remind me|us to|that|about",
    "how do|would|to|can i|you? say|spell|write|pronounce",
    "word|words|phrase|sentence|song|book|movie|album|note|list called|named|titled",
    "^ lets play",
    "^ play !my|the|some|music|songs|podcasts|it|that|them|everything|only|a|more|less",
];

/// Before a colon, these announce that the person's own wishes follow, not pasted text.
pub const OWN_WORDS: Cues = cues![
    "rule|rules|preference|preferences|convention|conventions|remember|correction|forward|future|mind|reference",
    "now on",
    "^ note to self",
    "one|another more? thing",
    "^ note|fyi|btw|reminder|important|no|nope|actually|wrong|typo|ps|thanks $",
];

/// Before a colon, these announce pasted text.
const PASTES: Cues = cues![
    "following|below|email|message|review|log|error|output|text|comment|ticket|issue|transcript|letter|note|quote",
    "said|says|wrote|sent|reads|translate|summarize|summarise|proofread|rewrite|rephrase|classify|reply|paste|pasted",
    "^ heres|here|user|assistant|human|customer|system|subject|from|todo|commit",
    "@verb ... this|these",
];

impl<'a> Turn<'a> {
    /// The words of `text` that are the person's own, and meant for the assistant.
    pub fn own_words(text: &'a str) -> Self {
        let mut turn = Self::verbatim(text);
        let set_apart = set_apart(turn.text);
        if !set_apart.is_empty() {
            turn.words.retain(|word| !set_apart.iter().any(|range| range.contains(&word.start)));
        }
        if let Some(announced) = turn.paste_start() {
            turn.words.truncate(announced);
            turn.words[announced - 1].is_cut_off = true;
        }
        let mut at = 0;
        while at < turn.words.len() {
            let Some(sentence) = turn.span().after(at).sentences().next() else { break };
            let len = sentence.len();
            let kept = REPORTS.find(sentence).map_or(len, |report| report.end);
            turn.words[at + kept - 1].pause = turn.words[at + len - 1].pause;
            turn.words[at + kept - 1].is_cut_off |= kept < len;
            turn.words.drain(at + kept..at + len);
            at += kept;
        }
        turn
    }

    /// The first word after a colon that announces pasted text.
    fn paste_start(&self) -> Option<usize> {
        let colons = self.words.iter().enumerate().filter(|(_, word)| self.text[word.end..].starts_with(':'));
        colons.map(|(index, _)| index + 1).find(|&end| {
            let lead_in = Span::new(self.text, &self.words[..end]).sentences().next_back();
            let ends_line = self.words[end - 1].pause >= Pause::Sentence;
            lead_in.is_some_and(|lead_in| !OWN_WORDS.occur_in(lead_in) && (ends_line || PASTES.occur_in(lead_in)))
        })
    }
}

/// The byte ranges of fenced, quoted, indented, commented and tagged lines, and of a document to its end.
fn set_apart(text: &str) -> Vec<core::ops::Range<usize>> {
    let (mut ranges, mut start, mut enclosed) = (Vec::new(), 0, false);
    for line in text.split_inclusive('\n') {
        let bare = line.trim();
        let is_tag = bare.starts_with('<') && bare.ends_with('>') && !bare[1..].contains('<');
        let is_fence = is_tag || ["```", "~~~", "\"\"\"", "---"].iter().any(|fence| bare.starts_with(fence));
        let is_indented = start > 0 && (line.starts_with("    ") || line.starts_with('\t'));
        if opens_a_document(bare) {
            ranges.push(start..text.len());
            break;
        }
        if enclosed || is_fence || is_indented || ["<", ">", "//", "|"].iter().any(|mark| bare.starts_with(mark)) {
            ranges.push(start..start + line.len());
        }
        enclosed ^= is_fence;
        start += line.len();
    }
    ranges
}

/// Whether `line` is a heading, a mail's header or a line of a log or a transcript.
fn opens_a_document(line: &str) -> bool {
    const LABELS: &str = "from to subject date cc sent error warning hint help user assistant human system";
    const LEVELS: &str = "ERROR ERR WARN WARNING INFO DEBUG FATAL FAIL Traceback";
    let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
    let label = line.split_once(':').filter(|(label, _)| label.len() < 10);
    is_heading
        || label.is_some_and(|(label, _)| text::is_listed(LABELS, &label.to_ascii_lowercase()))
        || text::words(text::prefix(line, 40)).any(|word| text::is_listed(LEVELS, word))
}
