//! The change under test, as line numbers of the code that ran.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    pub files: Vec<ChangedFile>,
    pub origin: Origin,
    /// From git, the id of the commit that holds the old text. A diff file has it in [`ChangedFile::removed_lines`].
    pub base: Option<String>,
}

/// How the change was chosen.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Origin {
    /// All since the merge base with this branch or commit.
    Since(String),
    PullRequest,
    #[default]
    Uncommitted,
    Push,
    LastCommit,
    /// The name of the file that `--diff` gave.
    DiffFile(String),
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
