//! Tells Maven and Gradle builds by their files.

use std::path::{Path, PathBuf};

pub const POM: &str = "pom.xml";
pub const GRADLE_SCRIPTS: [&str; 2] = ["build.gradle", "build.gradle.kts"];
const GRADLE_SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Maven,
    Gradle,
}

impl Tool {
    /// The tool that builds `folder`. Maven wins where both could.
    pub fn of(folder: &Path) -> Option<Self> {
        let has = |name: &&str| folder.join(name).is_file();
        match has(&POM) {
            true => Some(Self::Maven),
            false => {
                (GRADLE_SCRIPTS.iter().chain(&GRADLE_SETTINGS).any(has)).then_some(Self::Gradle)
            }
        }
    }

    /// The tool that a program starts, if its name tells.
    pub fn started_by(program: &Path) -> Option<Self> {
        match program.file_stem()?.to_str()? {
            _ if program.extension().is_some_and(|ending| ending == "sh") => None,
            "mvn" | "mvnw" | "mvnd" | "mvnDebug" => Some(Self::Maven),
            "gradle" | "gradlew" => Some(Self::Gradle),
            _ => None,
        }
    }

    /// How a script starts it in `folder`: through the wrapper, if there is one.
    pub fn launcher(self, folder: &Path) -> &'static str {
        match self {
            Self::Gradle if folder.join("gradlew").is_file() => "./gradlew",
            Self::Gradle => "gradle",
            Self::Maven if folder.join("mvnw").is_file() => "./mvnw -B",
            Self::Maven => "mvn -B",
        }
    }
}

/// Where reports go without `--out`: under the build's own output folder.
pub fn default_out(build_root: &Path) -> PathBuf {
    let is_gradle = Tool::of(build_root) == Some(Tool::Gradle);
    build_root
        .join(if is_gradle { "build" } else { "target" })
        .join("faultline")
}

/// The files that would describe a module in `folder`.
pub fn module_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    [POM]
        .into_iter()
        .chain(GRADLE_SCRIPTS)
        .map(|name| folder.join(name))
}

/// The settings file of the Gradle build that `folder` is part of.
pub fn gradle_settings(folder: &Path) -> Option<PathBuf> {
    let mut files =
        (folder.ancestors()).flat_map(|folder| GRADLE_SETTINGS.map(|name| folder.join(name)));
    files.find(|file| file.is_file())
}

/// Whether a file holds dependencies or settings of a build.
pub fn is_build_file(path: &str) -> bool {
    let endings = [
        POM,
        ".gradle",
        ".gradle.kts",
        "gradle.properties",
        ".versions.toml",
        ".lockfile",
    ];
    endings.iter().any(|ending| path.ends_with(ending))
}
