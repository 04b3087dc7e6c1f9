//! Damaged and hostile files.

use std::io::Write;
use std::path::Path;

use super::writers::{FORMATS, example, expected};
use super::{described, imported, refused};
use crate::support::write;

const COVERAGE: &str = "TN:t\nSF:a.c\nDA:1,1\nend_of_record\n";

/// Writes `head`, `filler` repeated to `mebibytes`, and `tail`. A name that ends in `.gz` is packed.
fn write_large(folder: &Path, name: &str, [head, filler, tail]: [&str; 3], mebibytes: usize) {
    let piece = |text: &str| {
        if !name.ends_with(".gz") {
            return text.into();
        }
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        packed.write_all(text.as_bytes()).unwrap();
        packed.finish().unwrap()
    };
    let body = piece(&filler.repeat((1 << 20) / filler.len())).repeat(mebibytes);
    write(folder, name, [piece(head), body, piece(tail)].concat());
}

#[test]
fn an_unreadable_file_is_named_and_the_rest_is_used() {
    for format in FORMATS {
        let folder = tempfile::tempdir().unwrap();
        let files = (format.write)(&example());
        for (name, text) in &files {
            write(folder.path(), &format!("good/{name}"), text);
            if name != "results.xml" {
                let kept = if *name == files[0].0 {
                    text.len() - 20.min(text.len() / 3)
                } else {
                    text.len()
                };
                write(folder.path(), &format!("cut/{name}"), &text[..kept]);
            }
        }
        let spectrum = imported(folder.path(), &["."]);
        assert_eq!(
            described(&spectrum),
            expected(&example(), format.has_counts),
            "{}",
            format.name
        );
        let [notice] = &spectrum.notices[..] else {
            panic!("{}: {:?}", format.name, spectrum.notices)
        };
        assert!(
            notice.starts_with("Cannot read")
                && notice
                    .replace('\\', "/")
                    .contains(&format!("cut/{}", files[0].0)),
            "{notice}"
        );
    }
}

#[test]
fn the_results_before_a_cut_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.info", COVERAGE);
    write(
        folder.path(),
        "TEST-a.xml",
        "<testsuite>\n<testcase name='t'/>\n<testcase name='u'><failure>half",
    );
    write(folder.path(), "TEST-b.xml", "");
    let spectrum = imported(folder.path(), &["."]);
    assert_eq!(described(&spectrum), [".t Passed a.c:1*1"]);
    assert!(
        spectrum.notices[0].ends_with("TEST-a.xml: line 3: it is cut off."),
        "{:?}",
        spectrum.notices
    );
    assert!(spectrum.notices[1].contains("TEST-b.xml"));
}

#[test]
fn a_missing_path_is_misuse_even_beside_good_ones() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in (FORMATS[0].write)(&example()) {
        write(folder.path(), &name, text);
    }
    assert!(refused(folder.path(), &[".", "shard-2"]).contains("cannot read shard-2"));
    write(folder.path(), "matrix.txt", "1 0 1 0 1 0 1 0 -\n");
    assert!(refused(folder.path(), &["."]).contains("more tests than the matrix has rows"));
}

#[test]
fn input_past_a_limit_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    write(
        root,
        "entities.xml",
        "<!DOCTYPE coverage [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]><coverage><sources>&b;</sources></coverage>",
    );
    write(
        root,
        "deep.xml",
        format!("<coverage><sources>{}", "<a>".repeat(100_000)),
    );
    write(
        root,
        "range.json",
        r#"{"tests":[{"uniformPath":"t","paths":[{"files":[{"fileName":"A","coveredLines":"1-4000000000"}]}]}]}"#,
    );
    write_large(root, "bomb.xml.gz", ["<coverage><sources>", " ", ""], 4000);
    write_large(
        root,
        "tag.xml",
        ["<coverage><sources/><a b='", "x", "'/></coverage>"],
        70,
    );
    write_large(root, "line.info", ["TN:", "x", "\n"], 70);
    for (name, cause) in [
        ("entities.xml", "declares XML entities"),
        ("deep.xml", "deeper than the limit of 256"),
        ("range.json", "more than the limit"),
        ("bomb.xml.gz", "unpacks to more than the limit"),
        ("tag.xml", "longer than the limit of 64 MiB"),
        ("line.info", "longer than the limit of 64 MiB"),
    ] {
        let message = refused(root, &[name]);
        assert!(
            message.contains(name) && message.contains(cause),
            "{message}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn captured_output_of_100_mb_is_read_in_half_that_memory() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.info", COVERAGE);
    let (open, close) = (
        "<testsuite><testcase name='t'><system-out>",
        "</system-out><failure/></testcase></testsuite>",
    );
    write_large(
        folder.path(),
        "cdata.xml",
        [
            &format!("{open}<![CDATA["),
            "a <b> ]] c\n",
            &format!("]]>{close}"),
        ],
        100,
    );
    write_large(folder.path(), "text.xml", [open, "plain log\n", close], 100);
    let mut capped = std::process::Command::new("sh");
    capped.args([
        "-c",
        "ulimit -d 50000 && exec \"$0\" export . --to run.jsonl",
    ]);
    capped.arg(crate::support::faultline(folder.path()).get_program());
    crate::support::output_with(0, capped.current_dir(&folder).env("RAYON_NUM_THREADS", "2"));
    let spectrum = imported(folder.path(), &["run.jsonl"]);
    assert_eq!(described(&spectrum), [".t Failed a.c:1*1"]);
    assert!(spectrum.notices.is_empty(), "{:?}", spectrum.notices);
}
