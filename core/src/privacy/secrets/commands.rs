//! Passwords that programs take through short flags, positions or a pipe.

use super::{Word, assignments::argument, leading};
use crate::text;

const COMMAND_BYTES: usize = 1024;

/// The simple command that goes on in `text`.
fn rest_of_command(text: &str) -> &str {
    let line = leading(text::prefix(text, COMMAND_BYTES), |c| c != '\n');
    [" | ", " && ", "; "].iter().fold(line, |command, separator| command.split(separator).next().unwrap_or(command))
}

/// `mysql -pSECRET`, `sshpass -p SECRET`, `curl -u user:SECRET` and their like.
pub(super) fn password_argument<'t>(at: &Word<'t>) -> Option<&'t str> {
    let after = |flag: &str| rest_of_command(at.after()).split_once(flag).map(|(_, value)| value);
    let spaced = |flag: &str| after(flag).map(str::trim_start).and_then(argument);
    match at.lower.as_str() {
        // With a space, what follows `-p` is the database.
        "mysql" | "mysqldump" | "mysqladmin" | "mariadb" | "7z" => argument(after(" -p")?),
        "sshpass" | "mongo" | "mongosh" | "login" => spaced(" -p"),
        "redis-cli" => spaced(" -a "),
        "zip" | "unzip" | "mosquitto_pub" | "mosquitto_sub" | "ipmitool" | "sqlcmd" => spaced(" -P "),
        "ldapsearch" => spaced(" -w "),
        "nmcli" => spaced(" password "),
        "openssl" => spaced(" -k "),
        "curl" => spaced(" -u")
            .or_else(|| spaced(" --user "))?
            .split_once(':')
            .map(|(_, password)| password)
            .filter(|password| argument(password).is_some()),
        "wpa_passphrase" => {
            let arguments = after(" ")?;
            let quotes = if arguments.starts_with(['"', '\'']) { 2 } else { 0 };
            argument(arguments.get(argument(arguments)?.len() + quotes..)?.trim_start())
        }
        _ => None,
    }
}

/// `echo SECRET | sudo -S`, and other readers of a password on standard input.
pub(super) fn piped_password<'t>(at: &Word<'t>) -> Option<&'t str> {
    let line = at.after().strip_prefix(' ').filter(|_| at.word == "echo")?;
    let (echoed, reader) = text::prefix(line, COMMAND_BYTES).split_once('|')?;
    let reads_password = ["sudo -S", "--password-stdin", "--with-token", "chpasswd"]
        .iter()
        .any(|cue| rest_of_command(reader).contains(cue));
    argument(echoed.trim_start_matches("-n ")).filter(|_| reads_password)
}

#[cfg(test)]
mod tests {
    use super::super::samples::check;

    #[test]
    fn passwords_of_known_programs_are_found() {
        check(&[
            "mysql -u root -p«hunter2» shop",
            "sshpass -p '«two words»' ssh -p 22 pi",
            "docker login -u jo -p «hunter2»",
            "curl -u jo:«hunter2» https://x.example",
            "redis-cli -a «hunter2» ping",
            "nmcli dev wifi connect home password «swordfish»",
            "wpa_passphrase home «swordfish»",
            "echo «hunter2» | sudo -S reboot",
        ]);
    }

    #[test]
    fn the_same_flags_elsewhere_are_left() {
        check(&["mysql -u root -p shop", "mkdir -p src && ssh -p 22 pi", "docker run -p 80:80 web", "echo hi | wc -c"]);
    }
}
