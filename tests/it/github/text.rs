//! What tests print stays text, and stays inside GitHub's limits.

use serde_json::{Value, json};

use super::mock::GitHub;
use super::{Step, red_report};

/// A report with `text` wherever a user's text can stand, and `size` of everything.
fn report_full_of(text: &str, size: usize) -> Value {
    let mut report = red_report();
    let line = |rank| json!({"file": format!("{rank}/{text}"), "line": rank, "rank": rank, "tied": 1, "in_repository": true, "method": text, "source": text, "reasons": [text]});
    let test = |outcome| json!({"class": text, "name": text, "outcome": outcome, "message": text, "cc": outcome == "passed", "cc_lines": [0, 1]});
    report["lines"] = (1..=size).map(line).collect();
    report["tests"] = ["failed", "passed"]
        .into_iter()
        .flat_map(|outcome| vec![test(outcome); size])
        .collect();
    report["shown"] = size.into();
    for field in ["notices", "cautions"] {
        report[field] = json!(vec![format!("Of {text}"); size]);
    }
    report
}

/// The Markdown without its code spans and backslash escapes, as CommonMark finds them.
fn outside_code(line: &str) -> String {
    let (mut rest, mut outside) = (line, String::new());
    while let Some(first) = rest.chars().next() {
        let run = |text: &str| text.bytes().take_while(|&byte| byte == b'`').count();
        let skipped = match first {
            '\\' => 1 + rest[1..].chars().next().map_or(0, char::len_utf8),
            '`' => {
                let (fence, bytes) = (run(rest), rest.as_bytes());
                let closes = |&at: &usize| {
                    bytes[at] == b'`' && bytes[at - 1] != b'`' && run(&rest[at..]) == fence
                };
                fence
                    + (fence..rest.len())
                        .find(closes)
                        .expect("every span is closed")
            }
            _ => {
                outside.push(first);
                first.len_utf8()
            }
        };
        rest = &rest[skipped..];
    }
    outside
}

#[test]
fn names_and_messages_inject_no_command_markup_or_mention() {
    let payload = "@octocat #12 <img src=x> [link](https://example.com) </details> a|b\\|c ##[error]x %0A\r\n::stop-commands::x\nsuspect=other";
    for ticks in ["", "`", "``", "` `", "\\`", "`a`"] {
        let github = GitHub::start();
        let mut step = Step::new(
            &github,
            &report_full_of(&format!("{ticks}{payload}{ticks}{payload}"), 2),
        );
        let log = step.run();
        let is_ours = |line: &str| {
            ["::error file=1/", "::notice file=2/", "Commented at"]
                .iter()
                .any(|start| line.starts_with(start))
        };
        assert!(
            log.lines().count() == 3 && log.lines().all(is_ours),
            "{log}"
        );
        assert!(
            !log.contains("##[") && !log.contains('\r') && log.contains("%250A"),
            "{log}"
        );
        assert_eq!(step.file("outputs").lines().count(), 5);
        let comment = github.comments().remove(0);
        let markup = comment
            .lines()
            .map(outside_code)
            .collect::<Vec<_>>()
            .join("\n");
        for live in ["@octocat", "#12", "<img", "[link]", "https://example"] {
            assert!(!markup.contains(live), "{live} in {markup}");
        }
        assert_eq!(
            markup.matches("<details").count(),
            markup.matches("</details>").count()
        );
        for row in comment.lines().filter(|line| line.starts_with('|')) {
            assert_eq!(
                row.replace("\\\\", "")
                    .replace("\\|", "")
                    .matches('|')
                    .count(),
                5,
                "{row}"
            );
        }
    }
}

#[test]
fn five_hundred_failures_stay_inside_the_limits_with_the_best_lines_first() {
    let github = GitHub::start();
    let log = Step::new(&github, &report_full_of(&"é<".repeat(300), 500)).run();
    let annotations: Vec<_> = log.lines().filter(|line| line.starts_with("::")).collect();
    assert!(annotations.len() <= 10 && annotations[0].starts_with("::error file=1/"));
    assert!(
        annotations
            .iter()
            .all(|line| line.rsplit("::").next().unwrap().chars().count() < 4096)
    );
    let comment = github.comments().remove(0);
    assert!(
        comment.len() < 65_536
            && comment.contains("| 1 |")
            && comment.contains("500 failing tests")
    );
}
