//! `faultline init maven`: a small core extension, which calls the binary if it is installed.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::github::pattern;
use super::{Edit, Plan, Step};
use crate::build::maven::{self, EXTENSION_NAME, EXTENSIONS, USER_PROPERTIES};
use crate::build::{POM, tools};
use crate::text;

const SINGLE_JAR: &str = ".mvn/faultline-maven.jar";
/// Maven 3 looks for the extension from the folder that it is started in, so every module needs a copy.
/// A list of paths would need one separator for all systems, and a module's own `.mvn` would hide the build's.
const MODULE_JAR: &str = ".faultline-maven.jar";
/// Not `maven.config`, whose properties would displace the extensions that IDEs pass to Maven.
const JVM_CONFIG: &str = "jvm.config";

/// The steps for the build that `folder` is part of. Undoing takes the same steps backwards.
pub fn plan(folder: &Path) -> Result<Plan> {
    ensure!(
        folder.join(POM).is_file(),
        "there is no pom.xml in {}",
        folder.display()
    );
    let root = top_folder(folder);
    let settings = root.join(".mvn");
    if ![SINGLE_JAR, MODULE_JAR]
        .iter()
        .any(|jar| root.join(jar).exists())
    {
        refuse_other_extensions(&settings)?;
    }

    let (modules, is_version_4) = (modules(root), maven::is_version_4(root));
    let has_copies = modules.len() > 1 && !is_version_4;
    let jar = |path, is_wanted| Step {
        path,
        edit: match is_wanted {
            true => Edit::Generated(tools::MAVEN_EXTENSION.to_vec()),
            false => Edit::Obsolete,
        },
    };
    let mut steps = vec![jar(root.join(SINGLE_JAR), !has_copies)];
    for module in &modules {
        let holds_others = |other: &PathBuf| other != module && other.starts_with(module);
        let runs_tests = module.join("src/test").is_dir() || modules.iter().any(holds_others);
        steps.push(jar(module.join(MODULE_JAR), has_copies && runs_tests));
    }
    let [single, copied] = [SINGLE_JAR, MODULE_JAR].map(|jar| format!("{EXTENSIONS}{jar}"));
    let (wanted, obsolete) = if has_copies {
        (copied, single)
    } else {
        (single, copied)
    };
    steps.push(Step {
        path: settings.join(JVM_CONFIG),
        edit: Edit::Line {
            wanted: Some(wanted),
            obsolete: Some(obsolete),
        },
    });
    // Maven 4 warns unless it is a user property, and there the path can start from the top folder.
    let property = Some(format!(
        "maven.ext.class.path=${{session.rootDirectory}}/{SINGLE_JAR}"
    ));
    let (wanted, obsolete) = if is_version_4 {
        (property, None)
    } else {
        (None, property)
    };
    if is_version_4 || settings.join(USER_PROPERTIES).exists() {
        steps.push(Step {
            path: settings.join(USER_PROPERTIES),
            edit: Edit::Line { wanted, obsolete },
        });
    }
    Ok(Plan {
        steps,
        next: "Now `mvn test` prints the suspects when tests fail. \
               Commit these files: without faultline on the PATH, the build runs as before."
            .to_owned(),
    })
}

/// Maven reads the nearest `.mvn` only. Without one, this is the outermost project that has `folder` as a module.
fn top_folder(folder: &Path) -> &Path {
    let projects = || folder.ancestors().filter(|above| above.join(POM).is_file());
    let configured = projects().find(|project| project.join(".mvn").is_dir());
    let outermost = || {
        projects()
            .filter(|project| modules(project).contains(folder))
            .last()
    };
    configured.or_else(outermost).unwrap_or(folder)
}

/// `root` and the folders of its modules, of every profile, that lie in it and share its `.mvn`.
fn modules(root: &Path) -> BTreeSet<PathBuf> {
    let named = pattern(r"<(?:module|subproject)>\s*([^<]+?)\s*<");
    let (mut found, mut pending) = (BTreeSet::new(), vec![root.to_owned()]);
    while let Some(project) = pending.pop() {
        let pom = fs::read(project.join(POM)).unwrap_or_default();
        if !found.insert(project.clone()) {
            continue;
        }
        for module in named.captures_iter(&text::decode(&pom)) {
            let folder = dunce::canonicalize(project.join(module[1].trim_end_matches(POM)));
            pending.extend(folder.ok().filter(|folder| {
                folder.starts_with(root)
                    && folder.join(POM).is_file()
                    && !folder.join(".mvn").is_dir()
            }));
        }
    }
    found
}

fn refuse_other_extensions(settings: &Path) -> Result<()> {
    for file in [JVM_CONFIG, "maven.config", USER_PROPERTIES].map(|name| settings.join(name)) {
        let bytes = fs::read(&file).unwrap_or_default();
        let is_theirs = |line: &str| {
            line.contains("maven.ext.class.path")
                && !line.contains(EXTENSION_NAME)
                && !line.starts_with('#')
        };
        ensure!(
            !text::decode(&bytes).lines().any(is_theirs),
            "{} already sets maven.ext.class.path, and Maven takes one such list only. \
             Use `faultline run -- mvn test`, which keeps it, or move that extension to .mvn/extensions.xml",
            file.display()
        );
    }
    Ok(())
}
