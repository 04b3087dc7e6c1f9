//! Reads versions of files from git, and the differences between them. It never writes.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use git2::{Commit, Delta, Diff, DiffFindOptions, DiffOptions, Repository};

use super::sources::MAX_SOURCE_BYTES;
use super::{Sources, Tested, compare, is_code};
use crate::data::{Change, ChangedFile};
use crate::text;

/// How far back the version of a file that ran is looked for.
const SEARCHED_COMMITS: usize = 200;

pub struct Checkout(pub(super) Repository);

/// How many commits before `HEAD` a commit is, and its id.
type Ancestor = (usize, String);

impl Checkout {
    pub fn root(&self) -> &Path {
        self.0.workdir().unwrap_or(self.0.path())
    }

    /// The `.git` folder that all worktrees share.
    pub fn shared_folder(&self) -> &Path {
        self.0.commondir()
    }

    /// Whether git ignores a path inside the checkout.
    pub fn ignores(&self, path: &Path) -> bool {
        path.strip_prefix(self.root())
            .is_ok_and(|inside| self.0.is_path_ignored(inside).unwrap_or(false))
    }

    /// What `core.hooksPath` says.
    pub fn configured_hooks(&self) -> Result<Option<PathBuf>> {
        Ok(self.0.config()?.get_path("core.hooksPath").ok())
    }

    /// Whether git has the file without its executable bit, as when it was added on Windows.
    pub fn lacks_executable_bit(&self, path: &Path) -> bool {
        let entry = self
            .0
            .index()
            .ok()
            .and_then(|index| index.get_path(path, 0));
        entry.is_some_and(|entry| entry.mode == 0o100_644)
    }

    /// Where a line of the commit `tested` stands in the commit `other`.
    pub fn line_in(&self, tested: &str, other: &str, path: &str, number: u32) -> Option<u32> {
        let (old, new) = (self.bytes_at(tested, path)?, self.bytes_at(other, path)?);
        let hunks = compare::hunks(path, &text::decode(&old), &text::decode(&new)).ok()?;
        Some(compare::follow(&hunks, number).0)
    }

    pub fn id_of(&self, revision: &str) -> Result<String> {
        Ok(self.commit(revision)?.id().to_string())
    }

    /// What `revision` changed, seen from before it: its hunks are in the line numbers of its first parent.
    pub fn undoing(&self, revision: &str, sources: &Sources) -> Result<Change> {
        let fix = self.commit(revision)?;
        let parent =
            (fix.parent(0)).with_context(|| format!("{revision} has no parent in this clone"))?;
        let diff = (self.0).diff_tree_to_tree(
            Some(&fix.tree()?),
            Some(&parent.tree()?),
            Some(&mut options()),
        )?;
        let mut files = Vec::new();
        for (old_path, path) in paths(diff)? {
            let [old, new] = [(&fix, &old_path), (&parent, &path)]
                .map(|(commit, path)| self.version(commit, path));
            files.extend(changed_file(&old_path, path, old, new, sources)?);
        }
        Ok(Change {
            files,
            ..Change::default()
        })
    }

    /// A file's content in a commit.
    pub fn bytes_at(&self, revision: &str, path: &str) -> Option<Vec<u8>> {
        match self.version(&self.commit(revision).ok()?, path) {
            Version::Content(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The paths at which the working tree differs from a commit.
    pub fn differing_from(&self, revision: &str) -> Result<Vec<String>> {
        let paths = paths(self.working_tree_against(&self.commit(revision)?)?)?;
        let mut paths: Vec<_> = paths.into_iter().flat_map(<[String; 2]>::from).collect();
        paths.dedup();
        Ok(paths)
    }

    /// A committed, staged or stashed version of a file. If it is committed, also the latest commit that has it.
    pub fn find_version(
        &self,
        path: &str,
        is_wanted: impl Fn(&[u8]) -> bool,
    ) -> Option<(Vec<u8>, Option<Ancestor>)> {
        let wanted = |id| {
            let blob = self.0.find_blob(id).ok()?;
            is_wanted(blob.content()).then(|| blob.content().to_vec())
        };
        let id_in =
            |commit: &Commit| Some(commit.tree().ok()?.get_path(Path::new(path)).ok()?.id());
        let history =
            std::iter::successors(self.commit("HEAD").ok(), |commit| commit.parent(0).ok());
        let mut tried = None;
        let committed = history
            .take(SEARCHED_COMMITS)
            .enumerate()
            .find_map(|(age, commit)| {
                let id = id_in(&commit).filter(|&id| tried.replace(id) != Some(id))?;
                Some((wanted(id)?, Some((age, commit.id().to_string()))))
            });
        let staged = || Some(self.0.index().ok()?.get_path(Path::new(path), 0)?.id);
        let stashed = || id_in(&self.commit("refs/stash").ok()?);
        committed.or_else(|| {
            Some((
                [staged(), stashed()]
                    .into_iter()
                    .flatten()
                    .find_map(wanted)?,
                None,
            ))
        })
    }

    fn version(&self, commit: &Commit, path: &str) -> Version {
        let Ok(entry) = commit
            .tree()
            .and_then(|tree| tree.get_path(Path::new(path)))
        else {
            return Version::Absent;
        };
        match self.0.find_blob(entry.id()) {
            Ok(blob) if blob.size() as u64 <= MAX_SOURCE_BYTES => {
                Version::Content(blob.content().to_vec())
            }
            _ => Version::Unknown,
        }
    }

    pub(super) fn commit(&self, revision: &str) -> Result<Commit<'_>> {
        let found = self
            .0
            .revparse_single(revision)
            .and_then(|object| object.peel_to_commit());
        found
            .ok()
            .with_context(|| format!("this repository has no commit {revision:?}"))
    }

    fn working_tree_against(&self, base: &Commit) -> Result<Diff<'_>> {
        let mut options = options();
        options.include_untracked(true).recurse_untracked_dirs(true);
        Ok((self.0).diff_tree_to_workdir_with_index(Some(&base.tree()?), Some(&mut options))?)
    }

    /// From `base` to the files as they were tested, which later edits are no part of.
    pub(super) fn since(&self, base: &Commit, sources: &Sources) -> Result<Change> {
        let mut old_paths = BTreeMap::new();
        old_paths.extend(
            sources
                .edited
                .keys()
                .map(|path| (path.clone(), path.clone())),
        );
        for (old_path, path) in paths(self.working_tree_against(base)?)? {
            if !matches!(sources.edited(&path), Some(Tested::Absent)) {
                old_paths.insert(path, old_path);
            }
        }
        let mut files = Vec::new();
        for (path, old_path) in old_paths {
            let new = match sources.edited(&path) {
                Some(Tested::Known { bytes, .. }) => Version::Content(bytes.clone()),
                Some(Tested::Unknown) => Version::Unknown,
                None if self.root().join(&path).exists() => sources
                    .bytes(&path)
                    .map_or(Version::Unknown, Version::Content),
                Some(Tested::Absent) | None => Version::Absent,
            };
            files.extend(changed_file(
                &old_path,
                path,
                self.version(base, &old_path),
                new,
                sources,
            )?);
        }
        Ok(Change {
            files,
            base: Some(base.id().to_string()),
            ..Change::default()
        })
    }
}

/// One side of a comparison.
#[derive(PartialEq)]
enum Version {
    Content(Vec<u8>),
    Absent,
    /// Too large, or lost through a later edit.
    Unknown,
}

fn options() -> DiffOptions {
    let mut options = DiffOptions::new();
    options
        .ignore_submodules(true)
        .max_size(MAX_SOURCE_BYTES as i64);
    options
}

/// The old and the new path of each file that differs.
fn paths(mut diff: Diff) -> Result<Vec<(String, String)>> {
    diff.find_similar(Some(
        DiffFindOptions::new().renames(true).for_untracked(true),
    ))?;
    let path =
        |file: git2::DiffFile| text::decode(file.path_bytes().unwrap_or_default()).into_owned();
    // Logs, downloads and unignored build output are no part of anybody's change.
    let deltas = (diff.deltas()).filter(|delta| {
        delta.status() != Delta::Untracked || is_in_source_folder(&path(delta.new_file()))
    });
    Ok(deltas
        .map(|delta| (path(delta.old_file()), path(delta.new_file())))
        .collect())
}

/// `None` if nothing changed that matters. The content decides what is binary, whatever `.gitattributes` says.
fn changed_file(
    old_path: &str,
    path: String,
    old: Version,
    new: Version,
    sources: &Sources,
) -> Result<Option<ChangedFile>> {
    let text = |version: &Version| match version {
        Version::Content(bytes) => Some(sources.comparable(&path, bytes))
            .filter(|text| is_code(&path) || !text.contains('\0')),
        Version::Absent => Some(String::new()),
        Version::Unknown => None,
    };
    let hunks = match (text(&old), text(&new)) {
        (Some(old), Some(text)) if new != Version::Absent => {
            Some(compare::hunks(&path, &old, &text)?)
        }
        _ => None,
    };
    let is_same = match &hunks {
        Some(hunks) => hunks.is_empty() && old != Version::Absent,
        None => old == new && new != Version::Unknown,
    };
    Ok((!is_same || old_path != path).then(|| ChangedFile {
        old_path: (old_path != path).then(|| old_path.to_owned()),
        path,
        is_new: old == Version::Absent,
        is_deleted: new == Version::Absent,
        hunks: hunks.unwrap_or_default(),
        ..ChangedFile::default()
    }))
}

fn is_in_source_folder(path: &str) -> bool {
    let mut folders = path
        .split('/')
        .take_while(|part| !matches!(*part, "target" | "build"));
    folders.clone().any(|part| part == "src")
        || (is_code(path) && folders.any(|part| part.contains('.')))
}
