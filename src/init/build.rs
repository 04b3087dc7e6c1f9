//! The project that a workflow or hook is written for.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use git2::Repository;

use crate::text;

pub struct Build {
    /// The root of the git checkout or, outside one, the build's folder.
    pub checkout: PathBuf,
    /// The build's folder relative to `checkout`. Empty where they are the same.
    pub folder: String,
    /// The test command, quoted for a POSIX shell.
    pub command: String,
    pub is_gradle: bool,
}

impl Build {
    /// The build in `folder`, tested by `command` or else by its tool's usual one.
    pub fn find(folder: &Path, command: &[String]) -> Result<Self> {
        let folder = dunce::canonicalize(folder)?;
        let root = |repository: Repository| dunce::canonicalize(repository.workdir()?).ok();
        let checkout = Repository::discover(&folder)
            .ok()
            .and_then(root)
            .unwrap_or(folder.clone());
        let has = |name: &str| folder.join(name).is_file();
        let gradle_files = [
            "settings.gradle",
            "settings.gradle.kts",
            "build.gradle",
            "build.gradle.kts",
        ];
        let is_gradle = match command
            .iter()
            .find(|word| word.contains("mvn") || word.contains("gradle"))
        {
            Some(tool) => tool.contains("gradle"),
            None => !has("pom.xml") && gradle_files.into_iter().any(has),
        };
        let tool = match is_gradle {
            true if has("gradlew") => "./gradlew",
            true => "gradle",
            false if has("mvnw") => "./mvnw -B",
            false => "mvn -B",
        };
        let command = match command {
            [] => format!("{tool} test"),
            // `-- "mvn verify"` is a command line, not a program with a space in its name.
            [line] if !has(line) => line.clone(),
            words => words
                .iter()
                .map(|word| quoted(word))
                .collect::<Vec<_>>()
                .join(" "),
        };
        ensure!(
            !command.contains(char::is_control),
            "the test command must be one line"
        );
        Ok(Self {
            folder: text::slashed(
                folder
                    .strip_prefix(&checkout)
                    .context("the folder lies outside its checkout")?,
            ),
            checkout,
            command,
            is_gradle,
        })
    }
}

/// One word for a POSIX shell.
pub(super) fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_=./:,+@".contains(c);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
