//! Finds an encoder's files: in a folder, in Hugging Face's own cache, or by downloading them once.
//!
//! The `hf-hub` crate does not fit. Its 0.5 client ignores the system's certificates, which a company's proxy needs,
//! and has no timeouts. Its 1.0 client would add tokio, reqwest and hf-xet to every build.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ureq::tls::{RootCerts, TlsConfig};

use super::roberta::{TEXT_FILES, WEIGHT_FILES};
use crate::{files, progress};

const UNIXCODER: &str = "microsoft/unixcoder-base";

/// The name by which to find the encoder again from anywhere, and its folder.
pub fn locate(name: &str) -> Result<(String, PathBuf)> {
    if Path::new(name).is_dir() {
        let folder = dunce::canonicalize(name)?;
        return Ok((folder.to_string_lossy().into_owned(), folder));
    }
    let name = if name == "unixcoder" { UNIXCODER } else { name };
    let is_word = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    ensure!(
        name.split_once('/')
            .is_some_and(|(owner, model)| is_word(owner) && is_word(model)),
        "the encoder {name} is not `words`, `unixcoder`, a folder or an OWNER/NAME on Hugging Face; --encoder says where it is"
    );
    let flat_name = name.replace('/', "--");
    if let Some(folder) = snapshot(&flat_name).filter(|folder| is_whole(folder)) {
        return Ok((name.to_owned(), folder));
    }
    let home = hugging_face_home().context("there is no home folder: set HF_HOME")?;
    let folder = home.join("faultline").join(flat_name);
    if !is_whole(&folder) {
        download(name, &folder).with_context(|| {
            format!(
                "cannot download the encoder {name}; --encoder also takes a folder with its files"
            )
        })?;
    }
    Ok((name.to_owned(), folder))
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn hugging_face_home() -> Option<PathBuf> {
    let cache = variable("XDG_CACHE_HOME").map(PathBuf::from);
    let cache = cache.or_else(|| Some(dirs::home_dir()?.join(".cache")));
    let home = variable("HF_HOME").map(PathBuf::from);
    home.or(cache.map(|cache| cache.join("huggingface")))
}

fn is_whole(folder: &Path) -> bool {
    let has = |file: &&str| folder.join(file).is_file();
    TEXT_FILES.iter().all(has) && WEIGHT_FILES.iter().any(has)
}

/// Where Hugging Face's clients would have put the model.
fn snapshot(flat_name: &str) -> Option<PathBuf> {
    let hub = variable("HF_HUB_CACHE").map(PathBuf::from);
    let hub = hub.or_else(|| Some(hugging_face_home()?.join("hub")))?;
    let model = hub.join(format!("models--{flat_name}"));
    let revision = std::fs::read_to_string(model.join("refs/main")).ok()?;
    Some(model.join("snapshots").join(revision.trim()))
}

fn download(name: &str, folder: &Path) -> Result<()> {
    let is_on = |value: String| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase());
    ensure!(
        !variable("HF_HUB_OFFLINE").is_some_and(is_on),
        "HF_HUB_OFFLINE is set"
    );
    let endpoint = variable("HF_ENDPOINT").unwrap_or("https://huggingface.co".into());
    let patience =
        variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse::<u32>().ok());
    let patience = Some(Duration::from_secs(patience.unwrap_or(30).into()));
    let agent = ureq::Agent::config_builder()
        .tls_config(
            TlsConfig::builder()
                .root_certs(RootCerts::PlatformVerifier)
                .build(),
        )
        .timeout_connect(patience)
        .timeout_recv_response(patience)
        .timeout_recv_body(Some(Duration::from_secs(3600)))
        .build()
        .new_agent();
    let _spinner = progress::spinner(&format!("Downloading {name}"));
    let fetch = |file: &str| -> Result<()> {
        let url = format!(
            "{}/{name}/resolve/main/{file}",
            endpoint.trim_end_matches('/')
        );
        let mut request = agent.get(url);
        if let Some(token) = variable("HF_TOKEN") {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let mut body = request
            .call()
            .context(file.to_owned())?
            .into_body()
            .into_reader();
        files::replace(&folder.join(file), |out| {
            Ok(std::io::copy(&mut body, out).map(drop)?)
        })
    };
    TEXT_FILES.into_iter().try_for_each(fetch)?;
    let [preferred, other] = WEIGHT_FILES;
    match fetch(preferred) {
        Err(error) if matches!(error.downcast_ref(), Some(ureq::Error::StatusCode(404))) => {
            fetch(other)
        }
        result => result,
    }
}
