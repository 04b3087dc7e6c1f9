//! The change under test, as line numbers of the code that ran.

use rustc_hash::FxHashMap;

use super::Sources;
use crate::spectrum::Program;
use crate::text;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    pub files: Vec<ChangedFile>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChangedFile {
    /// Relative to the repository; after a rename, the new name.
    pub path: String,
    /// The name before a rename.
    pub old_path: Option<String>,
    pub is_new: bool,
    pub is_deleted: bool,
    /// Ascending and without context. None for a deleted, binary or merely renamed file.
    pub hunks: Vec<Hunk>,
    /// From a diff file, the lines that each hunk removed: the bytes that it gave, without their line ends.
    pub removed_lines: Vec<Vec<Vec<u8>>>,
}

/// `removed` old lines gave way to `added` new ones, the first of which is line `start`.
/// A pure deletion lies between lines `start - 1` and `start`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Hunk {
    pub start: u32,
    pub added: u32,
    pub removed: u32,
}

impl ChangedFile {
    /// Whether the line is new or edited.
    pub fn adds(&self, number: u32) -> bool {
        let before = &self.hunks[..self.hunks.partition_point(|hunk| hunk.start <= number)];
        before.last().is_some_and(|h| number - h.start < h.added)
    }

    /// Whether lines were deleted, and none added, just before or after the line.
    pub fn deletes_beside(&self, number: u32) -> bool {
        let after = &self.hunks[self.hunks.partition_point(|hunk| hunk.start < number)..];
        let mut beside = after.iter().take_while(|hunk| hunk.start - number <= 1);
        beside.any(|hunk| hunk.added == 0)
    }
}

impl Change {
    /// Whether any of its files is one of this project's.
    pub fn concerns(&self, program: &Program, sources: &Sources) -> bool {
        (self.files.iter()).any(|file| file.is_deleted || sources.contains(&file.path))
            || self.by_file(program, sources).iter().any(Option::is_some)
    }

    /// For each of the program's files, how it changed.
    pub fn by_file(&self, program: &Program, sources: &Sources) -> Vec<Option<&ChangedFile>> {
        let mut by_name: FxHashMap<&str, Vec<&ChangedFile>> = FxHashMap::default();
        for changed in &self.files {
            let named = by_name.entry(text::file_name(&changed.path));
            named.or_default().push(changed);
        }
        let of_file = |file: &crate::spectrum::SourceFile| {
            let namesakes = by_name.get(text::file_name(&file.path))?.iter().copied();
            let related = |known: &str, changed: &ChangedFile| {
                text::path_ends_with(&changed.path, known)
                    || text::path_ends_with(known, &changed.path)
            };
            // The longest shared tail wins, so `app/src/A.java` is not taken for `src/A.java`.
            let known = sources.locate(file).or_else(|| file.source.clone());
            let known = known.as_deref().unwrap_or(&file.path);
            namesakes
                .filter(|changed| related(known, changed))
                .filter(|changed| {
                    changed.path == known
                        || !sources.contains(&changed.path)
                        || !sources.contains(known)
                })
                .min_by_key(|changed| changed.path.len().abs_diff(known.len()))
        };
        program.files.iter().map(of_file).collect()
    }
}
