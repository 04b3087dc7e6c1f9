//! Works out the change under test from git. It only reads.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use git2::{Commit, Delta, Diff, DiffFindOptions, DiffOptions, Repository};

use super::sources::MAX_SOURCE_BYTES;
use super::{Sources, Tested, compare, is_code};
use crate::data::{Change, ChangedFile};
use crate::text;

/// How far back the version of a file that ran is looked for.
const SEARCHED_COMMITS: usize = 200;

pub struct Checkout(Repository);

/// How many commits before `HEAD` a commit is, and its id.
type Ancestor = (usize, String);

/// A commit to compare the working tree with.
struct Base<'a> {
    commit: Commit<'a>,
    description: String,
}

impl Checkout {
    /// The checkout that holds `folder`.
    pub fn discover(folder: &Path) -> Option<Self> {
        let repository = Repository::discover(folder).ok()?;
        (!repository.is_bare()).then_some(Self(repository))
    }

    pub fn root(&self) -> &Path {
        self.0.workdir().unwrap_or(self.0.path())
    }

    pub fn id_of(&self, revision: &str) -> Result<String> {
        Ok(self.commit(revision)?.id().to_string())
    }

    /// The change under test and a phrase for it, such as "since main". `Ok(Err(why))` where there is none to find.
    /// `tested` is the commit that was checked out when the tests ran.
    pub fn change(
        &self,
        base: Option<&str>,
        tested: &str,
        sources: &Sources,
    ) -> Result<Result<(Change, String), String>> {
        let Ok(head) = self.commit(tested) else {
            return Ok(Err("the repository has no commit yet".to_owned()));
        };
        let bases = match base {
            Some(name) => vec![self.named_base(name, &head)?],
            None => self.likely_bases(&head),
        };
        for base in bases {
            let change = self.since(&base.commit, sources)?;
            if !change.files.is_empty() {
                return Ok(Ok((change, base.description)));
            }
        }
        Ok(Err(match base {
            Some(name) => format!("nothing changed since {name}"),
            None if self.0.is_shallow() => {
                "the clone is too shallow to show what changed".to_owned()
            }
            None => "git shows no change".to_owned(),
        }))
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
        Ok(Change { files })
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

    fn commit(&self, revision: &str) -> Result<Commit<'_>> {
        let found = self
            .0
            .revparse_single(revision)
            .and_then(|object| object.peel_to_commit());
        found
            .ok()
            .with_context(|| format!("this repository has no commit {revision:?}"))
    }

    pub fn check_base(&self, name: &str) -> Result<()> {
        self.local_or_remote(name).map(drop)
    }

    /// A CI checkout often has `origin/main` and no `main`.
    fn local_or_remote(&self, name: &str) -> Result<Commit<'_>> {
        let remote = |error| self.commit(&format!("origin/{name}")).map_err(|_| error);
        self.commit(name)
            .or_else(remote)
            .context("cannot use --base")
    }

    fn named_base(&self, name: &str, head: &Commit) -> Result<Base<'_>> {
        let named = self.local_or_remote(name)?;
        Ok(Base {
            commit: self.fork_point(&named, head).unwrap_or(named),
            description: format!("since {name}"),
        })
    }

    /// In order of preference; the first that shows a change is used.
    fn likely_bases(&self, head: &Commit) -> Vec<Base<'_>> {
        let target = pull_request_target();
        let own = self.0.find_commit(head.id()).ok();
        let parent = head.parent_id(0).and_then(|id| self.0.find_commit(id)).ok();
        let base = |commit, description: &str| Base {
            commit,
            description: description.to_owned(),
        };
        // GitHub checks out a merge of the pull request into its target, which is the first parent.
        let is_merge_preview = target.is_some()
            && head.parent_count() == 2
            && std::env::var("GITHUB_SHA").is_ok_and(|sha| sha == head.id().to_string());
        if is_merge_preview && let Some(parent) = parent {
            return vec![base(parent, "in this pull request")];
        }
        let branch = self
            .default_branches(target.as_deref())
            .into_iter()
            .filter_map(|name| {
                let fork = self.fork_point(&self.commit(&name).ok()?, head)?;
                Some((fork, name))
            });
        let mut bases = Vec::new();
        // Of `main` and `origin/main`, the one that left this branch later is the more up to date.
        let on_own_branch = |name: &str| {
            self.0
                .head()
                .is_ok_and(|h| h.name_bytes() == format!("refs/heads/{name}").as_bytes())
        };
        let nearest = branch
            .filter(|(_, name)| !on_own_branch(name))
            .reduce(|best, next| {
                let is_later = self
                    .0
                    .graph_descendant_of(next.0.id(), best.0.id())
                    .unwrap_or(false);
                if is_later { next } else { best }
            });
        if let Some((fork, name)) = nearest.filter(|(fork, _)| fork.id() != head.id()) {
            let description = match target {
                Some(_) => "in this pull request".to_owned(),
                None => format!("since {name}"),
            };
            bases.push(base(fork, &description));
        }
        bases.extend(own.map(|own| base(own, "since the last commit")));
        bases.extend(
            self.before_push(head)
                .map(|before| base(before, "in this push")),
        );
        bases.extend(parent.map(|parent| base(parent, "in the last commit")));
        bases
    }

    /// Where the branch stood before the push that CI is building, as the Action and GitLab announce it.
    fn before_push(&self, head: &Commit) -> Option<Commit<'_>> {
        let names = ["FAULTLINE_BEFORE_PUSH", "CI_COMMIT_BEFORE_SHA"];
        let before = names
            .iter()
            .find_map(|name| self.commit(&std::env::var(name).ok()?).ok())?;
        Some(self.fork_point(&before, head).unwrap_or(before))
    }

    /// The local and remote names of the branch that this work will be merged into.
    fn default_branches(&self, target: Option<&str>) -> Vec<String> {
        let remote_head = ["origin", "upstream"].iter().find_map(|remote| {
            let head = self
                .0
                .find_reference(&format!("refs/remotes/{remote}/HEAD"))
                .ok()?;
            let name = text::decode(head.symbolic_target_bytes()?).into_owned();
            Some(
                name.strip_prefix(&format!("refs/remotes/{remote}/"))?
                    .to_owned(),
            )
        });
        let usual = ["main", "master", "trunk", "develop"].map(str::to_owned);
        let names = target
            .map(str::to_owned)
            .into_iter()
            .chain(remote_head)
            .chain(usual);
        let existing = |name: String| {
            let mut spellings = vec![format!("origin/{name}"), format!("upstream/{name}"), name];
            spellings.retain(|spelling| self.commit(spelling).is_ok());
            spellings
        };
        names
            .map(existing)
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    fn fork_point(&self, other: &Commit, head: &Commit) -> Option<Commit<'_>> {
        let id = self.0.merge_base(other.id(), head.id()).ok()?;
        self.0.find_commit(id).ok()
    }

    fn working_tree_against(&self, base: &Commit) -> Result<Diff<'_>> {
        let mut options = options();
        options.include_untracked(true).recurse_untracked_dirs(true);
        Ok((self.0).diff_tree_to_workdir_with_index(Some(&base.tree()?), Some(&mut options))?)
    }

    /// From `base` to the files as they were tested, which later edits are no part of.
    fn since(&self, base: &Commit, sources: &Sources) -> Result<Change> {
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
        Ok(Change { files })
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

/// The branch that a pull or merge request targets, as GitHub, GitLab and Jenkins announce it.
fn pull_request_target() -> Option<String> {
    let names = [
        "GITHUB_BASE_REF",
        "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
        "CHANGE_TARGET",
    ];
    names
        .iter()
        .filter_map(|name| std::env::var(name).ok())
        .find(|branch| !branch.is_empty())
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
