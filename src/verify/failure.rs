//! Whether a re-run failed in the same way as the build.

use std::sync::LazyLock;

use regex::Regex;

use crate::data::trace::Trace;

/// What differs between two runs of the same failure: addresses, generated names, ids, times and line numbers.
static INCIDENTAL: LazyLock<Regex> = LazyLock::new(|| {
    let parts = [
        r"@[0-9a-f]{4,}\b|0x[0-9a-f]+",
        r"\$(\$Lambda|MockitoMock|Proxy|\$SpringCGLIB)[\w$/]*",
        r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
        r"(/|\\)[^\s:]*\d{9,}|(localhost|127\.0\.0\.1):\d+",
        r"\.(java|kt|groovy|scala):\d+",
        r"(in unnamed module of )?loader \S+( @[0-9a-f]+)?",
    ];
    Regex::new(&parts.join("|")).expect("a literal")
});
static NUMBERED_WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"-?[\w.]*\d[\w.]*").expect("a literal"));
/// Said by a test that fails only because an earlier one met the real failure.
const ECHOES: [&str; 2] = [
    "Could not initialize class",
    "ApplicationContext failure threshold",
];

/// How a test ended in a trial.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Passed,
    /// It failed as in the build.
    Same,
    /// It failed as in the build but for some numbers, as a test with random data does.
    Alike,
    /// It failed in another way, hung or crashed.
    Different,
    /// It was skipped, or does not exist in this version.
    Absent,
}

impl Ending {
    pub fn reproduces(self) -> bool {
        matches!(self, Self::Same | Self::Alike)
    }

    /// Whether this ending without the change is the failure that `control` shows with it.
    pub fn is_older_than(self, control: Self, has_other_data: bool) -> bool {
        self == Self::Same || (self == Self::Alike && (control == Self::Alike || has_other_data))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Failure {
    kinds: Vec<String>,
    messages: String,
    /// The innermost method of the test's own class on the stack.
    method: Option<String>,
}

impl Failure {
    pub fn new(trace: &str, test_class: &str) -> Self {
        let parsed = Trace::parse(trace);
        let outermost = |class: &'_ str| class.split('$').next().map(str::to_owned);
        let own = parsed
            .frames()
            .find(|frame| outermost(frame.class) == outermost(test_class));
        let lines = trace.lines().map(str::trim);
        let messages: Vec<_> = lines
            .filter(|line| !line.starts_with("at ") && !line.starts_with("... "))
            .collect();
        Self {
            kinds: parsed
                .exceptions
                .iter()
                .map(|thrown| thrown.kind.to_owned())
                .collect(),
            messages: INCIDENTAL
                .replace_all(&messages.join("\n"), "")
                .into_owned(),
            // Lambdas are numbered by their place in the class.
            method: own.map(|frame| frame.method.trim_end_matches(char::is_numeric).to_owned()),
        }
    }

    pub fn is_echo(&self) -> bool {
        ECHOES.iter().any(|echo| self.messages.contains(echo))
    }

    /// `self` is how the test failed in the build.
    pub fn compare(&self, rerun: &Self) -> Ending {
        let unnumbered = |failure: &Self| {
            NUMBERED_WORD
                .replace_all(&failure.messages, "#")
                .into_owned()
        };
        let is_same_place = self.kinds == rerun.kinds && self.method == rerun.method;
        match () {
            () if is_same_place && self.messages == rerun.messages => Ending::Same,
            () if is_same_place && unnumbered(self) == unnumbered(rerun) => Ending::Alike,
            // Which test meets the real failure depends on which runs first.
            () if self.is_echo() || rerun.is_echo() => Ending::Alike,
            () => Ending::Different,
        }
    }

    /// Whether two tests failed so much alike that what stops one from being re-run will stop the other.
    pub fn resembles(&self, other: &Self) -> bool {
        let placeless = |failure: &Self| Self {
            method: None,
            ..failure.clone()
        };
        !self.messages.contains("expected")
            && placeless(self).compare(&placeless(other)) == Ending::Same
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failure_is_the_same_apart_from_what_each_run_changes() {
        let failure = |title: &str, method: &str| {
            Failure::new(
                &format!("{title}\n\tat shop.CartTest.{method}(CartTest.java:9)\n"),
                "shop.CartTest",
            )
        };
        let built = failure("a.Wrong: 3 items in Cart@1b6d3586", "adds");
        let ending = |title, method| built.compare(&failure(title, method));
        assert_eq!(
            ending("a.Wrong: 3 items in Cart@4554617c", "adds"),
            Ending::Same
        );
        assert_eq!(
            ending("a.Wrong: 4 items in Cart@4554617c", "adds"),
            Ending::Alike
        );
        assert_eq!(
            ending("a.Wrong: no items in Cart@1b6d3586", "adds"),
            Ending::Different
        );
        assert_eq!(
            ending("a.Other: 3 items in Cart@1b6d3586", "adds"),
            Ending::Different
        );
        assert_eq!(
            ending("a.Wrong: 3 items in Cart@1b6d3586", "setUp"),
            Ending::Different
        );
    }
}
