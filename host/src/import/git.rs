//! One author's commits in a git repository, read through the `git` program.

use std::{
    collections::BTreeSet,
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};
use habitude_core::{Event, EventKind, text::one_line};
use jiff::tz::TimeZone;

use super::{format::Format, lines::decode, sink::Sink};
use crate::{event_json::quoted, repository::Repository, when};

/// A commit of more files than this is a reformat or a vendored tree, and says nothing about
/// which files are edited together.
const MAX_FILES: usize = 100;
/// Hash, author's time, author and subject. The first byte tells it from a file's name.
const COMMIT_FORMAT: &str = "--format=%x01%H%x09%aI%x09%aN <%aE>%x09%s";
const COMMITS: [&str; 3] = ["--no-merges", "--branches", "HEAD"];
const AUTHORS_NAMED: usize = 5;

/// Whether `path` is a working tree or a bare repository.
pub(super) fn is_repository(path: &Path) -> bool {
    path.join(".git").exists() || (path.join("HEAD").is_file() && path.join("objects").is_dir())
}

pub(super) fn read(path: &Path, sink: &mut Sink) -> Result<()> {
    let folder = path.canonicalize().context("can't open it")?;
    output(&folder, &["rev-parse", "--git-dir"])?;
    sink.recognised(Format::Git);
    if output(&folder, &["rev-parse", "--verify", "HEAD"]).is_err() {
        sink.note("the repository has no commits");
        return Ok(());
    }
    let authors = choose_author(&folder, sink)?;
    let top = output(&folder, &["rev-parse", "--show-toplevel"]).ok();
    let project = match top.and_then(|top| Repository::around(Path::new(&top))) {
        Some(repository) => repository.main_checkout().to_string_lossy().into_owned(),
        None => folder.to_string_lossy().trim_end_matches("/.git").to_owned(),
    };
    let shallow = output(&folder, &["rev-parse", "--git-path", "shallow"])?;
    let cut_off = fs::read_to_string(folder.join(shallow)).unwrap_or_default();
    // A hook has a subject's first line, where git joins them all.
    sink.trust_ids();
    let mut log = git(&folder)
        .args(["log", "-z", "--reverse", "--name-only", "--no-renames", "--root", "--encoding=UTF-8", COMMIT_FORMAT])
        .arg("--fixed-strings")
        .args(authors.iter().map(|author| format!("--author={author}")))
        .args(COMMITS)
        .arg("--")
        .stdout(Stdio::piped())
        .spawn()?;
    let fields = BufReader::new(log.stdout.take().context("git gave no output")?).split(0);
    let outcome = read_log(fields, &authors, &project, &cut_off, sink);
    let status = log.wait()?;
    outcome?;
    ensure!(status.success(), "git log failed; `git fsck` may say why");
    Ok(())
}

fn read_log(
    fields: impl Iterator<Item = std::io::Result<Vec<u8>>>,
    authors: &BTreeSet<String>,
    project: &str,
    cut_off: &str,
    sink: &mut Sink,
) -> Result<()> {
    let mut fields = fields.peekable();
    while let Some(header) = fields.next().transpose()? {
        let mut files = Vec::new();
        while let Some(file) = fields.next_if(|field| field.as_ref().is_ok_and(|field| field.first() != Some(&1))) {
            let file = decode(&file?).trim_start_matches('\n').to_owned();
            if files.len() <= MAX_FILES && !file.is_empty() {
                files.push(file);
            }
        }
        let header = decode(&header);
        // With its parents missing, a commit seems to add every file.
        if cut_off.lines().any(|hash| header.trim_start_matches('\u{1}').starts_with(hash)) {
            files.clear();
            sink.skip("file lists of the oldest commits of a shallow clone");
        }
        let outcome = take_commit(&header, files, authors, project, sink);
        sink.end_record(0, header.len(), outcome)?;
    }
    Ok(())
}

fn take_commit(
    header: &str,
    mut files: Vec<String>,
    authors: &BTreeSet<String>,
    project: &str,
    sink: &mut Sink,
) -> Result<()> {
    let fields: Vec<_> = header.trim_start_matches('\u{1}').splitn(4, '\t').collect();
    let [hash, time, author, subject] = fields[..] else { bail!("git printed {} for a commit", quoted(header)) };
    if !authors.contains(author) {
        return Ok(());
    }
    // Even +00:00 is the author's own offset here.
    let time = when::parse(time, &TimeZone::UTC).with_context(|| format!("commit {hash}"))?;
    if files.len() > MAX_FILES {
        files.clear();
        sink.skip("file lists of commits that change over 100 files");
    }
    let edits = (1..).zip(files).map(|(number, file)| (EventKind::FileEdit, file, format!("git:{hash}:{number}")));
    let subject = if subject.trim().is_empty() { "(no message)" } else { subject };
    for (kind, description, id) in edits.chain([(EventKind::Commit, subject.to_owned(), format!("git:{hash}"))]) {
        let mut event = Event::new(kind, description).at(time);
        event.id = Some(id);
        event.channel = Some("git".into());
        event.project = Some(project.to_owned());
        sink.push(0, event);
    }
    Ok(())
}

/// Each `Name <address>` of the person named by `--author`, by git's own settings, or by being the only author.
fn choose_author(folder: &Path, sink: &mut Sink) -> Result<BTreeSet<String>> {
    let shortlog = output(folder, &[&["shortlog", "-sne"][..], &COMMITS, &["--"]].concat())?;
    let all: Vec<&str> = shortlog.lines().filter_map(|line| Some(line.split_once('\t')?.1)).collect();
    let parts = |author: &str| {
        let (name, address) = author.trim_end_matches('>').rsplit_once(" <").unwrap_or_default();
        [name.to_lowercase(), address.to_lowercase()]
    };
    let wanted: Vec<String> = match &sink.options.author {
        Some(author) => vec![author.to_lowercase()],
        None => {
            let settings = ["user.name", "user.email"].map(|key| output(folder, &["config", key]));
            settings.into_iter().flatten().map(|value| value.to_lowercase()).collect()
        }
    };
    let answering_to = |known: &[String]| -> Vec<&str> {
        all.iter().copied().filter(|author| parts(author).iter().any(|part| known.contains(part))).collect()
    };
    let mut chosen = answering_to(&wanted);
    if chosen.is_empty() {
        let fragment = sink.options.author.as_deref().unwrap_or_default().to_lowercase();
        chosen = all.iter().copied().filter(|author| author.to_lowercase().contains(&fragment)).collect();
        let names: BTreeSet<_> = chosen.iter().map(|author| parts(author)[0].clone()).collect();
        if names.len() != 1 {
            let likely = if chosen.is_empty() { &all } else { &chosen };
            let likely = likely[..likely.len().min(AUTHORS_NAMED)].join(", ");
            let cause = if chosen.is_empty() { "no author matches; " } else { "" };
            bail!(
                "{cause}say whose commits to take with --author NAME or --author EMAIL, such as {}",
                one_line(&likely)
            );
        }
    }
    // People commit under several names with one address, and the reverse.
    let known: Vec<String> = chosen.iter().flat_map(|author| parts(author)).filter(|part| !part.is_empty()).collect();
    let chosen = answering_to(&known);
    sink.note(format_args!("took the commits of {}, without merges", one_line(&chosen.join(", "))));
    Ok(chosen.into_iter().map(String::from).collect())
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    // A repository's settings must not make `git log` run a program.
    command.arg("-C").arg(folder).args(["--no-pager", "-c", "log.showSignature=false", "-c", "log.mailmap=true"]);
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null());
    command
}

/// What git prints when it is run in `folder`.
pub fn output(folder: &Path, arguments: &[&str]) -> Result<String> {
    let output = git(folder).args(arguments).output().context("can't run git; install it to import a repository")?;
    ensure!(output.status.success(), "git says: {}", one_line(&decode(&output.stderr)));
    Ok(decode(&output.stdout).trim_end().to_owned())
}
