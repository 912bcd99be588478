//! A sentence as the reader's input. A change here calls for new weights: see `core/training`.

use alloc::vec::Vec;

use super::{
    mood,
    prior::{Move, Prior},
    reading::{Class, Cues, Span, Word, cues},
    wish::Wish,
};
use crate::{
    reader::{BUCKETS, Features},
    text,
};

/// The last buckets hold the setting, so that training can leave it out for some qualities.
const SETTING_BUCKETS: usize = 2048;
const WORD_BUCKETS: usize = BUCKETS - SETTING_BUCKETS;
/// A reply this long is a report of work, not a turn of a chat.
const REPORT_BYTES: usize = 250;
const CLASSES: [Class; 12] = {
    use Class::*;
    [Value, Name, Negation, Thanks, Praise, Fault, Pleased, Padding, Degree, Verb, Gerund, Plural]
};

/// How a wish opens, and what shows that it is general or particular. The weights say which is which.
const OPENINGS: [Cues; 5] = [
    cues!["@verb"],
    cues!["always|never|dont|no", "do not"],
    cues!["i|im|my"],
    cues!["the|a|this|it|@wh"],
    cues!["!@verb|always|never|dont|no|do _"],
];
const SIGNS: [Cues; 6] = [
    cues!["should|must|ensure"],
    cues!["before|after|when|whenever|each|every|per|any|first"],
    cues!["@pointer|them"],
    cues!["the"],
    cues!["@value"],
    cues!["@name"],
];

/// The features of `sentence`, which is one of `sentences` in a turn that follows `prior`.
pub fn of(sentence: Span, sentences: usize, prior: &Prior) -> Features {
    let body = Some(sentence.trimmed()).filter(|body| !body.is_empty()).unwrap_or(sentence);
    let edged = |name: fn(&Word) -> u32| [0].into_iter().chain(body.words.iter().map(name)).chain([1]).collect();
    let (ids, shapes): (Vec<u32>, Vec<u32>) = (edged(Word::id), edged(shape));
    let words = (sentence.words.iter().map(|word| hash(0, &[word.id()])))
        .chain(body.content().map(|word| hash(1, &[body.stem(word)])))
        .chain(ids.windows(2).map(|pair| hash(2, pair)))
        .chain(shapes.windows(2).map(|pair| hash(3, pair)))
        .chain(shapes.windows(3).map(|triple| hash(4, triple)));
    let (length, asks) = (body.len().max(1).ilog2(), u32::from(mood::asks(sentence)));
    let form = [hash(5, &[length]), hash(6, &[asks, sentence.has_question_mark().into()]), hash(7, &shapes[1..2])];
    let classes = CLASSES.iter().filter(|class| sentence.has(**class)).map(|class| hash(8, &[class.bit()]));

    let did = prior.did as u32;
    let setting = [
        hash(9, &[did, prior.suggests().into()]),
        hash(10, &[did, length, asks]),
        hash(11, &[did, shapes[1]]),
        hash(12, &[(prior.text.len() >= REPORT_BYTES).into(), sentences.min(3) as u32]),
    ];
    let said = prior.span();
    let is_repeated = |word: &Word| said.content().any(|other| said.stem(other) == body.stem(word));
    let swaps = |class| u32::from(said.has(class) && body.content().any(|word| word.is(class) && !is_repeated(word)));
    let (repeats, opening) = (body.content().any(is_repeated).into(), said.words.first().map_or(0, shape));
    let beside =
        [[0, swaps(Class::Value), asks], [1, swaps(Class::Name), asks], [2, repeats, shapes[1]], [3, opening, length]];
    let asked =
        prior.question().into_iter().flat_map(|asked| asked.content().map(move |word| hash(13, &[asked.stem(word)])));

    let mut features = Features::new();
    // Each group has a fixed length, however many members it has.
    let mut add = |hashes: Vec<u64>, length: f32, first: usize, buckets: usize| {
        let value = length / libm::sqrtf(hashes.len() as f32);
        features.extend(hashes.iter().map(|hash| ((first + (hash % buckets as u64) as usize) as u16, value)));
    };
    add(words.collect(), 1.5, 0, WORD_BUCKETS);
    add(form.into_iter().chain(classes).collect(), 0.5, 0, WORD_BUCKETS);
    let wish = Wish::new(sentence);
    let signs = OPENINGS.iter().map(|cues| cues.start(wish.body)).chain(SIGNS.map(|cues| cues.occur_in(wish.body)));
    for (sign, _) in (0..).zip(signs.chain([sentence.has_question_mark()])).filter(|(_, holds)| *holds) {
        add([hash(17, &[sign])].into(), 0.4, 0, WORD_BUCKETS);
    }
    let style = wish.styles().map(|_| [hash(14, &[]), hash(15, &shapes[1..2])]);
    add(style.into_iter().flatten().collect(), 1.0, 0, WORD_BUCKETS);
    add(setting.into(), 0.4, WORD_BUCKETS, SETTING_BUCKETS);
    let answers = beside.iter().filter(|_| prior.did == Move::Result).map(|parts| hash(16, parts));
    add(answers.collect(), 0.6, WORD_BUCKETS, SETTING_BUCKETS);
    add(asked.collect(), 0.5, WORD_BUCKETS, SETTING_BUCKETS);
    features
}

/// A word of grammar as itself, and any other as its class, so that a frame is known whatever fills it.
fn shape(word: &Word) -> u32 {
    match word.is_content() && !word.is(Class::Light) {
        true => CLASSES.iter().find(|class| word.is(**class)).map_or(2, |class| class.bit() + 2),
        false => word.id(),
    }
}

fn hash(group: u8, parts: &[u32]) -> u64 {
    text::hash([group].into_iter().chain(parts.iter().flat_map(|part| part.to_le_bytes())))
}
