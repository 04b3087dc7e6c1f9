//! Reads a printed JVM stack trace.

/// The class of the frame that Cucumber makes up for a step of a feature file.
const STEP: &str = "✽";

/// The exception that failed a test, followed by its causes. Suppressed exceptions and their causes are neither.
#[derive(Debug, Default, PartialEq)]
pub struct Trace<'a> {
    pub exceptions: Vec<Exception<'a>>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Exception<'a> {
    /// Such as `java.lang.AssertionError`.
    pub kind: &'a str,
    /// Its first line that is not blank.
    pub message: &'a str,
    /// The lines that follow the first, with their indentation.
    pub continuation: Vec<&'a str>,
    /// Innermost first.
    pub frames: Vec<Frame<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame<'a> {
    /// The binary name, such as `shop.Cart$Item`.
    pub class: &'a str,
    pub method: &'a str,
    /// Such as `Cart.java`.
    pub file: Option<&'a str>,
    pub line: Option<u32>,
}

impl<'a> Trace<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut exceptions: Vec<Exception> = Vec::new();
        // The indentation of the suppressed exception that is being passed over. Its causes have the same.
        let mut suppressed = None;
        for whole in text.lines() {
            let (indentation, line) = (whole.len() - whole.trim_start().len(), whole.trim());
            if line.is_empty() && exceptions.is_empty() {
                continue;
            }
            if line.starts_with("Caused by: ") && suppressed.is_some_and(|it| indentation < it) {
                suppressed = None;
            } else if line.starts_with("Suppressed: ") && indentation > 0 {
                suppressed = suppressed.or(Some(indentation));
            }
            if let Some(current) = exceptions.last_mut().filter(|_| suppressed.is_some()) {
                // `assertAll` holds the failures themselves as suppressed exceptions.
                if current.kind.contains("MultipleFailures") {
                    current.frames.extend(Frame::parse(line));
                }
                continue;
            }
            match (exceptions.last_mut(), line.strip_prefix("Caused by: ")) {
                (None, _) => exceptions.push(Exception::titled(line)),
                (_, Some(title)) => exceptions.push(Exception::titled(title)),
                (Some(current), None) => match Frame::parse(line) {
                    Some(frame) => current.frames.push(frame),
                    // Truth and the JVM both put a line of their own in place of frames.
                    None if !current.frames.is_empty()
                        || whole.starts_with("\tat ")
                        || whole.starts_with("\t... ") => {}
                    None if current.message.is_empty() => current.message = line,
                    None => current.continuation.push(whole),
                },
            }
        }
        Self { exceptions }
    }

    /// The deepest cause: where things first went wrong.
    pub fn root(&self) -> Option<&Exception<'a>> {
        self.exceptions.last()
    }

    /// Every frame, from the root cause's innermost outwards.
    pub fn frames(&self) -> impl Iterator<Item = &Frame<'a>> {
        self.exceptions.iter().rev().flat_map(|e| &e.frames)
    }

    /// Where the test stood in its own class or feature file. Its own method tells more than a helper that it called.
    pub fn own_frame(&self, test: &super::Test) -> Option<&Frame<'a>> {
        if let Some(step) = self.frames().find(|frame| frame.class == STEP) {
            return Some(step);
        }
        let outermost = super::bare_class(&test.class).split('$').next();
        let own = || (self.frames()).filter(|frame| frame.class.split('$').next() == outermost);
        (own().find(|frame| test.name.starts_with(frame.method))).or_else(|| own().next())
    }

    /// Whether a check in the test failed, as opposed to an exception that nobody expected.
    pub fn is_assertion(&self) -> bool {
        self.exceptions.first().is_some_and(Exception::is_assertion)
    }
}

impl<'a> Exception<'a> {
    fn titled(title: &'a str) -> Self {
        let (kind, message) = title.split_once(':').unwrap_or((title, ""));
        let (kind, message) = match kind.contains(' ') {
            true => ("", title),
            false => (kind, message.trim()),
        };
        Self {
            kind,
            message,
            ..Self::default()
        }
    }

    /// All the lines of its message.
    pub fn whole_message(&self) -> String {
        let lines = [&[self.message], &self.continuation[..]].concat();
        lines.join("\n").trim_end().to_owned()
    }

    pub fn is_assertion(&self) -> bool {
        const MARKS: [&str; 5] = [
            "Assertion",
            "ComparisonFailure",
            "opentest4j.",
            "mockito.exceptions.verification.",
            "spockframework.runtime.",
        ];
        MARKS.iter().any(|mark| self.kind.contains(mark))
    }

    /// The kind without its package.
    pub fn simple_kind(&self) -> &'a str {
        self.kind.rsplit('.').next().unwrap_or_default()
    }
}

impl<'a> Frame<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let call = line.strip_prefix("at ")?;
        let (name, place) = call[..call.rfind(')')?].rsplit_once('(')?;
        if let Some(step) = name.strip_prefix(STEP).and_then(|it| it.strip_prefix('.')) {
            // Such as `classpath:shop/cart.feature:7`, or `file:///work/cart.feature:7`.
            let (uri, line) = place.rsplit_once(':')?;
            let path = uri.split_once(':').map_or(uri, |parts| parts.1);
            return Some(Self {
                class: STEP,
                method: step,
                file: Some(path.trim_start_matches('/')),
                line: line.parse().ok(),
            });
        }
        // Since Java 9 the loader and module come first: `app//shop.Cart.total`.
        let (class, method) = name.rsplit('/').next()?.rsplit_once('.')?;
        let (file, line) = match place.split_once(':') {
            Some((file, line)) => (Some(file), line.parse().ok()),
            None => (place.contains('.').then_some(place), None),
        };
        Some(Self {
            class,
            method,
            file,
            line,
        })
    }

    /// The package path of the frame's source, such as `shop/Cart.java`.
    pub fn package_path(&self) -> Option<String> {
        let file = self.file?;
        Some(match self.class.rsplit_once('.') {
            Some((package, _)) => format!("{}/{file}", package.replace('.', "/")),
            None => file.to_owned(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_causes_modules_and_native_frames() {
        let trace = Trace::parse(
            "java.lang.AssertionError: \r\nexpected 1\r\n\tat app//shop.CartTest.adds up(CartTest.kt:9)\r\n\
             Caused by: java.lang.NullPointerException\n\tat java.base/java.lang.System.arraycopy(Native Method)\n\
             \tat shop.Cart$Item.<init>(Cart.java:41)\n\t... 3 more\n",
        );
        assert!(trace.is_assertion());
        assert_eq!(trace.exceptions[0].message, "expected 1");
        assert_eq!(trace.root().unwrap().simple_kind(), "NullPointerException");
        let frames = trace.frames().map(|f| (f.package_path(), f.method, f.line));
        assert_eq!(
            frames.collect::<Vec<_>>(),
            [
                (None, "arraycopy", None),
                (Some("shop/Cart.java".into()), "<init>", Some(41)),
                (Some("shop/CartTest.kt".into()), "adds up", Some(9)),
            ]
        );
    }
}
