//! The agent, the Maven extension and the Gradle script: embedded in the binary, and unpacked for builds to load.

use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::FxBuildHasher;

use crate::files;

const AGENT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/agent/faultline-agent.jar"));
const RUNNER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/agent/faultline-runner.jar"));
pub const MAVEN_EXTENSION: &[u8] = include_bytes!(concat!(
    env!("OUT_DIR"),
    "/agent/faultline-agent-1-maven.jar"
));
pub const GRADLE_SCRIPT: &[u8] = include_bytes!("../../plugin-templates/gradle/faultline.gradle");
const GRADLE_INIT_SCRIPT: &[u8] = include_bytes!("../../plugin-templates/gradle/init.gradle");

pub struct Tools {
    pub agent: PathBuf,
    pub gradle_script: PathBuf,
    pub maven_extension: PathBuf,
}

impl Tools {
    /// Prefers the user's cache folder. Gradle reuses its configuration only while the script keeps its path, and mvnd
    /// its daemon only while the extension does.
    pub fn unpack(run: &Path) -> Result<Self> {
        let all = [AGENT, MAVEN_EXTENSION, GRADLE_SCRIPT, GRADLE_INIT_SCRIPT];
        let version = format!("{:016x}", FxBuildHasher.hash_one(all));
        let cache = dirs::cache_dir().map(|cache| cache.join("faultline").join(version));
        let cached =
            |is_usable: fn(&Path) -> bool, unpack: fn(&Path) -> Result<PathBuf>| match cache
                .as_deref()
                .filter(|it| is_usable(it))
                .map(unpack)
            {
                Some(Ok(path)) => Ok(path),
                _ => unpack(run),
            };
        let gradle_scripts = |folder: &Path| {
            place(folder, "faultline.gradle", GRADLE_SCRIPT)?;
            place(folder, "init.gradle", GRADLE_INIT_SCRIPT)
        };
        Ok(Self {
            // Its manifest names it, to put it on the boot class path.
            agent: cached(suits_javaagent, |folder| {
                place(folder, "faultline-agent.jar", AGENT)
            })?,
            gradle_script: cached(|_| true, gradle_scripts)?,
            maven_extension: cached(suits_maven_opts, |folder| {
                place(folder, "faultline-maven.jar", MAVEN_EXTENSION)
            })?,
        })
    }
}

/// The runner's jar, with the agent's beside it as its manifest expects.
pub fn unpack_runner(folder: &Path) -> Result<PathBuf> {
    place(folder, "faultline-agent.jar", AGENT)?;
    place(folder, "faultline-runner.jar", RUNNER)
}

/// Whether the path survives `-javaagent`, which ends it at `=`, and the shells and locales on the way there.
pub fn suits_javaagent(path: &Path) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || r" _-+.,~/\".contains(c);
    let path = path.to_string_lossy();
    let after_drive = path.split_once(r":\").map_or(&*path, |parts| parts.1);
    after_drive.chars().all(is_plain)
}

/// Maven's scripts also split their variables at spaces.
pub fn suits_maven_opts(path: &Path) -> bool {
    suits_javaagent(path) && !path.to_string_lossy().contains(' ')
}

fn place(folder: &Path, name: &str, content: &[u8]) -> Result<PathBuf> {
    let path = folder.join(name);
    if !fs::read(&path).is_ok_and(|present| present == content) {
        files::replace_with(&path, content)?;
    }
    Ok(path)
}
