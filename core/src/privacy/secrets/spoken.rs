//! Secrets that are said in a sentence, as in "my PIN is four eight two one". Most cues are English.

use super::{
    SENTENCE_BYTES, Word,
    assignments::{argument, is_harmless},
    ending, leading, offset,
};
use crate::text::{self, is_listed};

const NUMBER_WORDS: &str = "zero oh one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen \
    seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand double triple";
const PASSWORDS: &str = "password passphrase passwd pw pwd passwort kennwort contraseña senha wachtwoord passe";
/// What follows "my password is" when the password is only talked about. Participles and adverbs are known by their endings.
const REMARKS: &str = "a about also always an any at bad base64 bcrypt blank broken but by case correct different easy either empty fine \
    for from good gone hard hidden his her in incorrect insecure invalid it just kept less like long longer lost mandatory md5 more my \
    never new no none not null of off ok okay old on one optional or our out over part plain plaintext public quite random read right \
    safe same secret secure sensitive sent set sha256 short shorter shown simple so some something somewhere still strong that the their \
    there this too under unique unknown unset utf-8 valid very visible weak what when where which with written wrong your \
    falsch nicht zu abgelaufen incorrecta muy trop pas";
/// What a password is said to have, as in "use the password manager".
const COMPOUNDS: &str = "auth authentication box change check field file flow form generator hash hint input length login manager \
    option page policy prompt protection recovery reset rule rules screen store strength validation validator vault";
/// What has a code that must stay secret.
const LOCKED: &str = "2fa access alarm arm authenticator backup disarm door entry garage gate keypad lock lockbox locker login mfa otp \
    padlock pass recovery safe security sms texted unlock verification voicemail";
/// What has a code that needn't.
const OPEN_CODES: &str =
    "area country discount error exit exited failed fault http postal promo response return source status zip";
const NETWORKS: &str = "wifi wi-fi fi wlan wpa wpa2 network router hotspot";
const LINKS: &str = "is was be to as now ist lautet es est é - – — = -> →";
/// What leads from a secret's name to its owner, as in "the password for the router".
const OWNED: &str = "for of on to at from für zum vom de del du para i you we they";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Told {
    /// Of at least so many digits.
    Number(usize),
    Password,
    Key,
}

/// The secret that `word` names after `previous`. `is_near` says whether its sentence has a word of a list.
fn kind_of(word: &str, previous: &str, is_near: impl Fn(&str) -> bool) -> Option<Told> {
    match word {
        "pin" | "passcode" | "pincode" | "otp" | "ssn" | "puk" | "geheimzahl" => Some(Told::Number(4)),
        "code" if previous == "time" => Some(Told::Number(4)),
        "cvv" | "cvc" => Some(Told::Number(3)),
        "code" | "combination" | "combo"
            if is_near(LOCKED) && !is_listed(OPEN_CODES, previous) && !is_near("error exited failed") =>
        {
            Some(Told::Number(if is_listed(LOCKED, previous) || word != "code" { 3 } else { 4 }))
        }
        "key" | "pass" if is_listed(NETWORKS, previous) || (word, previous) == ("pass", "my") => Some(Told::Password),
        "key" | "token" | "secret" => Some(Told::Key),
        _ => is_listed(PASSWORDS, word).then_some(Told::Password),
    }
}

/// The value after a secret's name: right after it, or after "is", "to" or a colon, with its owner between them if any.
pub(super) fn told_secret<'t>(at: &Word<'t>) -> Option<&'t str> {
    if !at.after().starts_with(|c: char| " :'’".contains(c) || c.is_alphabetic()) {
        return None;
    }
    // A word of this scan ends at the first letter that isn't ASCII.
    let name = leading(text::prefix(at.onward, 32), |c| c.is_alphanumeric() || c == '_' || c == '-');
    // A compound such as "wifi-password" is what its last part is.
    let last_part = |name: &'_ str| name.rfind('-').filter(|_| !name.starts_with('-')).map_or(0, |dash| dash + 1);
    if name == at.word && kind_of(&at.lower[last_part(&at.lower)..], "my", |list| list == LOCKED).is_none() {
        return None;
    }
    let mut rest = &at.onward[name.len()..];
    let name = name[last_part(name)..].to_lowercase();
    let previous = || at.previous().to_lowercase();
    let is_near = |list: &str| {
        let later = text::words(text::prefix(rest, SENTENCE_BYTES)).take(8);
        at.earlier().take(8).chain(later).any(|word| is_listed(list, &word.to_lowercase()))
    };
    let needs_previous = is_listed("code combination combo key pass", &name);
    let told = kind_of(&name, &if needs_previous { previous() } else { Default::default() }, is_near)?;
    let (mut link, mut has_owner) = ("", false);
    for position in 0..9 {
        if let Some(after) = ["'s", "’s", ":"].iter().find_map(|mark| rest.strip_prefix(mark)) {
            (link, rest) = (if position == 0 && rest.starts_with(':') { ":" } else { "is" }, after);
        }
        rest = rest.strip_prefix(' ')?.trim_start_matches(' ');
        let word = leading(text::prefix(rest, SENTENCE_BYTES), |c| !c.is_whitespace()).trim_end_matches(':');
        let lower = word.to_lowercase();
        let next_link = LINKS.split(' ').find(|link| *link == lower);
        if next_link.is_none() && (position == 0 || !link.is_empty()) {
            let is_stated = is_listed("is was ist lautet es est é", link);
            let found =
                value(told, rest, is_stated).or_else(|| used_password(at, told, rest).filter(|_| position == 0));
            if found.is_some() {
                return found;
            }
        }
        has_owner |= position <= 1 && is_listed(OWNED, &lower);
        // Another noun makes it a thing about the secret, as in "password hashing is slow".
        let goes_on =
            next_link.is_some() || has_owner || is_listed("number code should will has been changed set", &lower);
        if !goes_on || word.ends_with(['.', '?', '!', ',']) || (link == "is" && next_link.is_none()) {
            return None;
        }
        let keeps_link = next_link == Some("now") && !link.is_empty();
        (link, rest) = (if keeps_link { link } else { next_link.unwrap_or_default() }, &rest[word.len()..]);
    }
    None
}

fn is_remark(word: &str) -> bool {
    let word = word.trim_end_matches(['!', ')']).to_lowercase();
    is_listed(REMARKS, &word)
        || (word.len() > 4 && ["ed", "ing", "ly", "able"].iter().any(|end| word.ends_with(end)))
        || word == "used"
}

/// A plain word counts as a password only when it `is_stated` to be one.
fn value(told: Told, text: &str, is_stated: bool) -> Option<&str> {
    let word = argument(text::prefix(text, SENTENCE_BYTES))?.trim_end_matches(['.', '?']);
    let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
    match told {
        Told::Key => {
            let is_unreadable = |part: &str| part.len() >= 8 && has_digit(part);
            let is_grouped = word.split('-').filter(|group| group.len() >= 4 && has_digit(group)).count() >= 3;
            (word.len() >= 12 && !word.contains('/') && (is_grouped || word.split(['_', '-', '.']).any(is_unreadable)))
                .then_some(word)
        }
        Told::Number(digits) => number(text, digits),
        Told::Password if text.starts_with(['"', '\'', '`']) => Some(word),
        Told::Password => number(text, 4).or_else(|| {
            let has_sign = word.trim_end_matches(['!', ')']).contains(['!', '@', '#', '$', '%', '&', '*']);
            if is_remark(word) || !word.contains(char::is_alphanumeric) || word.starts_with(['/', '~', '-', '(']) {
                None
            } else if has_digit(word) || has_sign {
                (word.len() >= 4 && word.contains(char::is_alphabetic) && !word.contains(['=', '('])).then_some(word)
            } else {
                is_stated.then(|| clause(text))
            }
        }),
    }
}

/// The plain word in "log in with password swordfish".
fn used_password<'t>(at: &Word<'t>, told: Told, text: &'t str) -> Option<&'t str> {
    let word = leading(text, char::is_alphanumeric);
    let verb = at.earlier().find(|word| !word.eq_ignore_ascii_case("the"))?.to_lowercase();
    let next = text[word.len()..].split(' ').nth(1).unwrap_or_default();
    let ends = next.is_empty() || text[word.len()..].starts_with([',', '.']) || is_listed("to for and on please", next);
    let is_word = word.len() >= 5
        && !is_remark(word)
        && !is_listed(COMPOUNDS, &word.to_lowercase())
        && !is_listed("again instead below above", word);
    (told == Told::Password && is_listed("use using with try and enter", &verb) && ends && is_word).then_some(word)
}

/// The first word of "hunter2 is my password".
pub(super) fn named_afterwards<'t>(at: &Word<'t>) -> Option<&'t str> {
    let word = leading(text::prefix(at.onward, 64), |c| !c.is_whitespace());
    let rest =
        [" is my ", " is the ", " is our "].iter().find_map(|link| at.onward[word.len()..].strip_prefix(link))?;
    let mut named = text::words(text::prefix(rest, 40)).take(3).map(str::to_lowercase).peekable();
    let told = named.find_map(|name| kind_of(&name, "", |_| false))?;
    value(told, word, false).filter(|_| named.peek().is_none_or(|next| is_listed(OWNED, next)))
}

/// The number in "unlock the back door 4821" or "disarm with 4821".
pub(super) fn code_for_lock<'t>(at: &Word<'t>) -> Option<&'t str> {
    let code = number(at.onward, 4).filter(|_| !at.before.ends_with([':', '#', '/', '.', '=']))?;
    let next = text::words(text::prefix(&at.onward[code.len()..], 32)).next().unwrap_or_default();
    let is_amount = is_listed(
        "at by in for until after before room unit apartment number port issue",
        &at.previous().to_lowercase(),
    );
    let opens = at.earlier().take(6).any(|word| is_listed("unlock disarm", &word.to_lowercase()));
    (opens && !is_amount && (next.is_empty() || is_listed("please thanks and now", next))).then_some(code)
}

/// The twelve or more words that restore a wallet.
pub(super) fn seed_phrase<'t>(at: &Word<'t>) -> Option<&'t str> {
    let is_named = matches!(at.lower.as_str(), "seed" | "mnemonic")
        || (matches!(at.lower.as_str(), "phrase" | "words")
            && is_listed("seed recovery backup secret wallet mnemonic", &at.previous().to_lowercase()));
    let rest = Some(at.after()).filter(|_| is_named)?;
    let rest = [" is", " are"].iter().find_map(|link| rest.strip_prefix(link)).unwrap_or(rest);
    let rest = text::prefix(rest.trim_start_matches([':', '=', ' ', '\n', '"', '\'']), 2 * SENTENCE_BYTES);
    let phrase = leading(rest, |c| c.is_ascii_lowercase() || " ,\n".contains(c));
    // Every word of BIP 39's list has three to eight letters.
    let fits = |word: &&str| (3..=8).contains(&word.len()) && !is_listed("the and for was are with", word);
    let (count, last) = text::words(phrase).take_while(fits).enumerate().last()?;
    (count >= 11).then(|| &phrase[..offset(phrase, last) + last.len()])
}

/// A passphrase of several words runs to the end of its clause.
fn clause(text: &str) -> &str {
    let line = leading(text::prefix(text, SENTENCE_BYTES), |c| c != '\n');
    [", ", ". ", " and ", " so ", " but "].iter().fold(line, |clause, end| clause.split(end).next().unwrap_or(clause))
}

/// The `fewest` or more digits that `text` starts with, as figures or words.
fn number(text: &str, fewest: usize) -> Option<&str> {
    let text = text::prefix(text, SENTENCE_BYTES).trim_start_matches(['"', '\'', '`']);
    let (mut digits, mut end, mut at) = (0, 0, 0);
    for piece in text.split_inclusive([' ', '-']) {
        let word = leading(piece, |c| c.is_ascii_alphanumeric());
        digits += match word {
            "" => break,
            _ if word.bytes().all(|byte| byte.is_ascii_digit()) => word.len(),
            _ if is_listed(NUMBER_WORDS, &word.to_ascii_lowercase()) => {
                1 + usize::from(word.len() > 5 || word.ends_with("ty") || word == "ten")
            }
            _ => break,
        };
        (end, at) = (at + word.len(), at + piece.len());
        if !matches!(&piece[word.len()..], " " | "-" | ", ") {
            break;
        }
    }
    (digits >= fewest).then(|| &text[..end])
}

/// The secret that `question` asks for, in one of its last two sentences.
fn asked_for(question: &str) -> Option<Told> {
    let question = ending(question, 2 * SENTENCE_BYTES).to_lowercase();
    let mut sentences =
        question.split_inclusive(['.', '?', '!', '\n']).filter(|sentence| text::words(sentence).next().is_some());
    let last = sentences.next_back()?;
    let wanted = |sentence: &str| {
        let words = text::words(sentence);
        let is_near = |list: &str| words.clone().any(|word| is_listed(list, word));
        let is_offer = is_listed("should shall do does want would is", words.clone().next()?) && !is_near("have know");
        let asks = is_near(
            "what what's which enter say tell give provide type need needs require requires required paste please confirm",
        ) || sentence.trim_end().ends_with(['?', ':']);
        // Whoever asks for "the code" and gets only digits has a lock in mind.
        let is_lock = |list: &str| list == LOCKED || is_near(list);
        let mut named = words.clone().zip([""].into_iter().chain(words.clone()));
        named.find_map(|(word, previous)| kind_of(word, previous, is_lock)).filter(|_| asks && !is_offer)
    };
    wanted(last).or_else(|| sentences.next_back().filter(|_| !last.contains('?') || last.len() < 30).and_then(wanted))
}

fn gives(told: Told, answer: &str) -> bool {
    let said = || answer.split_whitespace();
    match told {
        Told::Password if said().count() == 1 => {
            let word = answer.trim().trim_end_matches(['.', '?', '!']).to_lowercase();
            let is_reply =
                is_listed("cancel continue done no nevermind ok okay proceed skip stop sure thanks why yes", &word);
            word.len() >= 4 && !is_reply && !is_harmless(answer.trim())
        }
        _ => said().count() <= 10 && said().any(|word| value(told, &answer[offset(answer, word)..], false).is_some()),
    }
}

/// Whether `answer` is the PIN or password that `question` asked for.
pub(in crate::privacy) fn answers_with_secret(question: &str, answer: &str) -> bool {
    may_answer_with_secret(answer) && asked_for(question).is_some_and(|told| gives(told, answer))
}

/// Whether some question would make `answer` a secret.
pub(in crate::privacy) fn may_answer_with_secret(answer: &str) -> bool {
    [Told::Number(3), Told::Password, Told::Key].into_iter().any(|told| gives(told, answer))
}

#[cfg(test)]
mod tests {
    use super::{super::samples::check, *};

    #[test]
    fn told_secrets_are_found() {
        check(&[
            "My PIN is «4821».",
            "my pin number is «four eight two one» thanks",
            "the pin for my debit card is «4 8 2 1»",
            "disarm the alarm with code «4821»",
            "the password to the wifi is «purple horse», remember it",
            "my password is «Swordfish»",
            "change my password to «hunter2» now",
            "the combination for the shed's padlock is «318»",
            "disarm the house «90817263» please",
            "sign in with password «swordfish» and open the inbox",
            "das Passwort für das NAS lautet «Sommer2026»",
            "recovery phrase: «zoo zone youth young yellow year yard wrong write wrist wrestle wreck»",
            "«hunter22» is my wifi password",
            "the Gast-Passwort is «Sommerregen»",
            "the login code they sent is «482913»",
            "my api key is «abc123def456ghi»",
        ]);
    }

    #[test]
    fn talk_about_them_is_left() {
        check(&[
            "my password is not working",
            "reset my password to something stronger",
            "I forgot my PIN, what is the limit",
            "pin this note to the board",
            "the password is validated twice",
            "use the password manager to log in",
            "unlock the door at 0730",
            "login failed with code 1045",
            "set pin 17 to high",
            "the status code is 404 and the key is missing",
        ]);
    }

    #[test]
    fn an_answer_is_secret_when_a_secret_was_asked_for() {
        assert!(answers_with_secret("Sure. What is your PIN?", "it's 4821"));
        assert!(answers_with_secret("That needs the alarm code. Go ahead.", "four eight two one"));
        assert!(!answers_with_secret("Which pin is the LED on?", "17"));
        assert!(answers_with_secret("Please say the password.", "swordfish"));
        assert!(!answers_with_secret("Please say the password.", "Cancel."));
        assert!(!answers_with_secret("Your PIN is changed. What else?", "set a timer for 100 seconds"));
    }
}
