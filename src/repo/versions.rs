//! The old and the new bytes of each changed file, which is what undoing a change takes.

use std::ops::Range;
use std::path::{Component, Path};

use anyhow::{Context, Result};
use git2::{Delta, DiffFindOptions, DiffOptions, FileMode, Patch};

use super::Checkout;
use crate::data::{Change, ChangedFile};
use crate::text;

const MAX_BYTES: u64 = 32 << 20;

/// Unlike a [`Change`] it has every edit, down to white space, and the files that were deleted.
#[derive(Default)]
pub struct Versions {
    pub files: Vec<FileVersions>,
    /// The changed paths that cannot be undone: submodules, links, huge files, and what a diff leaves out.
    pub unreadable: Vec<String>,
}

impl Versions {
    /// `root` is the folder that the change's paths are relative to.
    pub fn of(change: &Change, checkout: Option<&Checkout>, root: &Path) -> Result<Self> {
        let mut versions = Self::default();
        match change.base.as_ref().zip(checkout) {
            Some((base, checkout)) => versions.add_since(base, checkout)?,
            None => (change.files.iter())
                .for_each(|file| versions.add(&file.path, from_diff(file, root))),
        }
        Ok(versions)
    }

    fn add(&mut self, path: &str, file: Option<FileVersions>) {
        match file {
            Some(file) => self.files.push(file),
            None => self.unreadable.push(path.to_owned()),
        }
    }

    fn add_since(&mut self, base: &str, checkout: &Checkout) -> Result<()> {
        let mut options = DiffOptions::new();
        options.include_untracked(true).recurse_untracked_dirs(true);
        let tree = checkout.commit(base)?.tree()?;
        let mut diff =
            (checkout.0).diff_tree_to_workdir_with_index(Some(&tree), Some(&mut options))?;
        diff.find_similar(Some(
            DiffFindOptions::new().renames(true).for_untracked(true),
        ))?;
        for delta in diff.deltas() {
            let (old, new) = (delta.old_file(), delta.new_file());
            let path = |file: &git2::DiffFile| {
                text::decode(file.path_bytes().unwrap_or_default()).into_owned()
            };
            let is_untracked = delta.status() == Delta::Untracked;
            let is_output = |part: &str| {
                matches!(
                    part,
                    "target" | "build" | ".gradle" | ".kotlin" | ".m2" | "node_modules"
                )
            };
            if is_untracked
                && (new.size() > MAX_BYTES
                    || path(&new).ends_with('/')
                    || path(&new)
                        .split('/')
                        .take_while(|part| *part != "src")
                        .any(is_output))
            {
                continue;
            }
            let read = || {
                let is_plain = |file: &git2::DiffFile| {
                    !matches!(file.mode(), FileMode::Link | FileMode::Commit)
                        && file.size() <= MAX_BYTES
                };
                (is_plain(&old) && is_plain(&new)).then_some(())?;
                let (old_path, new_path) = (
                    old.exists().then(|| path(&old)),
                    new.exists().then(|| path(&new)),
                );
                Some(FileVersions {
                    old: old_path.as_ref().map_or(Some(Vec::new()), |_| {
                        Some(checkout.0.find_blob(old.id()).ok()?.content().to_vec())
                    })?,
                    new: new_path.as_ref().map_or(Some(Vec::new()), |path| {
                        std::fs::read(checkout.root().join(path)).ok()
                    })?,
                    old_path,
                    new_path,
                    is_untracked,
                })
            };
            match read() {
                None if is_untracked => {}
                file => self.add(&path(&new), file),
            }
        }
        Ok(())
    }
}

/// Works out the old text from the new, with the lines that the diff removed.
fn from_diff(file: &ChangedFile, root: &Path) -> Option<FileVersions> {
    // A diff is the user's input, and must not lead out of the checkout.
    let stays = |path: &String| {
        Path::new(path)
            .components()
            .all(|part| matches!(part, Component::Normal(_)))
    };
    file.old_path
        .iter()
        .chain([&file.path])
        .all(stays)
        .then_some(())?;
    let new = if file.is_deleted {
        Vec::new()
    } else {
        std::fs::read(root.join(&file.path)).ok()?
    };
    let lines: Vec<_> = new.split_inclusive(|&byte| byte == b'\n').collect();
    let (mut old, mut at) = (Vec::new(), 0);
    for (hunk, removed) in file.hunks.iter().zip(&file.removed_lines) {
        let start = (hunk.start as usize).saturating_sub(1);
        old.extend(lines.get(at..start)?.concat());
        old.extend(removed.iter().flat_map(|line| line.iter().chain(b"\n")));
        at = start + hunk.added as usize;
    }
    old.extend(lines.get(at..)?.concat());
    let is_known = !file.removed_lines.is_empty() || file.is_new || file.old_path.is_some();
    is_known.then(|| FileVersions {
        old_path: (!file.is_new).then(|| file.old_path.clone().unwrap_or(file.path.clone())),
        new_path: (!file.is_deleted).then(|| file.path.clone()),
        old: if file.is_new { Vec::new() } else { old },
        new,
        is_untracked: false,
    })
}

#[derive(Clone, Debug, Default)]
pub struct FileVersions {
    /// Relative to the repository. `None` in the version that lacks the file.
    pub old_path: Option<String>,
    pub new_path: Option<String>,
    pub old: Vec<u8>,
    pub new: Vec<u8>,
    pub is_untracked: bool,
}

impl FileVersions {
    pub fn path(&self) -> &str {
        (self.new_path.as_deref().or(self.old_path.as_deref())).unwrap_or_default()
    }

    pub fn is_binary(&self) -> bool {
        self.old.contains(&0) || self.new.contains(&0)
    }

    /// Whether only one side ends in a line break, which a comparison of lines does not show.
    pub fn differs_at_the_end(&self) -> bool {
        self.old.ends_with(b"\n") != self.new.ends_with(b"\n")
    }

    /// From the old version to the new, as `git apply` takes it.
    pub fn patch(&self) -> Result<Vec<u8>> {
        let from = self.old_path.as_deref().unwrap_or(self.path());
        let to = self.path();
        let mut options = DiffOptions::new();
        options.show_binary(true).id_abbrev(40);
        let paths = (Some(Path::new(from)), Some(Path::new(to)));
        let mut patch =
            Patch::from_buffers(&self.old, paths.0, &self.new, paths.1, Some(&mut options))?;
        let printed = patch.to_buf()?;
        // libgit2 compares buffers, and knows nothing of files that come, go or move.
        let mut lines = printed.split_inclusive(|&byte| byte == b'\n').peekable();
        let title = lines.next().map_or(
            format!("diff --git a/{from} b/{to}\n").into_bytes(),
            <[u8]>::to_vec,
        );
        let header = match (&self.old_path, &self.new_path) {
            (None, _) => "new file mode 100644\n".to_owned(),
            (_, None) => "deleted file mode 100644\n".to_owned(),
            _ if from != to => format!("rename from {from}\nrename to {to}\n"),
            _ => String::new(),
        };
        let mut text = [title, header.into_bytes()].concat();
        while let Some(line) =
            lines.next_if(|line| !line.starts_with(b"@@") && !line.starts_with(b"GIT binary"))
        {
            match line {
                [b'-', b'-', b'-', ..] if self.old_path.is_none() => {
                    text.extend(b"--- /dev/null\n")
                }
                [b'+', b'+', b'+', ..] if self.new_path.is_none() => {
                    text.extend(b"+++ /dev/null\n")
                }
                [b'-' | b'+', ..] => text.extend(line),
                _ if line.starts_with(b"index ") && self.is_binary() => {
                    text.extend(self.index_line(line)?)
                }
                _ => {}
            }
        }
        lines.for_each(|line| text.extend(line));
        Ok(text)
    }

    /// Git applies a binary patch only with both sides' ids, of which a missing file's is zero.
    fn index_line(&self, printed: &[u8]) -> Result<Vec<u8>> {
        let ids = str::from_utf8(printed)?.split_whitespace().nth(1);
        let (old, new) = ids
            .and_then(|ids| ids.split_once(".."))
            .context("libgit2 printed no ids")?;
        let id = |id: &str, path: &Option<String>| {
            path.as_ref()
                .map_or("0".repeat(id.len()), |_| id.to_owned())
        };
        Ok(format!(
            "index {}..{}\n",
            id(old, &self.old_path),
            id(new, &self.new_path)
        )
        .into_bytes())
    }
}

/// Each run of old lines that gave way to new ones, counted from 0.
pub fn differing_lines(old: &[u8], new: &[u8]) -> Result<Vec<(Range<usize>, Range<usize>)>> {
    let mut options = DiffOptions::new();
    options.context_lines(0).patience(true).force_text(true);
    let patch = Patch::from_buffers(old, None, new, None, Some(&mut options))?;
    let range = |start: u32, length: u32| {
        // An empty range names the line before it.
        let start = (start - u32::from(length > 0)) as usize;
        start..start + length as usize
    };
    let ranges = |at| {
        let (hunk, _) = patch.hunk(at)?;
        Ok((
            range(hunk.old_start(), hunk.old_lines()),
            range(hunk.new_start(), hunk.new_lines()),
        ))
    };
    (0..patch.num_hunks()).map(ranges).collect()
}
