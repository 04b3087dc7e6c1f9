//! Adds lines to a file of the user's so that taking them out restores it byte for byte.

use std::ops::Range;

use anyhow::{Result, bail};
use memchr::memmem;

const BEGIN: &str = "faultline: begin";
const END: &str = "faultline: end";
/// Tells a file that we made from one that the user had, even an empty one.
const CREATED: &str = "created";

pub struct Block {
    pub comment: Comment,
    /// What goes between the marks.
    pub lines: String,
    /// Where in the file's bytes the block goes: the start of a line, or the end. May refuse the file.
    pub place: fn(&[u8]) -> Result<usize>,
    /// What a new file holds around the block.
    pub skeleton: &'static str,
}

#[derive(Clone, Copy)]
pub enum Comment {
    Hash,
    Slashes,
    Xml,
}

impl Block {
    /// The file with the block, in place of an earlier one.
    pub(super) fn insert(&self, file: Option<&[u8]>) -> Result<Vec<u8>> {
        let old = file.unwrap_or(self.skeleton.as_bytes());
        let (range, is_new) = match find(old)? {
            Some(found) => found,
            None => (self.place)(old).map(|at| (at..at, file.is_none()))?,
        };
        let (open, close) = match self.comment {
            Comment::Hash => ("# ", ""),
            Comment::Slashes => ("// ", ""),
            Comment::Xml => ("<!-- ", " -->"),
        };
        let verb = if is_new { CREATED } else { "added" };
        let lines = self.lines.trim_end();
        let block = format!(
            "{open}{BEGIN} ({verb} by `faultline init`){close}\n{lines}\n{open}{END}{close}"
        );
        Ok(splice(old, range, &block))
    }

    /// The file without the block. `None` if we made it and the user has added nothing.
    pub(super) fn remove(&self, file: &[u8]) -> Result<Option<Vec<u8>>> {
        let Some((range, is_new)) = find(file)? else {
            return Ok(Some(file.to_vec()));
        };
        let rest = [&file[..range.start], &file[range.end..]].concat();
        let is_skeleton = String::from_utf8_lossy(&rest)
            .split_whitespace()
            .eq(self.skeleton.split_whitespace());
        Ok((!(is_new && is_skeleton)).then_some(rest))
    }
}

pub(super) fn add_line(file: &[u8], line: &str) -> Vec<u8> {
    match find_line(file, line) {
        Some(_) => file.to_vec(),
        None => splice(file, file.len()..file.len(), line),
    }
}

/// `None` if the line was all that the file held.
pub(super) fn remove_line(file: &[u8], line: &str) -> Option<Vec<u8>> {
    let Some(range) = find_line(file, line) else {
        return Some(file.to_vec());
    };
    Some([&file[..range.start], &file[range.end..]].concat()).filter(|rest| !rest.is_empty())
}

fn find_line(file: &[u8], line: &str) -> Option<Range<usize>> {
    let mut candidates = memmem::find_iter(file, line).map(|at| whole_lines(file, at..at));
    candidates.find(|range| file[range.clone()].trim_ascii() == line.as_bytes())
}

/// The block's bytes, and whether the file was made for it.
fn find(file: &[u8]) -> Result<Option<(Range<usize>, bool)>> {
    let marks = |mark| memmem::find_iter(file, mark).collect::<Vec<_>>();
    match (&*marks(BEGIN), &*marks(END)) {
        ([], []) => Ok(None),
        (&[begin], &[end]) if begin < end => {
            let is_new = file[begin..].starts_with(format!("{BEGIN} ({CREATED}").as_bytes());
            Ok(Some((whole_lines(file, begin..end), is_new)))
        }
        _ => bail!(
            "its `{BEGIN}` and `{END}` marks are not one pair: remove them and what lies between"
        ),
    }
}

/// The lines that `inner` touches, with the break after them or, at the end of the file, the one before.
fn whole_lines(file: &[u8], inner: Range<usize>) -> Range<usize> {
    let start = memchr::memrchr(b'\n', &file[..inner.start]).map_or(0, |at| at + 1);
    match memchr::memchr(b'\n', &file[inner.end..]) {
        Some(at) => start..inner.end + at + 1,
        None if file[..start].ends_with(b"\r\n") => start - 2..file.len(),
        None => start.saturating_sub(1)..file.len(),
    }
}

/// Puts lines in place of `range`, with the file's own line ends.
fn splice(file: &[u8], range: Range<usize>, lines: &str) -> Vec<u8> {
    let (before, after) = (&file[..range.start], &file[range.end..]);
    let is_line_start = before.is_empty() || before.ends_with(b"\n");
    let lines = lines.replace("\r\n", "\n");
    let lines = match (is_line_start, after.is_empty()) {
        (true, _) => format!("{lines}\n"),
        (false, true) => format!("\n{lines}"),
        (false, false) => format!("\n{lines}\n"),
    };
    let line_end = if memmem::find(file, b"\r\n").is_some() {
        "\r\n"
    } else {
        "\n"
    };
    [before, lines.replace('\n', line_end).as_bytes(), after].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILES: [&[u8]; 6] = [b"", b"a", b"a\n", b"a\r\nb", b"a\r\n\r\n", b"caf\xe9\n"];

    fn block(lines: &str) -> Block {
        Block {
            comment: Comment::Slashes,
            lines: lines.to_owned(),
            place: |file| Ok(file.len()),
            skeleton: "",
        }
    }

    #[test]
    fn a_block_is_replaced_and_removed_without_a_trace() {
        for file in FILES {
            let once = block("new").insert(Some(file)).unwrap();
            let earlier = block("old\nlines").insert(Some(file)).unwrap();
            assert_eq!(block("new").insert(Some(&earlier)).unwrap(), once);
            assert_eq!(block("new").remove(&once).unwrap().as_deref(), Some(file));
        }
    }

    #[test]
    fn a_file_that_we_made_goes_unless_the_user_added_to_it() {
        let made = block("ours").insert(None).unwrap();
        assert_eq!(block("ours").remove(&made).unwrap(), None);
        let extended = [&made[..], b"theirs\n"].concat();
        assert_eq!(
            block("ours").remove(&extended).unwrap().unwrap(),
            b"theirs\n"
        );
    }

    #[test]
    fn a_line_is_added_once_and_removed_without_a_trace() {
        for file in FILES {
            let once = add_line(file, "-Dours");
            assert_eq!(add_line(&once, "-Dours"), once);
            assert_eq!(remove_line(&once, "-Dours").unwrap_or_default(), file);
        }
    }
}
