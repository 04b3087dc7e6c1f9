//! Finds the source of a recorded file in the checkout, and never outside it.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use rustc_hash::FxHashMap;

use super::compare;
use crate::build::encoding;
use crate::data::{Hunk, SourceFile};
use crate::text;

pub(super) const MAX_SOURCE_BYTES: u64 = 8 << 20;
/// Stands for a line that ran and has been rewritten since, so that its text is nowhere to be found.
pub(super) const LOST_LINE: &str = "\u{1a}";
const SHOWN_WIDTH: usize = 200;
/// Outside git the folder can be anything, such as a home folder, so the search for sources is bounded.
const MAX_WALKED_ENTRIES: usize = 200_000;

/// The default has no checkout and finds nothing.
#[derive(Default)]
pub struct Sources {
    root: Option<PathBuf>,
    /// The build's root, relative to `root`: empty, or ending in `/`.
    build_root: String,
    /// Paths by file name.
    index: OnceLock<FxHashMap<String, Vec<String>>>,
    /// By folder.
    encodings: Mutex<FxHashMap<PathBuf, Option<&'static Encoding>>>,
    /// The files that were edited since the tests ran.
    pub(super) edited: FxHashMap<String, Tested>,
}

/// What a file that has been edited since was like when the tests ran.
pub enum Tested {
    /// `edits` lead from `bytes` to the file as it is now.
    Known {
        bytes: Vec<u8>,
        edits: Vec<Hunk>,
    },
    Absent,
    Unknown,
}

impl Sources {
    /// For the checkout at `root`, with a build that was started in `build_root`.
    pub fn new(root: &Path, build_root: &Path) -> Self {
        let root = dunce::canonicalize(root).ok();
        let inside = || {
            let build_root = dunce::canonicalize(build_root).ok()?;
            let relative = text::slashed(build_root.strip_prefix(root.as_ref()?).ok()?);
            (!relative.is_empty()).then(|| relative + "/")
        };
        Self {
            build_root: inside().unwrap_or_default(),
            root,
            ..Self::default()
        }
    }

    /// The checkout's folder.
    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// The build's root on disk.
    pub fn build_folder(&self) -> Option<PathBuf> {
        Some(self.root.as_ref()?.join(&self.build_root))
    }

    /// The build's root, relative to the checkout: empty, or ending in `/`.
    pub fn build_root(&self) -> &str {
        &self.build_root
    }

    /// Where a path relative to the checkout lies on disk, if it is a file inside it.
    pub fn on_disk(&self, path: &str) -> Option<PathBuf> {
        let root = self.root.as_ref()?;
        let real = dunce::canonicalize(root.join(path)).ok()?;
        let inside = real.strip_prefix(root).ok()?;
        let is_private = inside.iter().any(|part| part == ".git");
        (real.is_file() && !is_private).then_some(real)
    }

    /// Whether a file lies in the build's folder or in one above it, and not in another project of the repository.
    pub fn concerns_build(&self, path: &str) -> bool {
        let folder = &path[..path.len() - text::file_name(path).len()];
        folder.starts_with(&self.build_root) || self.build_root.starts_with(folder)
    }

    pub fn contains(&self, path: &str) -> bool {
        self.on_disk(path).is_some()
    }

    /// The text at a path relative to the checkout, as it was when the tests ran.
    pub fn read(&self, path: &str) -> Option<String> {
        match self.edited.get(path) {
            None => self.read_now(path),
            Some(Tested::Known { bytes, .. }) => Some(self.decode(path, bytes)),
            Some(_) => None,
        }
    }

    /// The text as it is on disk, unless the lines that ran cannot be found in it.
    pub fn read_now(&self, path: &str) -> Option<String> {
        let is_mapped = matches!(self.edited.get(path), None | Some(Tested::Known { .. }));
        Some(self.decode(path, &self.bytes(path).filter(|_| is_mapped)?))
    }

    /// Line `number` of what [`Self::read`] gave, trimmed and short enough to show.
    pub fn shown_line(source: &str, number: u32) -> Option<String> {
        let line = source.lines().nth((number as usize).checked_sub(1)?)?;
        (line != LOST_LINE).then(|| text::shortened(line.trim(), SHOWN_WIDTH))
    }

    /// `None` if the file is as it was when the tests ran.
    pub fn edited(&self, path: &str) -> Option<&Tested> {
        self.edited.get(path)
    }

    /// Where a line that ran is now, and whether it has been rewritten or deleted.
    pub fn line_now(&self, path: &str, number: u32) -> (u32, bool) {
        match self.edited.get(path) {
            Some(Tested::Known { edits, .. }) => compare::follow(edits, number),
            _ => (number, false),
        }
    }

    /// What is on disk now.
    pub(super) fn bytes(&self, path: &str) -> Option<Vec<u8>> {
        let real = self.on_disk(path)?;
        (real.metadata().ok()?.len() <= MAX_SOURCE_BYTES).then(|| std::fs::read(real).ok())?
    }

    /// Some version of the file at `path`, in the encoding that its build declares.
    pub fn decode(&self, path: &str, bytes: &[u8]) -> String {
        (self.encoding(path).unwrap_or(UTF_8).decode(bytes).0).into_owned()
    }

    /// Like [`Self::decode`], but bytes that differ give text that differs, whatever their encoding is.
    pub(super) fn comparable(&self, path: &str, bytes: &[u8]) -> String {
        let declared = self.encoding(path).filter(|&encoding| encoding != UTF_8);
        (declared.unwrap_or(WINDOWS_1252).decode(bytes).0).into_owned()
    }

    fn encoding(&self, path: &str) -> Option<&'static Encoding> {
        // Kotlin is always UTF-8.
        let root = (self.root.as_ref()).filter(|_| is_code(path) && !path.ends_with(".kt"))?;
        let module = path.split_once("/src/").map(|parts| parts.0);
        let folder = root.join(module.unwrap_or(&path[..path.len() - text::file_name(path).len()]));
        let mut known = self.encodings.lock().ok()?;
        *(known.entry(folder)).or_insert_with_key(|folder| encoding::declared(root, folder))
    }

    /// The file that a diff means by `named`, which may start with folders of another machine or copy.
    pub(super) fn resolve(&self, named: &str) -> Option<String> {
        let tails = named.match_indices('/').map(|slash| &named[slash.0 + 1..]);
        // A bare name, such as `pom.xml`, is too little to go by once its folders are dropped.
        let mut paths = std::iter::once(named).chain(tails.filter(|tail| tail.contains('/')));
        paths.find_map(|path| {
            self.relative(path)
                .or_else(|| self.relative(&format!("{}{path}", self.build_root)))
        })
    }

    fn relative(&self, path: &str) -> Option<String> {
        Some(text::slashed(
            self.on_disk(path)?.strip_prefix(self.root.as_ref()?).ok()?,
        ))
    }

    /// A production file's path relative to the checkout. `None` also where several files would fit.
    pub fn locate(&self, file: &SourceFile) -> Option<String> {
        let stated = file.source.as_deref().unwrap_or(&file.path);
        let direct = [format!("{}{stated}", self.build_root), stated.to_owned()];
        (direct.iter().find_map(|path| self.relative(path)))
            .or_else(|| self.search(stated, None, false))
            .or_else(|| self.search(&file.path, file.module.as_deref(), false))
    }

    /// The same for test code, from its package path, such as `shop/CartTest.java`.
    pub fn locate_test(&self, package_path: &str, module: Option<&str>) -> Option<String> {
        self.search(package_path, module, true)
    }

    fn search(&self, wanted: &str, module: Option<&str>, is_test: bool) -> Option<String> {
        let index = self.index.get_or_init(|| self.walk());
        let namesakes = index.get(text::file_name(wanted))?.iter();
        // An absolute path from another machine ends in ours; a package path is the end of ours.
        let mut fits: Vec<&String> = namesakes
            .filter(|path| {
                text::path_ends_with(path, wanted)
                    || (path.contains('/') && text::path_ends_with(wanted, path))
            })
            .collect();
        let module = module.filter(|module| !matches!(*module, "" | "."));
        let folder = module.map(|module| format!("/{module}/src/"));
        let preferences: [&dyn Fn(&str) -> bool; 5] = [
            &|path| path.starts_with(&self.build_root),
            &|path| {
                folder
                    .as_ref()
                    .is_some_and(|folder| format!("/{path}").contains(folder))
            },
            &|path| {
                !path
                    .split('/')
                    .any(|part| matches!(part, "target" | "build" | "out" | "bin"))
            },
            &|path| is_test_path(path) == is_test,
            &|path| {
                path.strip_prefix(&self.build_root)
                    .is_some_and(|rest| rest.starts_with("src/"))
            },
        ];
        for prefer in preferences {
            if fits.iter().any(|path| prefer(path)) {
                fits.retain(|path| prefer(path));
            }
        }
        match fits[..] {
            [only] => Some(only.clone()),
            _ => None,
        }
    }

    fn walk(&self) -> FxHashMap<String, Vec<String>> {
        let mut index: FxHashMap<String, Vec<String>> = FxHashMap::default();
        let Some(root) = &self.root else { return index };
        let worth_entering = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_output = matches!(&*name, "classes" | "test-classes")
                && entry
                    .path()
                    .parent()
                    .is_some_and(|p| p.ends_with("target") || p.ends_with("build"));
            entry.depth() == 0 || !(name.starts_with('.') || name == "node_modules" || is_output)
        };
        let entries = walkdir::WalkDir::new(root)
            .into_iter()
            .filter_entry(worth_entering);
        let limit = if root.join(".git").exists() {
            usize::MAX
        } else {
            MAX_WALKED_ENTRIES
        };
        for entry in entries
            .take(limit)
            .flatten()
            .filter(|e| e.file_type().is_file())
        {
            if let Ok(relative) = entry.path().strip_prefix(root) {
                let name = entry.file_name().to_string_lossy().into_owned();
                index.entry(name).or_default().push(text::slashed(relative));
            }
        }
        index
    }
}

/// Whether a path names a source file of a JVM language.
pub fn is_code(path: &str) -> bool {
    [".java", ".kt", ".groovy", ".scala"]
        .iter()
        .any(|ending| path.ends_with(ending))
}

/// Whether a path lies in a test source set, such as `src/test` or `src/integrationTest`.
pub fn is_test_path(path: &str) -> bool {
    let mut parts = path.split('/');
    let source_set = parts.clone().skip_while(|part| *part != "src").nth(1);
    match source_set {
        Some(set) => set.starts_with("test") || set.ends_with("Test") || set == "it",
        None => parts.any(|part| matches!(part, "test" | "tests")),
    }
}
