//! Which files in `--out` are replaced or removed.

use std::fs;

use faultline::report::folder::Folder;

use super::shop::{SPECTRUM, Shop, assert_holds};
use crate::builds::project::printed;
use crate::support::{faultline, write};

const REPORTS: [&str; 4] = ["report.html", "report.json", "summary.md", "junit.xml"];

fn names(shop: &Shop, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(shop.path().join(folder)).unwrap().flatten();
    let names = entries.map(|entry| entry.file_name().into_string().unwrap());
    let mut names: Vec<_> = names.filter(|name| !name.starts_with('.')).collect();
    names.sort();
    names
}

#[test]
fn a_file_that_names_faultline_or_is_empty_is_still_the_users() {
    let shop = Shop::red();
    for content in [
        "Notes on faultline",
        "",
        "### ❌ faultline\n\nA copy, with my notes",
    ] {
        write(shop.path(), "docs/summary.md", content);
        assert_holds(
            shop.refusal(&["analyze", SPECTRUM, "--out", "docs"]),
            "will not replace it",
        );
        assert_eq!(shop.read("docs/summary.md"), content);
    }
}

#[test]
fn a_report_that_the_user_edited_is_kept() {
    let shop = Shop::red();
    shop.summary(&[]);
    let edited = shop.read("target/faultline/report.html") + "My notes";
    write(shop.path(), "target/faultline/report.html", &edited);
    for _ in 0..2 {
        assert_holds(shop.summary(&[]), "faultline-report.html\n");
        assert_eq!(shop.read("target/faultline/report.html"), edited);
        assert_eq!(names(&shop, "target/faultline").len(), 6);
    }
}

#[cfg(unix)]
#[test]
fn what_the_build_writes_into_the_folder_is_kept_in_every_run() {
    let shop = Shop::red();
    let build = "echo '<faultline/>' >>reports/junit.xml; echo mine >>reports/summary.md";
    for runs in 1..=2 {
        let arguments = ["run", "--out", "reports", "--", "sh", "-c", build];
        let output = printed(0, faultline(shop.path()).args(arguments));
        assert_holds(output, "Ours is faultline-junit.xml");
        assert_eq!(
            shop.read("reports/junit.xml"),
            "<faultline/>\n".repeat(runs)
        );
        assert_eq!(shop.read("reports/summary.md"), "mine\n".repeat(runs));
        assert_holds(shop.read("reports/faultline-summary.md"), "### ");
        assert_eq!(names(&shop, "reports").len(), 8);
    }
}

#[test]
fn reports_of_the_first_release_are_replaced() {
    let shop = Shop::red();
    for out in ["target/faultline", "elsewhere"] {
        let beginnings = [
            "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"generator\" content=\"faultline\">\n",
            r#"{"version":1,"generator":"faultline 0.1.0","#,
            "### ✅ faultline\n\n",
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"faultline report\" tests=",
        ];
        for (name, beginning) in REPORTS.iter().zip(beginnings) {
            write(shop.path(), &format!("{out}/{name}"), beginning);
        }
        write(shop.path(), &format!("{out}/.faultline.lock"), "");
        shop.summary(&["--out", out]);
        assert_eq!(names(&shop, out).len(), 5);
        assert_holds(shop.read(&format!("{out}/summary.md")), "Cart.java");
    }
}

#[test]
fn any_file_of_an_earlier_run_is_removed() {
    let shop = Shop::red();
    let earlier = Folder::new(shop.path().join("out"), false).unwrap();
    earlier.put("undo-1.patch", b"ours").unwrap();
    write(shop.path(), "out/undo-2.patch", "ours");
    shop.summary(&["--out", "out"]);
    assert_eq!(names(&shop, "out")[5..], ["undo-2.patch"]);
}

#[test]
fn a_report_that_was_not_written_is_not_named() {
    let shop = Shop::red();
    let output = printed(
        2,
        faultline(shop.path()).args(["analyze", SPECTRUM, "--out", "pom.xml/out"]),
    );
    assert_holds(&output, "Cart.java:13");
    assert_holds(&output, "cannot write reports");
    assert!(!output.contains("report.html"), "{output}");
}
