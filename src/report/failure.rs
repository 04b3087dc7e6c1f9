//! What matters in a failure's message: the values that were compared, and the root cause.

use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::data::trace::{Exception, Trace};
use crate::secrets;
use crate::text::{self, count};

const MESSAGE_WIDTH: usize = 300;
const TEXT_LINES: usize = 12;
/// The difference between shorter values needs no mark.
const SHORT_VALUE: usize = 16;
/// How much of a long value is shown before its difference, and of the difference.
const LEAD: usize = 36;
const DIFFERENCE: usize = 60;

/// How assertion libraries word a comparison.
static COMPARISONS: LazyLock<[Regex; 4]> = LazyLock::new(|| {
    [
        // JUnit, and Spring's matchers.
        r"expected: ?<(?<expected>.*)> but was: ?<(?<actual>.*)>",
        // TestNG.
        r"expected \[(?<expected>.*)\] but found \[(?<actual>.*)\]",
        // AssertJ and Truth.
        r"(?m:^)expected *:\s+(?<expected>.*)\n *but was *:\s+(?<actual>.*)",
        r"Expecting(?: actual)?:\s+(?<actual>.*?)\s+to be equal to:\s+(?<expected>.*?)\s+but was not\.",
    ]
    .map(|pattern| Regex::new(&format!("(?s)^(?<text>.*?){pattern}$")).expect("the patterns are valid"))
});

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FailureDetail {
    /// The first lines of the message, without the comparison. They are laid out for a fixed-width font.
    pub text: Vec<String>,
    /// Set together with `actual`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub actual: Option<Value>,
    /// The first cause between the two that adds something, such as the bean that Spring could not create.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// The deepest cause in one line, where another exception wraps it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub root_cause: Option<String>,
}

/// A compared value on one line: `before`, `differs` and `after` in a row, with `…` for what is cut.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Value {
    pub before: String,
    /// Empty in both values where they are short, and need no mark.
    pub differs: String,
    pub after: String,
}

impl FailureDetail {
    pub fn of(trace: &str) -> Option<Self> {
        let trace = Trace::parse(trace);
        let thrown = telling(&trace)?;
        let mut message = titled(thrown);
        let mut detail = Self {
            cause: cause(&trace, thrown),
            root_cause: root_cause(&trace, thrown),
            ..Self::default()
        };
        // Truth prints no class before its message.
        let is_check = thrown.is_assertion() || !thrown.kind.contains('.');
        // `assertAll` and soft assertions hold several comparisons.
        let is_single = is_check && message.matches("but was").count() < 2;
        let compared =
            (COMPARISONS.iter().filter(|_| is_single)).find_map(|it| it.captures(&message));
        if let Some(found) = compared {
            let [expected, actual] = Value::pair([&found["expected"], &found["actual"]]);
            (detail.expected, detail.actual) = (Some(expected), Some(actual));
            message = found["text"]
                .trim_end()
                .trim_end_matches(['=', '>', ','])
                .trim_end()
                .to_owned();
        }
        let lines: Vec<_> = message
            .lines()
            .filter(|line| !line.trim().is_empty())
            .collect();
        let shown =
            |line: &&str| without_middle(&line.trim_end().replace('\t', "    "), MESSAGE_WIDTH);
        detail.text = lines.iter().take(TEXT_LINES).map(shown).collect();
        if let hidden @ 1.. = lines.len().saturating_sub(TEXT_LINES) {
            detail
                .text
                .push(format!("… {}", count(hidden, "more line")));
        }
        Some(detail)
    }

    pub(super) fn mask_secrets(&mut self) {
        let values = self.expected.iter_mut().chain(&mut self.actual);
        let parts = values.flat_map(|it| [&mut it.before, &mut it.differs, &mut it.after]);
        (parts
            .chain(&mut self.text)
            .chain(&mut self.cause)
            .chain(&mut self.root_cause))
        .for_each(secrets::mask_in);
    }

    /// All of it for a fixed-width font, with a caret where long values first differ.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = self.text.clone();
        if let (Some(expected), Some(actual)) = (&self.expected, &self.actual) {
            for (label, it) in [("expected:", expected), ("but was: ", actual)] {
                lines.push(format!("{label} {}{}{}", it.before, it.differs, it.after));
            }
            if expected.differs != actual.differs && !actual.before.is_empty() {
                lines.push(" ".repeat("expected: ".len() + actual.before.chars().count()) + "^");
            }
        }
        lines.extend(self.cause.iter().map(|it| format!("caused by: {it}")));
        lines.extend(self.root_cause.iter().map(|it| format!("root cause: {it}")));
        lines
    }
}

impl Value {
    fn pair(values: [&str; 2]) -> [Self; 2] {
        let visible = |value: &str| -> Vec<char> {
            let value = if value.is_empty() { "\"\"" } else { value };
            value
                .replace('\n', "\\n")
                .replace('\t', "\\t")
                .chars()
                .collect()
        };
        let [one, other] = values.map(visible);
        let (longer, shorter) = (one.len().max(other.len()), one.len().min(other.len()));
        let same = |pair: &(&char, &char)| pair.0 == pair.1;
        let prefix = one.iter().zip(&other).take_while(same).count();
        let suffix = (one
            .iter()
            .rev()
            .zip(other.iter().rev())
            .take_while(same)
            .count())
        .min(shorter - prefix);
        let string = |characters: &[char]| String::from_iter(characters);
        [one, other].map(|value| match longer <= SHORT_VALUE {
            true => Self {
                before: string(&value),
                ..Self::default()
            },
            false => Self {
                before: match prefix > LEAD {
                    true => format!("…{}", string(&value[prefix - LEAD + 1..prefix])),
                    false => string(&value[..prefix]),
                },
                differs: text::shortened(&string(&value[prefix..value.len() - suffix]), DIFFERENCE),
                after: text::shortened(&string(&value[value.len() - suffix..]), LEAD),
            },
        })
    }
}

/// The failure in one line.
pub fn message(trace: &str) -> Option<String> {
    let trace = Trace::parse(trace);
    let thrown = telling(&trace)?;
    Some(match root_cause(&trace, thrown) {
        Some(root) => {
            let wrapper = text::one_line(&titled(thrown), MESSAGE_WIDTH / 3);
            text::shortened(&format!("{wrapper} Root cause: {root}"), MESSAGE_WIDTH)
        }
        None => text::one_line(&titled(thrown), MESSAGE_WIDTH),
    })
}

/// A wrapper, such as ExceptionInInitializerError, often has no message of its own.
fn telling<'t, 'a>(trace: &'t Trace<'a>) -> Option<&'t Exception<'a>> {
    let thrown = trace.exceptions.first();
    thrown.filter(|it| !it.message.is_empty()).or(trace.root())
}

fn cause(trace: &Trace, thrown: &Exception) -> Option<String> {
    let [_, between @ .., root] = &trace.exceptions[..] else {
        return None;
    };
    let is_said = |cause: &Exception| {
        [thrown, root]
            .iter()
            .any(|it| it.message.contains(cause.message))
    };
    between
        .iter()
        .find(|cause| !is_said(cause))
        .map(in_one_line)
}

fn root_cause(trace: &Trace, thrown: &Exception) -> Option<String> {
    trace
        .root()
        .filter(|&root| !std::ptr::eq(root, thrown))
        .map(in_one_line)
}

fn in_one_line(thrown: &Exception) -> String {
    without_middle(&text::one_line(&titled(thrown), usize::MAX), MESSAGE_WIDTH)
}

/// The whole message, after the exception's class where that tells something.
fn titled(thrown: &Exception) -> String {
    match (thrown.simple_kind(), thrown.whole_message()) {
        (kind, message) if message.is_empty() => kind.to_owned(),
        (kind, message) if kind.is_empty() || thrown.is_assertion() => message,
        (kind, message) => format!("{kind}: {message}"),
    }
}

/// Wrappers put their cause at the end of a message, so both ends are kept.
fn without_middle(line: &str, width: usize) -> String {
    let length = line.chars().count();
    if length <= width {
        return line.to_owned();
    }
    let end: String = line.chars().skip(length - width / 2).collect();
    text::shortened(line, width - width / 2) + &end
}
