//! Matches the files of a change with those of a program.

use rustc_hash::FxHashMap;

use super::Sources;
use crate::data::{Change, ChangedFile, Program};
use crate::text;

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
        let of_file = |file: &crate::data::SourceFile| {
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
