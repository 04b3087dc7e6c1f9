//! Works out the change under test from git. It only reads.

use std::path::Path;

use anyhow::{Context, Result};
use git2::{Commit, Delta, Diff, DiffFindOptions, DiffOptions, Patch, Repository};

use super::{Change, ChangedFile, Hunk, is_code};
use crate::text;

pub struct Checkout(Repository);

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
    pub fn change(&self, base: Option<&str>) -> Result<Result<(Change, String), String>> {
        let Ok(head) = self.commit("HEAD") else {
            return Ok(Err("the repository has no commit yet".to_owned()));
        };
        let bases = match base {
            Some(name) => vec![self.named_base(name, &head)?],
            None => self.likely_bases(&head),
        };
        for base in bases {
            let change = self.since(&base.commit)?;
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
    pub fn undoing(&self, revision: &str) -> Result<Change> {
        let fix = self.commit(revision)?;
        let parent =
            (fix.parent(0)).with_context(|| format!("{revision} has no parent in this clone"))?;
        let (after, before) = (fix.tree()?, parent.tree()?);
        read(
            self.0
                .diff_tree_to_tree(Some(&after), Some(&before), Some(&mut options()))?,
        )
    }

    /// A file's text in the first parent of `revision`.
    pub fn text_before(&self, revision: &str, path: &str) -> Option<String> {
        let tree = self.commit(revision).ok()?.parent(0).ok()?.tree().ok()?;
        let entry = tree.get_path(Path::new(path)).ok()?;
        Some(text::decode(self.0.find_blob(entry.id()).ok()?.content()).into_owned())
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

    fn since(&self, base: &Commit) -> Result<Change> {
        let mut options = options();
        options
            .include_untracked(true)
            .recurse_untracked_dirs(true)
            .show_untracked_content(true);
        let tree = base.tree()?;
        let mut change = read(
            self.0
                .diff_tree_to_workdir_with_index(Some(&tree), Some(&mut options))?,
        )?;
        change.files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(change)
    }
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
    // Re-indenting a block or changing line ends cannot break a build, and would bury the edit that did.
    options
        .context_lines(0)
        .ignore_whitespace_change(true)
        .ignore_submodules(true)
        .max_size(8 << 20);
    options
}

fn read(mut diff: Diff) -> Result<Change> {
    diff.find_similar(Some(
        DiffFindOptions::new().renames(true).for_untracked(true),
    ))?;
    let mut files = Vec::new();
    for (index, delta) in diff.deltas().enumerate() {
        let path = text::decode(delta.new_file().path_bytes().unwrap_or_default()).into_owned();
        // Logs, downloads and unignored build output are no part of anybody's change.
        if delta.status() == Delta::Untracked && !is_in_source_folder(&path) {
            continue;
        }
        let mut hunks = Vec::new();
        if delta.status() != Delta::Deleted
            && let Some(patch) = Patch::from_diff(&diff, index)?
        {
            for at in 0..patch.num_hunks() {
                let (hunk, _) = patch.hunk(at)?;
                hunks.push(Hunk {
                    // An empty range names the line before it.
                    start: hunk.new_start() + u32::from(hunk.new_lines() == 0),
                    added: hunk.new_lines(),
                    removed: hunk.old_lines(),
                });
            }
            if hunks.is_empty()
                && delta.status() == Delta::Modified
                && !patch.delta().flags().is_binary()
            {
                continue;
            }
        }
        let is_new = matches!(delta.status(), Delta::Added | Delta::Untracked);
        files.push(ChangedFile {
            path,
            is_new,
            hunks,
        });
    }
    Ok(Change { files })
}

fn is_in_source_folder(path: &str) -> bool {
    let mut folders = path
        .split('/')
        .take_while(|part| !matches!(*part, "target" | "build"));
    folders.clone().any(|part| part == "src")
        || (is_code(path) && folders.any(|part| part.contains('.')))
}
