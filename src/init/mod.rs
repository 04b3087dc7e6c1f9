//! Lasting integration. Each kind lists its [`Step`]s, and [`carry_out`] applies or undoes them.

mod block;
pub mod github;
pub mod gradle;
pub mod hook;
mod java;
pub mod maven;
mod project;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

pub use block::{Block, Comment};
pub use project::Project;

use crate::files;

pub struct Plan {
    pub steps: Vec<Step>,
    /// What the user can do now, in a sentence or two.
    pub next: String,
}

pub struct Step {
    /// Absolute, or relative to the folder that `init` runs in.
    pub path: PathBuf,
    pub edit: Edit,
}

pub enum Edit {
    /// A file with faultline in its name that nobody edits, such as a jar. It is replaced and removed freely.
    Generated(Vec<u8>),
    /// Such a file from an earlier `init`, which is no longer wanted.
    Obsolete,
    /// A file that the user may go on to edit. One that differs is neither replaced nor removed without `--force`.
    Template(String),
    /// Marked lines in a file of the user's, which is created if need be.
    Block(Block),
    /// The same for one line, in a file that allows no comments, such as `.mvn/maven.config`.
    Line {
        wanted: Option<String>,
        /// What an earlier `init` may have written in its place.
        obsolete: Option<String>,
    },
}

#[derive(Clone, Copy, Default)]
pub struct Mode {
    pub undo: bool,
    pub force: bool,
    pub dry_run: bool,
}

/// What happened to one file.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Created,
    Changed,
    Removed,
    Unchanged,
    /// Undoing found no such file.
    Absent,
    /// It differs from our template, so it stays.
    Kept,
}

/// Works out every step before it writes any, so that a refusal leaves all as it was.
pub fn carry_out(steps: &[Step], mode: Mode, mut done: impl FnMut(&Path, Effect)) -> Result<()> {
    let prepare = |step: &Step| {
        let before = match fs::read(&step.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read?),
        };
        step.edit.outcome(before, mode)
    };
    let cannot = |step: &Step| format!("cannot change {}", step.path.display());
    let outcomes = steps
        .iter()
        .map(|step| prepare(step).with_context(|| cannot(step)));
    let outcomes: Vec<_> = outcomes.collect::<Result<_>>()?;
    for (step, (effect, content)) in steps.iter().zip(outcomes) {
        match effect {
            _ if mode.dry_run => {}
            Effect::Created | Effect::Changed => {
                write(&step.path, &content).with_context(|| cannot(step))?
            }
            Effect::Removed => remove(&step.path).with_context(|| cannot(step))?,
            Effect::Unchanged | Effect::Absent | Effect::Kept => {}
        }
        done(&step.path, effect);
    }
    Ok(())
}

impl Edit {
    /// The effect on a file with this content, and its content afterwards.
    fn outcome(&self, before: Option<Vec<u8>>, mode: Mode) -> Result<(Effect, Vec<u8>)> {
        let old = before.as_deref();
        let after = match self {
            Self::Generated(content) => (!mode.undo).then(|| content.clone()),
            Self::Obsolete => None,
            Self::Template(text) => {
                // git may have checked it out with other line ends.
                let is_ours = old.map(|old| crate::text::decode(old).lines().eq(text.lines()));
                match is_ours {
                    Some(false) if !mode.force => return Ok((Effect::Kept, Vec::new())),
                    _ if mode.undo => None,
                    Some(true) => before.clone(),
                    _ => Some(text.clone().into_bytes()),
                }
            }
            _ if old.is_some_and(|old| old.contains(&0)) => {
                bail!("it is not text in UTF-8 or a like encoding")
            }
            Self::Block(block) if mode.undo => {
                old.map(|old| block.remove(old)).transpose()?.flatten()
            }
            Self::Block(block) => Some(block.insert(old)?),
            Self::Line { wanted, obsolete } => {
                let unwanted = obsolete.iter().chain(wanted.iter().filter(|_| mode.undo));
                let rest = unwanted.fold(before.clone(), |file, line| {
                    block::remove_line(&file?, line)
                });
                match wanted.as_ref().filter(|_| !mode.undo) {
                    Some(line) => Some(block::add_line(&rest.unwrap_or_default(), line)),
                    None => rest,
                }
            }
        };
        let effect = match (&before, &after) {
            (None, None) => Effect::Absent,
            (None, Some(_)) => Effect::Created,
            (Some(_), None) => Effect::Removed,
            (before, after) if before == after => Effect::Unchanged,
            _ => Effect::Changed,
        };
        Ok((effect, after.unwrap_or_default()))
    }
}

/// Keeps a link a link, and a file's permissions. A new script is made executable.
fn write(path: &Path, content: &[u8]) -> Result<()> {
    let real = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let before = real.metadata().ok();
    files::replace_with(&real, content)?;
    match before {
        Some(before) => fs::set_permissions(&real, before.permissions())?,
        #[cfg(unix)]
        None if content.starts_with(b"#!") => {
            fs::set_permissions(&real, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
        None => {}
    }
    Ok(())
}

/// Removes the file, and the folders that it leaves empty.
fn remove(path: &Path) -> Result<()> {
    fs::remove_file(path)?;
    let here = std::env::current_dir()?;
    for folder in path.ancestors().skip(1) {
        if folder == here || folder.ends_with("hooks") || fs::remove_dir(folder).is_err() {
            break;
        }
    }
    Ok(())
}
