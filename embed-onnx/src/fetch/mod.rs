//! Downloading the pinned files: habitude's only use of the network.

mod proxy;

use std::{
    env,
    fs::{self, File},
    io::{self, Read, Write},
    path::Path,
    sync::Arc,
    time::Duration,
};

use tempfile::NamedTempFile;
use ureq::{
    Agent,
    tls::{RootCerts, TlsConfig},
};

use crate::{
    ModelError,
    files::{GRAPH, Hashing, Pin, VOCABULARY},
};

const HUB: &str = "https://huggingface.co";
const REPOSITORY: &str = "Xenova/all-MiniLM-L6-v2";
const REVISION: &str = "751bff37182d3f1213fa05d7196b954e230abad9";

/// Begins the name of a file that is still being downloaded.
const PARTIAL_PREFIX: &str = ".habitude-partial-";

/// Short, so that an offline machine soon says so.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// The longest silence. A slow link may take as long as it needs.
const READ_TIMEOUT: Duration = Duration::from_secs(60);

/// How far the download of one file has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FetchProgress {
    /// The file's path in the model's repository.
    pub file: &'static str,
    /// The bytes received so far.
    pub received: u64,
    /// The file's size.
    pub total: u64,
}

/// Downloads into `dir` whichever of the model's files are missing or damaged, from `$HF_ENDPOINT` or else
/// Hugging Face. With both in place it uses no network and reports no progress.
///
/// No file takes its name until every download has the pinned hash, so a failure leaves the model as it was.
pub fn fetch(dir: &Path, progress: &mut dyn FnMut(FetchProgress)) -> Result<(), ModelError> {
    let endpoint = env::var("HF_ENDPOINT").ok().filter(|endpoint| !endpoint.is_empty());
    Hub::new(endpoint.as_deref().unwrap_or(HUB), READ_TIMEOUT).fetch(&[GRAPH, VOCABULARY], dir, progress)
}

struct Hub {
    agent: Agent,
    /// The address of the pinned revision.
    base: String,
}

impl Hub {
    fn new(endpoint: &str, read_timeout: Duration) -> Self {
        // rustls deprecates ring for lacking post-quantum key exchange. These files are public, and pinned by hash.
        #[allow(deprecated)]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls =
            TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).unversioned_rustls_crypto_provider(provider);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("habitude/", env!("CARGO_PKG_VERSION")))
            .timeout_resolve(Some(CONNECT_TIMEOUT))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_write(Some(read_timeout))
            .timeout_per_read(Some(read_timeout));
        let base = format!("{}/{REPOSITORY}/resolve/{REVISION}", endpoint.trim_end_matches('/'));
        Self { agent: config.build().into(), base }
    }

    fn fetch(&self, pins: &[Pin], dir: &Path, progress: &mut dyn FnMut(FetchProgress)) -> Result<(), ModelError> {
        fs::create_dir_all(dir).map_err(|error| ModelError::io(dir, error))?;
        // Where a folder can't be locked, fetches may overlap, which wastes a download and harms nothing.
        let _turn = take_turn(dir);
        let mut downloads = Vec::new();
        for &pin in pins {
            let file = pin.locate(dir);
            if file.verify().is_err() {
                downloads.push((self.download(pin, dir, progress)?, file.path));
            }
        }
        downloads
            .into_iter()
            .try_for_each(|(download, path)| publish(download, &path).map_err(|error| ModelError::io(&path, error)))
    }

    /// Downloads and checks a file, under a temporary name in `dir` that goes when the result is dropped.
    fn download(
        &self,
        pin: Pin,
        dir: &Path,
        progress: &mut dyn FnMut(FetchProgress),
    ) -> Result<NamedTempFile, ModelError> {
        let url = format!("{}/{}", self.base, pin.name);
        let failed = |cause: String| ModelError::Download { url: url.clone(), cause };
        let unwritable = |error| ModelError::io(dir, error);

        let proxy =
            proxy::choose(&url, |name| Some(env::var_os(name)?.to_string_lossy().into_owned())).map_err(failed)?;
        let response =
            self.agent.get(&url).config().proxy(proxy).build().call().map_err(|error| failed(describe(error)))?;
        let mut body = Hashing::new(response.into_body().into_reader(), pin);
        let mut download = temporary_file(dir).map_err(unwritable)?;
        let mut state = FetchProgress { file: pin.name, received: 0, total: pin.size };
        let mut buffer = vec![0; 1 << 16];
        progress(state);
        while let count @ 1.. = body.read(&mut buffer).map_err(|error| failed(describe(error.into())))? {
            download.write_all(&buffer[..count]).map_err(unwritable)?;
            state.received = pin.size.min(state.received + count as u64);
            progress(state);
        }
        body.finish().map_err(failed)?;
        download.as_file().sync_all().map_err(unwritable)?;
        Ok(download)
    }
}

fn describe(error: ureq::Error) -> String {
    match error {
        ureq::Error::StatusCode(status) => format!("the server answered with status {status}"),
        ureq::Error::Timeout(_) => "the server didn't answer in time".into(),
        ureq::Error::Io(error) => error.to_string(),
        other => other.to_string(),
    }
}

/// Waits for any other fetch into `dir`, and removes what a killed one left. The turn lasts while the result does.
fn take_turn(dir: &Path) -> io::Result<File> {
    let lock = File::open(dir)?;
    lock.lock()?;
    for entry in fs::read_dir(dir)? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with(PARTIAL_PREFIX) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(lock)
}

fn temporary_file(dir: &Path) -> io::Result<NamedTempFile> {
    // Made with the usual permissions, not a temporary file's: the model is public, and a service may share it.
    tempfile::Builder::new().prefix(PARTIAL_PREFIX).make_in(dir, |path| File::create_new(path))
}

fn publish(download: NamedTempFile, path: &Path) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    download.persist(path)?;
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

#[cfg(test)]
mod tests;
