//! `report.html`, driven in Chromium by the scripts in `tests/browser`.

use std::path::Path;

use super::shop::{self, CART, Shop, assert_holds};
use crate::support::{analyze, checkout, corpus_data, output_with, skip, write};

const MARKUP: &str = "</script><img src=x onerror=\"document.title='injected'\">";

fn drive(script: &str, page: &Path) {
    let browser = ["chromium", "chromium-browser", "google-chrome"]
        .iter()
        .find_map(|name| which::which(name).ok());
    let Some(browser) = browser.filter(|_| checkout("node_modules/playwright-core").exists())
    else {
        return skip("needs Chromium and `npm ci`");
    };
    let mut node = std::process::Command::new("node");
    node.arg(checkout("tests/browser").join(script))
        .env("BROWSER", browser)
        .env("PAGE", page);
    output_with(0, &mut node);
}

#[test]
fn a_reader_can_explore_the_report() {
    let mut tests = shop::tests();
    tests[1]["name"] = format!("positive {MARKUP}").into();
    let shop = Shop::with(&tests).committed();
    shop.edit(CART, "+= discount;", &format!("+= discount; // {MARKUP}"));
    shop.summary(&["--out", "out"]);
    assert!(!shop.read("out/report.html").contains("<img"));
    drive("small.test.js", &shop.path().join("out/report.html"));
}

#[test]
fn the_largest_run_makes_a_small_page_that_works_without_sources() {
    let Some(spectrum) = corpus_data("defects4j/Closure-10/run.spectrum.jsonl.zst") else {
        return;
    };
    let folder = tempfile::tempdir().unwrap();
    analyze(folder.path(), &[spectrum.to_str().unwrap(), "--out", "out"]);
    let page = folder.path().join("out/report.html");
    assert!(page.metadata().unwrap().len() < 5_000_000);
    drive("large.test.js", &page);
}

#[test]
fn no_source_from_outside_the_repository_is_shown() {
    let (shop, outside) = (Shop::red(), tempfile::tempdir().unwrap());
    write(outside.path(), "Secret.java", "secret\n".repeat(20));
    let absolute = outside.path().join("Secret.java");
    let relative = Path::new("..")
        .join(outside.path().file_name().unwrap())
        .join("Secret.java");
    for path in [absolute, relative] {
        let mut header = shop::header();
        header["files"][0] = path.to_str().into();
        write(
            shop.path(),
            shop::SPECTRUM,
            shop::text(&header, &shop::tests()),
        );
        let best = &shop.report(&[])["lines"][0];
        assert_holds(&best["file"], "Secret.java");
        assert!(best["in_repository"] == false && best["source"].is_null());
    }
}
