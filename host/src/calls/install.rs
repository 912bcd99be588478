//! Copies a skill into a host's skills folder, overwriting nothing that someone else wrote.

use std::{
    env, fs,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use habitude_core::{Engine, Layout};
use habitude_redb::DataDir;
use tempfile::NamedTempFile;

use crate::session::Session;

const DOCUMENT: &str = "SKILL.md";

#[derive(clap::Args)]
pub struct Args {
    /// The skill
    pub name: String,
    /// Whose skills folder, below your home folder
    #[arg(long, value_enum, default_value_t = Host::Agents)]
    host: Host,
    /// Any other skills folder
    #[arg(long, value_name = "DIR", conflicts_with = "host")]
    to: Option<PathBuf>,
    /// Add the nested metadata that OpenClaw and OpenKoi read; strict validators reject it
    #[arg(long)]
    nested: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Host {
    /// ~/.agents/skills
    Agents,
    /// ~/.claude/skills
    #[value(alias = "claude-code")]
    Claude,
    /// ~/.openclaw/skills
    Openclaw,
}

/// Returns where the skill's document now is.
pub fn install(args: &Args, engine: &mut Engine<DataDir>, session: &Session) -> Result<PathBuf> {
    let export = engine.export(&args.name, if args.nested { Layout::Nested } else { Layout::Flat })?;
    let source = PathBuf::from(engine.skill(&args.name, session.now())?.location);
    let folder = skills_folder(args)?.join(&args.name);
    let target = folder.join(DOCUMENT);
    let is_current = match fs::read(&target) {
        Err(error) if error.kind() == ErrorKind::NotFound => false,
        Err(error) => return Err(error).with_context(|| format!("cannot read {}", target.display())),
        Ok(installed) if export.may_replace(&String::from_utf8_lossy(&installed)) => {
            installed == export.document.as_bytes()
        }
        Ok(_) => bail!("{} was edited or is another skill, so it is left; remove it to install", target.display()),
    };
    let write = || -> Result<()> {
        copy_missing(source.parent().unwrap_or(&source), &folder, true)?;
        if !is_current {
            let mut staged = NamedTempFile::new_in(&folder)?;
            staged.write_all(export.document.as_bytes())?;
            staged.as_file().sync_all()?;
            staged.persist(&target)?;
        }
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", folder.display()))?;
    Ok(target)
}

fn skills_folder(args: &Args) -> Result<PathBuf> {
    let below_home = match args.host {
        Host::Agents => ".agents/skills",
        Host::Claude => ".claude/skills",
        Host::Openclaw => ".openclaw/skills",
    };
    let folder = args.to.clone().or_else(|| env::home_dir().map(|home| home.join(below_home)));
    Ok(std::path::absolute(folder.context("there is no home folder; name a skills folder with --to")?)?)
}

/// Copies a skill's scripts and other files. Links are not followed.
fn copy_missing(from: &Path, to: &Path, is_top: bool) -> Result<()> {
    // Listed before anything is made, in case `to` lies within `from`.
    let entries = fs::read_dir(from)?.collect::<Result<Vec<_>, _>>()?;
    fs::create_dir_all(to)?;
    for entry in entries.iter().filter(|entry| !to.starts_with(entry.path())) {
        let (kind, target) = (entry.file_type()?, to.join(entry.file_name()));
        if kind.is_dir() {
            copy_missing(&entry.path(), &target, false)?;
        } else if kind.is_file() && !(is_top && entry.file_name() == DOCUMENT) && target.symlink_metadata().is_err() {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
