//! Passwords that programs take through short flags, positions or standard input, found among a command's words.

use alloc::vec::Vec;

use self::Place::{After, Attached, Flag, Last, Pair};
use super::{Word, assignments::argument, beyond, ending};
use crate::{
    shell,
    text::{self, is_listed},
};

const COMMAND_BYTES: usize = 2048;

/// Where a program takes its password.
#[derive(Clone, Copy)]
enum Place {
    /// The value of one of these options.
    Flag(&'static str),
    /// The same, but only with no space before it: what follows `mysql -p` is the database.
    Attached(&'static str),
    /// After the character, in the value of one of these options; with no options, in any argument.
    Pair(&'static str, char),
    /// So many words after one of these; with none, after the program.
    After(&'static str, usize),
    /// The last argument, if there are at least so many that aren't options.
    Last(usize),
}

/// Programs, a word that must be among their arguments if any, and where the password then is.
/// Long options that name a secret need no entry.
const PROGRAMS: &[(&str, &str, Place)] = &[
    ("mysql mysqldump mysqladmin mysqlimport mysqlcheck mariadb mariadb-dump mariadb-admin", "", Attached("-p")),
    ("7z 7za 7zz rar unrar", "", Attached("-p -hp")),
    ("mysqladmin mariadb-admin nmcli", "", After("password", 1)),
    ("sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport useradd usermod", "", Flag("-p")),
    ("cqlsh cypher-shell rdesktop evil-winrm pihole twine", "", Flag("-p")),
    ("docker podman buildah skopeo nerdctl helm oras az oc cf", "login", Flag("-p")),
    ("redis-cli valkey-cli", "", Flag("-a")),
    ("redis-cli valkey-cli", "", After("AUTH auth requirepass", 1)),
    ("zip unzip mosquitto_pub mosquitto_sub mosquitto_rr ipmitool sqlcmd bcp ssh-keygen", "", Flag("-P")),
    ("ssh-keygen", "", Flag("-N")),
    ("ldapsearch ldapadd ldapmodify ldapdelete ldappasswd ldapwhoami", "", Flag("-w")),
    ("ldappasswd slappasswd", "", Flag("-s")),
    ("security", "add-generic-password add-internet-password", Flag("-w")),
    ("security", "unlock-keychain create-keychain", Flag("-p")),
    ("openssl", "", Flag("-k -K")),
    ("openssl", "", Pair("-passin -passout", ':')),
    ("openssl", "passwd", Last(2)),
    ("snmpwalk snmpget snmpset", "", Flag("-c -A -X")),
    ("plink pscp putty", "", Flag("-pw")),
    ("gh", "secret", Flag("-b --body")),
    ("az aws", "secret secretsmanager SecureString", Flag("--value --secret-string")),
    ("curl", "", Pair("-u --user -U --proxy-user", ':')),
    ("curl", "", Pair("-b", '=')),
    ("http https xh", "", Pair("-a", ':')),
    ("ab", "", Pair("-A", ':')),
    ("lftp", "", Pair("-u", ',')),
    ("smbclient smbmap rpcclient", "", Pair("-U --user", '%')),
    ("sqlplus expdp impdp", "", Pair("", '/')),
    ("xfreerdp xfreerdp3 wlfreerdp", "", Attached("/p:")),
    ("htpasswd mosquitto_passwd", "-b -bc -cb -bB -Bb -nb -bn -nbB -Bbn -bnB -cbB -Bbc -bcB -nBb", Last(2)),
    ("wpa_passphrase", "", After("", 2)),
    ("iwconfig", "", After("key", 1)),
    ("raspi-config", "", After("do_wifi_ssid_passphrase", 2)),
    ("networksetup", "", After("-setairportnetwork", 3)),
    ("pihole", "", After("setpassword", 1)),
    ("rabbitmqctl", "", After("add_user change_password authenticate_user", 2)),
    ("vault bao", "", After("login unseal", 1)),
    ("ngrok", "", After("authtoken add-authtoken", 1)),
    ("cargo", "", After("login", 1)),
    ("rclone", "", After("obscure pass", 1)),
    ("bw", "", After("unlock", 1)),
    ("net", "", After("user", 2)),
];
/// Programs and options that read a secret on standard input.
const READERS: &str = "--password-stdin --with-token --passphrase-fd --stdin chpasswd passwd smbpasswd htpasswd \
    vncpasswd cryptsetup kinit su secret secrets secret-tool";

/// The words of the simple command that `text` starts with.
fn command(text: &str) -> impl Iterator<Item = &str> + Clone {
    shell::words(text::prefix(text, COMMAND_BYTES)).take_while(|word| !shell::is_separator(word))
}

/// The value that `word` gives one of `flags`: its own rest, or an empty one if the next word has it.
fn given_to<'t>(flags: &str, word: &'t str) -> Option<&'t str> {
    flags.split(' ').find_map(|flag| match (word.strip_prefix(flag), flag.len()) {
        (Some(rest), 2) => Some(rest),
        (Some(rest), _) => rest.strip_prefix('=').or(rest.is_empty().then_some(rest)),
        // Short options may be run together, as in `curl -sSu`.
        (None, 2) => {
            let others = word.strip_prefix('-')?.strip_suffix(&flag[1..])?;
            (others.len() <= 4 && others.bytes().all(|byte| byte.is_ascii_alphabetic())).then_some("")
        }
        (None, _) => None,
    })
}

impl Place {
    fn find<'t>(self, words: &[&'t str]) -> Option<&'t str> {
        let flag_value = |flags| {
            let (at, rest) = words.iter().enumerate().find_map(|(at, word)| Some((at, given_to(flags, word)?)))?;
            if rest.is_empty() { words.get(at + 1).copied().filter(|next| !next.starts_with('-')) } else { Some(rest) }
        };
        let operands = || words.iter().copied().filter(|word| !shell::is_option(word) && !shell::is_redirection(word));
        let word = match self {
            Flag(flags) => flag_value(flags)?,
            Attached(flags) => {
                words.iter().find_map(|word| flags.split(' ').find_map(|flag| word.strip_prefix(flag)))?
            }
            Pair("", sign) => operands().next()?.split_once(sign)?.1.split('@').next()?,
            Pair(flags, sign) => {
                let (_, password) = argument(flag_value(flags)?)?.split_once(sign)?;
                return argument(password)
                    .map(|first| if password.starts_with(['"', '\'']) { first } else { password });
            }
            After(leads, count) => {
                let start =
                    if leads.is_empty() { 0 } else { words.iter().position(|word| is_listed(leads, word))? + 1 };
                words.get(start + count - 1).filter(|word| !shell::is_option(word) && !shell::is_redirection(word))?
            }
            Last(fewest) => operands().skip(fewest - 1).last()?,
        };
        let is_port = |port: &str| port.parse::<u16>().is_ok();
        argument(word)
            .filter(|value| !value.rsplit_once(':').is_some_and(|(host, port)| is_port(host) && is_port(port)))
    }
}

/// `mysql -pSECRET`, `curl -su user:SECRET`, `htpasswd -b FILE USER SECRET` and their like. The program may stand
/// anywhere, since commands are also quoted in messages and passed to `ssh` or `docker exec`.
pub(super) fn password_arguments<'t>(at: &Word<'t>) -> Vec<&'t str> {
    let mut entries = PROGRAMS.iter().filter(|(programs, ..)| is_listed(programs, at.word)).peekable();
    if !at.after().starts_with([' ', '\t']) || entries.peek().is_none() {
        return Vec::new();
    }
    let words: Vec<_> = command(at.after()).collect();
    let applies = |needed: &str| needed.is_empty() || words.iter().any(|word| is_listed(needed, word));
    entries.filter(|(_, needed, _)| applies(needed)).filter_map(|(.., place)| place.find(&words)).collect()
}

fn reads_password(command_text: &str) -> bool {
    let mut words = command(command_text);
    let is_sudo = words.clone().next() == Some("sudo");
    let mut options = words.clone().skip(1).take_while(|word| word.starts_with('-'));
    (is_sudo && options.any(|option| !option.starts_with("--") && option.contains('S')))
        || words.any(|word| is_listed(READERS, word))
}

/// `echo SECRET | sudo -S`, and `sudo -S <<< SECRET`.
pub(super) fn piped_password<'t>(at: &Word<'t>) -> Option<&'t str> {
    let mut words = shell::words(text::prefix(at.after(), COMMAND_BYTES));
    if at.after().starts_with(' ') && matches!(at.word, "echo" | "printf") {
        let printed = words.by_ref().take_while(|word| !shell::is_separator(word)).last()?;
        let reader = beyond(at.after(), printed);
        return argument(printed).filter(|_| reader.trim_start().strip_prefix('|').is_some_and(reads_password));
    }
    let given = at.before.trim_end_matches(['"', '\'']);
    let reader = given.trim_end_matches(' ').strip_suffix("<<<")?;
    let reader = ending(reader, COMMAND_BYTES).rsplit(['\n', ';', '|', '&']).next()?;
    let quote = at.before.len() - given.len();
    argument(&at.text[at.before.len() - quote..]).filter(|_| reads_password(reader))
}

/// SQL's `IDENTIFIED BY 'SECRET'`.
pub(super) fn sql_password<'t>(at: &Word<'t>) -> Option<&'t str> {
    let rest = at.after().strip_prefix(' ').filter(|_| at.lower == "by")?;
    let earlier = at.before.rsplit(' ').take(4).any(|word| word.eq_ignore_ascii_case("identified"));
    argument(rest).filter(|_| earlier && rest.starts_with(['\'', '"', '\\']))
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
            "curl -fsSu 'jo:«two words»' \\\n  https://x.example",
            "docker exec -it db mariadb -uroot -p«hunter2»",
            "smbclient //nas/share -U jo%«hunter2»",
            "ssh-keygen -p -P «old» -N «new»",
            "printf '%s' «hunter2» | docker login --password-stdin",
            "sudo -kS true <<< '«two words»'",
            "mysql -e \"CREATE USER jo IDENTIFIED BY '«hunter2»'\"",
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
