//! A file as lines of tokens, so that versions can be compared without their comments and layout.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let comment = r"//[^\n]*|/\*.*?\*/";
    let literal = r#""""(?:\\.|[^\\])*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"#;
    Regex::new(&format!(
        r"(?s-u){comment}|{literal}|[\w$\x80-\xff]+|\+\+|--|\n|\S"
    ))
    .expect("a literal")
});
static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?-u)[\w$\x80-\xff]+").expect("a literal"));

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Java,
    /// Kotlin, Groovy or Scala. Their strings can nest, so only lines that are all comment are passed over.
    JavaLike,
    /// XML, HTML or JSON, where a line seldom stands alone.
    Markup,
    Lines,
}

impl Syntax {
    pub fn of(path: &str, bytes: &[u8]) -> Self {
        match path.rsplit('.').next().unwrap_or_default() {
            // In an encoding such as Shift_JIS, half a character can look like a backslash.
            "java" if str::from_utf8(bytes).is_ok() => Self::Java,
            "java" | "kt" | "kts" | "groovy" | "gradle" | "scala" => Self::JavaLike,
            "xml" | "html" | "json" | "xsd" => Self::Markup,
            _ => Self::Lines,
        }
    }

    pub fn is_code(self) -> bool {
        matches!(self, Self::Java | Self::JavaLike)
    }
}

/// A line with content. One that a comment or a text block runs across takes in the lines that follow.
pub struct Row<'a> {
    /// Counted from 0.
    pub lines: Range<usize>,
    pub tokens: Vec<&'a [u8]>,
    /// Equal for rows that mean the same. It holds no line break.
    pub key: Vec<u8>,
}

impl Row<'_> {
    /// The brackets that it leaves open, less those that it closes.
    pub fn depth_change(&self) -> i32 {
        self.tokens.iter().map(|token| depth_change(token)).sum()
    }

    pub fn ends_with(&self, marks: &[u8]) -> bool {
        matches!(self.tokens.last(), Some([last]) if marks.contains(last))
    }
}

fn depth_change(token: &[u8]) -> i32 {
    match token {
        b"(" | b"[" | b"{" => 1,
        b")" | b"]" | b"}" => -1,
        _ => 0,
    }
}

/// Each with its line break.
pub fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

pub fn rows(bytes: &[u8], syntax: Syntax) -> Vec<Row<'_>> {
    let lines = lines(bytes);
    if !syntax.is_code() {
        let row = |(at, line): (usize, &&'_ [u8])| (at..at + 1, without_breaks(line));
        let rows = lines.iter().enumerate().map(row).zip(&lines);
        return (rows.map(|((lines, key), line)| Row {
            lines,
            key,
            tokens: words(line).collect(),
        }))
        .collect();
    }
    let (mut rows, mut tokens) = (Vec::new(), Vec::new());
    let (mut start, mut line) = (0, 0);
    let found = TOKEN.find_iter(bytes).map(|token| token.as_bytes());
    for token in found.chain([&b"\n"[..]]) {
        line += memchr::memchr_iter(b'\n', token).count();
        if token == b"\n" {
            let range = start..line.min(lines.len());
            if !tokens.is_empty() {
                let key = match syntax {
                    Syntax::Java => without_breaks(&tokens.join(&b' ')),
                    _ => without_breaks(lines[range.clone()].concat().trim_ascii()),
                };
                rows.push(Row {
                    lines: range,
                    tokens: std::mem::take(&mut tokens),
                    key,
                });
            }
            start = line;
        } else if !token.starts_with(b"//") && !token.starts_with(b"/*") {
            tokens.push(token);
        }
    }
    rows
}

fn without_breaks(text: &[u8]) -> Vec<u8> {
    let text = text.strip_suffix(b"\n").unwrap_or(text);
    let kept = text.iter().filter(|&&byte| byte != b'\r');
    kept.map(|&byte| if byte == b'\n' { 1 } else { byte })
        .collect()
}

pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    WORD.find_iter(text).map(|word| word.as_bytes())
}

pub fn has_word(text: &[u8], word: &str) -> bool {
    let is_letter = |at: Option<usize>| {
        (at.and_then(|at| text.get(at)))
            .is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let mut found = memchr::memmem::find_iter(text, word);
    found.any(|at| !is_letter(at.checked_sub(1)) && !is_letter(Some(at + word.len())))
}

/// The names that a row seems to declare. It is a guess, which only decides what is tried first.
pub fn declared<'a>(row: &Row<'a>) -> Vec<&'a [u8]> {
    const BEFORE_A_USE: [&[u8]; 10] = [
        b"return",
        b"new",
        b"throw",
        b"else",
        b"case",
        b"throws",
        b"extends",
        b"implements",
        b"in",
        b"assert",
    ];
    const BEFORE_A_NAME: [&[u8]; 8] = [
        b"class",
        b"interface",
        b"enum",
        b"record",
        b"object",
        b"fun",
        b"val",
        b"var",
    ];
    let is_name = |token: &[u8]| token[0].is_ascii_alphabetic() || token[0] == b'_';
    let tokens = &row.tokens[..];
    match tokens {
        [b"import", rest @ ..] => {
            return rest
                .iter()
                .copied()
                .rfind(|token| is_name(token))
                .into_iter()
                .collect();
        }
        // A constant of an enum.
        [name] | [name, b"," | b"(" | b";", ..]
            if !name.iter().any(u8::is_ascii_lowercase) && is_name(name) =>
        {
            return vec![name];
        }
        _ => {}
    }
    let declares = |at: &usize| {
        let (before, name, after) = (tokens[at - 1], tokens[*at], tokens.get(at + 1).copied());
        let follows_type = (is_name(before) && !BEFORE_A_USE.contains(&before))
            || before == b"]"
            || (before == b">" && !matches!(tokens[..at - 1].last(), Some(&b"-")));
        let is_followed = matches!(after, Some(b"(" | b"=" | b";" | b"," | b")" | b":"));
        is_name(name) && (BEFORE_A_NAME.contains(&before) || (follows_type && is_followed))
    };
    (1..tokens.len())
        .filter(declares)
        .map(|at| tokens[at])
        .collect()
}

/// The lines of the method with this name, from its annotations to its closing brace.
pub fn method_span(rows: &[Row], name: &str) -> Option<Range<usize>> {
    let names_it = |row: &Row| {
        // Kotlin and Spock allow a sentence for a name.
        declared(row).contains(&name.as_bytes())
            || (name.contains(' ') && memchr::memmem::find(&row.key, name.as_bytes()).is_some())
    };
    let declaration = rows.iter().position(names_it)?;
    let before = rows[..declaration]
        .iter()
        .rposition(|row| row.ends_with(b";{}"));
    let mut depth = 0;
    let closes = |row: &&Row| {
        depth += row.depth_change();
        depth <= 0 && row.ends_with(b";})")
    };
    let last = rows[declaration..]
        .iter()
        .find(closes)
        .unwrap_or(&rows[declaration]);
    Some(rows[before.map_or(0, |at| at + 1)].lines.start..last.lines.end)
}
