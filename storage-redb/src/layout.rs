//! The names in a data directory.

pub(crate) const FORMAT: &str = "format";
const CONFIG: &str = "config.toml";
/// The single files of a person that a backup holds: the config, and the host's notes of pauses and of senders.
pub(crate) const SETTINGS: [&str; 3] = [CONFIG, "pauses.json", "senders.json"];
pub(crate) const INBOX: &str = "inbox";
pub(crate) const STORE: &str = "store.redb";
pub(crate) const CACHE: &str = "cache";
pub(crate) const SKILLS: &str = "skills";
pub(crate) const PROBLEMS: &str = "problems.txt";
pub(crate) const DAMAGED: &str = "damaged";
pub(crate) const USERS: &str = "users";
/// Where files are built before they take their place. Nothing in it is ever read back.
pub(crate) const STAGING: &str = "staging";

const EMPTY: &str = "%";

/// `name` as a file name that no other name has.
pub(crate) fn escape(name: &str) -> String {
    if name.is_empty() {
        return EMPTY.into();
    }
    name.bytes().fold(String::new(), |mut escaped, byte| {
        match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => escaped.push(byte.into()),
            _ => escaped.push_str(&format!("%{byte:02x}")),
        }
        escaped
    })
}

/// `None` for anything that [`escape`] doesn't give.
pub(crate) fn unescape(escaped: &str) -> Option<String> {
    if escaped == EMPTY {
        return Some(String::new());
    }
    let mut parts = escaped.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (digits, plain) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(plain.bytes());
    }
    String::from_utf8(bytes).ok().filter(|name| escape(name) == escaped)
}
