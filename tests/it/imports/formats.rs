//! Every format gives the same run, however its files were saved.

use std::io::Write;

use faultline::data::Spectrum;
use proptest::prelude::*;

use super::writers::{Case, FORMATS, Files, example, expected};
use super::{described, imported};
use crate::support::{seeded, write};

fn import_saved(files: Files, save: fn(&str) -> Vec<u8>) -> Spectrum {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        write(folder.path(), &name, save(&text));
    }
    imported(folder.path(), &["."])
}

fn import(files: &[(&str, &str)]) -> Spectrum {
    let files = files.iter().map(|&(name, text)| (name.into(), text.into()));
    import_saved(files.collect(), |text| text.into())
}

fn methods(spectrum: &Spectrum) -> Vec<&str> {
    let lines = 0..spectrum.program.lines.len() as u32;
    lines
        .map(|line| {
            spectrum
                .program
                .method_of(line)
                .name
                .as_deref()
                .unwrap_or("-")
        })
        .collect()
}

const RESULT: (&str, &str) = (
    "r.xml",
    "<testsuite><testcase classname='T' name='t'/></testsuite>",
);

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_run_comes_back_from_every_format(
        rows in prop::collection::vec(any::<bool>().prop_flat_map(|failed| {
            let count = prop_oneof![Just(0), Just(1), 0..1_u64 << 40];
            (Just(failed), prop::array::uniform2(prop::array::uniform4(count)))
        }), 1..20)
    ) {
        let case = |(at, (failed, counts))| Case { name: format!("t{at}"), failed, counts };
        let cases: Vec<_> = rows.into_iter().enumerate().map(case).collect();
        for format in FORMATS {
            let spectrum = import_saved((format.write)(&cases), |text| text.into());
            prop_assert_eq!(described(&spectrum), expected(&cases, format.has_counts), "{}", format.name);
            prop_assert!(spectrum.notices.is_empty(), "{:?}", spectrum.notices);
        }
    }
}

#[test]
fn marks_line_ends_encodings_and_gzip_change_nothing() {
    let ways: [fn(&str) -> Vec<u8>; 5] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.trim_end().into(),
        |text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect()
        },
        |text| match text.contains("UTF-8") {
            true => text
                .replace("UTF-8", "ISO-8859-1")
                .chars()
                .map(|c| c as u8)
                .collect(),
            false => text.into(),
        },
        |text| {
            let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
            packed.write_all(text.as_bytes()).unwrap();
            packed.finish().unwrap()
        },
    ];
    for format in FORMATS {
        for (way, save) in ways.into_iter().enumerate() {
            let spectrum = import_saved((format.write)(&example()), save);
            assert_eq!(
                described(&spectrum),
                expected(&example(), format.has_counts),
                "{} {way}",
                format.name
            );
        }
    }
}

#[test]
fn gzoltar_names_may_hold_commas_dollars_and_line_breaks() {
    let spectrum = import(&[
        ("matrix.txt", "1 0 1 1 -\n"),
        (
            "spectra.csv",
            "name\n$App#App():3\nx.y$Cart$Item#lambda$f$0(int,int):5\nx.y$Cart#f():5\nx$$Gson$Types$Impl#f():1\n",
        ),
        (
            "tests.csv",
            "sep=,\nNAME,OUTCOME\nT#t[a,PASS,b\nc],FAIL,2000000,x.Oops: a,PASS,1, at x.T.t(T.java:9)\n",
        ),
    ]);
    assert_eq!(
        described(&spectrum),
        ["T.t[a,PASS,b c] Failed App.java:3*1 x/$Gson$Types.java:1*1 x/y/Cart.java:5*1"]
    );
    assert_eq!(methods(&spectrum)[0], "<init>");
    assert_eq!(
        spectrum.tests[0].trace.as_deref(),
        Some("x.Oops: a,PASS,1,\n\tat x.T.t(T.java:9)")
    );
}

#[test]
fn nameless_gzoltar_shards_are_different_tests_unless_they_are_copies() {
    let spectra = "a.A#1\na.A#2\n";
    let spectrum = import(&[
        ("1/matrix", "1 0 -\n"),
        ("1/spectra", spectra),
        ("2/matrix", "0 1 +\n"),
        ("2/spectra", spectra),
        ("copy/matrix", "0 1 +\n"),
        ("copy/spectra", spectra),
    ]);
    assert_eq!(
        described(&spectrum),
        [".row1 Failed a/A.java:1*1", ".row1 Passed a/A.java:2*1"]
    );
}

#[test]
fn teamscale_attempts_that_disagree_are_flaky_and_a_missing_result_comes_from_junit() {
    let test = |name, result, lines| {
        format!(
            r#"{{"tests":[{{"uniformPath":"T/{name}","result":{result},"paths":[{{"path":"","files":[{{"fileName":"A.java","coveredLines":"{lines}"}}]}}]}}]}}"#
        )
    };
    let spectrum = import(&[
        ("1.json", &test("u(a/b)", "\"ERROR\"", "1")),
        ("2.json", &test("u(a/b)", "\"PASSED\"", "2")),
        ("3.json", &test("t", "null", "3-4")),
        RESULT,
    ]);
    assert_eq!(
        described(&spectrum),
        [
            "T.u(a/b) Flaky A.java:1*1 A.java:2*1",
            "T.t Passed A.java:3*1 A.java:4*1"
        ]
    );
}

#[test]
fn teamscale_does_not_blame_the_failing_test_itself() {
    let files = r#"[{"fileName":"Cart.java","coveredLines":"1"},{"fileName":"CartTest.java","coveredLines":"9"}]"#;
    let report = format!(
        r#"{{"tests":[{{"uniformPath":"shop/CartTest$Big/t","result":"FAILURE","paths":[{{"path":"shop","files":{files}}}]}}]}}"#
    );
    assert_eq!(
        described(&import(&[("t.json", &report)])),
        ["shop.CartTest$Big.t Failed shop/Cart.java:1*1"]
    );
}

#[test]
fn lcov_functions_of_both_spellings_span_their_lines() {
    let tracefile = "# note\nTN:t\nSF:a.c\nFN:1,4,outer\nFNL:0,2,2\nFNA:0,1,inner\nVER:1\nDA:1,1\nDA:2,1,sum\nDA:3,1\nDA:9,0\nend_of_record\nSF:a.c\nDA:3,4\nend_of_record\n";
    let spectrum = import(&[("a.info", tracefile), RESULT]);
    assert_eq!(described(&spectrum), ["T.t Passed a.c:1*1 a.c:2*1 a.c:3*5"]);
    assert_eq!(methods(&spectrum), ["outer", "inner", "outer", "-"]);
}

#[test]
fn jacoco_gives_the_lines_after_a_lambda_back_to_its_method() {
    let method = |name, line, size| {
        format!(
            "<method name='{name}' line='{line}'><counter type='LINE' missed='0' covered='{size}'/></method>"
        )
    };
    let report = format!(
        "<report><package name=''><class name='A' sourcefilename='A.java'>{}{}<counter type='LINE' missed='0' covered='3'/></class>\
         <sourcefile name='A.java'><line nr='1' ci='1'/><line nr='2' ci='1'/><line nr='3' ci='1'/></sourcefile></package></report>",
        method("f", 1, 2),
        method("lambda", 2, 1)
    );
    assert_eq!(
        methods(&import(&[("t.xml", &report), RESULT])),
        ["f", "lambda", "f"]
    );
}

#[test]
fn namesakes_that_gcov_saw_in_two_folders_stay_apart() {
    let unit = |folder| {
        format!(
            r#"{{"gcc_version":"12","current_working_directory":"/w/{folder}","files":[{{"file":"main.c","lines":[{{"line_number":1,"count":2}}]}}]}}"#
        )
    };
    let spectrum = import(&[
        ("t/a.gcov.json", &unit("a")),
        ("t/b.gcov.json", &unit("b")),
        RESULT,
    ]);
    let sources = spectrum
        .program
        .files
        .iter()
        .map(|file| file.source.as_deref().unwrap());
    assert_eq!(sources.collect::<Vec<_>>(), ["/w/a/main.c", "/w/b/main.c"]);
    assert_eq!(spectrum.tests[0].coverage.lines(), [0, 1]);
}
