//! Small helpers for text that people read and type.

use std::borrow::Cow;
use std::io::Read;
use std::path::{Component, Path};

use encoding_rs_io::DecodeReaderBytesBuilder;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// The bytes as UTF-8, whichever byte-order mark they begin with.
pub fn decoded<R: Read>(bytes: R) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes)
}

/// Like [`decoded`] for text in memory. Malformed bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// `1,234`.
pub fn thousands(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// `1 test`, `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", thousands(number))
}

/// `a, b, c and 4 more`, with each name cut to `width`.
pub fn first_few<'a>(
    names: impl ExactSizeIterator<Item = &'a str>,
    few: usize,
    width: usize,
) -> String {
    let more = names.len().saturating_sub(few);
    let shown: Vec<_> = names.take(few).map(|name| one_line(name, width)).collect();
    match more {
        0 => shown.join(", "),
        _ => format!("{} and {} more", shown.join(", "), thousands(more)),
    }
}

/// A choice as the command line spells it.
pub fn value_name(value: &impl clap::ValueEnum) -> String {
    let possible = value.to_possible_value();
    possible.map_or_else(String::new, |value| value.get_name().to_owned())
}

/// One line of at most `width` characters, with nothing in it that a terminal would act on.
pub fn one_line(text: &str, width: usize) -> String {
    let plain = anstream::adapter::strip_str(text).to_string();
    let words = plain.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    shortened(&line, width)
}

/// At most `width` characters, ending in `…` where some were cut.
pub fn shortened(text: &str, width: usize) -> String {
    if text.chars().nth(width).is_none() {
        return text.to_owned();
    }
    let kept = text.chars().take(width.saturating_sub(1));
    kept.chain(['…']).collect()
}

/// Text for a log that neither a terminal nor a CI runner will take for a command.
pub fn inert(text: &str) -> String {
    let line = |line: &str| {
        let plain = anstream::adapter::strip_str(line).to_string();
        let plain = plain.replace(|c: char| c.is_control() && c != '\t', " ");
        // GitHub reads `::` at the start of a line and `##[` anywhere; Azure and TeamCity read `##name[`.
        let commands = usize::from(plain.trim_start().starts_with("::"));
        let plain = plain.replacen("::", ": :", commands);
        ["[", "vso[", "teamcity["]
            .iter()
            .fold(plain, |plain, command| {
                plain.replace(&format!("##{command}"), &format!("## {command}"))
            })
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

/// A relative path with `/` between its parts on every system, as git and reports spell it.
pub fn slashed(path: &Path) -> String {
    let parts = path.components().filter(|part| *part != Component::CurDir);
    let parts: Vec<_> = parts.map(|p| p.as_os_str().to_string_lossy()).collect();
    parts.join("/")
}

/// A relative path as part of a URL.
pub fn url_path(path: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'-')
        .remove(b'.')
        .remove(b'_')
        .remove(b'/');
    utf8_percent_encode(path, ESCAPED).to_string()
}

/// The `file:` URL of an absolute path.
pub fn file_url(path: &Path) -> String {
    let path = path
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    // The colon of a Windows drive must stay one.
    format!(
        "file:///{}",
        url_path(path.trim_start_matches('/')).replacen("%3A/", ":/", 1)
    )
}

/// One word for a POSIX shell.
pub fn shell_word(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:=,+".contains(c);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', "'\\''")),
    }
}

/// The last part of a path with `/` between its parts.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether `tail` is the last whole parts of `path`.
pub fn path_ends_with(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail)
        .is_some_and(|head| head.is_empty() || head.ends_with('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_line_drops_escapes_and_breaks() {
        assert_eq!(one_line("\u{1b}[31ma\u{1b}[0m\r\n\tb\u{9b}", 10), "a b");
        assert_eq!(one_line("abcdef", 4), "abc…");
    }

    #[test]
    fn counts_read_as_english() {
        assert_eq!(count(1, "test"), "1 test");
        assert_eq!(count(1_002_003, "test"), "1,002,003 tests");
    }

    #[test]
    fn a_tail_matches_whole_parts_only() {
        assert!(path_ends_with("src/shop/Cart.java", "shop/Cart.java"));
        assert!(!path_ends_with("src/workshop/Cart.java", "shop/Cart.java"));
    }
}
