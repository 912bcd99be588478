//! bash, zsh and fish history.

use std::{borrow::Cow, collections::HashMap, mem};

use anyhow::{Result, ensure};
use habitude_core::{Event, EventKind, Moment};

use super::{
    fingerprint::fingerprint,
    format::Format,
    lines::{Lines, MAX_RECORD_BYTES, decode, too_long},
    sink::Sink,
};
use crate::{own_commands::runs_habitude, when};

/// bash takes all lines up to the next time as one command. A longer run than this was written by
/// a shell that kept no times.
const MAX_BASH_COMMAND_LINES: usize = 50;
/// zsh writes this byte, then the next with bit 5 flipped, for bytes that it uses itself.
const ZSH_META: u8 = 0x83;
/// Programs so common that a file with many lines that start with them is shell history.
const EVERYDAY_PROGRAMS: [&str; 24] = [
    "ls", "ll", "cd", "git", "cat", "vi", "vim", "nvim", "nano", "sudo", "grep", "rm", "mv", "cp", "mkdir", "ssh",
    "docker", "cargo", "npm", "python", "python3", "make", "echo", "pwd",
];

/// How often a shell's hook has recorded each command line.
#[derive(Default)]
pub struct Hooked(HashMap<String, u32>);

impl Hooked {
    pub fn count(&mut self, event: &Event) {
        if event.kind == EventKind::Command && matches!(event.channel.as_deref(), Some("bash" | "zsh" | "fish")) {
            *self.0.entry(fingerprint(&event.description)).or_default() += 1;
        }
    }

    /// How many of the last `lines` were typed since the hook began: the tail with the best score, at two
    /// points for a hooked line and minus one for another, such as one that was forgotten.
    fn tail_of(mut self, lines: &[(u64, String)]) -> usize {
        let (mut lead, mut best) = (0, (0, 0));
        for (length, (_, line)) in (1..).zip(lines.iter().rev()) {
            match self.0.get_mut(&fingerprint(&habitude_core::redact(line))).filter(|left| **left > 0) {
                Some(left) => (*left, lead) = (*left - 1, lead + 2),
                None => lead -= 1,
            }
            if lead > best.0 {
                best = (lead, length);
            }
        }
        best.1
    }
}

/// The shell whose marks of time are in `head`.
pub(super) fn by_markers(head: &str) -> Option<Format> {
    head.lines().find_map(|line| match line {
        _ if zsh_entry(line).is_some() => Some(Format::Zsh),
        _ if line.starts_with("- cmd:") => Some(Format::Fish),
        _ => bash_time(line).map(|_| Format::Bash),
    })
}

/// The shell of undated history.
pub(super) fn by_name_or_words(file_name: &str, head: &str) -> Option<Format> {
    let is_everyday =
        |line: &&str| line.split_whitespace().next().is_some_and(|word| EVERYDAY_PROGRAMS.contains(&word));
    let lines = || head.lines().filter(|line| !line.trim().is_empty());
    if ["zsh", "zhistory", "histfile"].iter().any(|name| file_name.contains(name)) {
        Some(Format::Zsh)
    } else {
        let many_are_everyday = lines().filter(is_everyday).count() * 4 >= lines().count();
        (file_name.contains("sh_history") || file_name == ".history" || many_are_everyday || is_listing(head))
            .then_some(Format::Bash)
    }
}

pub(super) fn read(mut lines: Lines, shell: Format, head: &str, sink: &mut Sink) -> Result<()> {
    sink.recognised(shell);
    let listing = is_listing(head);
    let is_undated = !listing && by_markers(head).is_none();
    // Dated lines are matched to hooked ones by their time. A store that can't be read says so as they are stored.
    let hooked =
        is_undated.then(|| sink.destination.hooked_commands().ok()).flatten().filter(|hooked| !hooked.0.is_empty());
    let mut history = History { shell, entry: Entry::default(), undated: hooked.is_some().then(Vec::new), sink };
    while let Some((number, line)) = lines.next_bytes() {
        let bytes = line.as_ref().map_or(0, |line| line.len() + 1);
        let outcome = line.and_then(|line| {
            let line = if shell == Format::Zsh { decode_zsh(line) } else { decode(line) };
            // A power cut leaves a run of zeros before the next line.
            let line = line.trim_start_matches('\0');
            match shell {
                _ if listing => history.take_listed(number, line),
                Format::Fish => history.take_fish(number, line),
                _ => history.take_bash_or_zsh(number, line),
            }
        });
        history.sink.end_record(number, bytes, outcome)?;
    }
    history.end_entry();
    let mut undated = history.undated.take().unwrap_or_default();
    let tail = hooked.map_or(0, |hooked| hooked.tail_of(&undated));
    undated.drain(undated.len() - tail..).for_each(|_| history.sink.skip("commands from after the shell's hook began"));
    for (line, command) in undated {
        history.push(line, command, None);
        history.sink.end_record(line, 0, Ok(()))?;
    }
    if is_undated {
        let setting = if shell == Format::Zsh { "`setopt EXTENDED_HISTORY`" } else { "`HISTTIMEFORMAT='%F %T '`" };
        history.sink.note(format_args!("with {setting}, the shell keeps the time of each new command"));
    }
    Ok(())
}

/// A command whose lines are still being read.
#[derive(Default)]
struct Entry {
    line: u64,
    time: Option<Moment>,
    lines: Vec<String>,
    bytes: usize,
    /// Whether it follows one of bash's lines of time, and so lasts until the next.
    until_next_time: bool,
}

struct History<'a, 'b> {
    shell: Format,
    entry: Entry,
    /// The undated commands with their lines, where they must wait to be compared with a hook's.
    undated: Option<Vec<(u64, String)>>,
    sink: &'a mut Sink<'b>,
}

impl History<'_, '_> {
    fn take_bash_or_zsh(&mut self, number: u64, line: &str) -> Result<()> {
        if let Some((time, command)) = zsh_entry(line).filter(|_| self.shell == Format::Zsh) {
            self.begin_entry(number, Some(time))?;
            return self.add_line(command);
        }
        if let Some(time) = bash_time(line) {
            self.begin_entry(number, Some(time))?;
            self.entry.until_next_time = true;
            return Ok(());
        }
        if self.entry.until_next_time && self.entry.lines.len() == MAX_BASH_COMMAND_LINES {
            for (number, undated) in (self.entry.line + 2..).zip(self.entry.lines.split_off(1)) {
                self.begin_entry(number, None)?;
                self.add_line(&undated)?;
            }
        }
        match self.entry.lines.last_mut().filter(|last| last.ends_with('\\')) {
            // The backslash is zsh's own mark of a line break, while in bash it was typed.
            Some(last) if self.shell == Format::Zsh => drop(last.pop()),
            Some(_) => {}
            None if self.entry.until_next_time => {}
            None => self.begin_entry(number, None)?,
        }
        self.add_line(line)
    }

    fn take_fish(&mut self, number: u64, line: &str) -> Result<()> {
        if let Some(command) = line.strip_prefix("- cmd:") {
            self.begin_entry(number, None)?;
            return self.add_line(&unescape_fish(command.strip_prefix(' ').unwrap_or(command)));
        }
        let field = line.trim();
        if let Some(time) = field.strip_prefix("when:") {
            self.entry.time = Some(when::parse(time, &self.sink.options.zone)?);
        }
        let is_known = field.is_empty() || field.starts_with('#') || line.starts_with([' ', '\t']);
        ensure!(is_known, "not fish history, whose entries start with \"- cmd:\"");
        Ok(())
    }

    fn take_listed(&mut self, number: u64, line: &str) -> Result<()> {
        let Some(listed) = listed(line) else { return self.add_line(line) };
        let dated = ["2026-03-14 21:05:00 ".len(), "2026-03-14 21:05  ".len()].into_iter().find_map(|length| {
            let (time, command) = listed.split_at_checked(length)?;
            (time.ends_with(' ') && time.contains(':') && when::parse(time, &self.sink.options.zone).is_ok())
                .then_some((time, command))
        });
        self.begin_entry(number, dated.map(|(time, _)| time))?;
        self.add_line(dated.map_or(listed, |(_, command)| command))
    }

    fn begin_entry(&mut self, line: u64, time: Option<&str>) -> Result<()> {
        self.end_entry();
        self.entry.line = line;
        self.entry.time = time.map(|time| when::parse(time, &self.sink.options.zone)).transpose()?;
        Ok(())
    }

    fn add_line(&mut self, line: &str) -> Result<()> {
        self.entry.bytes += line.len() + size_of::<String>();
        if self.entry.bytes > MAX_RECORD_BYTES {
            self.entry = Entry::default();
            return Err(too_long("command"));
        }
        self.entry.lines.push(line.to_owned());
        Ok(())
    }

    fn end_entry(&mut self) {
        let Entry { line, time, lines, .. } = mem::take(&mut self.entry);
        let command = lines.join("\n");
        let command = command.trim_start_matches('\n').trim_end();
        if command.starts_with(' ') {
            self.sink.skip("commands with a leading space");
        } else if runs_habitude(command) {
            self.sink.skip("habitude's own commands");
        } else if command.starts_with('#') && !command.contains('\n') {
            self.sink.skip("comments");
        } else if !command.is_empty() {
            match self.undated.as_mut().filter(|_| time.is_none()) {
                Some(undated) => undated.push((line, command.to_owned())),
                None => self.push(line, command.to_owned(), time),
            }
        }
    }

    fn push(&mut self, line: u64, command: String, time: Option<Moment>) {
        let mut event = Event::new(EventKind::Command, command);
        event.time = time;
        event.channel = Some("shell".into());
        self.sink.push(line, event);
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The time in `#1773518700`.
fn bash_time(line: &str) -> Option<&str> {
    line.trim_end().strip_prefix('#').filter(|time| time.len() >= 9 && is_number(time))
}

/// The time and the command in `: 1773518700:0;git push`.
fn zsh_entry(line: &str) -> Option<(&str, &str)> {
    let (stamp, command) = line.strip_prefix(": ")?.split_once(';')?;
    let (time, _seconds) = stamp.trim_start().split_once(':')?;
    is_number(time).then_some((time, command))
}

/// What follows the number in a line that the `history` builtin printed.
fn listed(line: &str) -> Option<&str> {
    let (number, rest) = line.trim_start().split_once([' ', '*'])?;
    rest.strip_prefix(' ').filter(|_| is_number(number))
}

fn is_listing(head: &str) -> bool {
    head.lines().filter(|line| listed(line).is_some()).count() * 2 > head.lines().count()
}

fn decode_zsh(line: &[u8]) -> Cow<'_, str> {
    let mut bytes = line.iter().copied();
    let plain = std::iter::from_fn(|| match bytes.next()? {
        ZSH_META => bytes.next().map(|byte| byte ^ 0x20),
        byte => Some(byte),
    });
    // A file that an editor has saved is plain text already.
    String::from_utf8(plain.collect()).map_or_else(|_| decode(line), Cow::Owned)
}

fn unescape_fish(command: &str) -> String {
    command.split("\\\\").map(|part| part.replace("\\n", "\n")).collect::<Vec<_>>().join("\\")
}
