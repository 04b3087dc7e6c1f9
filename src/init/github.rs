//! `faultline init github`: a workflow that runs the tests through the Action.

use std::num::NonZeroU8;
use std::path::Path;

use anyhow::{Result, ensure};
use minijinja::{Environment, context};
use regex::Regex;
use walkdir::WalkDir;

use super::{Edit, Plan, Project, Step, java};
use crate::build::Tool;
use crate::repo::Checkout;
use crate::text;

const WORKFLOW: &str = include_str!("../../plugin-templates/github/faultline.yml.jinja");
const WORKFLOWS: &str = ".github/workflows";
/// The release workflow sets this to the repository and tag that a binary was built from.
const RELEASED_AS: Option<&str> = option_env!("FAULTLINE_RELEASED_AS");
/// `OWNER/REPOSITORY@COMMIT`, where this binary was built in a clone of a repository on GitHub.
const CLONED_FROM: Option<&str> = option_env!("FAULTLINE_CLONED_FROM");
/// Options that run one shard's test classes, from what the Action offers.
const MAVEN_SPLIT: &str = r#" -Dsurefire.excludesFile="$FAULTLINE_SHARD_EXCLUDES" -Dfailsafe.excludesFile="$FAULTLINE_SHARD_EXCLUDES""#;
const GRADLE_SPLIT: &str = r#" --init-script "$FAULTLINE_SHARD_SCRIPT""#;

pub fn plan(project: &Project, action: Option<String>, shards: Option<NonZeroU8>) -> Result<Plan> {
    let action = action
        .or_else(|| action_in_use(&project.checkout))
        .or(RELEASED_AS.map(str::to_owned));
    if let Some(action) = &action {
        ensure!(
            pattern(r"^([\w.-]+/[\w./-]+@[\w./+-]+|\./[\w./-]*)$").is_match(action),
            "--action takes OWNER/REPOSITORY@REF, or ./FOLDER for a copy in this repository"
        );
    }
    let split = match (shards, project.tool == Tool::Gradle) {
        (None, _) => "",
        (Some(_), true) => GRADLE_SPLIT,
        (Some(_), false) => MAVEN_SPLIT,
    };
    let command = runnable_command(project);
    let source = CLONED_FROM.and_then(|source| source.split_once('@'));
    let mut templates = Environment::new();
    templates.add_template("workflow", WORKFLOW)?;
    let workflow = templates.get_template("workflow")?.render(context! {
        action => action.as_deref(),
        shards => shards.map(NonZeroU8::get),
        tool => if project.tool == Tool::Gradle { "gradle" } else { "maven" },
        command => yaml(&format!("{command}{split}")),
        plain_command => &command,
        source => source.map(|(repository, commit)| [yaml(repository), yaml(commit)]),
        folder => (!project.folder.is_empty()).then(|| yaml(&project.folder)),
        branch => yaml(&default_branch(&project.checkout)),
        java => java::versions(&project.checkout.join(&project.folder), project.tool),
    })?;
    let next = match (action, source) {
        (None, None) => "This binary does not know where its Action is published, so the workflow only runs the tests. \
            For reports, run this again with `--force --action OWNER/REPOSITORY@REF`. The repository variable \
            FAULTLINE_REPOSITORY serves too, except on pull requests from forks.",
        _ => "Commit and push it. A pull request with failing tests then gets the suspects as a comment.",
    }
    .to_owned();
    Ok(Plan {
        steps: vec![Step {
            path: project.checkout.join(WORKFLOWS).join("faultline.yml"),
            edit: Edit::Template(format!("{}\n", workflow.trim().replace("\r\n", "\n"))),
        }],
        next,
    })
}

/// A YAML string, quoted only where it must be.
fn yaml(text: &str) -> String {
    let is_plain = pattern(r#"^([a-zA-Z]|\./)[\w ./="$-]*[\w"]$"#).is_match(text)
        && !pattern("(?i)^(true|false|null|yes|no|on|off)$").is_match(text);
    match is_plain {
        true => text.to_owned(),
        false => format!("'{}'", text.replace('\'', "''")),
    }
}

pub(super) fn pattern(literal: &str) -> Regex {
    Regex::new(literal).expect("the pattern is a literal")
}

/// The first group of the first match in these files.
pub(super) fn first_match(
    pattern: &Regex,
    files: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Option<String> {
    files.into_iter().find_map(|path| {
        let bytes = std::fs::read(path).ok()?;
        Some(pattern.captures(&text::decode(&bytes))?[1].to_owned())
    })
}

/// The reference that a workflow here already uses, or a copy of the Action in the repository.
fn action_in_use(checkout: &Path) -> Option<String> {
    let files = |folder: &Path, depth| {
        let is_source = |entry: &walkdir::DirEntry| {
            ![".git", "target", "build", "node_modules"]
                .iter()
                .any(|name| entry.depth() > 0 && entry.file_name() == *name)
        };
        let entries = WalkDir::new(folder)
            .max_depth(depth)
            .into_iter()
            .filter_entry(is_source);
        let mut files: Vec<_> = entries
            .flatten()
            .map(walkdir::DirEntry::into_path)
            .collect();
        files.sort();
        files
    };
    let uses = pattern(r#"(?m)^[\s-]*uses:\s*["']?([\w.-]+/faultline@[\w./+-]+)"#);
    first_match(&uses, files(&checkout.join(WORKFLOWS), 1)).or_else(|| {
        let name = pattern(r"(?m)^name: (faultline)\s*$");
        let is_ours = |path: &&std::path::PathBuf| {
            path.ends_with("action.yml") && first_match(&name, [path]).is_some()
        };
        let files = files(checkout, 4);
        let folder = files
            .iter()
            .find(is_ours)?
            .parent()?
            .strip_prefix(checkout)
            .ok()?;
        Some(format!("./{}", text::slashed(folder)))
    })
}

fn default_branch(checkout: &Path) -> String {
    let found = Checkout::discover(checkout).and_then(|git| git.default_branch());
    found.unwrap_or_else(|| "main".to_owned())
}

/// git loses the executable bit of a wrapper that is added on Windows, and the runner then cannot start it.
fn runnable_command(project: &Project) -> String {
    let program = project.command.split(' ').next().unwrap_or_default();
    let wrapper = (program.strip_prefix("./")).filter(|name| ["mvnw", "gradlew"].contains(name));
    let needs_shell = wrapper.is_some_and(|name| {
        let path = Path::new(&project.folder).join(name);
        Checkout::discover(&project.checkout).is_some_and(|git| git.lacks_executable_bit(&path))
    });
    format!(
        "{}{}",
        if needs_shell { "bash " } else { "" },
        project.command
    )
}
