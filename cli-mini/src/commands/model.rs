//! `habitude model`: downloading and checking the sentence model.

use anyhow::Result;
use habitude_core::text::one_line;
use serde_json::json;

use crate::{
    output::{print_json, say},
    session::Session,
};
pub use backend::{fetch_with_progress, folder};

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
    let dir = folder()?;
    if let Action::Fetch = args.action {
        fetch_with_progress(&dir)?;
    }
    let kernel = backend::verify(&dir)?;
    if session.json {
        print_json(&json!({ "folder": dir.to_string_lossy(), "kernel": kernel }))
    } else {
        say!("The model is ready, and runs on the {kernel} kernel.");
        say!("Folder: {}", one_line(&dir.to_string_lossy()));
        Ok(())
    }
}

#[cfg(feature = "onnx")]
mod backend {
    use std::path::{Path, PathBuf};

    use anyhow::{Context, Result};
    use habitude_onnx::MiniLm;
    use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

    /// Where the model is, or would be.
    pub fn folder() -> Result<PathBuf> {
        habitude_onnx::default_model_dir().context("there is no home folder; set HABITUDE_MODEL_DIR")
    }

    /// Makes `dir` hold the model, with a progress bar if standard error is a terminal.
    pub fn fetch_with_progress(dir: &Path) -> Result<()> {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {decimal_bytes}/{decimal_total_bytes} {eta}")?;
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        Ok(habitude_onnx::fetch(dir, &mut |progress| {
            if progress.received == 0 {
                bar.set_length(progress.total);
                bar.set_message(progress.file);
                bar.reset();
            }
            bar.set_position(progress.received);
        })?)
    }

    /// Checks the hashes, and returns the name of the kernel that would run the model.
    pub fn verify(dir: &Path) -> Result<&'static str> {
        let model = MiniLm::open(dir)?
            .with_context(|| format!("there is no model in {}; run `habitude model fetch`", dir.display()))?;
        model.verify()?;
        Ok(model.kernel())
    }
}

#[cfg(not(feature = "onnx"))]
mod backend {
    use std::path::{Path, PathBuf};

    use anyhow::{Result, bail};

    const LEFT_OUT: &str = "this build has no sentence model; build habitude with its default features";

    pub fn folder() -> Result<PathBuf> {
        bail!(LEFT_OUT)
    }

    pub fn fetch_with_progress(_dir: &Path) -> Result<()> {
        bail!(LEFT_OUT)
    }

    pub fn verify(_dir: &Path) -> Result<&'static str> {
        bail!(LEFT_OUT)
    }
}
