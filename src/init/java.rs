//! The JDKs that a workflow installs.

use std::path::Path;

use super::github::{first_match, pattern};
use crate::build::{self, Tool};

/// Java's long-term releases up to the default, newest first.
const USUAL: [u32; 4] = [21, 17, 11, 8];
/// Current Maven plugins and Gradle need this one, and it compiles for older ones.
const OLDEST_CURRENT: u32 = 17;
/// The first Gradle that runs on each Java, from Gradle's compatibility matrix.
const FIRST_GRADLE: [(u32, [u32; 2]); 11] = [
    (8, [2, 0]),
    (11, [5, 0]),
    (17, [7, 3]),
    (18, [7, 5]),
    (19, [7, 6]),
    (20, [8, 3]),
    (21, [8, 5]),
    (22, [8, 8]),
    (23, [8, 10]),
    (24, [8, 14]),
    (25, [9, 1]),
];

/// The build tool runs on the last. One before it is a toolchain that the tool cannot run on.
pub fn versions(folder: &Path, tool: Tool) -> Vec<u32> {
    let stated = |keys: &str| -> Option<u32> {
        let version = pattern(&format!(r"(?:{keys})\s*([89]|[1-9][0-9])\b"));
        first_match(&version, build::module_files(folder))?
            .parse()
            .ok()
    };
    let toolchain = stated(r"JavaLanguageVersion\.of\(|jvmToolchain\(");
    let wanted = toolchain.or_else(|| {
        stated(r"compiler\.release>|compiler\.source>|java\.version>|<release>|VERSION_")
    });
    let gradle = wrapper_version(folder).filter(|_| tool == Tool::Gradle);
    let can_run = |java: &u32| {
        let first = FIRST_GRADLE.iter().rfind(|(known, _)| known <= java);
        gradle
            .zip(first)
            .is_none_or(|(gradle, first)| gradle >= first.1)
    };
    let candidates = wanted.filter(|&java| java >= OLDEST_CURRENT).into_iter();
    let runs_on = candidates.chain(USUAL).find(can_run).unwrap_or(8);
    let other = toolchain.filter(|&java| java != runs_on);
    other.into_iter().chain([runs_on]).collect()
}

fn wrapper_version(folder: &Path) -> Option<[u32; 2]> {
    let files = (folder.ancestors()).map(|at| at.join("gradle/wrapper/gradle-wrapper.properties"));
    let url = pattern(r"(?m)^\s*distributionUrl.*gradle-(\d+\.\d+)");
    let version = first_match(&url, files)?;
    let (major, minor) = version.split_once('.')?;
    Some([major.parse().ok()?, minor.parse().ok()?])
}
