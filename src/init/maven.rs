//! `faultline init maven`: a small core extension in `.mvn`, which calls the binary if it is installed.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Edit, Plan, Step};
use crate::build::{POM, tools};
use crate::text;

const EXTENSION: &str = ".mvn/faultline-maven.jar";
/// Not `maven.config`, whose properties would displace the extensions that IDEs pass to Maven.
const SETTINGS: &str = ".mvn/jvm.config";
const OPTION: &str = include_str!("../../plugin-templates/maven/jvm.config");

/// The steps for the build in `folder`. Undoing takes the same steps backwards.
pub fn plan(folder: &Path) -> Result<Plan> {
    let projects = folder.ancestors();
    let projects = projects.take_while(|folder| folder.join(POM).is_file());
    let projects: Vec<_> = projects.collect();
    // Maven reads the nearest `.mvn` only, so a new one in a module would hide the build's.
    let configured = projects.iter().find(|folder| folder.join(".mvn").is_dir());
    let root = configured.or(projects.last());
    let root = root.with_context(|| format!("there is no pom.xml in {}", folder.display()))?;

    for file in [SETTINGS, ".mvn/maven.config"].map(|file| root.join(file)) {
        let bytes = fs::read(&file).unwrap_or_default();
        let options = text::decode(&bytes);
        let is_theirs = |line: &str| {
            line.contains("maven.ext.class.path")
                && !line.contains(EXTENSION)
                && !line.starts_with('#')
        };
        ensure!(
            root.join(EXTENSION).exists() || !options.lines().any(is_theirs),
            "{} already sets maven.ext.class.path, and Maven takes one such list only. \
             Use `faultline run -- mvn test`, which keeps it, or move that extension to .mvn/extensions.xml",
            file.display()
        );
    }
    Ok(Plan {
        steps: vec![
            Step {
                path: root.join(EXTENSION),
                edit: Edit::Generated(tools::MAVEN_EXTENSION.to_vec()),
            },
            Step {
                path: root.join(SETTINGS),
                edit: Edit::Line(OPTION.trim().to_owned()),
            },
        ],
        next: "Now `mvn test` in the build's top folder prints the suspects when tests fail. \
               Commit both files: without faultline on the PATH, the build runs as before."
            .to_owned(),
    })
}
