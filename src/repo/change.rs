//! The change under test, as line numbers of the code that ran.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rustc_hash::FxHashMap;

use super::Sources;
use crate::spectrum::Program;
use crate::text;

const MAX_DIFF_BYTES: u64 = 512 << 20;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Change {
    pub files: Vec<ChangedFile>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChangedFile {
    /// Relative to the repository; after a rename, the new name.
    pub path: String,
    pub is_new: bool,
    /// Ascending and without context. None for a deleted, binary or merely renamed file.
    pub hunks: Vec<Hunk>,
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

    /// Notes one added or removed line, where `number` is the next line of the new file.
    fn note(&mut self, number: u32, added: bool) {
        let continues = |hunk: &Hunk| hunk.start.saturating_add(hunk.added) == number;
        if !self.hunks.last().is_some_and(continues) {
            self.hunks.push(Hunk {
                start: number,
                ..Hunk::default()
            });
        }
        if let Some(hunk) = self.hunks.last_mut() {
            hunk.added += u32::from(added);
            hunk.removed += u32::from(!added);
        }
    }
}

impl Change {
    /// Reads a unified diff, from git or from `diff -u`.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            ensure!(
                path.metadata()?.len() <= MAX_DIFF_BYTES,
                "it is larger than the limit of {} MiB",
                MAX_DIFF_BYTES >> 20
            );
            Self::parse(&text::decode(&std::fs::read(path)?))
        };
        read().with_context(|| format!("cannot read the diff {}", path.display()))
    }

    pub fn parse(diff: &str) -> Result<Self> {
        let plain = anstream::adapter::strip_str(diff).to_string();
        // Within a line, a lone carriage return is content.
        let plain = match plain.contains('\n') {
            true => plain,
            false => plain.replace('\r', "\n"),
        };
        let mut lines = (1..).zip(plain.lines());
        let mut files: Vec<ChangedFile> = Vec::new();
        let (mut old_name, mut is_diff) = (None, false);
        while let Some((at, line)) = lines.next() {
            is_diff |= line.starts_with("diff ");
            if let Some(name) = line.strip_prefix("--- ") {
                old_name = Some(file_name(name));
            } else if let Some(name) = line.strip_prefix("+++ ")
                && let Some(old) = old_name.take()
            {
                files.push(changed_file(old, file_name(name)));
            } else if line.starts_with("@@@ ") {
                bail!(
                    "line {at}: this is a merge's combined diff; compare with one parent instead"
                );
            } else if line.starts_with("@@ ")
                && let Some(file) = files.last_mut()
            {
                let body = lines.by_ref().map(|numbered| numbered.1);
                read_hunk(line, body, file).with_context(|| format!("line {at}"))?;
            }
        }
        ensure!(
            is_diff || !files.is_empty() || plain.trim().is_empty(),
            "it is not a unified diff (write one with `git diff` or `diff -u`)"
        );
        let mut seen = FxHashMap::default();
        for file in &files {
            ensure!(
                seen.insert(&file.path, ()).is_none(),
                "it changes {} more than once, like a series of patches, so its line numbers are not those of the tested code (write one diff with `git diff BASE`)",
                file.path
            );
        }
        Ok(Self { files })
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

/// `None` stands for `/dev/null`.
fn file_name(header: &str) -> Option<String> {
    let name = header.split('\t').next().unwrap_or_default().trim_end();
    let name = match name.strip_prefix('"').and_then(|n| n.strip_suffix('"')) {
        Some(quoted) => unquote(quoted),
        None => name.to_owned(),
    };
    (name != "/dev/null").then(|| name.replace('\\', "/"))
}

/// Undoes git's C-style quoting of unusual names.
fn unquote(quoted: &str) -> String {
    let escape =
        regex::bytes::Regex::new(r"\\([0-3][0-7]{2}|.)").expect("the pattern is a literal");
    let bytes = escape.replace_all(
        quoted.as_bytes(),
        |found: &regex::bytes::Captures| match &found[1] {
            octal @ [_, _, _] if octal.is_ascii() => {
                vec![octal.iter().fold(0, |sum, digit| sum * 8 + (digit - b'0'))]
            }
            b"t" => vec![b'\t'],
            other => other.to_vec(),
        },
    );
    String::from_utf8_lossy(&bytes).into_owned()
}

fn changed_file(old: Option<String>, new: Option<String>) -> ChangedFile {
    let side = |name: &str| name.split('/').next().map(str::to_owned);
    // git marks the sides `a/` and `b/`, or with other single letters under `diff.mnemonicPrefix`.
    let marked = |name: &String| {
        matches!(
            name.as_bytes(),
            [b'a' | b'b' | b'c' | b'i' | b'w' | b'o', b'/', ..]
        )
    };
    let has_prefix =
        old.iter().chain(&new).all(marked) && old.as_deref().map(side) != new.as_deref().map(side);
    let is_new = old.is_none();
    let path = new.or(old).unwrap_or_default();
    let path = if has_prefix {
        &path[2..]
    } else {
        path.trim_start_matches("./")
    };
    ChangedFile {
        path: path.to_owned(),
        is_new,
        hunks: Vec::new(),
    }
}

fn read_hunk<'a>(
    header: &str,
    mut body: impl Iterator<Item = &'a str>,
    file: &mut ChangedFile,
) -> Result<()> {
    let range = |word: Option<&str>, sign: char| -> Option<(u32, u32)> {
        let range = word?.strip_prefix(sign)?;
        let (start, length) = range.split_once(',').unwrap_or((range, "1"));
        Some((start.parse().ok()?, length.parse().ok()?))
    };
    let mut words = header.split_whitespace().skip(1);
    let ranges = range(words.next(), '-').zip(range(words.next(), '+'));
    let ((_, mut old_left), (start, mut new_left)) =
        ranges.context("the hunk's header is malformed")?;
    if (start, new_left) == (0, 0) && old_left == 0 {
        return Ok(());
    }
    // An empty range names the line before it.
    let mut number = start.saturating_add(u32::from(new_left == 0));
    ensure!(
        file.hunks.last().is_none_or(|last| last.start <= number),
        "the hunks are out of order"
    );
    while old_left > 0 || new_left > 0 {
        // Editors strip the space that marks a blank line of context, and such lines at the end.
        let line = body.next().or((old_left == new_left).then_some(""));
        let (in_old, in_new) = match line.context("the hunk is cut off")?.bytes().next() {
            Some(b'+') => (0, 1),
            Some(b'-') => (1, 0),
            Some(b' ') => (1, 1),
            None if old_left == new_left && old_left > 10_000 => bail!("the hunk is cut off"),
            None => (1, 1),
            Some(b'\\') => continue,
            Some(_) => bail!("the hunk is shorter than its header says"),
        };
        ensure!(
            old_left >= in_old && new_left >= in_new,
            "the hunk does not match its header"
        );
        if in_old != in_new {
            file.note(number, in_new == 1);
        }
        (old_left, new_left) = (old_left - in_old, new_left - in_new);
        number = number.saturating_add(in_new);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const DIFF: &str = "diff --git a/A.java b/A.java\n--- a/A.java\n+++ b/A.java\n\
        @@ -1,6 +1,6 @@ class A\n one\n--- two\n+++ two\n+new\n\n four\n-five\n six\n\
        @@ -20,2 +19,0 @@\n-gone\n-gone\n\\ No newline at end of file\n\
        --- /dev/null\n+++ \"b/caf\\303\\251 x/B.java\"\t\n@@ -0,0 +1 @@\n+class B {}\n";

    fn hunk(start: u32, added: u32, removed: u32) -> Hunk {
        Hunk {
            start,
            added,
            removed,
        }
    }

    #[test]
    fn context_is_dropped_and_lines_that_look_like_headers_are_content() {
        let change = Change::parse(DIFF).unwrap();
        let [a, b] = &change.files[..] else {
            panic!("{change:?}")
        };
        assert_eq!(a.path, "A.java");
        assert_eq!(a.hunks, [hunk(2, 2, 1), hunk(6, 0, 1), hunk(20, 0, 2)]);
        assert_eq!((1..8).filter(|&n| a.adds(n)).collect::<Vec<_>>(), [2, 3]);
        assert_eq!(
            (1..30).filter(|&n| a.deletes_beside(n)).collect::<Vec<_>>(),
            [5, 6, 19, 20]
        );
        assert_eq!((b.path.as_str(), b.is_new), ("café x/B.java", true));
    }

    #[test]
    fn line_ends_and_colours_change_nothing() {
        let clean = Change::parse(DIFF).unwrap();
        for end in ["\r\n", "\r"] {
            assert_eq!(Change::parse(&DIFF.replace('\n', end)).unwrap(), clean);
        }
        assert_eq!(
            Change::parse(&DIFF.replace("\n+", "\n\u{1b}[32m+")).unwrap(),
            clean
        );
    }

    #[test]
    fn other_text_and_patch_series_are_refused() {
        assert!(
            Change::parse("hello")
                .unwrap_err()
                .to_string()
                .contains("not a unified diff")
        );
        assert!(
            Change::parse(&DIFF.repeat(2))
                .unwrap_err()
                .to_string()
                .contains("more than once")
        );
        assert_eq!(Change::parse("\n").unwrap(), Change::default());
    }
}
