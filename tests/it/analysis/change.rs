//! Finding the change under test.

use serde_json::Value;

use super::shop::{CART, SPECTRUM, Shop, TAX, assert_holds, places};
use crate::support::{self, commit_all, write};

fn changed(report: &Value) -> Vec<String> {
    let lines = report["lines"].as_array().unwrap().iter();
    let mut found = places(
        &lines
            .filter(|line| line["changed"] == true)
            .cloned()
            .collect(),
    );
    found.sort();
    found
}

fn probability(report: &Value, place: &str) -> f64 {
    let at = places(&report["lines"])
        .iter()
        .position(|known| known == place);
    report["lines"][at.unwrap()]["probability"]
        .as_f64()
        .unwrap()
}

/// A branch with one commit, whose `main` has moved on since.
fn on_a_branch() -> Shop {
    let shop = Shop::red().committed();
    shop.git(&["branch", "work"]);
    shop.edit(CART, "sum += price", "sum += (price)");
    commit_all(shop.path());
    shop.git(&["checkout", "--quiet", "work"]);
    shop.edit(CART, "= sum;", "= this.sum;");
    commit_all(shop.path());
    shop
}

#[test]
fn a_branch_brings_its_commits_and_uncommitted_work_as_a_prior() {
    let shop = on_a_branch();
    shop.edit(CART, "return total", "return (total)");
    let (report, plain) = (shop.report(&[]), shop.report(&["--no-diff"]));
    assert_eq!(changed(&report), ["Cart.java:11", "Cart.java:15"]);
    assert_holds(&report["change"], "since main");
    assert_holds(&report["lines"], "changed since main");
    assert!(probability(&report, "Cart.java:11") > probability(&plain, "Cart.java:11"));
    assert!(probability(&report, "Cart.java:7") > 0.0);
    assert!(changed(&plain).is_empty());
    assert_eq!(changed(&shop.report(&["--base", "HEAD"])), ["Cart.java:15"]);
}

#[test]
fn a_pull_requests_merge_commit_brings_the_pull_request() {
    let shop = on_a_branch();
    shop.git(&["checkout", "--quiet", "--detach", "main"]);
    shop.git(&["merge", "--quiet", "--no-edit", "work"]);
    shop.git(&["branch", "--delete", "main", "work"]);
    let mut command = support::faultline(shop.path());
    command
        .env("GITHUB_BASE_REF", "main")
        .env("GITHUB_SHA", shop.git(&["rev-parse", "HEAD"]));
    let json = support::stdout_with(0, command.args(["analyze", SPECTRUM, "--format", "json"]));
    let report: Value = serde_json::from_str(&json).unwrap();
    assert_eq!(changed(&report), ["Cart.java:11"]);
    assert_holds(&report["change"], "in this pull request");
}

#[test]
fn a_rename_marks_only_the_edited_lines() {
    let shop = Shop::red();
    let old = "src/main/java/shop/Basket.java";
    std::fs::rename(shop.path().join(CART), shop.path().join(old)).unwrap();
    let shop = shop.committed();
    std::fs::rename(shop.path().join(old), shop.path().join(CART)).unwrap();
    shop.edit(CART, "= sum;", "= this.sum;");
    assert_eq!(changed(&shop.report(&[])), ["Cart.java:11"]);
}

#[test]
fn a_pure_deletion_points_at_its_neighbours() {
    let shop = Shop::red();
    shop.edit(
        CART,
        "        sum += price;",
        "        check(price);\n        sum += price;",
    );
    let shop = shop.committed();
    shop.edit(CART, "        check(price);\n", "");
    let (report, plain) = (shop.report(&[]), shop.report(&["--no-diff"]));
    assert_holds(
        &report["lines"],
        "next to lines deleted since the last commit",
    );
    assert!(probability(&report, "Cart.java:7") > probability(&plain, "Cart.java:7"));
}

#[test]
fn a_diff_file_is_read_however_it_was_saved() {
    let shop = Shop::red().committed();
    shop.edit(CART, "= sum;", "= this.sum;");
    let diff = shop.git(&["diff"]) + "\n";
    shop.edit(TAX, "70", "7");
    let powershell = format!("\u{feff}{}", diff.replace('\n', "\r\n"));
    let utf16 = powershell
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [diff.into_bytes(), utf16] {
        write(shop.path(), "change.diff", bytes);
        let report = shop.report(&["--diff", "change.diff"]);
        assert_eq!(changed(&report), ["Cart.java:11"]);
        assert_holds(&report["change"], "in change.diff into account (1 file)");
    }
}

#[test]
fn without_a_change_the_report_says_why() {
    let shop = Shop::red();
    assert_holds(&shop.report(&[])["change"], "not a git repository");
    write(shop.path(), "empty.diff", "");
    assert_holds(
        &shop.report(&["--diff", "empty.diff"])["change"],
        "the diff is empty",
    );
    let shop = shop.committed();
    assert_holds(&shop.report(&[])["change"], "git shows no change");
    assert_holds(
        shop.refusal(&["analyze", SPECTRUM, "--base", "nowhere"]),
        "nowhere",
    );

    shop.edit(TAX, "70", "7");
    commit_all(shop.path());
    assert_holds(&shop.report(&[])["change"], "in the last commit");
    let url = format!("file://{}", shop.path().display());
    shop.git(&["clone", "--quiet", "--depth", "1", &url, "shallow"]);
    let report = support::analyze(&shop.path().join("shallow"), &[SPECTRUM]);
    assert_holds(&report["change"], "too shallow");
    assert_eq!(places(&report["lines"])[0], "Cart.java:13");
}

#[test]
fn a_push_of_several_commits_brings_them_all() {
    let shop = Shop::red().committed();
    let before = shop.git(&["rev-parse", "HEAD"]);
    for (from, to) in [
        ("= sum;", "= this.sum;"),
        ("return total", "return (total)"),
    ] {
        shop.edit(CART, from, to);
        commit_all(shop.path());
    }
    let mut command = support::faultline(shop.path());
    command
        .env("CI_COMMIT_BEFORE_SHA", before)
        .args(["analyze", SPECTRUM, "--format", "json"]);
    let report: Value = serde_json::from_str(&support::stdout_with(0, &mut command)).unwrap();
    assert_eq!(changed(&report), ["Cart.java:11", "Cart.java:15"]);
}
