//! `faultline init gradle`: the settings apply the script that `run` passes as an init script.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Block, Comment, Edit, Plan, Step};
use crate::build::{self, tools};

const SCRIPT: &str = "gradle/faultline.gradle";

/// The steps for the build in `folder`. Undoing takes the same steps backwards.
pub fn plan(folder: &Path) -> Result<Plan> {
    let settings = build::gradle_settings(folder).or_else(|| new_settings(folder));
    let settings =
        settings.with_context(|| format!("there is no Gradle build in {}", folder.display()))?;
    let lines = match settings.extension().is_some_and(|ending| ending == "kts") {
        true => format!("apply(from = \"{SCRIPT}\")"),
        false => format!("apply from: '{SCRIPT}'"),
    };
    Ok(Plan {
        steps: vec![
            Step {
                path: settings.with_file_name(SCRIPT),
                edit: Edit::Generated(tools::GRADLE_SCRIPT.to_vec()),
            },
            Step {
                path: settings,
                edit: Edit::Block(Block {
                    comment: Comment::Slashes,
                    lines,
                    // `pluginManagement` and `plugins` must come first.
                    place: |file| Ok(file.len()),
                    skeleton: "",
                }),
            },
        ],
        next: "Now `gradle test` prints the suspects when tests fail. \
               Commit both files: without faultline on the PATH, the build runs as before."
            .to_owned(),
    })
}

/// In the language of the build file.
fn new_settings(folder: &Path) -> Option<PathBuf> {
    let mut scripts = build::GRADLE_SCRIPTS.into_iter();
    let script = scripts.find(|script| folder.join(script).is_file())?;
    Some(folder.join(script.replace("build", "settings")))
}
