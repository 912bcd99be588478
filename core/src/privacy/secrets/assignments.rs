//! Values that are secret because of what they are called: variables, flags, fields and URLs.

use super::{
    MARK, Word, beyond, leading,
    names::{Holds, secret_in},
};
use crate::text::{self, is_listed};

/// Values that switch something on or off, or name a type.
const SETTINGS: &str = "true false null none nil yes no on off undefined required optional include omit same-origin \
    string str int bool boolean number text any basic bearer";
/// How an expression starts in the usual programming languages.
const KEYWORDS: &str = "await new function lambda async yield if not";
/// Names that mean a secret only in a URL's query.
const QUERY_NAMES: &str = "key sig signature x-amz-signature appid auth code";

/// A value that only points at the secret, stands in for it, or is a setting.
pub(super) fn is_harmless(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| {
        name.starts_with(|c: char| c.is_ascii_uppercase() || "({_".contains(c))
            || name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_')
    });
    let is_stand_in = value.starts_with("{{")
        || (value.starts_with('<') && value.ends_with('>'))
        || value.chars().all(|c| "*.…".contains(c));
    is_variable
        || is_stand_in
        || value.starts_with(MARK)
        || is_listed(SETTINGS, &text::prefix(value, 16).to_lowercase())
}

fn fits(holds: Holds, value: &str) -> bool {
    let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
    !is_harmless(value)
        && match holds {
            Holds::Anything => true,
            Holds::NoShortNumber => !is_number || value.len() >= 4,
            Holds::LongNumber => is_number && value.len() >= 4,
        }
}

/// Whether the field `name` of a call holds a secret.
pub(in crate::privacy) fn is_secret_field(name: &str, value: &str) -> bool {
    let is_door_code = matches!(name, "code" | "cvv" | "cvc")
        && value.len() >= 3 + usize::from(name == "code")
        && value.bytes().all(|byte| byte.is_ascii_digit());
    is_door_code || secret_in(name).is_some_and(|holds| fits(holds, value))
}

/// The argument that `text` starts with: what is inside its quotes, or all before a separator.
pub(super) fn argument(text: &str) -> Option<&str> {
    let value = match text.trim_start_matches('\\').split_at_checked(1) {
        Some((quote @ ("\"" | "'" | "`"), rest)) => {
            let is_escaped = |at: usize| rest[..at].ends_with('\\') && !text.starts_with('\\');
            let close = rest.match_indices(quote).map(|(at, _)| at).find(|at| !is_escaped(*at));
            rest[..close.unwrap_or(rest.len())].trim_end_matches('\\')
        }
        _ => leading(text, |c| !c.is_whitespace() && !"\"'`".contains(c)).trim_end_matches([';', ',']),
    };
    Some(value).filter(|value| !is_harmless(value))
}

/// A value after its name, as shells, config files, URLs and programs write it.
pub(super) fn named_value<'t>(at: &Word<'t>) -> Option<&'t str> {
    let after = at.after().trim_start_matches(['\\', '"', '\'', ']']);
    if !after.starts_with([' ', '\t', '=', ':', '>', ',']) {
        return None;
    }
    if at.before.ends_with(['?', '&']) && after.starts_with('=') {
        let value = leading(argument(&after[1..])?, |c| c != '&');
        let is_key = is_listed(QUERY_NAMES, &at.lower) && (value.len() >= 12 || matches!(at.word, "key" | "sig"));
        return (is_key || fits(secret_in(at.word)?, value)).then_some(value);
    }
    let holds = secret_in(at.word)?;
    let spaced = after.trim_start_matches([' ', '\t']);
    let value = if let Some(rest) = after.strip_prefix('>') {
        element(at, rest)
    } else if let Some(rest) = ["=>", ":=", "="].iter().find_map(|sign| spaced.strip_prefix(sign)) {
        assigned(at, rest, spaced.len() < after.len())
    } else if let Some(rest) = spaced.strip_prefix(':') {
        field(at, rest)
    } else if let Some(rest) = after.strip_prefix(',') {
        // As in `define('DB_PASSWORD', '…')`.
        let is_first_argument = (at.before.ends_with("('") || at.before.ends_with("(\"")) && holds == Holds::Anything;
        Some(rest.trim_start()).filter(|rest| is_first_argument && is_quoted(rest)).and_then(argument)
    } else {
        following(at, spaced)
    };
    value.filter(|value| fits(holds, value))
}

fn is_quoted(text: &str) -> bool {
    text.trim_start_matches('\\').starts_with(['"', '\'', '`'])
}

/// Whether unquoted `value` computes or fetches the secret called `name`.
fn is_expression(name: &str, value: &str) -> bool {
    let head = leading(value, |c| c.is_ascii_alphabetic() || "_.:!?".contains(c));
    let rest = value[head.len()..].trim_end_matches([')', '}']);
    let is_call = !head.is_empty() && rest.starts_with(['(', '[', '<']);
    let is_path = rest.is_empty() && head.contains(['.', '_']) && secret_in(head).is_some();
    let is_passed_on = rest.is_empty() && head == name && name.contains(|c: char| c.is_ascii_lowercase());
    is_call || is_path || is_passed_on || is_listed(KEYWORDS, value) || value.starts_with(['{', '[', '('])
}

/// `<password>value</password>`.
fn element<'t>(at: &Word<'t>, rest: &'t str) -> Option<&'t str> {
    let value = leading(rest, |c| c != '<' && c != '\n');
    (at.before.ends_with('<') && rest[value.len()..].starts_with("</")).then_some(value)
}

/// What follows the sign in `NAME=value`, `name = value` or `name => value`.
fn assigned<'t>(at: &Word<'t>, rest: &'t str, is_spaced: bool) -> Option<&'t str> {
    let rest = if is_spaced { rest.trim_start_matches([' ', '\t']) } else { rest };
    let value = argument(rest).filter(|_| !rest.starts_with('='))?;
    if is_quoted(rest) {
        return Some(value);
    }
    // A program's own secrets are in quotes.
    let is_declared = is_spaced && is_listed("let const var val mut final", at.previous());
    (!is_declared && !is_expression(at.word, value)).then_some(value)
}

/// What follows the colon in `name: value`, `name: type = value` or a header.
fn field<'t>(at: &Word<'t>, rest: &'t str) -> Option<&'t str> {
    let line = rest.trim_start_matches([' ', '\t']);
    if matches!(at.lower.as_str(), "authorization" | "cookie" | "set-cookie") {
        let value = leading(line.trim_start_matches(['\\', '"', '\'']), |c| !"\\\"'\n".contains(c));
        let scheme = leading(value, |c| c != ' ').to_lowercase();
        let is_header = value.contains('=') || is_listed("basic bearer token bot digest apikey key", &scheme);
        let is_data = is_header || scheme.contains(|c: char| c.is_ascii_digit());
        return (is_data && !value.contains(['$', '<', '{'])).then_some(value);
    }
    let kind = leading(line, |c| c.is_ascii_alphabetic() || "&'_".contains(c));
    if let Some(literal) = line[kind.len()..].strip_prefix(" = ") {
        return argument(literal).filter(|_| is_quoted(literal));
    }
    let rest = line.trim_start();
    let value = argument(rest).filter(|value| !value.starts_with(['-', ':', '|', '<', '>', '&']))?;
    if is_quoted(rest) {
        return Some(value).filter(|_| !beyond(rest, value).trim_start_matches(['"', '\'']).starts_with(':'));
    }
    // "token: refresh it sooner" is a commit message; a secret is no plain word, or stands alone.
    let after = beyond(rest, value);
    let stands_alone = leading(after, |c| c != '\n' && c != '#').trim_matches([' ', '\r', '"', '\'']).is_empty();
    let is_named_plainly = at.lower.contains("pass") || at.lower.starts_with("pw") || at.word.contains(['_', '-']);
    let is_data = value.contains(|c: char| c.is_ascii_digit());
    let is_on_next_line = rest.len() < line.len();
    let is_secret = match is_on_next_line {
        true => is_data && stands_alone && !value.contains(['=', ':']),
        false => is_data || (is_named_plainly && (stands_alone || after.starts_with([',', ';']))),
    };
    (is_secret && !is_expression(at.word, value)).then_some(value)
}

/// The next word, in `--name value`, `set -x NAME value` or `config set some.name value`.
fn following<'t>(at: &Word<'t>, rest: &'t str) -> Option<&'t str> {
    let rest = rest.strip_prefix("\\\n").map_or(rest, str::trim_start);
    let value = argument(rest).filter(|value| !value.starts_with(['-', '|', '<', '>', '&', '\\']))?;
    if at.word.starts_with('-') {
        // Docker's `--secret id=npm,src=.npmrc` and `--cookie jar.txt` say where the secret is.
        let is_pointer = ["id=", "./", "~/", "@", "file:", "env:"].iter().any(|start| value.starts_with(start));
        return (!is_pointer && !value.ends_with(".txt") && !value.ends_with(".json")).then_some(value);
    }
    let mut earlier =
        at.before.rsplit([' ', '\n', ';']).take(5).filter(|word| !word.is_empty() && !word.starts_with('-'));
    let is_set = earlier.next().is_some_and(|word| is_listed("set setenv setx ENV #define", word));
    let is_compound = at.word.contains(['_', '-']) || at.before.ends_with('.');
    let is_variable = !at.word.contains(|c: char| c.is_ascii_lowercase());
    let is_data = is_quoted(rest) || (value.contains(|c: char| c.is_ascii_digit()) && !value.contains(['/', '.']));
    let is_last = leading(beyond(rest, value), |c| c != '\n' && c != ';').trim().is_empty();
    let is_secret = match is_set {
        true => (is_variable || is_compound) && (is_data || is_last),
        false => is_compound && is_data && (value.len() >= 6 || is_quoted(rest)) && !at.before.ends_with(['$', '/']),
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
            "set -Ux SMTP_PASSWORD «swordfish»",
            "git config --global sendemail.smtpPass «hunter22»",
            "<apiKey>«abc»</apiKey> 'secret' => '«abc»', define('DB_PASSWORD', '«abc»');",
            "let token: &str = \"«abc»\";",
            "Passphrase:\n  «hunter2»\nthanks",
            "unlock --pin «4821»",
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
            "LED_PIN=27 blink --pin 4",
            "token = load_token(path); connect(password=password, api_key=settings.api_key)",
            "password: string;",
            "authorization: only admins may do it",
            "the bearer of bad news",
        ]);
    }
}
