//! Values that are secret because of what they are called: variables, flags, fields and URLs.

use super::{MARK, Word, leading};

/// The last part of a name whose value is always secret.
const SECRET_ENDINGS: [&str; 10] = [
    "apikey",
    "authorization",
    "cookie",
    "credentials",
    "passcode",
    "passphrase",
    "passwd",
    "password",
    "secret",
    "token",
];
/// Endings that are secret only after another part, as in `DB_PASS`, or as a flag.
const WEAK_ENDINGS: [&str; 6] = ["auth", "pass", "pin", "psk", "pw", "pwd"];
const KEY_KINDS: [&str; 10] =
    ["access", "api", "app", "auth", "encryption", "license", "master", "private", "secret", "signing"];

/// Whether a variable, flag or field of this name holds a secret.
fn is_secret_name(name: &str) -> bool {
    let ends_with = |text: &str, ending: &str| {
        text.len()
            .checked_sub(ending.len())
            .and_then(|start| text.get(start..))
            .is_some_and(|end| end.eq_ignore_ascii_case(ending))
    };
    let (stem, last) = name.rsplit_once(['_', '-']).unwrap_or(("", name));
    let is_variable = !stem.is_empty() && !name.contains(|c: char| c.is_ascii_lowercase());
    let key_kind = ends_with(name, "key").then(|| name[..name.len() - 3].trim_end_matches(['_', '-']));
    !name.starts_with("--no-")
        && (SECRET_ENDINGS.iter().any(|ending| ends_with(name, ending))
            || (!stem.is_empty() && WEAK_ENDINGS.iter().any(|ending| last.eq_ignore_ascii_case(ending)))
            || matches!(name, "pass" | "PASS" | "pin" | "PIN" | "psk" | "SSHPASS" | "SECRET_KEY_BASE")
            || key_kind.is_some_and(|kind| {
                (is_variable && last == "KEY") || KEY_KINDS.iter().any(|known| ends_with(kind, known))
            }))
}

/// A value that only points at the secret, or switches something on or off.
fn is_harmless(value: &str) -> bool {
    let is_variable = value
        .strip_prefix('$')
        .is_some_and(|name| name.starts_with(|c: char| c.is_ascii_uppercase() || "({_".contains(c)));
    is_variable || value.starts_with(MARK) || matches!(value, "" | "true" | "false" | "null" | "None")
}

/// Whether the field `name` of a call holds a secret.
pub(in crate::privacy) fn is_secret_field(name: &str, value: &str) -> bool {
    let is_door_code = matches!(name, "code" | "cvv" | "cvc")
        && value.len() >= 3 + usize::from(name == "code")
        && value.bytes().all(|byte| byte.is_ascii_digit());
    is_door_code || (is_secret_name(name) && !is_harmless(value))
}

/// The argument that `text` starts with: what is inside its quotes, or all before a separator.
pub(super) fn argument(text: &str) -> Option<&str> {
    let value = match text.trim_start_matches('\\').split_at_checked(1) {
        Some((quote @ ("\"" | "'"), rest)) => {
            let is_escaped = |at: usize| rest[..at].ends_with('\\') && !text.starts_with('\\');
            let close = rest.match_indices(quote).map(|(at, _)| at).find(|at| !is_escaped(*at));
            rest[..close.unwrap_or(rest.len())].trim_end_matches('\\')
        }
        _ => leading(text, |c| !c.is_whitespace() && c != '"' && c != '\'').trim_end_matches([';', ',']),
    };
    Some(value).filter(|value| !is_harmless(value))
}

/// `NAME=value`, `name: value` and `--name value`.
pub(super) fn named_value<'t>(at: &Word<'t>) -> Option<&'t str> {
    let after = at.after().trim_start_matches(['\\', '"', '\'', ']']);
    let is_in_query = at.before.ends_with(['?', '&']);
    if !after.starts_with([' ', '=', ':'])
        || !(is_secret_name(at.word) || (is_in_query && matches!(at.word, "key" | "sig")))
    {
        return None;
    }
    let spaced = after.trim_start_matches(' ');
    if let Some(value) = spaced.strip_prefix('=').filter(|value| !value.starts_with(['=', '>'])) {
        let value = argument(if spaced.len() < after.len() { value.trim_start_matches(' ') } else { value })?;
        return Some(if is_in_query { leading(value, |c| c != '&') } else { value });
    }
    let (is_field, rest) =
        spaced.strip_prefix(':').map_or((false, spaced), |rest| (true, rest.trim_start_matches(' ')));
    if is_field && matches!(at.lower.as_str(), "authorization" | "cookie") {
        return Some(leading(rest.trim_start_matches(['\\', '"', '\'']), |c| !"\\\"'\n".contains(c)))
            .filter(|value| !value.contains('$'));
    }
    let value = argument(rest).filter(|value| !value.starts_with(['-', ':', '|', '<', '>', '&']))?;
    // "token: refresh it sooner" is a commit message; a secret is quoted, or is no plain word.
    let is_data = rest.starts_with(['\\', '"', '\'']) || value.contains(|c: char| c.is_ascii_digit());
    let is_secret = if is_field {
        is_data || at.lower.contains("passw") || at.word.contains('_')
    } else {
        at.word.starts_with('-') || (at.word.contains(['_', '-']) && is_data && !at.before.ends_with('$'))
    };
    is_secret.then_some(value)
}

/// `Bearer TOKEN`.
pub(super) fn bearer<'t>(at: &Word<'t>) -> Option<&'t str> {
    let token = argument(at.after().strip_prefix(' ').filter(|_| at.lower == "bearer")?)?;
    (token.len() >= 8 && token.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())).then_some(token)
}

/// `scheme://user:password@host`, and a token in place of the user.
pub(super) fn url_password<'t>(at: &Word<'t>) -> Option<&'t str> {
    let url = leading(crate::text::prefix(at.after().strip_prefix("://")?, 2048), |c| {
        !c.is_whitespace() && c != '"' && c != '\''
    });
    // A password may hold a slash or an at sign, while a port is digits and a path may hold both.
    let credentials = &url[..url.rfind('@')?];
    match credentials.split_once(':') {
        Some((user, password)) => {
            let is_port =
                password.split_once('/').is_some_and(|(port, _)| port.bytes().all(|byte| byte.is_ascii_digit()));
            (!user.contains('/') && !is_port && !is_harmless(password)).then_some(password)
        }
        None => (credentials.len() >= 20 && !credentials.contains(['/', '.'])).then_some(credentials),
    }
}

#[cfg(test)]
mod tests {
    use super::super::samples::check;

    #[test]
    fn named_values_are_found() {
        check(&[
            "export DB_PASSWORD=«hunter2»; make",
            "PGPASSWORD='«two words»' STRIPE_KEY=«abc» DB_PASS=«x» psql",
            "login --password «swordfish» --api-key=«abc» --user jo",
            "password: «swordfish»",
            r#"{"apiKey": "«abc»", "client_secret":"«a\"b»"}"#,
            r#"curl -d "{\"password\": \"«abc»\"}""#,
            "aws configure set aws_secret_access_key «abc123»",
            "curl -H 'Authorization: «Basic am86cHc=»' 'https://x.example/?a=1&access_token=«abc»&b=2'",
            "send it with Bearer «a1b2c3d4e5»",
            "psql postgres://jo:«p@ss/w0rd»@db.example/app",
            "git clone https://«0123456789abcdef0123»@git.example/r",
        ]);
    }

    #[test]
    fn talk_about_secrets_is_left() {
        check(&[
            "fix(auth): refresh the token sooner",
            "token: refresh it sooner",
            "API_KEY=$API_KEY max_tokens=100 PWD=/home/jo run --password-stdin --no-password db",
            "mysql --password --host db",
            "if token == expected { Token::new() }",
            "sort --key=2 primary_key=id",
            "open http://localhost:8080/users/@jo and ssh://git@git.example:22/r",
            "the bearer of bad news",
        ]);
    }
}
