//! What can be had of a config file with a mistake in it. Where privacy is in doubt, less is stored.

use super::{ConfigFile, TABLES};

/// The settings of `text` without the lines that are at fault.
pub(super) fn salvage(text: &str) -> ConfigFile {
    let mut lines: Vec<&str> = text.lines().collect();
    let mut is_switched_off = false;
    let mut file = loop {
        let rest = lines.join("\n");
        let start = match toml::from_str::<ConfigFile>(&rest) {
            Ok(file) => break file,
            Err(error) => error.span().map_or(rest.len(), |span| span.start),
        };
        let number = rest.bytes().take(start).filter(|byte| *byte == b'\n').count();
        let Some(line) = lines.iter_mut().take(number + 1).rfind(|line| !line.trim().is_empty()) else {
            break ConfigFile::default();
        };
        let faulty = std::mem::take(line).trim().to_lowercase();
        is_switched_off |= (faulty.starts_with("en") || faulty.contains("enabled"))
            && !faulty.starts_with('#')
            && !faulty.contains("true");
    };
    file.privacy.ignore.extend(likely_rules(text));
    if is_switched_off {
        file.patterns.enabled = Some(false);
    }
    file
}

/// Every value that may have been meant as an ignore rule: those under `[privacy]` or a misspelt table,
/// and those of a key like `ignore` anywhere.
fn likely_rules(text: &str) -> Vec<String> {
    let (mut rules, mut is_private_table, mut is_rule) = (Vec::new(), false, false);
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_-. ".contains(c));
        let table = line.strip_prefix('[').and_then(|rest| rest.split([']', '#']).next()).filter(|name| is_name(name));
        if let Some(name) = table {
            let name = name.trim().to_lowercase();
            is_private_table = name.starts_with("pri") || (!TABLES.contains(&name.as_str()) && name.contains('v'));
            is_rule = false;
            continue;
        }
        let assigned = line.split_once(['=', ':']).filter(|(key, _)| is_name(key));
        if let Some((key, _)) = assigned {
            let key = key.to_lowercase();
            is_rule = is_private_table || key.starts_with("ig") || key.contains("ignor");
        }
        let values = assigned.map_or(line, |(_, values)| values);
        if is_rule || is_private_table || line.starts_with("ignore") {
            let values = values.trim_start_matches("ignore").split(" #").next().unwrap_or_default();
            let pieces =
                values.split(['[', ']', ',', '"', '“', '”']).map(|piece| piece.trim().trim_matches(['\'', '‘', '’']));
            rules.extend(pieces.filter(|piece| piece.chars().any(char::is_alphanumeric)).map(String::from));
        }
    }
    rules
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_mistake_drops_an_ignore_rule() {
        for text in [
            "[patterns]\nmin_sample = 3\n[privacy]\nignore = [\"clinic\"]",
            "[privcy]\nignore = [\n  \"bank\",\n  \"clinic\",\n]",
            "[privacy]\nignroe = [“clinic”]",
            "[privacy]\nignore = [\"bank\" \"clinic\"\n[runner]\ngrace_minutes = 5",
            "ignore: clinic",
        ] {
            let rules = salvage(text).privacy.ignore;
            assert!(
                rules.contains(&"clinic".into()) && rules.iter().all(|rule| rule == "clinic" || rule == "bank"),
                "{text}: {rules:?}"
            );
        }
    }

    #[test]
    fn sound_lines_count_and_a_doubtful_switch_is_off() {
        let file = salvage("[patterns]\nenabeld = false\nmin_samples = 7");
        assert_eq!((file.patterns.enabled, file.patterns.min_samples), (Some(false), Some(7)));
    }
}
