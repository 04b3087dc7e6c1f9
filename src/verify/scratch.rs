//! A copy of the checkout with its build output, in which any version of the change can be laid out.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;

use super::clock::Step;
use super::jvm::Site;
use crate::repo::Checkout;

/// Folders that are large and that no build of a JVM project changes. Paths into them stay as they are.
const LEFT_OUT: [&str; 8] = [
    ".git",
    ".gradle",
    ".gradle-home",
    ".m2",
    ".idea",
    ".venv",
    ".kotlin",
    "node_modules",
];
const MAX_BYTES: u64 = 8 << 30;
const MAX_FILES: usize = 500_000;

/// The files in which a version differs from the build, by their paths in the checkout. `None` takes one away.
pub type Overlay = BTreeMap<PathBuf, Option<Arc<[u8]>>>;

pub struct Scratch {
    checkout: PathBuf,
    root: PathBuf,
    left_out: Vec<String>,
    shown: Overlay,
    /// What the build left at each path that an overlay has covered.
    originals: Overlay,
}

impl Scratch {
    /// Copies the checkout into the folder `name`, under its own name since Gradle names a project after its folder.
    pub fn copy(site: &Site, name: &str) -> Step<Self> {
        let (checkout, clock, parent) = (&site.checkout, &site.clock, site.folder.join(name));
        let repository = Checkout::discover(checkout);
        // Such as the output of another language's build in the same repository.
        let is_foreign = |folder: &Path| {
            let is_related = |used: &PathBuf| used.starts_with(folder) || folder.starts_with(used);
            !site.used.iter().any(is_related)
                && repository.as_ref().is_some_and(|git| git.ignores(folder))
        };
        let mut scratch = Self {
            checkout: checkout.to_owned(),
            root: parent.join(checkout.file_name().unwrap_or("project".as_ref())),
            left_out: Vec::new(),
            shown: Overlay::new(),
            originals: Overlay::new(),
        };
        let (mut files, mut bytes) = (Vec::new(), 0);
        let mut entries = walkdir::WalkDir::new(checkout).into_iter();
        while let Some(entry) = entries.next() {
            clock.check()?;
            let Ok(entry) = entry else { continue };
            let is_left_out =
                entry.depth() > 0 && LEFT_OUT.iter().any(|name| entry.file_name() == *name);
            if is_left_out
                || entry.path() == site.run
                || (entry.file_type().is_dir() && is_foreign(entry.path()))
            {
                scratch.left_out.push(entry.path().display().to_string());
                if entry.file_type().is_dir() {
                    entries.skip_current_dir();
                }
            } else if entry.file_type().is_dir() {
                fs::create_dir_all(scratch.path(entry.path()))?;
            } else {
                bytes += entry.metadata().map_or(0, |file| file.len());
                files.push(entry);
            }
            if bytes > MAX_BYTES || files.len() > MAX_FILES {
                let limit = format!("{} GiB or {MAX_FILES} files", MAX_BYTES >> 30);
                return Err(
                    anyhow!("the checkout is too large to copy: the limit is {limit}").into(),
                );
            }
        }
        files.par_iter().try_for_each(|entry| {
            clock.check()?;
            match scratch.copy_entry(entry) {
                // Editors and daemons remove files, and a container leaves some that we may not read.
                Err(error)
                    if !matches!(
                        error.kind(),
                        std::io::ErrorKind::NotFound | std::io::ErrorKind::PermissionDenied
                    ) =>
                {
                    Err(error.into())
                }
                _ => Step::Ok(()),
            }
        })?;
        Ok(scratch)
    }

    fn copy_entry(&self, entry: &walkdir::DirEntry) -> std::io::Result<()> {
        let copy = self.path(entry.path());
        #[cfg(unix)]
        if entry.path_is_symlink() {
            return std::os::unix::fs::symlink(
                self.path(&dunce::canonicalize(entry.path())?),
                copy,
            );
        }
        if entry.path().is_file() {
            fs::copy(entry.path(), copy)?;
        }
        Ok(())
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where a path of the checkout is in the copy. Any other path stays.
    pub fn path(&self, path: &Path) -> PathBuf {
        match path.strip_prefix(&self.checkout) {
            Ok(inside) if !self.left_out.iter().any(|folder| path.starts_with(folder)) => {
                self.root.join(inside)
            }
            _ => path.to_owned(),
        }
    }

    /// [`Self::path`] for every path in a text, such as an argument of the JVM.
    pub fn relocate(&self, text: &str) -> String {
        let stays = |from: &str| {
            self.left_out
                .iter()
                .any(|folder| from.starts_with(folder.as_str()))
        };
        replace_folder(text, &self.checkout, &self.root, stays)
    }

    /// The reverse of [`Self::relocate`].
    pub fn in_checkout(&self, text: &str) -> String {
        replace_folder(text, &self.root, &self.checkout, |_| false)
    }

    /// Whether writing at this path of the checkout stays in the copy, with every link followed.
    pub fn holds(&self, path: &Path) -> bool {
        let copy = self.path(path);
        let real = copy
            .ancestors()
            .find_map(|folder| dunce::canonicalize(folder).ok());
        real.is_some_and(|real| real.starts_with(&self.root))
    }

    /// What the build left at a path of the checkout, whichever version is shown.
    pub fn original(&self, path: &Path) -> Option<Arc<[u8]>> {
        match self.originals.get(path) {
            Some(known) => known.clone(),
            None => fs::read(self.path(path)).ok().map(Arc::from),
        }
    }

    pub fn show(&mut self, overlay: &Overlay) -> Result<()> {
        for path in self
            .shown
            .keys()
            .filter(|path| !overlay.contains_key(*path))
        {
            self.put(path, self.originals[path].as_deref())?;
        }
        for (path, content) in overlay
            .iter()
            .filter(|(path, content)| self.shown.get(*path) != Some(content))
        {
            self.originals.insert(path.clone(), self.original(path));
            self.put(path, content.as_deref())?;
        }
        self.shown.clone_from(overlay);
        Ok(())
    }

    fn put(&self, path: &Path, content: Option<&[u8]>) -> Result<()> {
        let folder = path.parent().unwrap_or(path);
        ensure!(
            self.holds(folder),
            "{} lies outside the checkout",
            folder.display()
        );
        let copy = self.path(path);
        let permissions = copy.metadata().map(|file| file.permissions());
        // Removed first, so that a link is replaced and not followed.
        fs::remove_file(&copy).ok();
        if let Some(content) = content {
            fs::create_dir_all(self.path(folder))?;
            fs::write(&copy, content)
                .with_context(|| format!("cannot write {}", copy.display()))?;
            permissions
                .and_then(|kept| fs::set_permissions(&copy, kept))
                .ok();
        }
        Ok(())
    }

    /// Takes back what a trial wrote to these paths of the copy.
    pub fn undo_writes(&self, written: &[PathBuf]) -> Result<()> {
        // The deepest first, so that a new folder is empty by its turn.
        for inside in written
            .iter()
            .rev()
            .filter_map(|path| path.strip_prefix(&self.root).ok())
        {
            let path = self.checkout.join(inside);
            let known = self.shown.get(&path).or(self.originals.get(&path)).cloned();
            let content = known.unwrap_or_else(|| fs::read(&path).ok().map(Arc::from));
            if path.is_dir() {
                fs::create_dir_all(self.path(&path))?;
            } else if fs::remove_dir(self.path(&path)).is_err() && !self.path(&path).is_dir() {
                self.put(&path, content.as_deref())?;
            }
        }
        Ok(())
    }

    /// The files under a folder of the checkout that were created since `time`.
    pub fn created_since(&self, folder: &Path, time: SystemTime) -> Vec<PathBuf> {
        let is_copied = |entry: &walkdir::DirEntry| self.path(entry.path()) != entry.path();
        let entries = walkdir::WalkDir::new(folder)
            .into_iter()
            .filter_entry(is_copied)
            .flatten();
        let is_new = |entry: &walkdir::DirEntry| {
            let created = entry.metadata().ok().and_then(|file| file.created().ok());
            entry.file_type().is_file() && created.is_some_and(|created| created >= time)
        };
        entries
            .filter(is_new)
            .map(walkdir::DirEntry::into_path)
            .collect()
    }
}

fn replace_folder(text: &str, from: &Path, to: &Path, stays: impl Fn(&str) -> bool) -> String {
    let (from, to) = (from.to_string_lossy(), to.to_string_lossy());
    let is_in_name = |next: char| next.is_alphanumeric() || "-_.".contains(next);
    let (mut replaced, mut done) = (String::new(), 0);
    for (at, found) in text.match_indices(&*from) {
        let is_whole =
            !text[at + found.len()..].starts_with(is_in_name) && !text[..at].ends_with(is_in_name);
        if is_whole && !stays(&text[at..]) {
            replaced.extend([&text[done..at], &*to]);
            done = at + found.len();
        }
    }
    replaced + &text[done..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_paths_into_the_checkout_move() {
        let text = "-Da=/app/x:/app2/y:/srv/app/z:/app/.m2/r.jar:/app";
        let moved = replace_folder(text, "/app".as_ref(), "/s".as_ref(), |rest| {
            rest.starts_with("/app/.m2")
        });
        assert_eq!(moved, "-Da=/s/x:/app2/y:/srv/app/z:/app/.m2/r.jar:/s");
    }
}
