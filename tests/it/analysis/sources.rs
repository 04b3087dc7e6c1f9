//! Sources and diffs as projects really keep them.

use serde_json::{Value, json};

use super::shop::{self, CART, SPECTRUM, Shop, assert_holds, places};
use crate::support::{commit_all, write};

const BROKEN: &str = "total += discount;";

fn changed(report: &Value) -> Vec<String> {
    let lines = report["lines"].as_array().unwrap().iter();
    places(
        &lines
            .filter(|line| line["changed"] == true)
            .cloned()
            .collect(),
    )
}

/// Gives the run the digest that the agent would compute for Cart.java as it is now.
fn record(shop: &Shop) {
    let (source, mut crc) = (shop.read(CART), flate2::Crc::new());
    crc.update(source.as_bytes());
    let mut header = shop::header();
    header["digests"] = json!([format!("{:x}{:08x}", source.len(), crc.sum()), null]);
    write(shop.path(), SPECTRUM, shop::text(&header, &shop::tests()));
}

#[test]
fn the_version_that_ran_is_found_in_git_and_later_edits_are_no_change() {
    let shop = Shop::red();
    record(&shop);
    shop.edit(CART, "+= discount", "-= discount");
    let shop = shop.committed();
    shop.edit(CART, "-= discount", "+= discount");
    commit_all(shop.path());
    let before = shop.report(&[]);
    shop.edit(CART, "package shop;", "// one\n// two\npackage shop;");
    for _ in ["uncommitted", "committed"] {
        let report = shop.report(&[]);
        assert_eq!(places(&report["lines"])[0], "Cart.java:15");
        assert_eq!(report["lines"][0]["source"], BROKEN);
        assert_eq!(
            report["lines"][0]["probability"],
            before["lines"][0]["probability"]
        );
        assert_eq!(changed(&report), ["Cart.java:15"]);
        assert_holds(&report["notices"], "differs from what ran");
        shop.git(&["commit", "--all", "--allow-empty", "--message", "Later"]);
    }
}

#[test]
fn a_version_that_is_gone_is_not_shown() {
    let shop = Shop::red();
    record(&shop);
    write(shop.path(), CART, shop.read(CART).replace('\n', "\r\n"));
    assert_eq!(shop.report(&[])["lines"][0]["source"], BROKEN);
    shop.edit(CART, "package shop;", "// one\n// two\npackage shop;");
    let report = shop.report(&[]);
    assert_holds(&report["cautions"][0], "differs from what ran");
    assert!(
        report["lines"]
            .as_array()
            .unwrap()
            .iter()
            .all(|line| line["source"].is_null())
    );
}

#[test]
fn source_is_read_in_the_encoding_that_the_build_declares() {
    let property = "<project><properties><project.build.sourceEncoding>ISO-8859-1</project.build.sourceEncoding></properties></project>";
    let plugin = "<project><!-- <e>UTF-8</e> --><properties><e>Shift_JIS</e></properties><plugin><artifactId>maven-compiler-plugin</artifactId><configuration><encoding>${e}</encoding></configuration></plugin></project>";
    let (latin, japanese) = (
        (encoding_rs::WINDOWS_1252, "größe"),
        (encoding_rs::SHIFT_JIS, "表示"),
    );
    for (file, build, (encoding, word)) in [
        ("pom.xml", property, latin),
        ("pom.xml", plugin, japanese),
        (
            "build.gradle",
            "// options.encoding = 'UTF-8'\ncompileJava.options.encoding = 'MS932'",
            japanese,
        ),
        (
            "build.gradle",
            "def enc = 'Cp1252'\n[compileJava]*.options*.encoding = enc",
            latin,
        ),
        (
            "build.gradle.kts",
            "tasks.withType<JavaCompile> {\n  options.encoding = \"ISO-8859-1\"\n}",
            latin,
        ),
        (
            "gradle.properties",
            "org.gradle.jvmargs=-Xmx1g -Dfile.encoding=SJIS",
            japanese,
        ),
    ] {
        let (shop, line) = (Shop::red(), format!("{BROKEN} // {word}"));
        write(shop.path(), file, build);
        write(
            shop.path(),
            CART,
            encoding.encode(&shop.read(CART).replace(BROKEN, &line)).0,
        );
        assert_eq!(shop.report(&[])["lines"][0]["source"], line, "{build}");
    }
}

#[test]
fn a_diff_is_used_or_the_cause_is_named() {
    let shop = Shop::red();
    write(shop.path(), "Cart.orig", shop.read(CART));
    let shop = shop.committed();
    shop.edit(CART, "= sum;", "= this.sum;");
    let with = |diff: String| {
        write(shop.path(), "change.diff", diff);
        shop.report(&["--diff", "change.diff"])
    };
    let refusal = |diff: String| {
        write(shop.path(), "change.diff", diff);
        shop.refusal(&["analyze", SPECTRUM, "--diff", "change.diff"])
    };
    let diff = shop.git(&["diff"]) + "\n";
    for folder in [shop.path().to_str().unwrap(), "/home/ci/shop", "new"] {
        let report = with(diff.replace("+++ b/", &format!("+++ {folder}/")));
        assert_eq!(changed(&report), ["Cart.java:11"], "{folder}");
    }
    let foreign = with(diff.replace("shop/Cart", "bank/Loan"));
    assert_holds(
        &foreign["change"],
        "no change into account: the diff names no file of this project",
    );
    for option in ["--word-diff", "--word-diff=porcelain", "--color-words"] {
        assert_holds(refusal(shop.git(&["diff", option]) + "\n"), "--word-diff");
    }
    for lines in 1..diff.lines().count() {
        assert_holds(
            refusal(diff.split_inclusive('\n').take(lines).collect()),
            "cut off",
        );
    }

    write(shop.path(), ".gitattributes", "*.java -diff\n");
    assert_eq!(changed(&shop.report(&[])), ["Cart.java:11"]);
    assert_holds(refusal(shop.git(&["diff"])), ".gitattributes");
}

#[test]
fn white_space_is_a_change_only_inside_a_literal() {
    let shop = Shop::red();
    shop.edit(CART, "= sum;", "= sum + \"a b\".length(); // it's \"a b\"");
    shop.edit(
        CART,
        "discount > 0) {\n            total += discount;",
        "\"\"\"\n              a\n            \"\"\" != null) {",
    );
    let shop = shop.committed();
    write(
        shop.path(),
        CART,
        shop.read(CART)
            .replace("    ", "     ")
            .replace("  a\n", " a\n"),
    );
    shop.edit(CART, "it's \"a b\"", "it's \"a  b\"");
    assert_eq!(changed(&shop.report(&[])), ["Cart.java:13"]);
    shop.git(&["checkout", "."]);
    write(shop.path(), CART, shop.read(CART).replace("\n ", "\n     "));
    assert_holds(&shop.report(&[])["change"], "git shows no change");
    shop.edit(CART, "\"a b\".", "\"a  b\".");
    assert_eq!(changed(&shop.report(&[])), ["Cart.java:11"]);
}
