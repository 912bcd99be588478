//! `habitude model`: downloading and checking the sentence model.

use anyhow::Result;
use habitude_core::text::one_line;
use habitude_host::{ErrorKind, model};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{
    advice::Advise,
    output::{print_json, say},
    session::Session,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Download the model's missing or damaged files (23 MB in all)
    Fetch,
    /// Check the hashes of the model's files, offline
    Verify,
}

pub fn run(args: Args, session: &Session) -> Result<()> {
    if let Action::Fetch = args.action {
        fetch_with_progress()?;
    }
    let model = model::verify().advise(ErrorKind::NotFound, "run `habitude model fetch`")?;
    if session.json {
        return print_json(&model);
    }
    say!("The model is ready, and runs on the {} kernel.", model.kernel);
    say!("Folder: {}", one_line(&model.folder.to_string_lossy()));
    Ok(())
}

/// Downloads the model, with a progress bar if standard error is a terminal.
pub fn fetch_with_progress() -> Result<()> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes} {eta}")?;
    let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    Ok(model::fetch(|download| {
        if download.received == 0 {
            bar.set_length(download.total);
            bar.set_message(download.file);
            bar.reset();
        }
        bar.set_position(download.received);
    })?)
}
