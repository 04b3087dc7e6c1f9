//! `report.html`, driven in Chromium and Firefox by the scripts in `tests/browser`.

use std::io::Read;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::shop::{self, CART, CART_TEST, Shop, assert_holds, test};
use crate::builds::project::{Project, printed};
use crate::support::{self, analyze, checkout, corpus_data, output_with, skip, write};

const MARKUP: &str = "</script><img src=x onerror=\"document.title='injected'\">";

/// Runs a script on the pages in a folder. Each is `NAME/report.html`.
fn drive(script: &str, pages: &Path) {
    let find = |names: &[&str]| names.iter().find_map(|name| which::which(name).ok());
    let chromium = find(&["chromium", "chromium-browser", "google-chrome"]);
    let Some(chromium) = chromium.filter(|_| checkout("node_modules/playwright-core").exists())
    else {
        return skip("needs Chromium and `npm ci`");
    };
    let mut node = std::process::Command::new("node");
    node.arg(checkout("tests/browser").join(script))
        .env("CHROMIUM", chromium)
        .env("PAGES", pages);
    match find(&["firefox-esr", "firefox"]) {
        Some(firefox) => drop(node.env("FIREFOX", firefox)),
        None => skip("needs Firefox for half of its checks"),
    }
    output_with(0, &mut node);
}

/// As on a developer's machine, wherever this test runs.
fn locally(mut command: std::process::Command) -> std::process::Command {
    command.env_remove("CI").env_remove("JENKINS_URL");
    command
}

fn publish(shop: &Shop, pages: &Path, name: &str) {
    let mut faultline = locally(support::faultline(shop.path()));
    faultline.args(["analyze", shop::SPECTRUM, "--out"]);
    output_with(0, faultline.arg(pages.join(name)));
}

fn with_markup() -> Shop {
    let mut tests = shop::tests();
    tests[1]["name"] = format!("positive {MARKUP}").into();
    let shop = Shop::with(&tests).committed();
    shop.edit(CART, "+= discount;", &format!("+= discount; // {MARKUP}"));
    shop
}

fn with_two_causes() -> Shop {
    let mut tests = shop::tests();
    tests.push(test("TaxTest.reduced", "failed", &[0, 5, 6]));
    Shop::with(&tests)
}

/// Its input has no counts either, like GZoltar's.
fn with_database_down() -> Shop {
    let mut tests = shop::tests();
    tests[0]["trace"] = "org.postgresql.util.PSQLException: The attempt failed.\nCheck the host.\n\
        \tat shop.Cart.total(Cart.java:13)\nCaused by: java.net.ConnectException: Connection refused"
        .into();
    for test in &mut tests {
        test.as_object_mut().unwrap().remove("counts");
    }
    Shop::with(&tests)
}

/// The modules `north` and `south` each have a `shop.Item` and a `shop.ItemTest`, which fails.
fn with_namesakes() -> Shop {
    let (shop, modules) = (Shop::red(), ["north", "south"]);
    let method = |file| json!({"file": file, "class": "shop.Item", "name": "price"});
    let header = json!({
        "format": "faultline-spectrum", "version": 1,
        "files": ["shop/Item.java", "shop/Item.java"], "modules": modules,
        "methods": [method(0), method(1)], "lines": {"method": [0, 1], "number": [80, 80]}
    });
    let tests = modules.iter().zip(0..).map(|(module, line)| {
        let source = format!(
            "{}        return {module}Price();\n{}",
            "//\n".repeat(79),
            "//\n".repeat(80)
        );
        write(
            shop.path(),
            &format!("{module}/src/main/java/shop/Item.java"),
            source,
        );
        let mut failing = test("ItemTest.price", "failed", &[line]);
        failing["module"] = (*module).into();
        failing["trace"] =
            "java.lang.IllegalStateException\n\tat shop.Item.price(Item.java:80)".into();
        failing
    });
    write(
        shop.path(),
        shop::SPECTRUM,
        shop::text(&header, &tests.collect::<Vec<_>>()),
    );
    shop
}

/// Past every limit of the page: on lines, on the tests of a line, and on traces.
fn too_large_for_the_page() -> Shop {
    const LINES: u32 = 20_500;
    let shop = Shop::red();
    let each_line = |value: fn(u32) -> u32| Vec::from_iter((0..LINES).map(value));
    let files = 0..LINES / 100;
    let header = json!({
        "format": "faultline-spectrum", "version": 1,
        "files": Vec::from_iter(files.clone().map(|file| format!("shop/Part{file:03}.java"))),
        "methods": Vec::from_iter(files.map(|file| json!({"file": file}))),
        "lines": {"method": each_line(|at| at / 100), "number": each_line(|at| at % 100 + 1)}
    });
    let trace = format!(
        "java.lang.AssertionError: no\n{}",
        "\tat lib.Deep.call(Deep.java:1)\n".repeat(600)
    );
    let failing = (0..130).map(|at| {
        let lines = if at < 13 { LINES } else { 10 };
        let mut failing = test(
            &format!("LargeTest.fails[{at}]"),
            "failed",
            &Vec::from_iter(0..lines),
        );
        failing["trace"] = trace.as_str().into();
        failing
    });
    let passing = (0..1000).map(|at| test(&format!("LargeTest.passes[{at}]"), "passed", &[0]));
    let tests: Vec<_> = failing.chain(passing).collect();
    write(shop.path(), shop::SPECTRUM, shop::text(&header, &tests));
    shop
}

/// One script for all of these, since starting a browser takes longer than any check.
#[test]
fn a_reader_can_explore_the_report_and_is_told_nothing_untrue() {
    let pages = tempfile::tempdir().unwrap();
    for (name, shop) in [
        ("shop", with_markup()),
        ("two-causes", with_two_causes()),
        ("database-down", with_database_down()),
        ("namesakes", with_namesakes()),
        ("cut", too_large_for_the_page()),
    ] {
        publish(&shop, pages.path(), name);
    }
    let html = std::fs::read_to_string(pages.path().join("shop/report.html")).unwrap();
    assert!(!html.contains("<img"));
    drive("guesses.js", pages.path());
}

#[test]
fn a_proof_comes_with_its_diff_experiments_and_lucky_test() {
    const ITEM: &str = "src/main/java/shop/Item.java";
    let (right, wrong) = ("price / 10", "unitPrice / 10 * quantity");
    let project = Project::copy("examples/maven");
    project.edit(ITEM, wrong, right);
    project.edit(
        CART_TEST,
        "    @Test\n    void itemsAddUp() {",
        r#"    @Test
    @org.junit.jupiter.api.Disabled("not before May")
    void later() {}

    @Test
    void bulkDiscountIsGiven() {
        assertEquals(true, cart.add("pen", 149, 20).subtotal() < 2980);
    }

    @Test
    @org.junit.jupiter.api.DisplayName("Prices of several goods")
    void itemsAddUp() {
        org.junit.jupiter.api.Assumptions.assumeTrue(cart.total() > 0, "the cart is empty");"#,
    );
    support::git(&project.root, &["init", "--quiet"]);
    support::commit_all(&project.root);
    project.edit(ITEM, right, wrong);
    let mut faultline = locally(project.faultline());
    printed(1, faultline.args(["run", "--", "mvn", "-B", "test"]));
    drive("proof.test.js", &project.root.join("target"));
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
    drive("large.test.js", folder.path());
}

/// The JSON that is packed into a page.
fn payload(html: &str) -> Value {
    let (_, packed) = html.split_once("id=\"payload\">").unwrap();
    let packed = BASE64_STANDARD.decode(packed.split('<').next().unwrap());
    let mut bytes = Vec::new();
    let packed = packed.unwrap();
    flate2::read::ZlibDecoder::new(&packed[..])
        .read_to_end(&mut bytes)
        .unwrap();
    let length = u32::from_le_bytes(bytes[..4].try_into().unwrap()) as usize;
    serde_json::from_slice(&bytes[4..4 + length]).unwrap()
}

#[test]
fn only_a_page_that_was_made_locally_names_the_checkout() {
    let shop = with_markup();
    let folder = shop.path().file_name().unwrap().to_str().unwrap();
    for (variable, is_named) in [("NO_CI", true), ("CI", false), ("JENKINS_URL", false)] {
        let mut faultline = locally(support::faultline(shop.path()));
        faultline.args(["analyze", shop::SPECTRUM, "--out", "out"]);
        output_with(0, faultline.env(variable, "true"));
        let html = shop.read("out/report.html");
        let all = format!("{html}{}", payload(&html));
        assert_eq!(all.contains(folder), is_named, "{variable}");
    }
}

#[test]
fn a_secret_in_a_tests_source_is_masked() {
    let (shop, secret) = (Shop::red(), "postgres://shop:tiger-lily-42@db");
    shop.edit(
        CART_TEST,
        "cart.add(10);",
        &format!("connect(\"{secret}\");"),
    );
    shop.summary(&["--out", "out"]);
    let payload = payload(&shop.read("out/report.html"));
    assert_holds(&payload["test_sources"][CART_TEST], "shop:***@db");
    assert!(!payload.to_string().contains("tiger-lily"));

    shop.edit(shop::SPECTRUM, "<12>", "<***>");
    shop.summary(&["--out", "out"]);
    let payload = self::payload(&shop.read("out/report.html"));
    assert_eq!(payload["test_sources"], json!({}));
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
