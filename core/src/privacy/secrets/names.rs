//! Which names of variables, flags and fields say that their value is secret.

use crate::text::is_listed;

/// Parts of a name, or their endings as in `PGPASSWORD`, that mean a secret wherever they stand.
const SURE: [&str; 13] = [
    "dbpass",
    "apikey",
    "apitoken",
    "authkey",
    "keypass",
    "passphrase",
    "passwd",
    "password",
    "passwort",
    "secret",
    "sshpass",
    "storepass",
    "requirepass",
];
/// Parts that mean one at the end of a name.
const FINAL: &str = "authorization bearer cookie credential credentials creds mnemonic psk pw token";
/// Parts that mean one only after another part, as in `DB_PASS`, or as a flag.
const QUALIFIED: &str = "auth pat pwd";
const KEY_KINDS: &str = "access account admin api app application auth client consumer deploy encryption licence \
    license master network preshared private secret service shared signing subscription wifi";
/// Keys that open nothing.
const OPEN_KEYS: &str = "cache foreign hash idempotency object partition primary pub public publishable s3 sort";
/// Parts after a secret's name that make it a fact about the secret, as in `PASSWORD_FILE`.
const ABOUT: &str = "age algorithm arn attempts auth authentication change changed cmd command count days dir enabled \
    endpoint env error expiration expires expiry fd field file form format hash hasher hashing header hint id ids input \
    label len length less lifetime limit location login manager max method min mode name names page path policy \
    prefix prompt provider ref regex required reset rotation rules scanning size stdin store strength timeout ttl \
    type uri url usage validation validator version";
/// Parts that only say which of several secrets it is.
const WHICH: &str = "backup base dev development live local new old prod production stage staging test value";
/// Parts before a secret's name that make it a switch or a count.
const NOT_HOLDING: &str = "allow ask disable enable has hide is max no num show skip use";

/// What sort of secret a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holds {
    Anything,
    /// A pass is also a round of encoding.
    NoShortNumber,
    /// A pin is also a leg of a chip.
    LongNumber,
}

/// The words of `DB_PASSWORD2`, `--api-key` or `clientSecret`, without digits.
fn parts(name: &str) -> impl Iterator<Item = &str> + Clone {
    name.split(|c: char| !c.is_ascii_alphabetic()).flat_map(|mut run| {
        core::iter::from_fn(move || {
            let hump =
                run.as_bytes().windows(2).position(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
            let part;
            (part, run) = run.split_at(hump.map_or(run.len(), |before| before + 1));
            Some(part).filter(|part| !part.is_empty())
        })
    })
}

/// The secret that a variable, flag or field called `name` holds.
pub(super) fn secret_in(name: &str) -> Option<Holds> {
    let mut words = heapless::Vec::<heapless::String<32>, 12>::new();
    for part in parts(name) {
        let mut word = heapless::String::try_from(part).ok()?;
        word.make_ascii_lowercase();
        words.push(word).ok()?;
    }
    let is_variable = !name.contains(|c: char| c.is_ascii_lowercase());
    if words.len() > 1 && is_listed(NOT_HOLDING, &words[0]) {
        return None;
    }
    (0..words.len()).rev().find_map(|at| {
        let (word, later) = (words[at].as_str(), &words[at + 1..]);
        let previous = at.checked_sub(1).map_or("", |before| words[before].as_str());
        let ends_name = later.iter().all(|part| is_listed(WHICH, part));
        let is_not_about = !later.iter().any(|part| is_listed(ABOUT, part));
        let is_qualified = at > 0 || name.starts_with('-');
        let is_secret = match word {
            _ if SURE.iter().any(|sure| word.ends_with(sure)) => is_not_about,
            "pin" => return ends_name.then_some(Holds::LongNumber),
            "passcode" | "pincode" | "otp" | "pass" => return ends_name.then_some(Holds::NoShortNumber),
            "key" if is_listed(KEY_KINDS, previous) => ends_name || (is_variable && is_not_about),
            "key" => is_variable && at > 0 && ends_name && !is_listed(OPEN_KEYS, previous),
            "token" if is_variable => is_not_about,
            // The shell's `PWD` is a folder, while a connection string's `Pwd` is a password.
            "pwd" if name != "PWD" => ends_name,
            // A language model's tokens are numbered.
            _ if word.ends_with("token") => return ends_name.then_some(Holds::NoShortNumber),
            _ if is_listed(FINAL, word) => ends_name,
            _ => is_qualified && ends_name && is_listed(QUALIFIED, word),
        };
        is_secret.then_some(Holds::Anything)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_read_by_its_parts() {
        for name in ["PGPASSWORD", "DB_PASSWORD_EU", "secretKey2", "--api-key", "TOKEN_GITEA", "STRIPE_KEY", "Pwd"] {
            assert_eq!(secret_in(name), Some(Holds::Anything), "{name}");
        }
        for name in ["PASSWORD_MIN_LENGTH", "--no-password", "max_tokens", "PWD", "CACHE_KEY", "--key", "tokenizer"] {
            assert_eq!(secret_in(name), None, "{name}");
        }
    }
}
