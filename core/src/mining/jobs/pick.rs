//! Tells a number that picks a target, as in "lamp 2", from a quantity. The lists are model-written.

use serde::{Deserialize, Serialize};

use crate::{
    embed::term::{Role, Spelling, Term, is_unspaced, spelling},
    text::{hash, is_listed, words},
};

const MAX_WORDS: usize = 32;

/// Things of which a place has several, told apart by a number or a name.
const DEVICES: &str = "\
lamp light bulb led strip switch plug socket outlet relay valve pump sprinkler zone circuit door gate garage lock \
window blind shutter curtain fan heater radiator speaker tv screen monitor display camera printer charger room bedroom \
bathroom floor radio device unit server node lampe licht leuchte steckdose ventil pumpe tür tor \
fenster rollo rollladen zimmer lumière prise volet porte lámpara luz enchufe persiana puerta zona lampada luce \
presa lampa лампа лампу свет 灯 燈 门 阀 ライト";
/// Other things that are picked by their number.
const NUMBERED: &str = "channel scene preset program programme kanal szene programm canal";
/// Prepositions of other languages, which the lexicon takes for content.
const PREPOSITIONS: &str = "auf um bei bis ab von zu al alle sur vers às op om naar på till na do klo на до";
/// These stand between a thing and its number.
const NUMBER_SIGNS: &str = "number no nr num nummer numéro número numero номер";
/// The starts of the names of things that are set to a number, and may have one of their own before that.
const DIALS: &str = "thermostat termostat heiz klima clima oven ofen timer alarm wecker";
/// The starts of other words after which a bare number is a setting or a date.
const SETTINGS: &str = "\
temp heat chauff calef volum laut bright hell brill lumin level stufe speed around until since every circa jan feb \
march april june july aug sept oct nov dec темп";
/// A number before one of these is a quantity.
const UNITS: &str = "\
percent pct per degree degrees deg c f k second seconds sec secs s minute minutes min mins hour hours h day days am pm \
oclock time times x step steps notch notches litre litres liter liters prozent grad sekunden minuten stunden uhr \
degrés grados gradi minutos minuti";
/// In Chinese and Japanese these follow a number that names something.
const COUNTERS: [char; 3] = ['号', '號', '番'];
/// A line counts from one.
const CARDINALS: [&str; 4] = [
    "one two three four five six seven eight nine ten eleven twelve",
    "eins zwei drei vier fünf sechs sieben acht neun zehn",
    "uno dos tres cuatro cinco seis",
    "一 二 三 四 五 六 七 八 九 十",
];
const ORDINALS: [&str; 3] =
    ["first second third fourth fifth sixth", "1st 2nd 3rd 4th 5th 6th", "erste zweite dritte vierte"];

/// A hash of the numbers that pick a wording's targets; zero if it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Pick(u16);

impl Pick {
    pub const NONE: Self = Self(0);
    /// Set when the number is that of a known device. After any other word it may be a detail, as in "issue 52".
    const SURE: u16 = 1 << 15;

    pub fn of(text: &str) -> Self {
        let (mut sure, mut unsure, mut noun) = (0_u64, 0_u64, Spelling::new());
        let mut all = words(text).take(MAX_WORDS);
        while let Some(written) = all.next() {
            let (word, next) = (spelling(written), all.clone().next().map(spelling).unwrap_or_default());
            let after = &text[written.as_ptr().addr() - text.as_ptr().addr() + written.len()..];
            let number = Place { noun: &noun, written, word: &word, next: &next, after }.number();
            match number {
                Some(Number::Sure(number)) => sure = sure.wrapping_add(hash(number.to_le_bytes())),
                Some(Number::Unsure(number)) => unsure = unsure.wrapping_add(hash(number.to_le_bytes())),
                None => {}
            }
            // "lamp number 2" and "lamps 1 and 2" go on about the same thing.
            let joins_numbers = number.is_some() && next == "and" || word == "and" && sure != 0;
            if !joins_numbers && !is_listed(NUMBER_SIGNS, &word) {
                noun = word;
            }
        }
        match (sure, unsure) {
            (0, 0) => Self::NONE,
            (0, unsure) => Self((unsure as u16 & !Self::SURE).max(1)),
            (sure, _) => Self(sure as u16 | Self::SURE),
        }
    }

    /// Its hash, if it surely picks a target.
    pub fn sure(self) -> Option<u16> {
        Some(self.0).filter(|bits| bits & Self::SURE != 0)
    }

    /// Whether both have a number, and not the same.
    pub fn differs(self, other: Self) -> bool {
        self != other && self != Self::NONE && other != Self::NONE
    }
}

#[derive(Clone, Copy)]
enum Number {
    Sure(u64),
    Unsure(u64),
}

/// A word in its text.
struct Place<'a> {
    /// What it may be the number of.
    noun: &'a str,
    written: &'a str,
    word: &'a str,
    next: &'a str,
    /// All the text after it.
    after: &'a str,
}

impl Place<'_> {
    fn number(&self) -> Option<Number> {
        let Self { noun, written, word, next, after } = *self;
        if written.contains(COUNTERS) {
            return counted(written).map(Number::Sure);
        }
        if let Some(number) = place_in(&ORDINALS, word).filter(|_| is_device(next)) {
            return Some(Number::Sure(number));
        }
        let letters = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let (thing, digits) = (if letters.is_empty() { noun } else { letters }, &word[letters.len()..]);
        let is_known = |thing| is_device(thing) || is_listed(NUMBERED, thing);
        if digits.is_empty() && !is_known(noun) || is_unit(next) || marks_quantity(after) {
            return None;
        }
        let stands_alone = next.is_empty() || Term::of(next).role() != Role::Content || Term::of(next).has_opposite();
        if digits.is_empty() {
            let is_letter = word.len() == 1 && (stands_alone && word != "a" || next.is_empty() || written == "A");
            return if is_letter { Some(value(word)) } else { place_in(&CARDINALS, word) }.map(Number::Sure);
        }
        // In "thermostat 2 to 21" the quantity is still to come.
        if is_known(thing) || starts_as(DIALS, thing) && matches!(next, "to" | "auf" | "on" | "off") {
            return Some(Number::Sure(value(digits)));
        }
        (stands_alone && may_be_numbered(thing)).then(|| Number::Unsure(value(digits)))
    }
}

fn may_be_numbered(word: &str) -> bool {
    let is_setting = starts_as(DIALS, word) || starts_as(SETTINGS, word) || is_listed(PREPOSITIONS, word);
    let term = Term::of(word);
    word.chars().count() > 1
        && !word.contains(is_unspaced)
        && !is_setting
        && term.role() == Role::Content
        && !term.has_opposite()
}

/// Whether a number before `word` is a quantity.
pub(super) fn is_unit(word: &str) -> bool {
    is_listed(UNITS, word)
}

/// Whether `word`, from [`spelling`], names a kind of device or place.
pub(super) fn is_device(word: &str) -> bool {
    let last = word.char_indices().next_back().filter(|(_, letter)| is_unspaced(*letter));
    let forms = [Some(word), word.strip_suffix('s'), last.map(|(at, _)| &word[at..])];
    forms.into_iter().flatten().any(|form| is_listed(DEVICES, form))
}

fn starts_as(starts: &str, word: &str) -> bool {
    starts.split(' ').any(|start| word.starts_with(start))
}

/// Whether the text `after` a number makes it such as `50%`, `21.5` or `7:30`.
fn marks_quantity(after: &str) -> bool {
    after.trim_start().starts_with(['%', '°'])
        || after.strip_prefix(['.', ',', ':']).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// The number that `digits` spell. A letter gives one of its own.
fn value(digits: &str) -> u64 {
    digits.bytes().fold(0, |number, digit| number.wrapping_mul(10).wrapping_add(u64::from(digit.wrapping_sub(b'0'))))
}

fn place_in(lists: &[&str], word: &str) -> Option<u64> {
    lists.iter().find_map(|list| list.split(' ').zip(1..).find(|(listed, _)| *listed == word)).map(|(_, place)| place)
}

/// The number in a word such as 打开2号灯.
fn counted(word: &str) -> Option<u64> {
    let (before, _) = word.split_once(COUNTERS)?;
    let digits = &before[before.trim_end_matches(|letter: char| letter.is_ascii_digit()).len()..];
    match digits {
        "" => place_in(&CARDINALS, &before[before.char_indices().next_back()?.0..]),
        digits => Some(value(digits)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_devices_number_is_read_however_it_is_written() {
        let second = Pick::of("turn on lamp 2");
        assert!(second.sure().is_some() && second.differs(Pick::of("turn on lamp 1")));
        for text in [
            "Lamp #2 on",
            "lamp number two off",
            "light.lamp_02",
            "dim lamp2 to 40%",
            "the second lamp",
            "set thermostat 2 to 21",
            "Steckdose zwei einschalten",
            "打开2号灯",
            "打开二号灯",
            "打开灯2",
        ] {
            assert_eq!(Pick::of(text), second, "{text}");
        }
        assert!(Pick::of("open valve A").differs(Pick::of("open valve b")));
        assert!(Pick::of("zones 1 and 2 on").differs(Pick::of("zones 1 and 3 on")));
    }

    #[test]
    fn a_quantity_picks_nothing() {
        for text in [
            "set the thermostat to 21",
            "thermostat 21",
            "Heizung auf 21",
            "lights 50%",
            "run the pump 10 minutes",
            "heater 21.5",
            "dim the lights a little",
            "order 3 pizzas",
            "snooze 5",
            "把温度调到21",
        ] {
            assert_eq!(Pick::of(text), Pick::NONE, "{text}");
        }
    }

    #[test]
    fn after_an_unknown_thing_a_number_may_pick() {
        let pick = Pick::of("start kiln 2");
        assert!(pick.sure().is_none() && pick.differs(Pick::of("start kiln 3")));
    }
}
