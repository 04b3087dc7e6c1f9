//! One comment for each job, and what happens when it cannot be written.

use serde_json::json;

use super::mock::{Answer, GitHub};
use super::{Step, TOKEN, green_report, red_report};

#[test]
fn a_red_run_comments_and_a_green_one_updates_that_comment() {
    let github = GitHub::start();
    Step::new(&github, &green_report()).run();
    assert!(github.comments().is_empty());

    let mut step = Step::new(&github, &red_report());
    let log = step.run();
    assert!(
        log.starts_with(
            "::error file=src/my shop/Cart.java,line=42,endLine=42,title=faultline%3A guess (61%25)::"
        ),
        "{log}"
    );
    assert_eq!(
        step.file("outputs"),
        "status=red\nfailed=1\ncc=1\nsuspect=src/my shop/Cart.java:42\ncomment-url=comment-0\n"
    );
    let comment = &github.comments()[0];
    let permalink = format!(
        "({}/shop/cart/blob/0123456789abcdef/src/my%20shop/Cart.java#L42)",
        github.url
    );
    for part in [
        &permalink,
        "changed here",
        "`CartTest.discount` failed: `expected 1`",
        "`CartTest.empty`: 90% likely",
        "probably ran the fault and passed by luck",
    ] {
        assert!(comment.contains(part), "{part} in {comment}");
    }
    assert!(comment.ends_with(&step.file("summary")));

    Step::new(&github, &green_report()).run();
    let [comment] = &github.comments()[..] else {
        panic!()
    };
    assert!(comment.contains("All 2 tests passed.") && !comment.contains("Cart.java"));
    Step::new(&github, &green_report())
        .with(&["--build-failed"])
        .run();
    assert!(github.comments()[0].contains("The build failed"));
}

#[test]
fn jobs_of_a_matrix_keep_their_own_comments() {
    let github = GitHub::start();
    Step::new(&github, &red_report())
        .with(&["--matrix", r#"{"java": 17}"#])
        .run();
    Step::new(&github, &red_report())
        .with(&["--matrix", r#"{"java": 21}"#])
        .run();
    Step::new(&github, &green_report())
        .with(&["--matrix", "{\n  \"java\": 17\n}"])
        .run();
    let [first, second] = &github.comments()[..] else {
        panic!()
    };
    assert!(
        first.contains("✅ faultline · `test (17)`")
            && second.contains("❌ faultline · `test (21)`")
    );
}

#[test]
fn our_comment_is_found_on_a_later_page_and_a_copy_of_it_is_left_alone() {
    for user in [None, Some("maintainer")] {
        let earlier = GitHub::start();
        Step::new(&earlier, &red_report()).run();
        let (github, copy) = (GitHub::start(), earlier.comments().remove(0));
        github.state().user = user;
        for _ in 0..230 {
            github.state().add_comment(Some("stranger"), &copy);
        }
        Step::new(&github, &red_report()).run();
        Step::new(&github, &green_report()).run();
        let comments = github.comments();
        assert_eq!(comments[..230], vec![copy; 230]);
        assert!(comments.len() == 231 && comments[230].contains("✅"));
    }
}

#[test]
fn a_slow_older_run_does_not_overwrite_a_newer_one() {
    let github = GitHub::start();
    Step::new(&github, &red_report()).run();
    let mut older = Step::new(&github, &green_report());
    older.command.env("GITHUB_RUN_ID", "99");
    older.run();
    assert!(github.comments()[0].contains("❌"));
}

#[test]
fn a_read_only_token_is_a_notice_and_the_summary_and_annotations_stay() {
    let github = GitHub::start();
    github.state().is_read_only = true;
    let mut step = Step::new(&github, &red_report());
    let log = step.run();
    assert!(
        log.contains("::error file=") && log.contains("::notice title=faultline::No comment"),
        "{log}"
    );
    assert!(step.file("summary").contains("Cart.java:42"));
    assert_eq!(github.state().requests.len(), 2);
}

#[test]
fn a_short_rate_limit_is_waited_out_and_a_long_one_is_not() {
    let github = GitHub::start();
    let limited = Answer::new(403, json!({"message": "API rate limit exceeded"}));
    let spent = limited
        .clone()
        .header("x-ratelimit-remaining", 0)
        .header("x-ratelimit-reset", u32::MAX);
    github
        .state()
        .script
        .extend([("GET", spent), ("POST", limited.header("Retry-After", 1))]);
    assert!(
        Step::new(&github, &red_report())
            .run()
            .contains("::warning title=faultline::No comment")
    );
    assert_eq!(github.state().requests.len(), 1);

    let start = std::time::Instant::now();
    Step::new(&github, &red_report()).run();
    assert!(start.elapsed().as_secs() >= 1);
    assert_eq!(github.comments().len(), 1);
}

#[test]
fn server_errors_neither_double_the_comment_nor_fail_the_step_nor_show_the_token() {
    let github = GitHub::start();
    let broken = Answer::new(500, json!({"message": format!("bad\n::error::{TOKEN}")}));
    github.state().script.push_back((
        "POST",
        Answer {
            is_late: true,
            ..broken.clone()
        },
    ));
    Step::new(&github, &red_report()).run();
    assert_eq!(github.comments().len(), 1);

    github.state().script.extend(vec![("GET", broken); 3]);
    let log = Step::new(&github, &green_report()).run();
    assert!(
        log.starts_with("::warning") && log.contains("500") && log.lines().count() == 1,
        "{log}"
    );
}

#[test]
fn the_token_follows_no_link_or_redirect_to_another_server() {
    let (github, other) = (GitHub::start(), GitHub::start());
    let link = Answer::new(200, json!([]))
        .header("Link", format!("<{}/api/v3/x>; rel=\"next\"", other.url));
    let redirect = Answer::new(307, json!({})).header("Location", &other.url);
    for answer in [link, redirect] {
        github.state().script.push_back(("GET", answer));
        assert!(
            Step::new(&github, &red_report())
                .run()
                .contains("::warning")
        );
    }
    assert!(other.state().requests.is_empty());
}
