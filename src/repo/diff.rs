//! Reads a unified diff, from git or from `diff -u`.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;
use rustc_hash::FxHashSet;

use super::{Sources, is_code};
use crate::data::Origin;
use crate::data::{Change, ChangedFile, Hunk};
use crate::text;

const MAX_DIFF_BYTES: u64 = 512 << 20;
/// Editors strip blank lines of context from the end of a diff, but never more than this.
const MAX_STRIPPED_LINES: u32 = 10_000;
const CUT_OFF: &str = "the hunk is cut off";
const WORD_DIFF: &str = "the hunk does not mark whole lines with + and -, as with --word-diff or --color-words (write it with plain `git diff`)";

impl Change {
    /// With the paths that the files have in this checkout.
    pub fn read(path: &Path, sources: &Sources) -> Result<Self> {
        let read = || {
            ensure!(
                path.metadata()?.len() <= MAX_DIFF_BYTES,
                "it is larger than the limit of {} MiB",
                MAX_DIFF_BYTES >> 20
            );
            let name = path.file_name().unwrap_or_default().display();
            Ok(Self {
                origin: Origin::DiffFile(name.to_string()),
                ..parse(&std::fs::read(path)?, sources)?
            })
        };
        read().with_context(|| format!("cannot read the diff {}", path.display()))
    }

    pub fn parse(diff: &str) -> Result<Self> {
        parse(diff.as_bytes(), &Sources::default())
    }
}

/// A diff has no one encoding, since each file's lines keep their own. So it is read as bytes.
fn parse(diff: &[u8], sources: &Sources) -> Result<Change> {
    let diff = match Encoding::for_bom(diff) {
        Some(_) => Cow::Owned(text::decode(diff).into_owned().into_bytes()),
        None => Cow::Borrowed(diff),
    };
    let colour = regex::bytes::Regex::new(r"\x1b\[[0-9;]*[mK]")?;
    let diff = colour.replace_all(&diff, b"");
    // Within a line, a lone carriage return is content.
    let end = if diff.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = diff.split_inclusive(|&byte| byte == end).map(|line| {
        let line = line.strip_suffix(&[end]).unwrap_or(line);
        line.strip_suffix(b"\r").unwrap_or(line)
    });
    let mut lines = (1..).zip(lines);
    let mut files: Vec<ChangedFile> = Vec::new();
    let (mut old_name, mut git_names, mut awaits_hunk) = (None, None, false);
    while let Some((at, line)) = lines.next() {
        let line = text::decode(line);
        if let Some(names) = line.strip_prefix("diff --git ") {
            (git_names, awaits_hunk) = (Some(names.to_owned()), true);
        } else if let Some(name) = line.strip_prefix("--- ") {
            (old_name, awaits_hunk) = (Some(file_name(name)), true);
        } else if let Some(name) = line.strip_prefix("+++ ")
            && let Some(old) = old_name.take()
        {
            files.push(placed(changed_file(old, file_name(name)), sources));
        } else if let Some((old, new)) = binary_names(&line, git_names.as_deref()) {
            let file = placed(changed_file(file_name(old), file_name(new)), sources);
            ensure!(
                !is_code(&file.path),
                "line {at}: it calls {} binary, as `-diff` in .gitattributes makes git do, and shows no lines (write it with `git diff --text`)",
                file.path
            );
            files.push(file);
            awaits_hunk = false;
        } else if [
            "rename to ",
            "copy to ",
            "new mode ",
            "new file ",
            "deleted file ",
        ]
        .iter()
        .any(|start| line.starts_with(start))
        {
            awaits_hunk = false;
        } else if line.starts_with("@@@ ") {
            bail!("line {at}: this is a merge's combined diff; compare with one parent instead");
        } else if line.starts_with("@@ ")
            && let Some(file) = files.last_mut()
        {
            let body = lines.by_ref().map(|numbered| numbered.1);
            let missing = read_hunk(&line, body, file).with_context(|| format!("line {at}"))?;
            ensure!(are_blank(missing, file, sources), "line {at}: {CUT_OFF}");
            awaits_hunk = false;
        }
    }
    ensure!(
        git_names.is_some() || !files.is_empty() || diff.trim_ascii().is_empty(),
        "it is not a unified diff (write one with `git diff` or `diff -u`)"
    );
    ensure!(
        !awaits_hunk,
        "it is cut off before the lines of its last file"
    );
    let mut seen = FxHashSet::default();
    for file in &files {
        ensure!(
            seen.insert(&file.path),
            "it changes {} more than once, like a series of patches, so its line numbers are not those of the tested code (write one diff with `git diff BASE`)",
            file.path
        );
    }
    Ok(Change {
        files,
        ..Change::default()
    })
}

/// The two sides of a file that the diff shows no lines of.
fn binary_names<'a>(line: &'a str, git_names: Option<&'a str>) -> Option<(&'a str, &'a str)> {
    match line {
        "GIT binary patch" => git_names?.rsplit_once(' '),
        _ => (line
            .strip_prefix("Binary files ")?
            .strip_suffix(" differ")?)
        .split_once(" and "),
    }
}

fn placed(mut file: ChangedFile, sources: &Sources) -> ChangedFile {
    if let Some(path) = sources.resolve(&file.path).filter(|_| !file.is_deleted) {
        file.path = path;
    }
    file
}

/// Whether these lines of the file are blank, as far as can be told.
fn are_blank(numbers: Range<u32>, file: &ChangedFile, sources: &Sources) -> bool {
    let source = (!numbers.is_empty())
        .then(|| sources.read(&file.path))
        .flatten();
    let mut lines = (1..).zip(source.iter().flat_map(|source| source.lines()));
    lines.all(|(number, line)| !numbers.contains(&number) || line.trim().is_empty())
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
    let bare = |name: String| match has_prefix {
        true => name[2..].to_owned(),
        false => name.trim_start_matches("./").to_owned(),
    };
    let (old, new) = (old.map(bare), new.map(bare));
    ChangedFile {
        is_new: old.is_none(),
        is_deleted: new.is_none(),
        // Outside git, the old name is that of a copy.
        old_path: old
            .clone()
            .filter(|old| has_prefix && new.as_ref().is_some_and(|new| new != old)),
        path: new.or(old).unwrap_or_default(),
        ..ChangedFile::default()
    }
}

/// Returns the lines of context that are missing because the diff ends early.
fn read_hunk<'a>(
    header: &str,
    mut body: impl Iterator<Item = &'a [u8]>,
    file: &mut ChangedFile,
) -> Result<Range<u32>> {
    let range = |word: Option<&str>, sign: char| -> Option<(u32, u32)> {
        let range = word?.strip_prefix(sign)?;
        let (start, length) = range.split_once(',').unwrap_or((range, "1"));
        Some((start.parse().ok()?, length.parse().ok()?))
    };
    let mut words = header.split_whitespace().skip(1);
    let ranges = range(words.next(), '-').zip(range(words.next(), '+'));
    let ((_, mut old_left), (start, mut new_left)) =
        ranges.context("the hunk's header is malformed")?;
    if (start, new_left, old_left) == (0, 0, 0) {
        return Ok(0..0);
    }
    // An empty range names the line before it.
    let mut number = start.saturating_add(u32::from(new_left == 0));
    ensure!(
        file.hunks.last().is_none_or(|last| last.start <= number),
        "the hunks are out of order"
    );
    let (mut has_edit, mut has_word_marks) = (false, false);
    while old_left > 0 || new_left > 0 {
        let Some(line) = body.next() else {
            let is_context = has_edit && old_left == new_left && old_left <= MAX_STRIPPED_LINES;
            ensure!(
                is_context,
                if has_word_marks && !has_edit {
                    WORD_DIFF
                } else {
                    CUT_OFF
                }
            );
            return Ok(number..number.saturating_add(new_left));
        };
        has_word_marks |= line == b"~" || line.windows(2).any(|pair| matches!(pair, b"[-" | b"{+"));
        let (in_old, in_new) = match line.first() {
            Some(b'+') => (0, 1),
            Some(b'-') => (1, 0),
            // Editors strip the space that marks a blank line of context.
            Some(b' ') | None => (1, 1),
            Some(b'\\') => continue,
            Some(_) if !has_edit || line == b"~" => bail!(WORD_DIFF),
            Some(_) => bail!("the hunk is shorter than its header says"),
        };
        ensure!(
            old_left >= in_old && new_left >= in_new,
            if has_edit {
                "the hunk does not match its header"
            } else {
                WORD_DIFF
            }
        );
        if in_old != in_new {
            note(file, number, (in_old == 1).then(|| &line[1..]));
            has_edit = true;
        }
        (old_left, new_left) = (old_left - in_old, new_left - in_new);
        number = number.saturating_add(in_new);
    }
    ensure!(has_edit, WORD_DIFF);
    Ok(0..0)
}

/// Notes a removed line, or else an added one. `number` is the next line of the new file.
fn note(file: &mut ChangedFile, number: u32, removed: Option<&[u8]>) {
    let continues = |hunk: &Hunk| hunk.start.saturating_add(hunk.added) == number;
    if !file.hunks.last().is_some_and(continues) {
        file.hunks.push(Hunk {
            start: number,
            ..Hunk::default()
        });
        file.removed_lines.push(Vec::new());
    }
    if let Some((hunk, lines)) = file.hunks.last_mut().zip(file.removed_lines.last_mut()) {
        hunk.added += u32::from(removed.is_none());
        hunk.removed += u32::from(removed.is_some());
        lines.extend(removed.map(<[u8]>::to_vec));
    }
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
        let removed = [vec![&b"-- two"[..]], vec![b"five"], vec![b"gone", b"gone"]];
        assert_eq!(a.removed_lines, removed);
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
